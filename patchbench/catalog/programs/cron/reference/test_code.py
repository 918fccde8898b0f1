from datetime import date, datetime
import pytest
from buggy_code import Cron, CronError


def test_stars_cover_whole_fields():
    cron = Cron("* * * * *")
    assert (cron.minutes, cron.hours) == (list(range(60)), list(range(24)))
    assert (cron.days, cron.months) == (list(range(1, 32)), list(range(1, 13)))
    assert cron.weekdays == list(range(7))
    assert cron.canonical() == "* * * * *"


def test_lists_ranges_and_steps_combine():
    cron = Cron("50,10-20/5,15 17/3 */10 4-4 1-3")
    assert cron.minutes == [10, 15, 20, 50]
    assert cron.hours == [17, 20, 23]
    assert cron.days == [1, 11, 21, 31]
    assert (cron.months, cron.weekdays) == ([4], [1, 2, 3])


def test_names_ignore_case_and_seven_is_sunday():
    cron = Cron("0 0 * JAN,oct-Dec Fri-7")
    assert cron.months == [1, 10, 11, 12]
    assert cron.weekdays == [0, 5, 6]


def test_macros_expand():
    assert Cron(" @Weekly ").canonical() == "0 0 * * 0"
    assert Cron("@yearly").canonical() == "0 0 1 1 *"


def test_values_outside_a_field_are_rejected():
    for text in (
        "60 * * * *",
        "* 24 * * *",
        "* * 0 * *",
        "* * 32 * *",
        "* * * 13 *",
        "* * * 0 *",
        "* * * * 8",
    ):
        with pytest.raises(CronError):
            Cron(text)


def test_malformed_expressions_are_rejected():
    for text in "* * * *", "* * * * * *", "*/0 * * * *", "*/x * * * *", "5-4 * * * *", "a * * * *":
        with pytest.raises(CronError):
            Cron(text)


def test_every_field_must_agree():
    cron = Cron("30 9 * 3 mon")
    assert cron.matches(datetime(2024, 3, 4, 9, 30, 45)) is True
    assert cron.matches(datetime(2024, 3, 4, 9, 31)) is False
    assert cron.matches(datetime(2024, 3, 4, 10, 30)) is False
    assert cron.matches(datetime(2024, 3, 5, 9, 30)) is False
    assert cron.matches(datetime(2024, 4, 1, 9, 30)) is False


def test_either_restricted_day_field_is_enough():
    runs = Cron("0 0 13 * sun").upcoming(datetime(2024, 3, 4), 3)
    assert [run.day for run in runs] == [10, 13, 17]


def test_a_starred_day_field_needs_both():
    runs = Cron("0 0 */2 * sun").upcoming(datetime(2024, 3, 1), 2)
    assert [run.day for run in runs] == [3, 17]


def test_a_run_is_not_its_own_neighbour():
    cron = Cron("0,20,40 8,12 * * *")
    assert cron.next_after(datetime(2024, 5, 6, 8, 20)) == datetime(2024, 5, 6, 8, 40)
    assert cron.previous_before(datetime(2024, 5, 6, 12, 40)) == datetime(2024, 5, 6, 12, 20)
    assert cron.previous_before(datetime(2024, 5, 6, 8, 0, 1)) == datetime(2024, 5, 6, 8, 0)
    assert cron.previous_before(datetime(2024, 5, 6, 8, 0)) == datetime(2024, 5, 5, 12, 40)


def test_searches_cross_the_new_year():
    assert Cron("5 4 1 1 *").next_after(datetime(2023, 10, 31)) == datetime(2024, 1, 1, 4, 5)
    assert Cron("5 4 31 12 *").previous_before(datetime(2024, 3, 9)) == datetime(2023, 12, 31, 4, 5)


def test_leap_day_is_found_across_a_century():
    assert Cron("0 0 29 2 *").next_after(datetime(2096, 3, 1)) == datetime(2104, 2, 29)


def test_an_impossible_date_never_runs():
    cron = Cron("0 0 30 2 *")
    for search in cron.next_after, cron.previous_before:
        with pytest.raises(CronError):
            search(datetime(2024, 1, 1))


def test_counts_may_be_zero_but_not_negative():
    assert Cron("@daily").upcoming(datetime(2024, 1, 1), 0) == []
    with pytest.raises(ValueError):
        Cron("@daily").upcoming(datetime(2024, 1, 1), -1)


def test_a_period_includes_its_start_but_not_its_end():
    runs = Cron("15 6,12,18 * * mon-fri").between(
        datetime(2024, 3, 8, 12, 15), datetime(2024, 3, 11, 12, 15)
    )
    assert runs == [
        datetime(2024, 3, 8, 12, 15),
        datetime(2024, 3, 8, 18, 15),
        datetime(2024, 3, 11, 6, 15),
    ]


def test_daily_totals():
    cron = Cron("*/15 9-11 * * sat")
    assert cron.runs_on(date(2024, 3, 9)) == 12
    assert cron.runs_on(date(2024, 3, 10)) == 0


def test_only_long_stretches_are_written_as_ranges():
    assert Cron("9,1,2,5,6,7,11-14 0-23 * jun mon,tue").canonical() == "1,2,5-7,9,11-14 * * 6 1,2"
    assert Cron("0 0 1-31 * 0-6").canonical() == "0 0 1-31 * 0-6"
