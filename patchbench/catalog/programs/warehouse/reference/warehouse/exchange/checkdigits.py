"""Check characters for the numbers that travel with goods."""

import re

from .. import checks
from ..errors import InvalidInput
from ..items import check_digit

_CODE39 = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ-. $/+%"


def _gtin(body):
    return str(check_digit(body))


def _luhn(body):
    total = 0
    for index, digit in enumerate(reversed(body)):
        value = int(digit) * (2 if index % 2 == 0 else 1)
        total += value - 9 if value > 9 else value
    return str(-total % 10)


def _mod11(body):
    total = sum(int(digit) * weight for weight, digit in enumerate(reversed(body), start=2))
    rest = -total % 11
    return "X" if rest == 10 else str(rest)


def _mod43(body):
    return _CODE39[sum(_CODE39.index(mark) for mark in body) % 43]


def _mod97(body):
    number = int("".join(str(int(mark, 36)) for mark in body))
    return f"{98 - number * 100 % 97:02d}"


def _container_value(mark):
    if mark.isdigit():
        return int(mark)
    value = int(mark, 36)
    return value + (value - 1) // 10


def _container(body):
    total = sum(_container_value(mark) * 2**index for index, mark in enumerate(body))
    return str(total % 11 % 10)


def _postal(body):
    weights = (8, 6, 4, 2, 3, 5, 9, 7)
    rest = 11 - sum(int(digit) * weight for digit, weight in zip(body, weights, strict=True)) % 11
    return str({10: 0, 11: 5}.get(rest, rest))


_SCHEMES = {
    "gtin": (r"[0-9]+", 1, _gtin),
    "luhn": (r"[0-9]+", 1, _luhn),
    "mod11": (r"[0-9]{1,9}", 1, _mod11),
    "mod43": (r"[0-9A-Z. $/+%-]+", 1, _mod43),
    "mod97": (r"[0-9A-Z]+", 2, _mod97),
    "container": (r"[A-Z]{4}[0-9]{6}", 1, _container),
    "postal": (r"[0-9]{8}", 1, _postal),
}


def _scheme(name):
    return _SCHEMES[checks.choice(name, tuple(_SCHEMES), "scheme")]


def _clean(text, scheme):
    text = text.upper()
    return text if scheme == "mod43" else text.replace(" ", "").replace("-", "")


def add_check(text, scheme="gtin"):
    """Complete a number with its check characters."""
    pattern, _, compute = _scheme(scheme)
    body = _clean(text, scheme)
    if not re.fullmatch(pattern, body):
        raise InvalidInput(f"{text!r} cannot take a {scheme} check")
    return body + compute(body)


def is_valid(text, scheme="gtin"):
    """Tell whether a number ends in the right check characters."""
    pattern, width, compute = _scheme(scheme)
    number = _clean(text, scheme)
    body, check = number[:-width], number[-width:]
    return re.fullmatch(pattern, body) is not None and compute(body) == check


def company_prefix(text):
    """Return a company's prefix for shipping container codes."""
    if not re.fullmatch(r"[0-9]{6,10}", text):
        raise InvalidInput(f"bad company prefix: {text!r}")
    return text


def sscc(prefix, serial, extension=0):
    """Make the code of one shipping container."""
    width = 16 - len(company_prefix(prefix))
    checks.whole(serial, "serial", 0, 10**width - 1)
    checks.whole(extension, "extension", 0, 9)
    return add_check(f"{extension}{prefix}{serial:0{width}d}")
