"""A probe's answer as JSON: encoded in the child, compared outside it.

An answer is `{"value": …}`, `{"raises": name}` (with `"bases"` when it comes from a child) or
`{"unfit": why}`. In a value, None, booleans, strings, lists and ordinary numbers are themselves;
anything else is an object with one key that names its type.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

from .project_folder import lacks_space

MAX_DEPTH = 100
_SAFE_INT = 2**63


class NotPlain(Exception):
    pass


def encode(value: Any, depth: int = 0) -> Any:
    """A subclass counts as its base, read with the base's methods so that it has no say."""
    kind = type(value)
    if value is None or kind is str or kind is bool:
        return value
    if depth > MAX_DEPTH:
        raise NotPlain(f"data nested more than {MAX_DEPTH} deep")
    depth += 1
    if issubclass(kind, int):
        number = int.__index__(value)
        return number if abs(number) < _SAFE_INT else {"int": hex(number)}
    if issubclass(kind, list):
        return [encode(item, depth) for item in list.__iter__(value)]
    if issubclass(kind, tuple):
        return {"tuple": [encode(item, depth) for item in tuple.__iter__(value)]}
    if issubclass(kind, float):
        real = float.__float__(value)
        return real if math.isfinite(real) else {"float": repr(real)}
    if issubclass(kind, dict):
        pairs = [[encode(key, depth), encode(item, depth)] for key, item in dict.items(value)]
        return {"dict": sorted(pairs, key=lambda pair: _rank(pair[0]))}
    if issubclass(kind, str):
        return str.__str__(value)
    if issubclass(kind, (set, frozenset)):
        items = set.__iter__(value) if issubclass(kind, set) else frozenset.__iter__(value)
        return {"set": sorted((encode(item, depth) for item in items), key=_rank)}
    if issubclass(kind, (bytes, bytearray)):
        return {"bytes": memoryview(value).hex()}
    if kind is complex:
        return {"complex": [encode(value.real), encode(value.imag)]}
    if kind is Decimal and not value.is_finite():
        return encode(float(value))
    if kind is Decimal or kind is Fraction:
        top, bottom = value.as_integer_ratio()
        return encode(top) if bottom == 1 else {"fraction": [hex(top), hex(bottom)]}
    raise NotPlain(f"a {kind.__name__}, which is not plain data")


def _rank(encoded: Any) -> tuple[Any, ...]:
    """An order in which equal values, such as 1 and 1.0, fall in the same place."""
    if isinstance(encoded, (int, float)):
        return ("", encoded)
    if isinstance(encoded, list):
        return ("list", *map(_rank, encoded))
    if isinstance(encoded, dict):
        [(tag, content)] = encoded.items()
        return (tag, _rank(content))
    return ("none",) if encoded is None else ("str", encoded)


def answer(probe: Callable[[], Any]) -> dict[str, Any]:
    try:
        value = probe()
    except BaseException as error:
        kind, *bases = (base.__name__ for base in type(error).__mro__)
        return {"raises": kind, "bases": bases, "no_space": lacks_space(error)}
    try:
        return {"value": encode(value)}
    except (NotPlain, RuntimeError, MemoryError, ValueError) as error:
        return {"unfit": str(error)}
