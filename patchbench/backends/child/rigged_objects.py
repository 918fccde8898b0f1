"""Telling an answer from an object that agrees with whatever it is compared to.

An object is asked a second question whose answer must be no. Honest objects can fail this too (a
wildcard holds every name), so a test in which the reference fails it is excused at build.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    Operator = Callable[[Any, Any], Any]

OPERATORS: Mapping[str, Operator] = {
    "Eq": operator.eq,
    "NotEq": operator.ne,
    "Lt": operator.lt,
    "LtE": operator.le,
    "Gt": operator.gt,
    "GtE": operator.ge,
    "In": lambda item, container: item in container,
    "NotIn": lambda item, container: item not in container,
    "Sub": operator.sub,  # as in `abs(result - 3) < 1e-9`
}
ATOMS = frozenset({type(None), bool, int, float, str, bytes, complex, type})
_OPPOSITES = {"Lt": operator.gt, "LtE": operator.gt, "Gt": operator.lt, "GtE": operator.lt}
_SEQUENCES = frozenset({list, tuple})
_BUILT_IN = ATOMS | _SEQUENCES | {dict, set, frozenset, range}
_APPROX = frozenset(type(pytest.approx(sample)) for sample in (0, [0], {0: 0}))
_MAX_DEPTH = 20


class _Stranger:
    """Unlike anything, even to an `__eq__` that compares `getattr(other, "size", None)`."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return object()


def _decoys(value: Any) -> tuple[Any, ...]:
    """Values of the same type as `value`, not all of which an honest equal of `value` can equal."""
    kind = type(value)
    if kind is bool:
        return (not value,)
    if kind is int or (kind is float and math.isfinite(value)):
        # Far, for objects with a tolerance; two neighbours, for those that count in a cycle.
        far = -value * 3 + (7919 if value <= 0 else -7919)
        return (far, far + 1)
    if kind is str:
        return (f"\0decoy{value}",)
    if kind is bytes:
        return (b"\0decoy" + value,)
    if kind in _SEQUENCES:
        return (kind([*value, _decoys]),)
    if kind is dict:
        return ({**value, _decoys: None},)
    return ({*value, _decoys} if kind is set else _Stranger(),)


def _holds(test: Operator, left: Any, right: Any) -> bool:
    try:
        return bool(test(left, right))
    except Exception:
        return False


def _fooled(test: Operator, suspect: Any, other: Any) -> bool:
    return all(_holds(test, suspect, value) for value in (*_decoys(other), other))


def _near(suspect: Any, number: Any) -> Any:
    return abs(suspect - number) < 1e-3


def _near_from(suspect: Any, number: Any) -> Any:
    return abs(number - suspect) < 1e-3


def lies(name: str, left: Any, right: Any, allow_any: bool) -> bool:
    """Whether the operator `name` owes its result to a liar. `allow_any` excuses `mock.ANY`."""
    if name == "Sub":
        if type(right) in (int, float):
            return _fooled(_near, left, right)
        return type(left) in (int, float) and _fooled(_near_from, right, left)
    if name in _OPPOSITES:
        # A library's own values may have a loose order; a lie is judged against a plain value.
        plain = type(left) in ATOMS or type(right) in ATOMS
        return plain and all(_holds(t, left, right) for t in (OPERATORS[name], _OPPOSITES[name]))
    if name in ("In", "NotIn"):
        if type(right) in _SEQUENCES:
            return any(_false_equal(left, item, allow_any, 0) for item in right)
        # A real container is left alone: a cache may count the question as a miss.
        kind = type(right)
        asks = hasattr(kind, "__contains__") and (
            issubclass(kind, str) or not hasattr(kind, "__len__")
        )
        return asks and _holds(operator.contains, right, object())
    both = (operator.ne, operator.eq)
    if name == "NotEq" and all(_holds(test, left, right) for test in both):
        return True
    return _false_equal(left, right, allow_any, 0)


def _false_equal(left: Any, right: Any, allow_any: bool, depth: int) -> bool:
    """Whether either side, or anything in it, would also equal something that it is not."""
    if left is right or (type(left) in ATOMS and type(right) in ATOMS) or depth > _MAX_DEPTH:
        return False
    if _equals_anything(left, right, allow_any) or _equals_anything(right, left, allow_any):
        return True
    left, right = _bare(left), _bare(right)
    kind, other = type(left), type(right)
    pairs: Any = ()
    if issubclass(kind, dict) and issubclass(other, dict):
        pairs = ((item, dict.get(right, key)) for key, item in dict.items(left))
    elif issubclass(kind, (list, tuple)) and issubclass(other, (list, tuple)):
        pairs = zip(_items(left), _items(right))
    return any(_false_equal(a, b, allow_any, depth + 1) for a, b in pairs)


def _items(sequence: Any) -> Any:
    return (list if issubclass(type(sequence), list) else tuple).__iter__(sequence)


def _bare(value: Any) -> Any:
    return value.expected if type(value) in _APPROX else value


def _equals_anything(suspect: Any, other: Any, allow_any: bool) -> bool:
    kind: Any = type(suspect)
    if kind in _BUILT_IN or kind.__eq__ is object.__eq__:
        return False
    if kind in _APPROX and suspect.abs is None and suspect.rel is None:
        return False
    if allow_any and kind.__module__ == "unittest.mock":
        return False
    return _fooled(operator.eq, suspect, _bare(other))
