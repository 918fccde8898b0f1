"""Comparison, three-valued logic, arithmetic and the ordering of values."""

import math
import operator
import re
from datetime import date, timedelta

from .datatypes import family, in_range, is_number, parse_date, to_text, type_of
from .errors import DataError

_RANKS = {"null": 0, "boolean": 1, "number": 2, "text": 3, "date": 4}
COMPARISONS = {
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def value_key(value):
    """A hashable, sortable stand-in that keeps TRUE apart from 1."""
    return _RANKS[family(type_of(value))], value


def row_key(values):
    """The key under which rows count as duplicates; NULL matches NULL."""
    return tuple(value_key(value) for value in values)


def distinct(items, key=row_key):
    """Keep the first of the items that share a key."""
    seen = {}
    for item in items:
        seen.setdefault(key(item), item)
    return list(seen.values())


def sort_entries(entries, terms):
    """Stably sort (keys, payload) pairs, with one key for each ORDER BY term."""
    for position, term in reversed(list(enumerate(terms))):
        entries = _sort_on(entries, position, term)
    return entries


def _sort_on(entries, position, term):
    nulls = [entry for entry in entries if entry[0][position] is None]
    others = [entry for entry in entries if entry[0][position] is not None]
    others.sort(key=lambda entry: value_key(entry[0][position]), reverse=term.descending)
    return nulls + others if term.nulls_first else others + nulls


def truth(value):
    """Return a value that is used as a condition: TRUE, FALSE or NULL."""
    if value is not None and not isinstance(value, bool):
        raise DataError(f"a condition must be boolean, not {type_of(value)}")
    return value


def negate(value):
    """Three-valued NOT."""
    return None if truth(value) is None else not value


def all_of(values):
    """Three-valued AND, which stops at the first FALSE."""
    outcome = True
    for value in values:
        if truth(value) is None:
            outcome = None
        elif not value:
            return False
    return outcome


def any_of(values):
    """Three-valued OR, which stops at the first TRUE."""
    return negate(all_of(negate(value) for value in values))


def _align(left, right):
    if isinstance(left, date) and isinstance(right, str):
        right = parse_date(right)
    elif isinstance(left, str) and isinstance(right, date):
        left = parse_date(left)
    if family(type_of(left)) != family(type_of(right)):
        raise DataError(f"cannot compare {type_of(left)} with {type_of(right)}")
    return left, right


def compare(op, left, right):
    """Apply a comparison operator; the outcome is NULL if either side is."""
    if left is None or right is None:
        return None
    return COMPARISONS[op](*_align(left, right))


def is_distinct(left, right):
    """Inequality that treats NULL as an ordinary value."""
    if left is None or right is None:
        return left is not right
    return compare("<>", left, right)


def _divide(left, right):
    if right == 0:
        raise DataError("division by zero")
    if isinstance(left, float) or isinstance(right, float):
        return left / right
    quotient = abs(left) // abs(right)
    return quotient if (left < 0) == (right < 0) else -quotient


def _remainder(left, right):
    quotient = _divide(left, right)
    if isinstance(quotient, float):
        return math.fmod(left, right)
    return left - quotient * right


_ARITHMETIC = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "%": _remainder,
}


def shift_date(day, days):
    """The date a number of days later."""
    try:
        return day + timedelta(days=days)
    except OverflowError:
        raise DataError("date out of range") from None


def _date_arithmetic(op, left, right):
    shape = (type_of(left), op, type_of(right))
    if shape == ("date", "+", "integer"):
        return shift_date(left, right)
    if shape == ("integer", "+", "date"):
        return shift_date(right, left)
    if shape == ("date", "-", "integer"):
        return shift_date(left, -right)
    if shape == ("date", "-", "date"):
        return (left - right).days
    raise DataError("cannot compute " + " ".join(shape))


def calculate(op, left, right):
    """Apply an arithmetic operator or `||`; the outcome is NULL if either side is."""
    if left is None or right is None:
        return None
    if op == "||":
        return to_text(left) + to_text(right)
    if is_number(left) and is_number(right):
        return in_range(_ARITHMETIC[op](left, right))
    return _date_arithmetic(op, left, right)


def _like_regex(pattern, escape):
    parts = []
    characters = iter(pattern)
    for character in characters:
        if character == escape:
            literal = next(characters, None)
            if literal is None:
                raise DataError("a LIKE pattern cannot end with its escape character")
            parts.append(re.escape(literal))
        elif character == "%":
            parts.append(".*")
        elif character == "_":
            parts.append(".")
        else:
            parts.append(re.escape(character))
    return "".join(parts)


def like(text, pattern, escape, ignore_case):
    """Match a whole text against a LIKE pattern."""
    if text is None or pattern is None:
        return None
    if not isinstance(text, str) or not isinstance(pattern, str):
        raise DataError("LIKE needs text on both sides")
    flags = re.DOTALL
    if ignore_case:
        flags |= re.IGNORECASE
    return re.fullmatch(_like_regex(pattern, escape), text, flags) is not None
