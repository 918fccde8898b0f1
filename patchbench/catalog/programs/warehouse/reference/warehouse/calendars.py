"""Working days, for sites and for carriers."""

import re
from datetime import timedelta

from . import checks
from .errors import InvalidInput

_DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")


def add_days(start, count):
    """Move a date by calendar days."""
    return start + timedelta(days=count)


def days_between(start, end):
    """Count the calendar days from one date to another."""
    return (end - start).days


def minutes(text):
    """Turn a time such as ``"16:30"`` into minutes after midnight."""
    match = re.fullmatch(r"(\d{1,2}):(\d\d)", text)
    if match is None:
        raise InvalidInput(f"bad time: {text!r}")
    hour = checks.whole(int(match.group(1)), "hour", 0, 23)
    minute = checks.whole(int(match.group(2)), "minute", 0, 59)
    return hour * 60 + minute


def _weekday(name):
    return _DAYS.index(checks.choice(name.strip().lower(), _DAYS, "weekday"))


def _weekdays(text):
    days = set()
    for part in text.split(","):
        start, dash, end = part.partition("-")
        first = _weekday(start)
        last = _weekday(end) if dash else first
        for offset in range((last - first) % 7 + 1):
            days.add((first + offset) % 7)
    return days


class Calendar:
    """The days on which somebody works.

    Args:
        days: Weekdays and ranges of them, such as ``"mon-wed,sat"``.
        holidays: Closed dates; one written ``MM-DD`` comes back every year.
    """

    def __init__(self, days="mon-fri", holidays=()):
        self._weekdays = _weekdays(days)
        self._closed = set()
        self._yearly = set()
        for holiday in holidays:
            self._close(str(holiday))

    def _close(self, text):
        if text.count("-") == 1:
            leap_day = checks.day(f"2000-{text}")
            self._yearly.add((leap_day.month, leap_day.day))
        else:
            self._closed.add(checks.day(text))

    def is_open(self, day):
        """Tell whether a date is a working day."""
        day = checks.day(day)
        if day in self._closed or (day.month, day.day) in self._yearly:
            return False
        return day.weekday() in self._weekdays

    def roll(self, day, step=1):
        """Return the date itself if it is open, or else the nearest open one in a direction."""
        while not self.is_open(day):
            day = add_days(day, step)
        return day

    def shift(self, day, count):
        """Move a date by working days, forwards or backwards."""
        if count == 0:
            return self.roll(day)
        step = 1 if count > 0 else -1
        for _ in range(abs(count)):
            day = self.roll(add_days(day, step), step)
        return day

    def add(self, day, count):
        """Return, as ISO text, the date that lies some working days from another."""
        return checks.iso(self.shift(checks.day(day), count))

    def between(self, start, end):
        """Count the working days after ``start`` up to and including ``end``."""
        start, end = checks.day(start), checks.day(end)
        if end < start:
            return -self.between(end, start)
        span = days_between(start, end)
        return sum(self.is_open(add_days(start, offset)) for offset in range(1, span + 1))


def first_shared_day(first, second, day):
    """Return the first date from ``day`` on that is open in both calendars, or None."""
    for offset in range(366):
        candidate = add_days(day, offset)
        if first.is_open(candidate) and second.is_open(candidate):
            return candidate
    return None
