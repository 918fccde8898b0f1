import pytest
from buggy_code import IntervalSet, parse


def sample():
    return IntervalSet([(10, 15), (1, 4), (20, 22)])


def test_separate_spans_stay_sorted():
    assert sample().spans() == [(1, 4), (10, 15), (20, 22)]
    assert (sample().size(), sample().bounds()) == (10, (1, 22))
    assert (IntervalSet().size(), IntervalSet().bounds()) == (0, None)


def test_touching_and_overlapping_spans_merge():
    points = sample()
    points.add(4, 10)
    assert points.spans() == [(1, 15), (20, 22)]
    points.add(18, 25)
    points.add(2, 3)
    assert points.spans() == [(1, 15), (18, 25)]


def test_empty_spans_change_nothing():
    points = sample()
    points.add(7, 7)
    points.remove(12, 12)
    assert points.spans() == [(1, 4), (10, 15), (20, 22)]
    assert points.covers(7, 7) is True
    assert points.overlaps(12, 12) is False


def test_cutting_the_middle_splits_a_span():
    points = sample()
    points.remove(11, 13)
    assert points.spans() == [(1, 4), (10, 11), (13, 15), (20, 22)]


def test_one_cut_can_cross_several_spans():
    points = sample()
    points.remove(3, 21)
    assert points.spans() == [(1, 3), (21, 22)]
    points.remove(1, 3)
    points.remove(30, 40)
    points.remove(5, 21)
    assert points.spans() == [(21, 22)]


def test_starts_are_inside_and_ends_outside():
    points = sample()
    assert [n for n in range(11) if n in points] == [1, 2, 3, 10]
    assert points.covers(10, 15)
    assert not points.covers(10, 16)
    assert not points.covers(3, 11)


def test_touching_is_not_overlapping():
    points = sample()
    assert not points.overlaps(4, 10)
    assert not points.overlaps(22, 30)
    assert points.overlaps(4, 11) and points.overlaps(21, 30)


def test_backwards_spans_are_rejected():
    points = sample()
    for method in points.add, points.remove, points.covers, points.overlaps, points.gaps:
        with pytest.raises(ValueError):
            method(6, 5)


def test_positions_skip_the_gaps():
    points = sample()
    assert [points.nth(index) for index in (0, 2, 3, 9)] == [1, 3, 10, 21]
    for index in -1, 10:
        with pytest.raises(IndexError):
            points.nth(index)


def test_a_booking_takes_the_first_gap_that_is_large_enough():
    points = sample()
    assert [points.first_fit(length) for length in (1, 6, 7)] == [0, 4, 22]
    assert points.first_fit(2, earliest=16) == 16
    with pytest.raises(ValueError):
        points.first_fit(0)


def test_common_points():
    other = IntervalSet([(2, 11), (12, 13), (14, 18), (21, 30)])
    expected = [(2, 4), (10, 11), (12, 13), (14, 15), (21, 22)]
    assert sample().intersection(other).spans() == expected
    assert other.intersection(sample()).spans() == expected


def test_combining_leaves_the_operands_alone():
    left, right = IntervalSet([(0, 6)]), IntervalSet([(4, 9)])
    assert left.union(right).spans() == [(0, 9)]
    assert left.difference(right).spans() == [(0, 4)]
    assert left.symmetric_difference(right).spans() == [(0, 4), (6, 9)]
    assert (left.spans(), right.spans()) == ([(0, 6)], [(4, 9)])


def test_free_time_within_a_period():
    assert sample().gaps(2, 25).spans() == [(4, 10), (15, 20), (22, 25)]


def test_moving_keeps_the_shape():
    assert sample().shifted(-3).spans() == [(-2, 1), (7, 12), (17, 19)]


def test_only_small_gaps_are_closed():
    assert sample().bridged(5).spans() == [(1, 4), (10, 22)]
    assert sample().bridged(6).spans() == [(1, 22)]


def test_page_lists_round_trip():
    assert parse("9, 1 - 3,4,6-6").spans() == [(1, 5), (6, 7), (9, 10)]
    assert parse("9,1-4,6-7").to_text() == "1-4,6-7,9"
    assert parse("  ").to_text() == ""


def test_bad_page_lists_are_rejected():
    for text in "5-4", "1,,2", "x", "3-":
        with pytest.raises(ValueError):
            parse(text)
