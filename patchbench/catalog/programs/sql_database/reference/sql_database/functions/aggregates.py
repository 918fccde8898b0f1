"""Aggregate functions. Each reduces a non-empty list of values that are not NULL."""

import math

from ..datatypes import in_range
from ..errors import DataError
from . import accept_argument, extreme
from .text import concat_ws


def _sum(values):
    return in_range(sum(values))


def _average(values):
    return in_range(sum(values) / len(values))


def _percentile(values, fraction):
    if not 0 <= accept_argument("percentile", "number", fraction) <= 1:
        raise DataError("a percentile lies between 0 and 1")
    ordered = sorted(values)
    place = fraction * (len(ordered) - 1)
    below, above = ordered[math.floor(place)], ordered[math.ceil(place)]
    return float(below + (above - below) * (place % 1))


def _variance(values):
    if len(values) < 2:
        return None
    mean = _average(values)
    squares = [(value - mean) * (value - mean) for value in values]
    return _sum(squares) / (len(values) - 1)


def _deviation(values):
    variance = _variance(values)
    return None if variance is None else math.sqrt(variance)


AGGREGATES = {
    "count": (len, "any", 1),
    "sum": (_sum, "number", 1),
    "avg": (_average, "number", 1),
    "min": (lambda values: extreme("<", values), "any", 1),
    "max": (lambda values: extreme(">", values), "any", 1),
    "median": (lambda values: _percentile(values, 0.5), "number", 1),
    "percentile": (_percentile, "number", 2),
    "variance": (_variance, "number", 1),
    "stddev": (_deviation, "number", 1),
    "bool_and": (all, "boolean", 1),
    "bool_or": (any, "boolean", 1),
    "string_agg": (lambda values, separator: concat_ws(separator, *values), "any", 2),
}


def argument_count(name):
    """How many arguments an aggregate takes."""
    return AGGREGATES[name][2]


def reduce_arguments(name, arguments):
    """Aggregate one argument tuple for each row; further arguments come from the first."""
    if not arguments:
        return 0 if name == "count" else None
    action, kind, _ = AGGREGATES[name]
    values = [accept_argument(name, kind, row[0]) for row in arguments]
    return action(values, *arguments[0][1:])
