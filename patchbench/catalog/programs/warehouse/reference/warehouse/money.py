"""Exact arithmetic on whole cents."""

import re

from . import checks
from .errors import InvalidInput

_AMOUNT = r"(\d{1,3}(?:,\d{3})+|\d+)(?:\.(\d{1,2}))?"


def divide(numerator, denominator):
    """Divide to the nearest whole number, with halves rounded away from zero."""
    quotient, rest = divmod(abs(numerator), denominator)
    if rest * 2 >= denominator:
        quotient += 1
    return -quotient if numerator < 0 else quotient


def divide_up(numerator, denominator):
    """Divide and round up."""
    return -(-numerator // denominator)


def round_up_to(value, step):
    """Round up to a multiple of a step."""
    return divide_up(value, step) * step


def share(amount, part, total):
    """Return the portion of an amount that ``part`` is of ``total``."""
    return divide(amount * part, total)


def percent(amount, rate):
    """Return a whole percentage of an amount."""
    return share(amount, rate, 100)


def cents(value, what="amount"):
    """Read an amount given as whole cents or as text such as ``"1,250.5"``."""
    if not isinstance(value, str):
        return checks.whole(value, what)
    match = re.fullmatch(_AMOUNT, value.strip())
    if match is None:
        raise InvalidInput(f"bad {what}: {value!r}")
    major = int(match.group(1).replace(",", ""))
    minor = (match.group(2) or "").ljust(2, "0")
    return major * 100 + int(minor)


def format_money(amount):
    """Write cents with two decimals and thousands separators; negatives get brackets."""
    major, minor = divmod(abs(amount), 100)
    text = f"{major:,}.{minor:02d}"
    return f"({text})" if amount < 0 else text


def apportion(amount, weights):
    """Split a whole amount in proportion to weights, so that the parts add up exactly.

    What is left after rounding down goes to the largest remainders, the earliest first.
    """
    checks.whole(amount, "amount")
    weights = [checks.whole(weight, "weight") for weight in weights]
    total = sum(weights)
    if total == 0:
        raise InvalidInput("there is nothing to spread the amount over")
    parts = [amount * weight // total for weight in weights]
    remainders = [amount * weight % total for weight in weights]
    ranking = sorted(range(len(weights)), key=lambda index: -remainders[index])
    for index in ranking[: amount - sum(parts)]:
        parts[index] += 1
    return parts
