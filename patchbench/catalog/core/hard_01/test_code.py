from datetime import date

import pytest

from buggy_code import Calendar, DateRange


def march(start, end):
    return DateRange(date(2024, 3, start), date(2024, 3, end))


def test_length_counts_days():
    assert len(march(1, 5)) == 4


def test_end_before_start_is_refused():
    with pytest.raises(ValueError):
        march(5, 1)


def test_contains_a_middle_day():
    assert march(1, 5).contains(date(2024, 3, 3))


def test_contains_its_start():
    assert march(1, 5).contains(date(2024, 3, 1))


def test_does_not_contain_its_end():
    assert not march(1, 5).contains(date(2024, 3, 5))


def test_partly_shared_ranges_overlap():
    assert march(1, 5).overlaps(march(3, 8))


def test_identical_ranges_overlap():
    assert march(1, 5).overlaps(march(1, 5))


def test_back_to_back_ranges_do_not_overlap():
    assert not march(1, 5).overlaps(march(5, 9))


def test_intersection_holds_the_shared_days():
    shared = march(1, 10).intersection(march(6, 20))
    assert (shared.start, shared.end) == (date(2024, 3, 6), date(2024, 3, 10))


def test_double_booking_is_refused():
    calendar = Calendar()
    assert calendar.book(march(10, 15))
    assert not calendar.book(march(12, 13))


def test_cancelled_stay_blocks_nothing():
    calendar = Calendar()
    calendar.book(march(12, 12))
    assert calendar.book(march(10, 15))
