"""The grammar of the expressions used in substitutions and directives."""

import re

from ..errors import MarkupError

_TOKEN = re.compile(
    r'(?P<number>[0-9]+)|(?P<name>[A-Za-z_]\w*)|(?P<string>"(?:[^"\\]|\\.)*")'
    r"|(?P<sign>==|!=|<=|>=|\.\.|[-+*/%<>()\[\],|.=])"
)
_KEYWORDS = ("and", "or", "not", "in", "true", "false")
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "in")


def _tokenize(text, position):
    tokens = []
    rest = text.strip()
    while rest:
        match = _TOKEN.match(rest)
        if match is None:
            raise MarkupError(f"unexpected {rest[0]!r} in an expression", position)
        kind = "sign" if match.group() in _KEYWORDS else match.lastgroup
        tokens.append((kind, match.group()))
        rest = rest[match.end() :].lstrip()
    return tokens


class ExpressionParser:
    """Reads expressions into nested tuples whose first item names the operation."""

    def __init__(self, text, position):
        self._position = position
        self._tokens = _tokenize(text, position) + [("end", "")]
        self._index = 0

    def accept(self, *signs):
        """Move past the next token and return it, if it is one of `signs`."""
        _, text = self._tokens[self._index]
        if text not in signs:
            return None
        self._index += 1
        return text

    def expect(self, sign):
        """Move past a token that must be there."""
        if not self.accept(sign):
            raise MarkupError(f"expected {sign!r}", self._position)

    def name(self):
        """Read an identifier."""
        kind, text = self._tokens[self._index]
        if kind != "name":
            raise MarkupError("expected a name", self._position)
        self._index += 1
        return text

    def finish(self):
        """Check that nothing is left over."""
        kind, text = self._tokens[self._index]
        if kind != "end":
            raise MarkupError(f"unexpected {text!r}", self._position)

    def last_expression(self):
        """Read an expression that must reach the end of the text."""
        tree = self.expression()
        self.finish()
        return tree

    def expression(self):
        """Read one expression."""
        tree = self._conjunction()
        while self.accept("or"):
            tree = ("or", tree, self._conjunction())
        return tree

    def sequence(self, read, closer):
        """Read comma-separated items up to and including `closer`."""
        items = []
        while not self.accept(closer):
            if items:
                self.expect(",")
            items.append(read())
        return items

    def argument(self):
        """Read `name = expression` or a bare expression, whose name is None."""
        ahead = self._tokens[self._index + 1 : self._index + 2]
        if ahead != [("sign", "=")]:
            return None, self.expression()
        name = self.name()
        self.expect("=")
        return name, self.expression()

    def parameter(self):
        """Read a name and its default, which is None when there is none."""
        name = self.name()
        return name, self.expression() if self.accept("=") else None

    def _conjunction(self):
        tree = self._negation()
        while self.accept("and"):
            tree = ("and", tree, self._negation())
        return tree

    def _negation(self):
        if self.accept("not"):
            return ("not", self._negation())
        return self._comparison()

    def _comparison(self):
        left = self._range()
        if self.accept("not"):
            self.expect("in")
            return ("not", ("compare", "in", left, self._range()))
        sign = self.accept(*_COMPARISONS)
        return ("compare", sign, left, self._range()) if sign else left

    def _range(self):
        first = self._sum()
        return ("range", first, self._sum()) if self.accept("..") else first

    def _sum(self):
        tree = self._product()
        while sign := self.accept("+", "-"):
            tree = ("arithmetic", sign, tree, self._product())
        return tree

    def _product(self):
        tree = self._filtered()
        while sign := self.accept("*", "/", "%"):
            tree = ("arithmetic", sign, tree, self._filtered())
        return tree

    def _filtered(self):
        tree = self._signed()
        while self.accept("|"):
            name = self.name()
            arguments = self.sequence(self.expression, ")") if self.accept("(") else []
            tree = ("filter", name, tree, arguments)
        return tree

    def _signed(self):
        if self.accept("-"):
            return ("arithmetic", "-", ("constant", 0), self._signed())
        return self._selected()

    def _selected(self):
        tree = self._atom()
        while sign := self.accept(".", "["):
            if sign == ".":
                tree = ("field", tree, self.name())
            else:
                tree = ("item", tree, self.expression())
                self.expect("]")
        return tree

    def _atom(self):
        if self.accept("("):
            tree = self.expression()
            self.expect(")")
            return tree
        if self.accept("["):
            return ("list", self.sequence(self.expression, "]"))
        if word := self.accept("true", "false"):
            return ("constant", word == "true")
        return self._literal_or_variable()

    def _literal_or_variable(self):
        kind, text = self._tokens[self._index]
        if kind not in ("number", "string"):
            return ("variable", self.name())
        self._index += 1
        if kind == "number":
            return ("constant", int(text))
        return ("constant", re.sub(r'\\(["\\])', r"\1", text[1:-1]))
