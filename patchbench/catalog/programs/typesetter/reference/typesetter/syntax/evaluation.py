"""Working out the value of an expression, and substituting values into lines."""

import operator
import re

from ..errors import MarkupError
from .expressions import ExpressionParser
from .lines import clean
from .values import ValueProblem, apply_filter, is_number, need_list, need_number, show

MAX_RANGE = 1000
_SUBSTITUTION = re.compile(r'\\.|\$\{(?P<body>(?:"(?:[^"\\]|\\.)*"|[^"}])*)\}|\$\{')
_ORDERINGS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_ARITHMETIC = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "%": operator.mod,
}


class _Evaluator:
    def __init__(self, scope):
        self._scope = scope

    def value(self, tree):
        return getattr(self, "_" + tree[0])(*tree[1:])

    def _constant(self, value):
        return value

    def _variable(self, name):
        return self._scope.get(name)

    def _list(self, items):
        return [self.value(item) for item in items]

    def _or(self, left, right):
        return self.value(left) or self.value(right)

    def _and(self, left, right):
        return self.value(left) and self.value(right)

    def _not(self, operand):
        return not self.value(operand)

    def _field(self, owner, name):
        record = self.value(owner)
        return record.get(name) if isinstance(record, dict) else None

    def _item(self, owner, index):
        items = need_list(self.value(owner))
        place = need_number(self.value(index))
        if not 1 <= abs(place) <= len(items):
            return None
        return items[place - 1] if place > 0 else items[place]

    def _range(self, first, last):
        low = need_number(self.value(first))
        high = need_number(self.value(last))
        if high - low >= MAX_RANGE:
            raise ValueProblem("the range is too long")
        return list(range(low, high + 1))

    def _filter(self, name, operand, arguments):
        return apply_filter(name, self.value(operand), self._list(arguments))

    def _compare(self, sign, left, right):
        return _compare(sign, self.value(left), self.value(right))

    def _arithmetic(self, sign, left, right):
        return _calculate(sign, self.value(left), self.value(right))


def _contains(container, item):
    if isinstance(container, str):
        return show(item) in container
    return item in need_list(container)


def _compare(sign, left, right):
    if sign == "==":
        return left == right
    if sign == "!=":
        return left != right
    if sign == "in":
        return _contains(right, left)
    numbers = is_number(left) and is_number(right)
    strings = isinstance(left, str) and isinstance(right, str)
    if not numbers and not strings:
        raise ValueProblem("only two numbers or two strings can be ordered")
    return _ORDERINGS[sign](left, right)


def _calculate(sign, left, right):
    if sign == "+":
        if isinstance(left, list) and isinstance(right, list):
            return left + right
        if isinstance(left, str) or isinstance(right, str):
            return show(left) + show(right)
    if sign in "/%" and right == 0:
        raise ValueProblem("division by zero")
    return _ARITHMETIC[sign](need_number(left), need_number(right))


def evaluate(tree, scope, position, convert=None):
    """The value of a parsed expression, passed through `convert` if that is given."""
    try:
        value = _Evaluator(scope).value(tree)
        return convert(value) if convert else value
    except ValueProblem as problem:
        raise MarkupError(str(problem), position) from None


def substitute(line, scope):
    """The line with each `${expression}` replaced by its printed value."""

    def replace(match):
        if match.group().startswith("\\"):
            return match.group()
        position = line.position.shifted(match.start())
        if match.group("body") is None:
            raise MarkupError("substitution is never closed", position)
        tree = ExpressionParser(match.group("body"), position).last_expression()
        return re.sub(r"[\r\n]+", " ", evaluate(tree, scope, position, show))

    return line.replaced(clean(_SUBSTITUTION.sub(replace, line.text)))
