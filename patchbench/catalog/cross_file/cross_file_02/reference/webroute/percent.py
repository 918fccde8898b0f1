"""Percent-encoding."""

import re

_UNSAFE = re.compile(rb"[^A-Za-z0-9._~-]")
_ESCAPE = re.compile(rb"%([0-9A-Fa-f]{2})")


def quote(text):
    """Return text with every unsafe byte written as %XX."""
    return _UNSAFE.sub(lambda match: b"%%%02X" % match[0][0], text.encode()).decode()


def unquote(text):
    """Undo one layer of percent-encoding."""
    raw = _ESCAPE.sub(lambda match: bytes([int(match[1], 16)]), text.encode())
    return raw.decode(errors="replace")
