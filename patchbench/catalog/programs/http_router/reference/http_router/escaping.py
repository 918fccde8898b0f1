"""Percent-encoding of paths and queries."""

import re


def quote(text):
    """Write UTF-8 bytes as %XX, except ASCII letters, digits and -._~."""
    pieces = []
    for char in text:
        if char.isascii() and (char.isalnum() or char in "-._~"):
            pieces.append(char)
        else:
            pieces.extend(f"%{byte:02X}" for byte in char.encode())
    return "".join(pieces)


def unquote(text):
    """Decode %XX escapes as UTF-8, leaving malformed ones alone."""
    raw = re.sub(rb"%([0-9A-Fa-f]{2})", lambda match: bytes([int(match[1], 16)]), text.encode())
    return raw.decode(errors="replace")


def split_segments(path):
    """List the non-empty segments of a path."""
    return [segment for segment in path.split("/") if segment]


def request_segments(url):
    """List the decoded segments of a URL's path, without its query."""
    path = url.partition("?")[0]
    return [unquote(segment) for segment in split_segments(path)]


def build_query(values):
    """Return "?key=value&..." sorted by key, skipping None and spreading lists, or ""."""
    pairs = []
    for key in sorted(values):
        items = values[key] if isinstance(values[key], list) else [values[key]]
        pairs.extend(f"{quote(key)}={quote(str(item))}" for item in items if item is not None)
    return "?" + "&".join(pairs) if pairs else ""
