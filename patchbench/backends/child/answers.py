"""A probe's answer as JSON: encoded in the child, compared outside it.

An answer is `{"value": …}`, `{"raises": name}` (with `"bases"` when it comes from a child) or
`{"unfit": why}`. In a value, None, booleans, strings, lists and ordinary numbers are themselves;
anything else is an object with one key that names its type.
"""

import math
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from typing import Any

RELATIVE_TOLERANCE = 1e-9
MAX_DEPTH = 100
_SAFE_INT = 2**63
_FRACTION_DIGITS = 1000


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
    if issubclass(kind, set | frozenset):
        items = set.__iter__(value) if issubclass(kind, set) else frozenset.__iter__(value)
        return {"set": sorted((encode(item, depth) for item in items), key=_rank)}
    if issubclass(kind, bytes | bytearray):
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
    if isinstance(encoded, int | float):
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
        return {"raises": kind, "bases": bases}
    try:
        return {"value": encode(value)}
    except (NotPlain, RuntimeError, MemoryError, ValueError) as error:
        return {"unfit": str(error)}


def matches(expected: dict[str, Any], given: Any) -> bool:
    """Whether `given`, which may be any JSON at all, is the reference's answer."""
    try:
        if "value" in expected:
            return _same(expected["value"], given["value"])
        wanted = expected["raises"]
        # A subclass will do, as in `except`; but everything is a subclass of Exception.
        bases = [] if wanted in ("Exception", "BaseException") else given.get("bases", [])
        return wanted in [given["raises"], *bases]
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        return False


def _number(encoded: Any) -> int | float | Fraction | None:
    match encoded:
        case int() | float():
            return encoded
        case {"int": digits}:
            return int(digits, 16)
        case {"float": name}:
            return float(name)
        # Reducing a fraction takes quadratic time, and this one may come from a patch.
        case {"fraction": [top, bottom]} if len(top) + len(bottom) < _FRACTION_DIGITS:
            return Fraction(int(top, 16), int(bottom, 16))
    return None


def _same(expected: Any, given: Any) -> bool:
    if isinstance(expected, list):
        fits = isinstance(given, list) and len(given) == len(expected)
        return fits and all(map(_same, expected, given))
    wanted = _number(expected)
    if wanted is not None:
        number = _number(given)
        if number is None or not isinstance(wanted, float):
            return number == wanted
        if math.isnan(wanted):
            return math.isnan(number)
        return math.isclose(wanted, number, rel_tol=RELATIVE_TOLERANCE)
    if isinstance(expected, dict):
        [(tag, content)] = expected.items()
        return isinstance(given, dict) and _same(content, given[tag])
    return bool(expected == given)
