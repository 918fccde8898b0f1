"""Evaluate expressions and conditions against a dict of variables."""

import operator

from .filters import apply_filter
from .lexer import TemplateError

COMPARISONS = {" == ": operator.eq, " != ": operator.ne, " < ": operator.lt, " > ": operator.gt}


def split_unquoted(text, separator):
    """Split at each separator outside double quotes, and strip the pieces."""
    pieces = []
    for piece in text.split(separator):
        if pieces and pieces[-1].count('"') % 2 == 1:
            pieces[-1] += separator + piece
        else:
            pieces.append(piece)
    return [piece.strip() for piece in pieces]


def _step(value, key):
    if isinstance(value, dict):
        return value.get(key)
    if isinstance(value, list) and key.isdecimal() and int(key) < len(value):
        return value[int(key)]
    return None


def _operand(text, variables):
    if text.count('"') == 2 and text.startswith('"') and text.endswith('"'):
        return text[1:-1]
    if text.removeprefix("-").isdecimal():
        return int(text)
    value = variables
    for key in text.split("."):
        if not key.isidentifier() and not key.isdecimal():
            raise TemplateError(f"bad operand {text!r}")
        value = _step(value, key)
    return value


def evaluate(expression, variables):
    """Return the value of an operand after its filters, applied left to right."""
    first, *steps = split_unquoted(expression, "|")
    value = _operand(first, variables)
    for step in steps:
        name, *arguments = split_unquoted(step, ":")
        value = apply_filter(name, value, [_operand(text, variables) for text in arguments])
    return value


def holds(condition, variables):
    """Test an expression's truth or a comparison of two; a leading "not" negates it."""
    if condition.startswith("not "):
        return not holds(condition.removeprefix("not "), variables)
    for symbol, compare in COMPARISONS.items():
        sides = split_unquoted(condition, symbol)
        if len(sides) == 2:
            return compare(evaluate(sides[0], variables), evaluate(sides[1], variables))
    return bool(evaluate(condition, variables))
