"""Comparing a probe's answer with the reference's, outside the patch's process."""

import math
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from patchbench.failure import Kind

RELATIVE_TOLERANCE = 1e-9
_FRACTION_DIGITS = 1000


def matches(expected: Mapping[str, Any], given: Any) -> bool:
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


def mismatch(expected: Mapping[str, Any], given: Mapping[str, Any]) -> Kind:
    """How an answer that does not match differs."""
    if _raised(given) == _raised(expected):
        return "wrong_answer"
    return "exception" if _raised(given) else "not_raised"


def _raised(answer: Mapping[str, Any]) -> bool:
    match answer:
        # The second is how a probe that the forge derived ends, when one of its calls raises.
        case {"raises": _} | {"value": [*_, {"tuple": ["raised", str()]}]}:
            return True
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
