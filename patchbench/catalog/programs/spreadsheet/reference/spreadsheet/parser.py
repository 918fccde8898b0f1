"""Formulas as trees of tuples, each starting with its kind."""

import re

from .names import NAME, expand

_NUMBER = r"[0-9]+(?:\.[0-9]+)?"
_TOKEN = _NUMBER + r"|[A-Z]+[0-9]*|<=|>=|<>|\S"
_LEVELS = (("=", "<>", "<", "<=", ">", ">="), ("+", "-"), ("*", "/"))


class FormulaError(Exception):
    """A formula is malformed."""


class _Parser:
    def __init__(self, text):
        self.tokens = re.findall(_TOKEN, text.upper())
        self.reads = set()

    def take(self):
        if not self.tokens:
            raise FormulaError("the formula ends too soon")
        return self.tokens.pop(0)

    def accept(self, *symbols):
        return self.take() if self.tokens and self.tokens[0] in symbols else None

    def expect(self, symbol):
        if not self.accept(symbol):
            raise FormulaError(f"expected {symbol!r}")

    def expression(self, level=0):
        if level == len(_LEVELS):
            return self.operand()
        tree = self.expression(level + 1)
        while symbol := self.accept(*_LEVELS[level]):
            tree = ("binary", symbol, tree, self.expression(level + 1))
        return tree

    def operand(self):
        token = self.take()
        if token == "-":
            return ("binary", "-", ("number", 0), self.operand())
        if token == "(":
            tree = self.expression()
            self.expect(")")
            return tree
        if token.isalpha():
            return self.call(token)
        if re.fullmatch(_NUMBER, token):
            return ("number", float(token) if "." in token else int(token))
        return self.reference(token)

    def call(self, function):
        self.expect("(")
        arguments = [self.expression()]
        while self.accept(","):
            arguments.append(self.expression())
        self.expect(")")
        return ("call", function, arguments)

    def reference(self, first):
        is_range = self.accept(":")
        last = self.take() if is_range else first
        if not (re.fullmatch(NAME, first) and re.fullmatch(NAME, last)):
            raise FormulaError(f"expected a cell name near {first!r}")
        names = expand(first, last)
        self.reads.update(names)
        return ("range", names) if is_range else ("cell", first)


def parse(text):
    """Return the tree of a formula without its "=", and the set of cells that it reads."""
    parser = _Parser(text)
    tree = parser.expression()
    if parser.tokens:
        raise FormulaError(f"unexpected {parser.tokens[0]!r}")
    return tree, parser.reads
