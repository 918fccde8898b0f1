import pytest
from buggy_code import (
    describe_offset,
    format_clock,
    format_duration,
    format_size,
    parse_clock,
    parse_duration,
    parse_rate,
    parse_size,
    round_duration,
    time_remaining,
)


def refuses(function, *values):
    for value in values:
        with pytest.raises(ValueError):
            function(value)


def test_terms_add_up():
    assert parse_duration("1h30m") == 5_400_000
    assert parse_duration(" 1W 2 d 3s 4ms ") == 777_603_004
    assert parse_duration("0") == 0


def test_fractions_are_exact_and_rounded_once():
    assert parse_duration("1.5m 0.25s") == 90_250
    assert parse_duration("0.0004s 0.1ms") == 1
    assert parse_duration("-2.5ms") == -3
    assert parse_duration("2.4ms") == 2


def test_malformed_durations_are_refused():
    refuses(parse_duration, "", "-", "15", "h", "3y", "1m 1h", "1s1s", "1.s")


def test_empty_units_are_left_out():
    assert format_duration(694_800_005) == "1w 1d 1h 5ms"
    assert format_duration(-61_000) == "-1m 1s"
    assert (format_duration(0), format_duration(1)) == ("0s", "1ms")


def test_short_forms_are_cut_not_rounded():
    assert format_duration(7_199_000, max_parts=1) == "1h"
    assert format_duration(86_459_001, max_parts=2) == "1d 59s"
    with pytest.raises(ValueError):
        format_duration(5, max_parts=0)


def test_halves_round_away_from_zero():
    assert [round_duration(ms, "s") for ms in (2499, 2500, -2500, -499)] == [2000, 3000, -3000, 0]
    with pytest.raises(ValueError):
        round_duration(5, "y")


def test_stopwatch_readings_are_understood():
    assert parse_clock("90:59") == 5_459_000
    assert parse_clock("1:02:03.4") == 3_723_400
    assert parse_clock(" -0:01.005") == -1005


def test_malformed_stopwatch_readings_are_refused():
    refuses(parse_clock, "12", "1:60", "1:5", "1:00:00:00", "+1:00", "1:00.", "1:00.1234")


def test_stopwatch_shows_only_what_it_needs():
    assert [format_clock(ms) for ms in (0, 1, 65_000, 3_600_000, -3_723_040)] == [
        "0:00",
        "0:00.001",
        "1:05",
        "1:00:00",
        "-1:02:03.040",
    ]


def test_relative_times_use_the_largest_whole_unit():
    assert describe_offset(7_199_999) == "in 1 hour"
    assert describe_offset(-259_200_000) == "3 days ago"
    assert [describe_offset(ms) for ms in (999, -999, 1000)] == [
        "just now",
        "just now",
        "in 1 second",
    ]


def test_decimal_and_binary_units_differ():
    assert [parse_size(text) for text in ("512", "7 B", " 2kB", "2 kib", "1.5GiB")] == [
        512,
        7,
        2000,
        2048,
        1_610_612_736,
    ]
    assert parse_size("0.1KiB") == 102


def test_malformed_sizes_are_refused():
    refuses(parse_size, "", "MB", "-1kB", "3 XB", "1kB 2B")


def test_sizes_show_one_decimal_at_most():
    assert [format_size(size) for size in (0, 999, 1000, 1250, 3_000_000)] == [
        "0 B",
        "999 B",
        "1 kB",
        "1.3 kB",
        "3 MB",
    ]
    assert [format_size(size, binary=True) for size in (1023, 1536)] == ["1023 B", "1.5 KiB"]
    refuses(format_size, -1)


def test_rounding_can_reach_the_next_unit():
    assert (format_size(999_949), format_size(999_950)) == ("999.9 kB", "1 MB")
    assert format_size(2 * 10**18) == "2000 PB"


def test_speeds_are_per_second():
    assert [parse_rate(text) for text in ("5MB/s", "90 B / M", "1KiB/500ms", "3B/ms")] == [
        5_000_000,
        2,
        2048,
        3000,
    ]
    refuses(parse_rate, "5MB", "5MB/0s", "5MB/-1s")


def test_estimates_round_up():
    assert time_remaining(25, 100, 3000) == 9000
    assert time_remaining(3, 4, 1000) == 334
    assert time_remaining(1, 4, 0) == 0


def test_estimates_at_the_ends():
    assert (time_remaining(0, 9, 50), time_remaining(9, 9, 50), time_remaining(0, 0, 0)) == (
        None,
        0,
        0,
    )
    for progress in [(-1, 9, 5), (10, 9, 5), (1, 9, -1)]:
        with pytest.raises(ValueError):
            time_remaining(*progress)
