"""One employee's shifts and what they earn."""

from payroll.weeks import totals_by_week

FULL_WEEK_MINUTES = 40 * 60


class Timesheet:
    def __init__(self):
        self._shifts = []

    def add(self, shift):
        """Record a shift that overlaps no other."""
        if any(shift.overlaps(other) for other in self._shifts):
            raise ValueError("shifts must not overlap")
        self._shifts.append(shift)

    def minutes_by_day(self):
        """Return the paid minutes worked on each date."""
        totals = {}
        for shift in self._shifts:
            for day, minutes in shift.minutes_by_day().items():
                totals[day] = totals.get(day, 0) + minutes
        return totals

    def overtime_minutes(self):
        """Return the minutes worked beyond a full week, over all weeks."""
        weeks = totals_by_week(self.minutes_by_day())
        return sum(max(0, minutes - FULL_WEEK_MINUTES) for minutes in weeks.values())

    def pay(self, hourly_cents):
        """Return the pay in cents, with overtime at time and a half."""
        overtime = self.overtime_minutes()
        plain = sum(self.minutes_by_day().values()) - overtime
        return (2 * plain + 3 * overtime) * hourly_cents // 120
