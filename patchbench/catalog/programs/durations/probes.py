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


def _try(function, *args):
    try:
        return function(*args)
    except ValueError:
        return "ValueError"


def _each(function, *values):
    return [_try(function, value) for value in values]


def probe_duration_terms():
    return _each(
        parse_duration, "2w3d4h5m6s7ms", "  45 M 10S", "250ms", "-3h 1m", " 0 ", "0h", "100m"
    )


def probe_duration_fractions():
    return _each(parse_duration, "0.5d 1.25h 2s", "1.0005s", "-0.5ms", "0.49ms", "0.0003s0.3ms")


def probe_duration_errors():
    return _each(
        parse_duration, " ", "7", "ms", "2 days", "5ms 1s", "2h 3h", ".5h", "1h 30", "--1s"
    )


def probe_duration_text():
    return _each(format_duration, 0, 1, -1, 59_999, 1_299_600_000, -90_061_001)


def probe_duration_parts():
    return [_try(format_duration, -698_399_020, parts) for parts in (-1, 0, 1, 2, 3, 9)]


def probe_rounding():
    cases = [(150_000, "m"), (149_999, "m"), (-5_400_000, "h"), (-1, "d"), (17, "ms"), (1, "min")]
    return [_try(round_duration, *case) for case in cases]


def probe_clock_parsing():
    return _each(parse_clock, "0:59", "125:00", "30:59:07", "-2:03.25 ", "0:00:00.999", "4:10.7")


def probe_clock_errors():
    return _each(
        parse_clock,
        "45",
        "2:60:00",
        "2:3:04",
        "2:003",
        "0:01:02:03",
        ":30",
        "3:+4",
        "3:04.",
        "3:04.5678",
        "3:04.+5",
    )


def probe_clock_text():
    return _each(format_clock, 0, 1, -1, 9_000, 3_599_999, 97_445_070, -600_000)


def probe_offsets():
    return _each(
        describe_offset,
        0,
        -500,
        -1000,
        59_999,
        60_000,
        -10_900_000,
        604_799_999,
        -604_800_000,
        3_000_000_000,
    )


def probe_size_parsing():
    return _each(parse_size, "64", "9b", "3 mb ", "3MiB", "2.25 TB", "1PiB", "2.5", "0.7 KiB")


def probe_size_errors():
    return _each(parse_size, "kB", "-4", "4 k", "4 iB", "4 MB 1", "1,000")


def probe_decimal_sizes():
    return _each(format_size, -1, 0, 1, 1049, 1050, 47_300_000, 999_949_999, 999_950_000, 10**19)


def probe_binary_sizes():
    return [
        format_size(size, True) for size in (1000, 1024, 1_048_524, 1_048_525, 5 * 2**39, 2**60)
    ]


def probe_rates():
    return _each(
        parse_rate,
        "36MB/h",
        "2 KiB / S",
        "5B/2s",
        "1kB/1m 20s",
        "8/1ms",
        "1GB",
        "1GB/0",
        "1GB/-2m",
        "/s",
    )


def probe_estimates():
    return [
        time_remaining(*progress)
        for progress in [(10, 40, 700), (7, 8, 15), (2, 3, 9), (1, 2, 1), (5, 6, 0)]
    ]


def probe_estimate_limits():
    return [
        _try(time_remaining, *progress)
        for progress in [(0, 3, 8), (3, 3, 8), (0, 0, 8), (4, 3, 8), (-1, 3, 8), (2, 3, -1)]
    ]
