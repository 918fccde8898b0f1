"""Split a template into text and tags."""

CLOSERS = {"{{": "}}", "{%": "%}", "{#": "#}"}


class TemplateError(Exception):
    """A template is malformed or cannot be rendered."""


def _next_tag(source, position):
    starts = [source.find(opener, position) for opener in CLOSERS]
    return min((start for start in starts if start >= 0), default=None)


def tokenize(source):
    """Return (kind, text) tokens: "text", "print", or a statement's keyword with its rest.

    Comments are dropped, and a "-" inside a delimiter strips the neighbouring text.
    """
    tokens = []
    position = 0
    trim = False
    while True:
        start = _next_tag(source, position)
        text = source[position:start]
        if trim:
            text = text.lstrip()
        if start is None:
            return tokens + [("text", text)]
        opener = source[start : start + 2]
        end = source.find(CLOSERS[opener], start + 2)
        if end < 0:
            raise TemplateError(f"{opener} is never closed")
        body = source[start + 2 : end]
        tokens.append(("text", text.rstrip() if body.startswith("-") else text))
        trim = body.endswith("-")
        body = body.removeprefix("-").removesuffix("-").strip()
        if opener == "{{":
            tokens.append(("print", body))
        elif opener == "{%":
            tokens.append(_statement(body))
        position = end + 2


def _statement(body):
    words = body.split(None, 1)
    if not words or words[0] in ("text", "print"):
        raise TemplateError(f"unknown statement {body!r}")
    return words[0], words[1] if len(words) > 1 else ""
