"""Scalar functions on text. Positions count from 1."""

from ..datatypes import round_half_away, to_text
from ..errors import DataError


def concat(*values):
    """Join the text forms of the values that are not NULL."""
    return concat_ws("", *values)


def concat_ws(separator, *values):
    """Join the values that are not NULL, with a separator between them."""
    if separator is None:
        return None
    return to_text(separator).join(to_text(value) for value in values if value is not None)


def ltrim(text, characters=" "):
    """Remove any of the characters from the start."""
    return text.lstrip(characters)


def rtrim(text, characters=" "):
    """Remove any of the characters from the end."""
    return text.rstrip(characters)


def trim(text, characters=" "):
    """Remove any of the characters from both ends."""
    return ltrim(rtrim(text, characters), characters)


def substr(text, start, length=None):
    """A part of the text; a negative start counts from the end."""
    if start == 0:
        raise DataError("positions count from 1")
    begin = start - 1 if start > 0 else max(len(text) + start, 0)
    if length is None:
        return text[begin:]
    if length < 0:
        raise DataError("a length cannot be negative")
    return text[begin : begin + length]


def instr(text, part):
    """Where a part first occurs, or 0."""
    return text.find(part) + 1


def replace(text, old, new):
    """Replace every occurrence of a part."""
    return text.replace(old, new) if old else text


def _padding(text, width, fill):
    if width < 0 or not fill:
        raise DataError("padding needs a width of 0 or more and some fill")
    missing = max(width - len(text), 0)
    return (fill * missing)[:missing]


def lpad(text, width, fill=" "):
    """Bring the text to an exact width by filling on the left."""
    return _padding(text, width, fill) + text[:width]


def rpad(text, width, fill=" "):
    """Bring the text to an exact width by filling on the right."""
    return text[:width] + _padding(text, width, fill)


def split_part(text, separator, number):
    """One field of a separated text; a negative number counts from the end."""
    if number == 0 or not separator:
        raise DataError("split_part() needs a separator and a field other than 0")
    fields = text.split(separator)
    if abs(number) > len(fields):
        return ""
    return fields[number - 1 if number > 0 else number]


def initcap(text):
    """Capitalise each run of letters and digits."""
    letters = []
    inside_word = False
    for character in text:
        letters.append(character.lower() if inside_word else character.upper())
        inside_word = character.isalnum()
    return "".join(letters)


def format_number(number, digits=0):
    """Write a number with thousands separators and a fixed count of decimals."""
    if not 0 <= digits <= 18:
        raise DataError("format_number() takes 0 to 18 digits")
    rounded = round_half_away(number, digits)
    sign = "-" if rounded < 0 else ""
    if isinstance(rounded, int):
        return f"{rounded:,}.{'0' * digits}".rstrip(".")
    return f"{sign}{abs(rounded):,.{digits}f}"
