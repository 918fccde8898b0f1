"""Conditions that are written as keyword arguments."""

import re

from ..errors import BindError
from ..toolkit.sqltext import conjunction, disjunction
from .calls import fn
from .terms import Term, col, value_sql

_DATE_PARTS = ("year", "quarter", "month", "day", "weekday")
_TEXT_FUNCTIONS = ("length", "lower", "upper", "trim")


def _pattern_test(template, ignore_case):
    def test(term, text):
        escaped = re.sub(r"[%_!]", r"!\g<0>", text)
        return term.like(template.format(escaped), ignore_case=ignore_case, escape="!")

    return test


def _is_null(term, wanted):
    test = term.__eq__(None)
    return test if wanted else ~test


def _one_of(term, options):
    if not isinstance(options, (list, tuple)):
        return term.is_in(options)
    test = term.is_in([option for option in options if option is not None])
    if any(option is None for option in options):
        return test | _is_null(term, True)
    return test


def _differs(term, value):
    return Term(f"({term.text} IS DISTINCT FROM {value_sql(value)})")


def _in_range(term, limits):
    low, high = limits
    tests = []
    if low is not None:
        tests.append(term >= low)
    if high is not None:
        tests.append(term < high)
    return all_of(*tests)


def _test_named(name):
    for prefix, ignore_case in (("", False), ("i", True)):
        for word, template in (("contains", "%{}%"), ("startswith", "{}%"), ("endswith", "%{}")):
            if name == prefix + word:
                return _pattern_test(template, ignore_case)
    tests = {
        "eq": Term.__eq__,
        "ne": _differs,
        "lt": Term.__lt__,
        "le": Term.__le__,
        "gt": Term.__gt__,
        "ge": Term.__ge__,
        "in": _one_of,
        "range": _in_range,
        "null": _is_null,
    }
    return tests.get(name)


def _transformed(term, step):
    if step in _DATE_PARTS:
        return fn("date_part", step, term)
    if step in _TEXT_FUNCTIONS:
        return fn(step, term)
    raise BindError(f"no lookup {step}")


def _lookup(key, value):
    name, *steps = key.split("__")
    test = _test_named(steps[-1]) if steps else None
    if test is None:
        test = Term.__eq__
    else:
        steps.pop()
    term = col(name)
    for step in steps:
        term = _transformed(term, step)
    return test(term, value)


def condition_texts(conditions, lookups):
    """SQL for each of some conditions and lookups."""
    terms = [*conditions, *(_lookup(key, value) for key, value in lookups.items())]
    return [value_sql(term) for term in terms]


def all_of(*conditions, **lookups):
    """The condition that all of these hold."""
    return Term(f"({conjunction(condition_texts(conditions, lookups))})")


def any_of(*conditions, **lookups):
    """The condition that one of these holds."""
    return Term(f"({disjunction(condition_texts(conditions, lookups))})")


def none_of(conditions, lookups):
    """SQL for the condition that none of these is true."""
    return f"({disjunction(condition_texts(conditions, lookups))}) IS NOT TRUE"
