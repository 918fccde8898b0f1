"""One stretch of work."""

from datetime import datetime, time, timedelta


def _minutes_between(start, end):
    return (end - start) // timedelta(minutes=1)


def _next_midnight(moment):
    return datetime.combine(moment.date() + timedelta(days=1), time())


class Shift:
    def __init__(self, start, end, unpaid_break=0):
        if end <= start:
            raise ValueError("a shift must end after it starts")
        if not 0 <= unpaid_break < _minutes_between(start, end):
            raise ValueError("the break must fit inside the shift")
        self.start = start
        self.end = end
        self.unpaid_break = unpaid_break

    def overlaps(self, other):
        """Return whether two shifts share any time."""
        return self.start < other.end and other.start < self.end

    def minutes_by_day(self):
        """Return the paid minutes worked on each date."""
        minutes = {}
        cursor = self.start + timedelta(minutes=self.unpaid_break)
        while cursor < self.end:
            stop = min(self.end, _next_midnight(cursor))
            day = cursor.date()
            minutes[day] = minutes.get(day, 0) + _minutes_between(cursor, stop)
            cursor = stop
        return minutes
