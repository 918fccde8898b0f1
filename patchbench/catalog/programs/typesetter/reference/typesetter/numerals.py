"""Numbers as they are printed: counters, markers and ranges."""

from .errors import SettingsError

STYLES = ("arabic", "alpha", "Alpha", "roman", "Roman", "symbol")
_SYMBOLS = "*†‡§"
_ROMAN_PLACES = ("ivx", "xlc", "cdm")


def format_number(number, style="arabic"):
    """Write a counter's value in one of the numbering styles."""
    if style not in STYLES:
        raise SettingsError(f"unknown numbering style {style!r}")
    if style == "arabic" or number < 1:
        return str(number)
    if style == "symbol":
        return _symbol(number)
    text = _letters(number) if style.lower() == "alpha" else _roman(number)
    return text.upper() if style[0].isupper() else text


def _symbol(number):
    rounds, index = divmod(number - 1, len(_SYMBOLS))
    return _SYMBOLS[index] * (rounds + 1)


def _letters(number):
    text = ""
    while number:
        number, index = divmod(number - 1, 26)
        text = chr(ord("a") + index) + text
    return text


def _roman(number):
    text = ""
    for one, five, ten in _ROMAN_PLACES:
        number, digit = divmod(number, 10)
        text = _roman_digit(digit, one, five, ten) + text
    return "m" * number + text


def _roman_digit(digit, one, five, ten):
    if digit == 9:
        return one + ten
    if digit == 4:
        return one + five
    fives, ones = divmod(digit, 5)
    return five * fives + one * ones


def _runs(numbers):
    runs = []
    for number in sorted(set(numbers)):
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    return runs


def collapse_ranges(numbers, shortest, style="arabic"):
    """List numbers in order, writing runs of at least `shortest` as ranges."""
    parts = []
    for run in _runs(numbers):
        names = [format_number(number, style) for number in run]
        if len(run) >= shortest:
            parts.append(f"{names[0]}–{names[-1]}")
        else:
            parts.extend(names)
    return parts


def join_series(items, conjunction="and"):
    """Join words as prose does: "a", "a and b", "a, b and c"."""
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"
