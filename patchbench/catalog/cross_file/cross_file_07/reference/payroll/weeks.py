"""Pay weeks."""


def week_of(day):
    """Return the (year, week) that a date belongs to."""
    return day.isocalendar().year, day.isocalendar().week


def totals_by_week(minutes_by_day):
    """Add up daily minutes by week."""
    totals = {}
    for day, minutes in minutes_by_day.items():
        week = week_of(day)
        totals[week] = totals.get(week, 0) + minutes
    return totals
