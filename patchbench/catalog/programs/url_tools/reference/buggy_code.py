"""Parse, normalise and join URLs."""

DEFAULT_PORTS = {"http": 80, "https": 443, "ftp": 21}
HEX_DIGITS = "0123456789abcdefABCDEF"


class UrlError(ValueError):
    """The URL is malformed."""


class Url:
    """The parts of a URL. Absent parts are None, except the path."""

    def __init__(self):
        self.scheme = self.userinfo = self.host = self.port = None
        self.query = self.fragment = None
        self.path = ""

    def __str__(self):
        text = "" if self.scheme is None else self.scheme + ":"
        if self.host is not None:
            text += "//"
            if self.userinfo is not None:
                text += self.userinfo + "@"
            text += self.host
            if self.port is not None:
                text += f":{self.port}"
        text += self.path
        if self.query is not None:
            text += "?" + self.query
        if self.fragment is not None:
            text += "#" + self.fragment
        return text


def _split_off(text, separator):
    head, found, tail = text.partition(separator)
    return head, tail if found else None


def _is_scheme(text):
    if not text.isascii() or not text[:1].isalpha():
        return False
    return all(char.isalnum() or char in "+-." for char in text)


def _parse_port(text):
    if not text:
        return None
    if not text.isdecimal() or int(text) > 65535:
        raise UrlError(f"bad port {text!r}")
    return int(text)


def _parse_authority(authority):
    userinfo, at, address = authority.rpartition("@")
    if address.startswith("["):
        inside, after = _split_off(address, "]")
        if after is None or (after and not after.startswith(":")):
            raise UrlError(f"bad IPv6 host {address!r}")
        host, port = inside + "]", after[1:]
    else:
        host, port = _split_off(address, ":")
    return userinfo if at else None, host.lower(), _parse_port(port)


def parse(text):
    """Split a URL or relative reference into a Url, lower-casing scheme and host."""
    url = Url()
    rest, url.fragment = _split_off(text.strip(), "#")
    rest, url.query = _split_off(rest, "?")
    scheme, after = _split_off(rest, ":")
    if after is not None and _is_scheme(scheme):
        url.scheme = scheme.lower()
        rest = after
    if rest.startswith("//"):
        authority, slash, path = rest[2:].partition("/")
        url.userinfo, url.host, url.port = _parse_authority(authority)
        rest = slash + path
    url.path = rest
    return url


def _is_unreserved(char):
    return char.isascii() and (char.isalnum() or char in "-._~")


def _leading_byte(piece):
    if len(piece) < 2 or piece[0] not in HEX_DIGITS or piece[1] not in HEX_DIGITS:
        return None
    return int(piece[:2], 16)


def quote(text, safe=""):
    """Percent-encode, as UTF-8, all but unreserved characters and those in `safe`."""
    parts = []
    for char in text:
        if _is_unreserved(char) or char in safe:
            parts.append(char)
        else:
            parts.extend(f"%{byte:02X}" for byte in char.encode())
    return "".join(parts)


def unquote(text):
    """Decode percent escapes as UTF-8, leaving malformed escapes as they are."""
    first, *pieces = text.split("%")
    data = first.encode()
    for piece in pieces:
        byte = _leading_byte(piece)
        if byte is None:
            data += b"%" + piece.encode()
        else:
            data += bytes([byte]) + piece[2:].encode()
    return data.decode(errors="replace")


def parse_query(query):
    """Return a query's decoded (name, value) pairs; "+" is a space, empty items are skipped."""
    pairs = []
    for item in query.replace("+", " ").split("&"):
        if not item:
            continue
        name, _, value = item.partition("=")
        pairs.append((unquote(name), unquote(value)))
    return pairs


def build_query(pairs):
    """Quote and join (name, value) pairs, writing spaces as "+"."""
    items = [quote(name, " ") + "=" + quote(value, " ") for name, value in pairs]
    return "&".join(items).replace(" ", "+")


def with_param(url, name, value):
    """Drop every parameter called `name`, then append it with `value` unless that is None."""
    parts = parse(url)
    pairs = [pair for pair in parse_query(parts.query or "") if pair[0] != name]
    if value is not None:
        pairs.append((name, value))
    parts.query = build_query(pairs) or None
    return str(parts)


def remove_dots(path):
    """Resolve "." and ".." segments; a final one leaves a trailing slash."""
    root = "/" if path.startswith("/") else ""
    segments = path[len(root) :].split("/")
    kept = []
    for segment in segments:
        if segment == "..":
            if kept:
                kept.pop()
        elif segment != ".":
            kept.append(segment)
    if segments[-1] in (".", ".."):
        kept.append("")
    return root + "/".join(kept)


def _tidy_escapes(text):
    result, *pieces = text.split("%")
    for piece in pieces:
        byte = _leading_byte(piece)
        if byte is None:
            result += "%" + piece
        elif _is_unreserved(chr(byte)):
            result += chr(byte) + piece[2:]
        else:
            result += f"%{byte:02X}" + piece[2:]
    return result


def normalize(url):
    """Tidy escapes and dots, and drop a default port, an empty query and the fragment."""
    parts = parse(url)
    if parts.port == DEFAULT_PORTS.get(parts.scheme):
        parts.port = None
    parts.path = remove_dots(_tidy_escapes(parts.path))
    if parts.host is not None and not parts.path:
        parts.path = "/"
    parts.query = _tidy_escapes(parts.query) if parts.query else None
    parts.fragment = None
    return str(parts)


def _merge_paths(base, path):
    if path.startswith("/"):
        return path
    if base.host is not None and not base.path:
        return "/" + path
    return base.path[: base.path.rfind("/") + 1] + path


def join(base, reference):
    """Resolve `reference` against `base` by RFC 3986; UrlError if `base` has no scheme."""
    origin, target = parse(base), parse(reference)
    if origin.scheme is None:
        raise UrlError("the base needs a scheme")
    if target.scheme is None:
        target.scheme = origin.scheme
        if target.host is None:
            target.userinfo, target.host, target.port = origin.userinfo, origin.host, origin.port
            if target.path:
                target.path = _merge_paths(origin, target.path)
            else:
                target.path = origin.path
                if target.query is None:
                    target.query = origin.query
    target.path = remove_dots(target.path)
    return str(target)


def _origin(url):
    port = DEFAULT_PORTS.get(url.scheme) if url.port is None else url.port
    return url.scheme, url.host, port


def same_origin(first, second):
    """Say whether two URLs have a host and share scheme, host and effective port."""
    left, right = parse(first), parse(second)
    if not left.host:
        return False
    return _origin(left) == _origin(right)
