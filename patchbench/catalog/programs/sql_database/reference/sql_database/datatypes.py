"""Column types, and the conversions between values of different types."""

import math
import re
from datetime import date
from decimal import ROUND_HALF_UP, Context, Decimal

from .errors import DataError

TYPE_NAMES = {
    "int": "integer",
    "integer": "integer",
    "real": "real",
    "float": "real",
    "text": "text",
    "varchar": "text",
    "bool": "boolean",
    "boolean": "boolean",
    "date": "date",
}
_PYTHON_TYPES = {
    type(None): "null",
    bool: "boolean",
    int: "integer",
    float: "real",
    str: "text",
    date: "date",
}
_INTEGER = re.compile(r"[+-]?[0-9]+")
_NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
_DATE = re.compile(r"([0-9]{4})-([0-9]{2})-([0-9]{2})")


def type_of(value):
    """The name of a value's SQL type, or None for a value that SQL cannot hold."""
    return _PYTHON_TYPES.get(type(value))


def family(type_name):
    """The group of types whose values compare with one another."""
    return "number" if type_name in ("integer", "real") else type_name


def is_number(value):
    """Whether a value is an INTEGER or a REAL."""
    return family(type_of(value)) == "number"


def in_range(number):
    """Return a number, provided that its type can hold it."""
    if isinstance(number, float):
        if not math.isfinite(number):
            raise DataError("real value out of range")
    elif not -(2**63) <= number < 2**63:
        raise DataError("integer out of range")
    return number


def round_half_away(number, digits=0):
    """Round as the number is written in decimal, with halves going away from zero."""
    step = Decimal(1).scaleb(-digits)
    rounded = Decimal(repr(number)).quantize(step, ROUND_HALF_UP, Context(prec=400))
    return type(number)(rounded)


def parse_date(text):
    """Read a date in the form YYYY-MM-DD."""
    match = _DATE.fullmatch(text.strip())
    if match is None:
        raise DataError(f"{text!r} is not a date")
    return build_date(*(int(part) for part in match.groups()))


def build_date(year, month, day):
    """The date with these parts, which must exist in the calendar."""
    try:
        return date(year, month, day)
    except (ValueError, OverflowError):
        raise DataError(f"no such date: {year}-{month}-{day}") from None


def to_text(value):
    """The text form of a value other than NULL."""
    if isinstance(value, bool):
        return "true" if value else "false"
    return str(value)


def to_literal(value):
    """SQL text that evaluates to the value."""
    if value is None:
        return "NULL"
    if isinstance(value, str):
        return "'" + value.replace("'", "''") + "'"
    if isinstance(value, date):
        return f"DATE '{value}'"
    return to_text(value).upper()


def _parse_number(text):
    text = text.strip()
    if _INTEGER.fullmatch(text):
        return int(text)
    if _NUMBER.fullmatch(text):
        return in_range(float(text))
    raise DataError(f"{text!r} is not a number")


def _parse_boolean(text):
    word = text.strip().lower()
    if word in ("true", "yes", "1"):
        return True
    if word in ("false", "no", "0"):
        return False
    raise DataError(f"{text!r} is not a boolean")


class DataType:
    """A column type; `length` is the limit of a VARCHAR(n), otherwise None."""

    def __init__(self, name, length=None):
        self.name = name
        self.length = length

    def __str__(self):
        if self.length is not None:
            return f"VARCHAR({self.length})"
        return self.name.upper()

    def store(self, value):
        """Convert a value for a column of this type, refusing to lose information."""
        if value is None:
            return None
        if isinstance(value, str):
            value = self._parse(value)
        if self.name == "integer" and isinstance(value, float) and value.is_integer():
            value = int(value)
        elif self.name == "real" and is_number(value):
            value = float(in_range(value))
        if type_of(value) != self.name:
            raise DataError(f"cannot store {to_literal(value)} as {self}")
        if self.length is not None and len(value) > self.length:
            raise DataError(f"{value!r} is too long for {self}")
        return in_range(value) if self.name == "integer" else value

    def cast(self, value):
        """Convert a value as CAST does, rounding or cutting it where needed."""
        if value is None:
            return None
        if self.name == "text":
            return to_text(value)[: self.length]
        if isinstance(value, str):
            value = self._parse(value)
        if self.name == "boolean" and is_number(value):
            return value != 0
        if family(self.name) == "number" and isinstance(value, bool):
            value = int(value)
        if self.name == "integer" and isinstance(value, float):
            value = round_half_away(value)
        return self.store(value)

    def _parse(self, text):
        if family(self.name) == "number":
            return _parse_number(text)
        if self.name == "boolean":
            return _parse_boolean(text)
        if self.name == "date":
            return parse_date(text)
        return text
