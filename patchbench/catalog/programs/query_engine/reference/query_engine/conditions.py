"""Conditions with SQL's three truth values: True, False and None for unknown."""

import operator

from .rows import QueryError


def _like(text, pattern):
    reachable = {0}
    for symbol in pattern:
        if not reachable:
            return False
        if symbol == "%":
            reachable = set(range(min(reachable), len(text) + 1))
        else:
            reachable = {at + 1 for at in reachable if at < len(text) and symbol in ("_", text[at])}
    return len(text) in reachable


def _between(cell, bounds):
    low, high = bounds
    return low <= cell <= high


_COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "in": lambda cell, values: cell in values,
    "between": _between,
    "like": _like,
}


def _compare(function, cell, value):
    if cell is None or value is None:
        return None
    return function(cell, value)


def _negate(truth):
    return None if truth is None else not truth


def _combine(truths, decisive):
    if decisive in truths:
        return decisive
    if None in truths:
        return None
    return not decisive


def compile_condition(condition):
    """Return a function from a row to True, False or None; QueryError for a bad operator."""
    op, *operands = condition
    if op in ("and", "or"):
        parts = [compile_condition(operand) for operand in operands]
        return lambda row: _combine([part(row) for part in parts], op == "or")
    if op == "not":
        inner = compile_condition(operands[0])
        return lambda row: _negate(inner(row))
    if op == "null":
        return lambda row: row.get(operands[0]) is None
    if op not in _COMPARISONS:
        raise QueryError(f"unknown operator {op!r}")
    column, value = operands
    return lambda row: _compare(_COMPARISONS[op], row.get(column), value)
