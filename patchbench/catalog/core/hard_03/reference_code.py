"""A small JSON encoder and decoder."""

import math
import re

_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
_UNESCAPES = {'"': '"', "\\": "\\", "/": "/", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t"}
_LITERALS = {"null": None, "true": True, "false": False}
_NUMBER = re.compile(r"-?\d+(\.\d+)?([eE][+-]?\d+)?")


def encode(value):
    """Return a value as compact JSON text."""
    if value is None:
        return "null"
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int) or (isinstance(value, float) and math.isfinite(value)):
        return repr(value)
    if isinstance(value, str):
        return _encode_string(value)
    if isinstance(value, list):
        return "[" + ",".join(encode(item) for item in value) + "]"
    if isinstance(value, dict):
        members = (f"{_encode_string(key)}:{encode(item)}" for key, item in value.items())
        return "{" + ",".join(members) + "}"
    raise TypeError(f"cannot encode {type(value).__name__}")


def _encode_string(text):
    if not isinstance(text, str):
        raise TypeError("keys must be strings")
    pieces = []
    for char in text:
        if char in _ESCAPES:
            pieces.append(_ESCAPES[char])
        elif char < " ":
            pieces.append(f"\\u{ord(char):04x}")
        else:
            pieces.append(char)
    return '"' + "".join(pieces) + '"'


def decode(text):
    """Return the value that a JSON text stands for."""
    reader = _Reader(text)
    value = reader.value()
    if reader.peek():
        raise ValueError(f"unexpected text at {reader.position}")
    return value


class _Reader:
    def __init__(self, text):
        self.text = text
        self.position = 0

    def peek(self):
        """Skip whitespace and return the next character, or "" at the end."""
        while self.text[self.position : self.position + 1].isspace():
            self.position += 1
        return self.text[self.position : self.position + 1]

    def take(self, count):
        if self.position + count > len(self.text):
            raise ValueError("unexpected end of text")
        self.position += count
        return self.text[self.position - count : self.position]

    def expect(self, char):
        if self.peek() != char:
            raise ValueError(f"expected {char} at {self.position}")
        self.position += 1

    def value(self):
        char = self.peek()
        if char == '"':
            return self.string()
        if char == "[":
            return self.sequence("[", "]", self.value)
        if char == "{":
            return dict(self.sequence("{", "}", self.member))
        for word, literal in _LITERALS.items():
            if self.text.startswith(word, self.position):
                self.position += len(word)
                return literal
        return self.number()

    def sequence(self, opening, closing, read_item):
        self.expect(opening)
        items = []
        while self.peek() != closing:
            if items:
                self.expect(",")
            items.append(read_item())
        self.expect(closing)
        return items

    def member(self):
        key = self.string()
        self.expect(":")
        return key, self.value()

    def number(self):
        match = _NUMBER.match(self.text, self.position)
        if not match:
            raise ValueError(f"expected a value at {self.position}")
        self.position = match.end()
        return float(match[0]) if match[1] or match[2] else int(match[0])

    def string(self):
        self.expect('"')
        pieces = []
        while (char := self.take(1)) != '"':
            pieces.append(self.escape() if char == "\\" else char)
        return "".join(pieces)

    def escape(self):
        code = self.take(1)
        if code == "u":
            return chr(int(self.take(4), 16))
        return _UNESCAPES.get(code, "\\" + code)
