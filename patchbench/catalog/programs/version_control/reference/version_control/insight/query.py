"""The grammar of commit queries."""

import re

from ..errors import FormatError

TOKEN = r'\s*([()]|(?:"[^"]*"|[^\s()"])+)'


def _tokens(text):
    rest = text.strip()
    found = []
    while rest:
        match = re.match(TOKEN, rest)
        if match is None:
            raise FormatError("a quote is not closed")
        found.append(match[1])
        rest = rest[match.end() :]
    return found


def _term(token):
    if token.startswith("-") and len(token) > 1:
        return "not", _term(token[1:])
    match = re.fullmatch(r"([A-Za-z]+):(.*)", token, re.DOTALL)
    field, raw = (match[1].lower(), match[2]) if match else ("message", token)
    value = raw.replace('"', "")
    if not value:
        raise FormatError(f"{field} needs a value")
    return "term", field, value


class _Parser:
    def __init__(self, text):
        self.tokens = _tokens(text)
        self.at = 0

    def peek(self):
        return self.tokens[self.at].lower() if self.at < len(self.tokens) else None

    def accept(self, word):
        if self.peek() != word:
            return False
        self.at += 1
        return True

    def either(self):
        parts = [self.both()]
        while self.accept("or"):
            parts.append(self.both())
        return "or", parts

    def both(self):
        parts = [self.single()]
        while self.peek() not in (None, "or", ")"):
            self.accept("and")
            parts.append(self.single())
        return "and", parts

    def single(self):
        if self.accept("not"):
            return "not", self.single()
        if self.accept("("):
            inner = self.either()
            if not self.accept(")"):
                raise FormatError("a bracket is not closed")
            return inner
        if self.peek() in (None, "and", "or", ")"):
            raise FormatError("expected a term")
        self.at += 1
        return _term(self.tokens[self.at - 1])


def _compile(node, make_test):
    if node[0] == "term":
        return make_test(node[1], node[2])
    if node[0] == "not":
        inner = _compile(node[1], make_test)
        return lambda item: not inner(item)
    tests = [_compile(part, make_test) for part in node[1]]
    join = all if node[0] == "and" else any
    return lambda item: join(test(item) for test in tests)


def compile_query(text, make_test):
    parser = _Parser(text)
    tree = parser.either()
    if parser.peek() is not None:
        raise FormatError("a bracket is not opened")
    return _compile(tree, make_test)


def number_test(text):
    span = re.fullmatch(r"(\d+)\.\.(\d+)", text)
    if span:
        return lambda number: int(span[1]) <= number <= int(span[2])
    match = re.fullmatch(r"([<>]?)(=?)(\d+)", text)
    if match is None:
        raise FormatError(f"not a number or a range: {text!r}")
    bound = int(match[3])

    def test(number):
        if number == bound:
            return bool(match[2]) or not match[1]
        return match[1] == ("<" if number < bound else ">")

    return test
