"""Durations in milliseconds and sizes in bytes, to and from text."""

import re

SECOND = 1000
MINUTE = 60 * SECOND
HOUR = 60 * MINUTE
DAY = 24 * HOUR
WEEK = 7 * DAY

_TIME_UNITS = {"w": WEEK, "d": DAY, "h": HOUR, "m": MINUTE, "s": SECOND, "ms": 1}
_TIME_WORDS = {"week": WEEK, "day": DAY, "hour": HOUR, "minute": MINUTE, "second": SECOND}
_DECIMAL_UNITS = ("B", "kB", "MB", "GB", "TB", "PB")
_BINARY_UNITS = ("B", "KiB", "MiB", "GiB", "TiB", "PiB")
_TERM = r"([0-9]+(?:\.[0-9]+)?) *([a-z]*) *"


def _divide(numerator, denominator):
    """Divide by a positive integer, rounding halves away from zero."""
    quotient, remainder = divmod(abs(numerator), denominator)
    if 2 * remainder >= denominator:
        quotient += 1
    return -quotient if numerator < 0 else quotient


def _split_sign(text):
    text = text.strip().lower()
    if text.startswith("-"):
        return -1, text[1:]
    return 1, text


def _take_term(text):
    """Return (numerator, denominator, unit, rest) for the term that text starts with."""
    match = re.match(_TERM, text)
    if match is None:
        raise ValueError(f"expected a number at {text!r}")
    whole, _, decimals = match.group(1).partition(".")
    return int(whole + decimals), 10 ** len(decimals), match.group(2), text[match.end() :]


def _time_unit(name):
    if name not in _TIME_UNITS:
        raise ValueError(f"unknown time unit {name!r}")
    return _TIME_UNITS[name]


def parse_duration(text):
    """Return the milliseconds in text such as "1h 30m" or "-1.5s"; units must descend."""
    sign, rest = _split_sign(text)
    if rest == "0":
        return 0
    total = 0
    scale = 1
    previous = None
    while rest or previous is None:
        numerator, denominator, name, rest = _take_term(rest)
        unit = _time_unit(name)
        if previous is not None and unit >= previous:
            raise ValueError("units must be in descending order")
        total = total * denominator + numerator * unit * scale
        scale *= denominator
        previous = unit
    return sign * _divide(total, scale)


def format_duration(ms, max_parts=None):
    """Return text such as "1h 30m", cut to the first max_parts non-zero terms; zero is "0s"."""
    if max_parts is not None and max_parts < 1:
        raise ValueError("max_parts must be at least 1")
    if ms == 0:
        return "0s"
    parts = []
    rest = abs(ms)
    for name, unit in _TIME_UNITS.items():
        count, rest = divmod(rest, unit)
        if count:
            parts.append(f"{count}{name}")
    text = " ".join(parts[:max_parts])
    return "-" + text if ms < 0 else text


def round_duration(ms, unit):
    """Return the multiple of the named unit nearest to ms, with halves away from zero."""
    step = _time_unit(unit)
    return _divide(ms, step) * step


def parse_clock(text):
    """Return the milliseconds in M:SS or H:MM:SS, with an optional sign and three decimals."""
    sign, rest = _split_sign(text)
    rest, dot, decimals = rest.partition(".")
    if dot and not (decimals.isdecimal() and len(decimals) <= 3):
        raise ValueError("expected one to three decimals")
    fields = rest.split(":")
    if not 2 <= len(fields) <= 3 or not all(field.isdecimal() for field in fields):
        raise ValueError("expected M:SS or H:MM:SS")
    seconds = int(fields[0])
    for field in fields[1:]:
        if len(field) != 2 or int(field) >= 60:
            raise ValueError("minutes and seconds are two digits below 60")
        seconds = seconds * 60 + int(field)
    return sign * (seconds * SECOND + int(decimals.ljust(3, "0")))


def format_clock(ms):
    """Return M:SS, or H:MM:SS from one hour up, with .mmm unless it is zero."""
    hours, rest = divmod(abs(ms), HOUR)
    minutes, rest = divmod(rest, MINUTE)
    seconds, millis = divmod(rest, SECOND)
    text = f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
    if millis:
        text += f".{millis:03}"
    return "-" + text if ms < 0 else text


def describe_offset(ms):
    """Return "in 2 hours", "1 day ago" or "just now", counting the largest whole unit."""
    for word, unit in _TIME_WORDS.items():
        count = abs(ms) // unit
        if count > 0:
            amount = f"{count} {word}" if count == 1 else f"{count} {word}s"
            return f"in {amount}" if ms > 0 else f"{amount} ago"
    return "just now"


def _size_system(binary):
    return (1024, _BINARY_UNITS) if binary else (1000, _DECIMAL_UNITS)


def _size_unit(name):
    base, units = _size_system("i" in name)
    for power, unit in enumerate(units):
        if unit.lower() == name:
            return base**power
    raise ValueError(f"unknown size unit {name!r}")


def parse_size(text):
    """Return the rounded number of bytes in text such as "1.5 GiB", "20kB" or "512"."""
    numerator, denominator, name, rest = _take_term(text.strip().lower())
    if rest:
        raise ValueError(f"unexpected {rest!r}")
    return _divide(numerator * _size_unit(name or "b"), denominator)


def format_size(size, binary=False):
    """Return size to one decimal (no ".0") in the first unit that keeps it below the base."""
    if size < 0:
        raise ValueError("a size cannot be negative")
    base, units = _size_system(binary)
    for power, unit in enumerate(units):
        whole, tenths = divmod(_divide(size * 10, base**power), 10)
        if whole < base:
            break
    return f"{whole}.{tenths} {unit}" if tenths else f"{whole} {unit}"


def parse_rate(text):
    """Return the rounded bytes per second in text such as "5MB/s" or "1GiB/10m"."""
    size, _, period = text.partition("/")
    period = period.strip().lower()
    ms = _TIME_UNITS[period] if period in _TIME_UNITS else parse_duration(period)
    if ms <= 0:
        raise ValueError("the period must be positive")
    return _divide(parse_size(size) * SECOND, ms)


def time_remaining(done, total, elapsed_ms):
    """Return the milliseconds left, rounded up: 0 when complete, None before any progress."""
    if not 0 <= done <= total or elapsed_ms < 0:
        raise ValueError("progress is out of range")
    if done == total:
        return 0
    if done == 0:
        return None
    return ((total - done) * elapsed_ms + done - 1) // done
