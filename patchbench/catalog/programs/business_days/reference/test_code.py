from datetime import date

import pytest
from buggy_code import Calendar, add_months, nth_weekday


def march(day):
    return date(2024, 3, day)


def easter():
    calendar = Calendar()
    calendar.add_date("Good Friday", march(29))
    calendar.add_date("Easter Monday", date(2024, 4, 1))
    return calendar


def test_weekdays_count_from_either_end():
    assert nth_weekday(2024, 3, 4, 1) == march(1)
    assert nth_weekday(2024, 3, 0, 2) == march(11)
    assert nth_weekday(2024, 3, 6, 5) == march(31)
    assert nth_weekday(2024, 12, 1, -1) == date(2024, 12, 31)


def test_missing_occurrence_is_refused():
    for n in (0, 5, -5):
        with pytest.raises(ValueError):
            nth_weekday(2024, 3, 0, n)


def test_short_months_clamp():
    assert add_months(date(2024, 1, 31), 1) == date(2024, 2, 29)
    assert add_months(march(31), -3) == date(2023, 12, 31)
    assert add_months(march(15), 10) == date(2025, 1, 15)


def test_weekend_is_configurable():
    assert [d for d in range(1, 8) if not Calendar().is_open(march(d))] == [2, 3]
    assert [d for d in range(1, 8) if Calendar(range(6)).is_open(march(d))] == [3]
    for weekend in ([7], [-1], range(7)):
        with pytest.raises(ValueError):
            Calendar(weekend)


def test_observed_holiday_leaves_the_weekend():
    calendar = Calendar()
    calendar.add_annual("Fourth", 7, 4, observed=True)
    assert [calendar.holidays(y)[0][0].day for y in (2020, 2021, 2022)] == [3, 5, 4]


def test_observed_tie_goes_later():
    calendar = Calendar([6])
    calendar.add_annual("Moved", 3, 3, observed=True)
    calendar.add_annual("Fixed", 3, 10)
    assert calendar.holidays(2024) == [(march(4), "Moved"), (march(10), "Fixed")]


def test_observance_crosses_years():
    calendar = Calendar()
    calendar.add_annual("New", 1, 1, observed=True)
    assert not calendar.is_open(date(2021, 12, 31))
    assert calendar.holidays(2022) == []
    calendar = Calendar()
    calendar.add_annual("Eve", 12, 31, observed=True)
    assert not calendar.is_open(date(2024, 1, 1))


def test_leap_day_is_skipped_in_other_years():
    calendar = Calendar()
    calendar.add_annual("Leap", 2, 29)
    assert [len(calendar.holidays(y)) for y in (2023, 2024)] == [0, 1]
    with pytest.raises(ValueError):
        calendar.add_annual("Never", 2, 30)


def test_late_additions_are_sorted_in_and_first_name_wins():
    calendar = Calendar()
    calendar.add_floating("Spring", 3, 0, -1)
    assert calendar.is_open(march(5))
    calendar.add_date("Clash", march(25))
    calendar.add_date("Storm", march(5))
    assert calendar.holidays(2024) == [(march(5), "Storm"), (march(25), "Spring")]


def test_closed_days_move_by_convention():
    assert easter().roll(march(30)) == date(2024, 4, 2)
    assert easter().roll(march(10), "preceding") == march(8)
    assert easter().roll(march(30), "modified") == march(28)
    assert easter().roll(march(9), "modified") == march(11)
    with pytest.raises(ValueError):
        easter().roll(march(5), "nearest")


def test_settlement_skips_closed_days():
    assert easter().shift(march(27), 2) == date(2024, 4, 2)
    assert easter().shift(march(9), 1) == march(11)
    assert easter().shift(date(2024, 4, 2), -1) == march(28)
    assert [easter().shift(march(d), 0) for d in (8, 9)] == [march(8), march(11)]


def test_counting_excludes_the_end():
    assert easter().between(march(1), march(29)) == 20
    assert easter().between(march(29), date(2024, 4, 3)) == 1
    assert easter().between(march(12), march(8)) == -2
    assert easter().between(march(5), march(5)) == 0


def test_weekend_holiday_is_not_counted_twice():
    calendar = Calendar()
    calendar.add_annual("New", 1, 1)
    calendar.add_annual("Eve", 12, 31)
    assert calendar.between(date(2021, 12, 27), date(2022, 1, 10)) == 9


def test_payday_is_an_open_day():
    assert easter().nth_open(2024, 3, -1) == march(28)
    assert easter().nth_open(2024, 3, 1) == march(1)
    assert easter().nth_open(2024, 4, 2) == date(2024, 4, 3)


def test_instalments_do_not_drift():
    start = date(2024, 1, 31)
    assert easter().schedule(start, 3) == [start, date(2024, 2, 29), march(28)]
    assert easter().schedule(start, 2, 2, "following") == [start, date(2024, 4, 2)]
    assert easter().schedule(start, 0) == []
    for count, every in ((-1, 1), (1, 0)):
        with pytest.raises(ValueError):
            easter().schedule(start, count, every)


def test_adjacent_closed_days_form_one_run():
    runs = easter().closures(march(17), march(31))
    assert [(first.day, last.day) for first, last in runs] == [(17, 17), (23, 24), (29, 31)]
