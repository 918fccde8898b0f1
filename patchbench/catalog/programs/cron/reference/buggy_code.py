"""Parse five-field cron expressions and find their run times."""

from datetime import date, datetime, timedelta

MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
WEEKDAYS = "sun mon tue wed thu fri sat".split()
MACROS = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
}
SEARCH_YEARS = 8


class CronError(ValueError):
    """The expression is malformed, or never runs."""


def _parse_value(text, low, high, names):
    if text in names:
        return names.index(text) + low
    if not text.isdecimal():
        raise CronError(f"not a value: {text!r}")
    value = int(text)
    if value < low or value > high:
        raise CronError(f"{value} is outside {low}-{high}")
    return value


def _parse_item(item, low, high, names):
    span, slash, step_text = item.partition("/")
    step = 1
    if slash:
        if not step_text.isdecimal() or int(step_text) == 0:
            raise CronError(f"bad step in {item!r}")
        step = int(step_text)
    if span == "*":
        return range(low, high + 1, step)
    first_text, dash, last_text = span.partition("-")
    first = _parse_value(first_text, low, high, names)
    if dash:
        last = _parse_value(last_text, low, high, names)
    else:
        last = high if slash else first
    if first > last:
        raise CronError(f"backwards range {span!r}")
    return range(first, last + 1, step)


def _parse_field(field, low, high, names=()):
    values = set()
    for item in field.split(","):
        values.update(_parse_item(item, low, high, names))
    return sorted(values)


def _format_field(values, size, allow_star=True):
    if allow_star and len(values) == size:
        return "*"
    stretches = []
    for value in values:
        if stretches and value == stretches[-1][-1] + 1:
            stretches[-1].append(value)
        else:
            stretches.append([value])
    parts = []
    for stretch in stretches:
        if len(stretch) >= 3:
            parts.append(f"{stretch[0]}-{stretch[-1]}")
        else:
            parts.extend(str(value) for value in stretch)
    return ",".join(parts)


class Cron:
    """A schedule: minute, hour, day of month, month and day of week."""

    def __init__(self, expression):
        text = expression.strip().lower()
        fields = MACROS.get(text, text).split()
        if len(fields) != 5:
            raise CronError("expected five fields")
        minute, hour, day, month, weekday = fields
        self.minutes = _parse_field(minute, 0, 59)
        self.hours = _parse_field(hour, 0, 23)
        self.days = _parse_field(day, 1, 31)
        self.months = _parse_field(month, 1, 12, MONTHS)
        self.weekdays = sorted({value % 7 for value in _parse_field(weekday, 0, 7, WEEKDAYS)})
        self._needs_both = day.startswith("*") or weekday.startswith("*")

    def _is_run_day(self, day):
        if day.month not in self.months:
            return False
        by_day = day.day in self.days
        by_weekday = day.isoweekday() % 7 in self.weekdays
        if self._needs_both:
            return by_day and by_weekday
        return by_day or by_weekday

    def _run_days(self, start, direction):
        day = start
        while abs(day.year - start.year) <= SEARCH_YEARS:
            if self._is_run_day(day):
                yield day
            if day.month in self.months:
                day += timedelta(days=direction)
            elif direction > 0:
                day = date(day.year + day.month // 12, day.month % 12 + 1, 1)
            else:
                day = day.replace(day=1) - timedelta(days=1)

    def _runs(self, start, direction):
        for day in self._run_days(start, direction):
            for hour in self.hours[::direction]:
                for minute in self.minutes[::direction]:
                    yield datetime(day.year, day.month, day.day, hour, minute)

    def matches(self, moment):
        """Say whether the schedule runs in the minute that holds `moment`."""
        if moment.minute not in self.minutes or moment.hour not in self.hours:
            return False
        return self._is_run_day(moment.date())

    def next_after(self, moment):
        """Return the first run strictly after `moment`; CronError if there is none."""
        for run in self._runs(moment.date(), 1):
            if run > moment:
                return run
        raise CronError("the schedule has no later run")

    def previous_before(self, moment):
        """Return the last run strictly before `moment`; CronError if there is none."""
        for run in self._runs(moment.date(), -1):
            if run < moment:
                return run
        raise CronError("the schedule has no earlier run")

    def upcoming(self, moment, count):
        """List the next `count` runs after `moment`; ValueError if `count` is negative."""
        if count < 0:
            raise ValueError("count must not be negative")
        runs = []
        for _ in range(count):
            moment = self.next_after(moment)
            runs.append(moment)
        return runs

    def between(self, start, end):
        """List the runs from `start`, included, to `end`, excluded."""
        runs = []
        for offset in range((end.date() - start.date()).days + 1):
            day = start.date() + timedelta(days=offset)
            if not self._is_run_day(day):
                continue
            for hour in self.hours:
                for minute in self.minutes:
                    run = datetime(day.year, day.month, day.day, hour, minute)
                    if start <= run < end:
                        runs.append(run)
        return runs

    def runs_on(self, day):
        """Count the runs on the date `day`."""
        if not self._is_run_day(day):
            return 0
        return len(self.hours) * len(self.minutes)

    def canonical(self):
        """Return the fields as numbers, with `*` and `A-B` wherever they apply."""
        fields = [
            _format_field(self.minutes, 60),
            _format_field(self.hours, 24),
            _format_field(self.days, 31, self._needs_both),
            _format_field(self.months, 12),
            _format_field(self.weekdays, 7, self._needs_both),
        ]
        return " ".join(fields)
