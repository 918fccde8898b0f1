"""A calendar of working days, with holidays and date-rolling conventions."""

from datetime import date, timedelta

_DAY = timedelta(days=1)
_LEAP_YEAR = 2000


def _month_length(year, month):
    if month == 12:
        return 31
    return (date(year, month + 1, 1) - date(year, month, 1)).days


def _pick(items, n):
    """Return the n-th item counting from 1, or from the end if n is negative."""
    if n == 0 or abs(n) > len(items):
        raise ValueError(f"the month has no such day number {n}")
    return items[n - 1] if n > 0 else items[n]


def nth_weekday(year, month, weekday, n):
    """Return the month's n-th given weekday, from the end if n < 0; ValueError if none."""
    first = 1 + (weekday - date(year, month, 1).weekday()) % 7
    numbers = range(first, _month_length(year, month) + 1, 7)
    return date(year, month, _pick(numbers, n))


def add_months(day, months):
    """Move by whole months in either direction, clamping to the last day of the month."""
    year, index = divmod(day.year * 12 + day.month - 1 + months, 12)
    month = index + 1
    return date(year, month, min(day.day, _month_length(year, month)))


class Calendar:
    """Knows which days are open for business."""

    def __init__(self, weekend=(5, 6)):
        self._weekend = frozenset(weekend)
        if any(not 0 <= weekday <= 6 for weekday in self._weekend):
            raise ValueError("weekdays run from 0 to 6")
        if len(self._weekend) == 7:
            raise ValueError("a week needs a working day")
        self._rules = []
        self._years = {}

    def _add_rule(self, name, rule):
        self._rules.append((name, rule))
        self._years.clear()

    def add_date(self, name, day):
        """Add a holiday that happens once."""
        self._add_rule(name, lambda year: day)

    def add_annual(self, name, month, day, observed=False):
        """Add a yearly holiday; if observed, it moves off a weekend to the nearest weekday."""
        sample = date(_LEAP_YEAR, month, day)

        def rule(year):
            actual = sample.replace(year=year)
            return self._observe(actual) if observed else actual

        self._add_rule(name, rule)

    def add_floating(self, name, month, weekday, n):
        """Add a holiday on the n-th given weekday of a month, in years that have one."""
        self._add_rule(name, lambda year: nth_weekday(year, month, weekday, n))

    def _observe(self, day):
        """Return the nearest day outside the weekend, the later one on a tie."""
        earlier = later = day
        while later.weekday() in self._weekend:
            if earlier.weekday() not in self._weekend:
                return earlier
            earlier -= _DAY
            later += _DAY
        return later

    def _holidays_in(self, year):
        if year not in self._years:
            found = {}
            for name, rule in self._rules:
                for source in (year - 1, year, year + 1):
                    try:
                        day = rule(source)
                    except ValueError:
                        continue
                    if day.year == year:
                        found.setdefault(day, name)
            self._years[year] = found
        return self._years[year]

    def holidays(self, year):
        """List (date, name) for the year by date; the first added wins a shared date."""
        return sorted(self._holidays_in(year).items())

    def is_open(self, day):
        """Tell whether the day is neither a weekend day nor a holiday."""
        return day.weekday() not in self._weekend and day not in self._holidays_in(day.year)

    def _seek(self, day, step):
        while not self.is_open(day):
            day += step
        return day

    def roll(self, day, convention="following"):
        """Move a closed day to an open one: following, preceding or modified (same month)."""
        if convention not in ("following", "preceding", "modified"):
            raise ValueError(f"unknown convention {convention!r}")
        if convention == "preceding":
            return self._seek(day, -_DAY)
        following = self._seek(day, _DAY)
        if convention == "modified" and following.month != day.month:
            return self._seek(day, -_DAY)
        return following

    def shift(self, day, count):
        """Return the count-th open day after day, or before if negative; 0 rolls following."""
        if count == 0:
            return self.roll(day)
        step = _DAY if count > 0 else -_DAY
        for _ in range(abs(count)):
            day = self._seek(day + step, step)
        return day

    def between(self, start, end):
        """Count open days in [start, end), negated when the bounds are reversed."""
        if end < start:
            return -self.between(end, start)
        weeks, extra = divmod((end - start).days, 7)
        total = weeks * (7 - len(self._weekend))
        for offset in range(extra):
            if (start.weekday() + offset) % 7 not in self._weekend:
                total += 1
        for year in range(start.year, end.year + 1):
            for day in self._holidays_in(year):
                if start <= day < end and day.weekday() not in self._weekend:
                    total -= 1
        return total

    def nth_open(self, year, month, n):
        """Return the month's n-th open day, from the end if n < 0; ValueError if none."""
        days = [date(year, month, index + 1) for index in range(_month_length(year, month))]
        return _pick([day for day in days if self.is_open(day)], n)

    def schedule(self, start, count, every=1, convention="modified"):
        """List count rolled dates, each a multiple of every months from start."""
        if count < 0 or every < 1:
            raise ValueError("count must not be negative and every must be positive")
        return [self.roll(add_months(start, index * every), convention) for index in range(count)]

    def closures(self, start, end):
        """List (first, last) for each run of closed days from start to end inclusive."""
        runs = []
        for offset in range((end - start).days + 1):
            day = start + offset * _DAY
            if self.is_open(day):
                continue
            if runs and runs[-1][1] == day - _DAY:
                runs[-1] = (runs[-1][0], day)
            else:
                runs.append((day, day))
        return runs
