"""Scalar functions on dates. Weeks start on Monday."""

import re

from ..datatypes import build_date
from ..errors import DataError
from ..operators import calculate, shift_date

_DAYS_IN = {"day": 1, "week": 7}
_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_MONTH_NAMES = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()
_DAY_NAMES = "Mon Tue Wed Thu Fri Sat Sun".split()
_FIELD = re.compile("YYYY|YY|MON|MM|DD|DY")


def _unit(text):
    unit = text.lower()
    if unit not in _DAYS_IN and unit not in _MONTHS_IN:
        raise DataError(f"unknown unit {text!r}")
    return unit


def _month_length(year, month):
    if month == 2:
        leap = year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)
        return 29 if leap else 28
    return 30 if month in (4, 6, 9, 11) else 31


def _month_number(day):
    return day.year * 12 + day.month - 1


def _add_months(day, months):
    year, index = divmod(_month_number(day) + months, 12)
    month = index + 1
    return build_date(year, month, min(day.day, _month_length(year, month)))


def _whole_months(start, end):
    if end < start:
        return -_whole_months(end, start)
    months = _month_number(end) - _month_number(start)
    if _add_months(start, months) > end:
        months -= 1
    return months


def make_date(year, month, day):
    """Build a date; a negative day counts from the end of the month."""
    if day < 0:
        day += _month_length(year, month) + 1
    return build_date(year, month, day)


def date_part(part, day):
    """One numeric field of a date."""
    fields = {
        "year": day.year,
        "quarter": (day.month + 2) // 3,
        "month": day.month,
        "week": day.isocalendar()[1],
        "day": day.day,
        "weekday": day.isoweekday(),
        "yearday": (day - date_trunc("year", day)).days + 1,
    }
    if part.lower() not in fields:
        raise DataError(f"unknown date part {part!r}")
    return fields[part.lower()]


def date_trunc(unit, day):
    """The first day of the period that holds the date."""
    unit = _unit(unit)
    if unit == "day":
        return day
    if unit == "week":
        return shift_date(day, -day.weekday())
    month = day.month - (day.month - 1) % _MONTHS_IN[unit]
    return day.replace(month=month, day=1)


def date_add(unit, count, day):
    """Move a date by whole units, stopping at the end of a shorter month."""
    unit = _unit(unit)
    if unit in _DAYS_IN:
        return shift_date(day, count * _DAYS_IN[unit])
    return _add_months(day, count * _MONTHS_IN[unit])


def date_diff(unit, start, end):
    """The number of complete units from one date to another."""
    unit = _unit(unit)
    if unit in _DAYS_IN:
        return calculate("/", (end - start).days, _DAYS_IN[unit])
    return calculate("/", _whole_months(start, end), _MONTHS_IN[unit])


def last_day(day):
    """The last day of the date's month."""
    return make_date(day.year, day.month, -1)


def format_date(day, pattern):
    """Fill a pattern's fields from a date."""
    fields = {
        "YYYY": f"{day.year:04}",
        "YY": f"{day.year % 100:02}",
        "MON": _MONTH_NAMES[day.month - 1],
        "MM": f"{day.month:02}",
        "DD": f"{day.day:02}",
        "DY": _DAY_NAMES[day.weekday()],
    }
    return _FIELD.sub(lambda match: fields[match.group()], pattern)
