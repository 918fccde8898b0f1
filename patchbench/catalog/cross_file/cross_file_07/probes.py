from datetime import date, datetime, timedelta

from payroll.shifts import Shift
from payroll.timesheet import Timesheet
from payroll.weeks import totals_by_week, week_of


def shift(start, hours, unpaid_break=0):
    start = datetime.fromisoformat(start)
    return Shift(start, start + timedelta(hours=hours), unpaid_break)


def days(worked):
    return {day.isoformat(): minutes for day, minutes in worked.minutes_by_day().items()}


def sheet_of(shifts):
    sheet = Timesheet()
    for each in shifts:
        sheet.add(each)
    return sheet


def probe_shifts_over_midnight():
    return [days(shift("2023-02-28 21:30", 8)), days(shift("2023-05-01 18:00", 36))]


def probe_shift_that_ends_at_midnight():
    return days(shift("2023-03-10 16:00", 8, unpaid_break=45))


def probe_break_uses_up_the_first_day():
    return days(shift("2023-03-10 23:40", 6, unpaid_break=30))


def probe_break_as_long_as_the_shift():
    return days(shift("2023-03-10 10:00", 1, unpaid_break=60))


def probe_weeks_at_the_turn_of_the_year():
    dates = ("2020-12-31", "2021-01-03", "2021-01-04", "2025-12-28", "2025-12-29")
    return [week_of(date.fromisoformat(text)) for text in dates]


def probe_same_week_number_in_two_years():
    minutes = {date(2019, 1, 2): 10, date(2019, 12, 31): 200, date(2020, 1, 1): 3000}
    return dict(totals_by_week(minutes))


def probe_touching_shifts_and_rounding():
    sheet = sheet_of([shift("2023-08-07 06:00", 4, 7), shift("2023-08-07 10:00", 3)])
    return [days(sheet), sheet.overtime_minutes(), sheet.pay(1555)]


def probe_short_week_does_not_cancel_overtime():
    sheet = sheet_of(shift(f"2023-08-{day} 07:00", 11) for day in (14, 15, 16, 17, 21))
    return [sheet.overtime_minutes(), sheet.pay(1800)]


def probe_nights_over_new_year():
    starts = ("2020-12-29", "2020-12-31", "2021-01-01", "2021-01-02", "2021-01-03")
    sheet = sheet_of(shift(f"{day} 20:00", 11, 20) for day in starts)
    return [days(sheet), sheet.overtime_minutes(), sheet.pay(2150)]
