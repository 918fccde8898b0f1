from datetime import date, datetime, timedelta

import pytest

from payroll import Shift, Timesheet, payslip, week_of


def sheet_of(first_start, days, hours):
    sheet = Timesheet()
    for day in range(days):
        start = first_start + timedelta(days=day)
        sheet.add(Shift(start, start + timedelta(hours=hours)))
    return sheet


def test_break_is_unpaid():
    shift = Shift(datetime(2024, 6, 3, 9), datetime(2024, 6, 3, 17), unpaid_break=30)
    assert shift.minutes_by_day() == {date(2024, 6, 3): 450}


def test_backwards_shift_is_refused():
    with pytest.raises(ValueError):
        Shift(datetime(2024, 6, 3, 17), datetime(2024, 6, 3, 9))


def test_overlapping_shifts_are_refused():
    sheet = sheet_of(datetime(2024, 6, 3, 9), days=1, hours=8)
    with pytest.raises(ValueError):
        sheet.add(Shift(datetime(2024, 6, 3, 16), datetime(2024, 6, 3, 20)))


def test_week_starts_on_monday():
    assert [week_of(date(2024, 6, day)) for day in (9, 10)] == [(2024, 23), (2024, 24)]


def test_full_week_has_no_overtime():
    assert sheet_of(datetime(2024, 6, 3, 9), days=5, hours=8).pay(2000) == 80000


def test_overtime_is_paid_at_time_and_a_half():
    assert sheet_of(datetime(2024, 6, 3, 9), days=5, hours=9).pay(2000) == 95000


def test_payslip_lists_days_and_pay():
    sheet = sheet_of(datetime(2024, 6, 3, 9), days=1, hours=7.5)
    assert payslip(sheet, 1010) == ["2024-06-03 7:30", "Overtime 0:00", "Pay 75.75"]


def test_sunday_night_runs_into_the_next_week():
    assert sheet_of(datetime(2024, 6, 4, 22), days=6, hours=8).overtime_minutes() == 120


def test_overtime_in_the_week_of_new_year():
    assert sheet_of(datetime(2024, 12, 30, 8), days=5, hours=10).overtime_minutes() == 600
