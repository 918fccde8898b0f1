"""The text inside a logistics barcode."""

import re

from .. import checks
from ..common.periods import month_end
from ..errors import Duplicate, InvalidInput
from .checkdigits import is_valid

SEPARATOR = "\x1d"
_FIELDS = {
    "sscc": ("00", 18),
    "gtin": ("01", 14),
    "expires": ("17", 6),
    "grams": ("3103", 6),
    "lot": ("10", None),
    "serial": ("21", None),
    "count": ("37", None),
    "order": ("400", None),
}


def _write_date(value):
    day = checks.day(value)
    checks.whole(day.year, "year", 2000, 2099)
    return day.strftime("%y%m%d")


def _read_date(text):
    year, month, day = text[:2], text[2:4], text[4:]
    if day == "00":
        return checks.iso(month_end(checks.day(f"20{year}-{month}-01")))
    return checks.iso(checks.day(f"20{year}-{month}-{day}"))


def _number(text, width):
    if not re.fullmatch(r"[0-9]+", text) or len(text) != width or not is_valid(text):
        raise InvalidInput(f"bad number: {text!r}")
    return text


def _write(name, value):
    if name == "sscc":
        return _number(value, 18)
    if name == "gtin":
        return _number(value.zfill(14), 14)
    if name == "expires":
        return _write_date(value)
    if name == "grams":
        return f"{checks.whole(value, name, 0, 999999):06d}"
    if name == "count":
        return str(checks.positive(value, name))
    return checks.code(value, name)


def _read(name, text):
    width = _FIELDS[name][1]
    if width is not None and len(text) != width:
        raise InvalidInput(f"{name} takes {width} digits")
    if name == "expires":
        return _read_date(text)
    if name in ("grams", "count"):
        if not text.isdecimal():
            raise InvalidInput(f"bad {name}: {text!r}")
        return int(_write(name, int(text)))
    return _write(name, text)


def encode_elements(fields, *, readable=True):
    """Write fields as the text of a barcode."""
    if not fields:
        raise InvalidInput("a barcode needs a field")
    for name in fields:
        checks.choice(name, _FIELDS, "field")
    parts = []
    for name, (identifier, width) in _FIELDS.items():
        if name not in fields:
            continue
        text = _write(name, fields[name])
        if readable:
            parts.append(f"({identifier}){text}")
        else:
            parts.append(identifier + text + (SEPARATOR if width is None else ""))
    return "".join(parts).removesuffix(SEPARATOR)


def _next_field(text, readable):
    for name, (identifier, width) in _FIELDS.items():
        head = f"({identifier})" if readable else identifier
        if not text.startswith(head):
            continue
        rest = text[len(head) :]
        if readable:
            value, bracket, rest = rest.partition("(")
            return name, value, bracket + rest
        if width is None:
            value, _, rest = rest.partition(SEPARATOR)
            return name, value, rest
        return name, rest[:width], rest[width:].removeprefix(SEPARATOR)
    raise InvalidInput(f"unknown field at {text!r}")


def decode_elements(text):
    """Read the fields in the text of a barcode."""
    readable = text.startswith("(")
    fields = {}
    while text or not fields:
        name, value, text = _next_field(text, readable)
        if name in fields:
            raise Duplicate(f"{name} appears twice")
        fields[name] = _read(name, value)
    return fields
