"""How values are shown in a report."""

import re
from datetime import date
from decimal import Decimal

from ..datatypes import is_number, to_text
from ..errors import DataError
from ..functions.dates import format_date
from ..functions.text import format_number

_NUMERIC = re.compile(r"(number|percent|accounting)(?::([0-9]))?")
_CUT = re.compile(r"cut:([1-9][0-9]*)")
_FLAG = re.compile(r"flag:([^/]*)/([^/]*)")


def _require(condition, value, kind):
    if not condition:
        raise DataError(f"{value!r} cannot be shown as {kind}")


def _accounting(value, digits):
    text = format_number(value, digits)
    return f"({text[1:]})" if text.startswith("-") else text


def _numeric(style, digits):
    def show(value):
        _require(is_number(value), value, "a number")
        if style == "percent":
            return format_number(float(Decimal(repr(value)) * 100), digits) + "%"
        if style == "accounting":
            return _accounting(value, digits)
        return format_number(value, digits)

    return show


def _dated(pattern):
    def show(value):
        _require(isinstance(value, date), value, "a date")
        return format_date(value, pattern)

    return show


def _flag(yes, no):
    def show(value):
        _require(isinstance(value, bool), value, "a flag")
        return yes if value else no

    return show


def _cut(width):
    def show(value):
        text = to_text(value)
        return text if len(text) <= width else text[: width - 1] + "~"

    return show


def parse_format(text):
    """The function that shows values in a named format."""
    if match := _NUMERIC.fullmatch(text):
        return _numeric(match.group(1), int(match.group(2) or 0))
    if match := _CUT.fullmatch(text):
        return _cut(int(match.group(1)))
    if match := _FLAG.fullmatch(text):
        return _flag(*match.groups())
    if text.startswith("date:"):
        return _dated(text.removeprefix("date:"))
    raise ValueError(f"{text!r} is not a format")


class Field:
    """A column of a report."""

    def __init__(self, heading, format_text, null):
        self.heading = heading
        self._show = to_text if format_text is None else parse_format(format_text)
        self._null = null

    def text(self, value):
        """A value as it is shown, on one line."""
        if value is None:
            return self._null
        return re.sub(r"\r\n|[\r\n\t]", " ", self._show(value))


def right_aligned(values):
    """Whether a column with these values is a column of numbers."""
    present = [value for value in values if value is not None]
    return bool(present) and all(is_number(value) for value in present)
