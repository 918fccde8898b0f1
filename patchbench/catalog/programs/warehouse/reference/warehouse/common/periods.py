"""Months, stretches of days and dates that recur."""

import re
from datetime import date

from .. import checks
from ..calendars import add_days, days_between
from ..errors import InvalidInput

GRAINS = ("day", "week", "month")
_ALIASES = {"daily": "every day", "weekly": "every week", "monthly": "every month"}


def month_end(day):
    """Return the last date of a date's month."""
    carry, month = divmod(day.month, 12)
    return add_days(date(day.year + carry, month + 1, 1), -1)


def add_months(day, count):
    """Move a date by calendar months."""
    year, month = divmod(day.year * 12 + day.month - 1 + count, 12)
    last = month_end(date(year, month + 1, 1))
    return last.replace(day=min(day.day, last.day))


class Span:
    """A stretch of days, either end of which may be open."""

    def __init__(self, since=None, until=None):
        self.first, self.last = checks.period(since, until)

    def __len__(self):
        return days_between(self.first, self.last) + 1

    def covers(self, day):
        """Tell whether a date lies in the stretch."""
        return self.first <= day <= self.last

    def days(self):
        """List the dates of the stretch."""
        return [add_days(self.first, offset) for offset in range(len(self))]

    def split(self, by):
        """Cut the stretch into days, weeks or months."""
        checks.choice(by, GRAINS, "period")
        parts = []
        start = self.first
        while start <= self.last:
            end = min(_grain_end(start, by), self.last)
            parts.append(Span(start, end))
            start = add_days(end, 1)
        return parts

    def view(self):
        """Return both ends as text."""
        return checks.iso(self.first), checks.iso(self.last)


def closed_span(since, until):
    """Return a stretch that has both its ends."""
    return Span(checks.day(since), checks.day(until))


def _grain_end(day, by):
    if by == "month":
        return month_end(day)
    if by == "week":
        return add_days(day, 6 - day.weekday())
    return day


def split_period(since, until, by="month"):
    """List the calendar periods between two dates."""
    return [part.view() for part in closed_span(since, until).split(by)]


def _read_rule(rule):
    text = " ".join(rule.lower().split())
    match = re.fullmatch(r"every (?:(\d+) )?(day|week|month)s?", _ALIASES.get(text, text))
    if match is None:
        raise InvalidInput(f"bad recurrence: {rule!r}")
    return checks.positive(int(match.group(1) or 1), "interval"), match.group(2)


class Recurrence:
    """Dates that come round at a fixed interval."""

    def __init__(self, rule, start):
        self._step, self._unit = _read_rule(rule)
        self._start = checks.day(start)

    def nth(self, index):
        """Return the date of one occurrence."""
        steps = index * self._step
        if self._unit == "month":
            return add_months(self._start, steps)
        return add_days(self._start, steps * 7 if self._unit == "week" else steps)

    def index_from(self, day):
        """Return the index of the next occurrence."""
        index = 0
        while self.nth(index) < day:
            index += 1
        return index

    def dates(self, count, since=None):
        """List coming occurrences."""
        first = self.index_from(Span(since).first)
        indexes = range(first, first + checks.positive(count, "count"))
        return [checks.iso(self.nth(index)) for index in indexes]
