"""Reading and writing times, which are whole seconds since 1970 in UTC."""

import re
from datetime import datetime, timedelta

from .errors import FormatError

UNITS = {
    "year": 365 * 86400,
    "month": 30 * 86400,
    "week": 7 * 86400,
    "day": 86400,
    "hour": 3600,
    "minute": 60,
    "second": 1,
}
ABSOLUTE = r"(\d{4})-(\d\d)-(\d\d)(?:[ T](\d\d):(\d\d)(?::(\d\d))?)?(?: ?([+-]\d{4}))?"


def parse_zone(text):
    """Turn a zone such as "-0330" into minutes east of UTC."""
    match = re.fullmatch(r"([+-])(\d\d)(\d\d)", text)
    if match is None or int(match[2]) > 14 or int(match[3]) >= 60:
        raise FormatError(f"not a time zone: {text!r}")
    minutes = int(match[2]) * 60 + int(match[3])
    return -minutes if match[1] == "-" else minutes


def format_zone(offset):
    hours, minutes = divmod(abs(offset), 60)
    sign = "-" if offset < 0 else "+"
    return f"{sign}{hours:02d}{minutes:02d}"


def _parse_absolute(match):
    fields = [int(field or 0) for field in match.groups()[:6]]
    try:
        moment = datetime(*fields)
    except ValueError:
        raise FormatError(f"no such date: {match[0]!r}") from None
    seconds = int((moment - datetime(1970, 1, 1)).total_seconds())
    return seconds - parse_zone(match[7] or "+0000") * 60


def _parse_span(words):
    if not words or len(words) % 2:
        raise FormatError("expected pairs of a count and a unit")
    total = 0
    for count, word in zip(words[::2], words[1::2], strict=True):
        unit = word.removesuffix("s")
        if not count.isdecimal() or unit not in UNITS:
            raise FormatError(f"not a span of time: {count} {word}")
        total += int(count) * UNITS[unit]
    return total


def parse_time(value, now=0):
    """Turn seconds, a calendar date or a phrase like "2 days ago" into seconds."""
    if isinstance(value, int):
        return value
    match = re.fullmatch(ABSOLUTE, value.strip())
    if match:
        return _parse_absolute(match)
    words = value.lower().replace(".", " ").split()
    if words == ["now"]:
        return now
    if words == ["yesterday"]:
        return now - UNITS["day"]
    if words[-1:] == ["ago"]:
        return now - _parse_span(words[:-1])
    raise FormatError(f"not a time: {value!r}")


def plural(count, noun):
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def _relative(age):
    if age < 0:
        return "in the future"
    for unit, length in UNITS.items():
        if age >= length:
            return f"{plural(age // length, unit)} ago"
    return "just now"


def format_time(seconds, offset=0, style="iso", now=0):
    """Write a time as "iso", "short", "utc", "raw" or "relative".

    `offset` is the zone in minutes east of UTC, and `now` anchors the relative style.
    """
    if style == "relative":
        return _relative(now - seconds)
    if style == "raw":
        return f"{seconds} {format_zone(offset)}"
    if style == "utc":
        return format_time(seconds)
    local = datetime(1970, 1, 1) + timedelta(seconds=seconds, minutes=offset)
    if style == "short":
        return local.date().isoformat()
    if style == "iso":
        return f"{local.isoformat(' ')} {format_zone(offset)}"
    raise FormatError(f"unknown date style {style!r}")
