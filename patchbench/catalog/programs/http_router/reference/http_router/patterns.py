"""Path patterns, matched against segments and filled with values."""

import re

from .escaping import quote, split_segments

_LITERAL = "literal"
_CONVERTERS = ("int", "slug", "str", "path")


def _parse_segment(segment):
    """Return (converter, parameter name), or (literal, text)."""
    if not (segment.startswith("<") and segment.endswith(">")):
        return _LITERAL, segment
    converter, _, name = segment[1:-1].rpartition(":")
    converter = converter or "str"
    if converter not in _CONVERTERS:
        raise ValueError(f"unknown converter {converter!r}")
    return converter, name


def _convert(converter, text):
    """Return the value that text stands for, or None if it does not fit."""
    if converter == "int":
        return int(text) if text.isascii() and text.isdigit() else None
    if converter == "slug" and not re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", text):
        return None
    return text or None


class Pattern:
    """A parsed path pattern; names lists its parameters."""

    def __init__(self, text):
        self._parts = [_parse_segment(segment) for segment in split_segments(text)]
        self.names = [name for kind, name in self._parts if kind != _LITERAL]
        if len(set(self.names)) < len(self.names):
            raise ValueError(f"{text!r} repeats a parameter")
        if any(kind == "path" for kind, _ in self._parts[:-1]):
            raise ValueError(f"a path parameter must come last in {text!r}")

    def rank(self):
        """Return a key that sorts more specific patterns first."""
        order = (_LITERAL, *_CONVERTERS)
        return [order.index(kind) for kind, _ in self._parts]

    def match(self, segments):
        """Return the converted parameters if the decoded segments fit, else None."""
        count = len(self._parts)
        if 0 < count < len(segments) and self._parts[-1][0] == "path":
            segments = segments[: count - 1] + ["/".join(segments[count - 1 :])]
        if len(segments) != count:
            return None
        params = {}
        for (kind, name), segment in zip(self._parts, segments):
            if kind == _LITERAL:
                if segment != name:
                    return None
                continue
            params[name] = _convert(kind, segment)
            if params[name] is None:
                return None
        return params

    def build(self, values):
        """Return the quoted path; ValueError for a missing, empty or unfitting value."""
        segments = []
        for kind, name in self._parts:
            if kind == _LITERAL:
                segments.append(name)
                continue
            value = values.get(name)
            if value is None or _convert(kind, str(value)) is None:
                raise ValueError(f"{name} needs a value that fits {kind}")
            segments.extend(split_segments(str(value)) if kind == "path" else [str(value)])
        return "/" + "/".join(quote(segment) for segment in segments)
