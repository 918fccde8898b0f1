"""The options that govern a document, with their checks and unit conversions."""

import re
from fractions import Fraction

from .errors import SettingsError
from .numerals import STYLES

COLUMNS_PER_INCH = 10
LINES_PER_INCH = 6
_LENGTH = re.compile(r"(\d+(?:\.\d+)?)(in|cm|mm|pt)")
_UNITS_PER_INCH = {"in": "1", "cm": "2.54", "mm": "25.4", "pt": "72"}

_DEFAULTS = {
    "width": 72,
    "align": "left",
    "breaking": "greedy",
    "hyphenate": False,
    "hyphenation": (),
    "indent": 0,
    "smart": True,
    "quotes": "english",
    "number_depth": 3,
    "number_within": False,
    "footnote_style": "arabic",
    "citation_style": "numeric",
    "max_sentence": 40,
    "height": 60,
    "margin": 0,
    "header": "",
    "footer": "|{page}|",
    "mirror": False,
    "first_page": 1,
    "page_style": "arabic",
    "orphans": 2,
    "widows": 2,
    "section_breaks": False,
}
_CHOICES = {
    "align": ("left", "right", "center", "justify"),
    "breaking": ("greedy", "balanced"),
    "quotes": ("english", "german", "french"),
    "footnote_style": STYLES,
    "citation_style": ("numeric", "author-year", "alpha"),
    "page_style": STYLES,
}
_MINIMUMS = {
    "width": 10,
    "indent": 0,
    "number_depth": 0,
    "max_sentence": 1,
    "height": 4,
    "margin": 0,
    "first_page": 1,
    "orphans": 1,
    "widows": 1,
}
_PITCH = {
    "width": COLUMNS_PER_INCH,
    "indent": COLUMNS_PER_INCH,
    "margin": COLUMNS_PER_INCH,
    "height": LINES_PER_INCH,
}


def to_cells(length, per_inch):
    """Convert a length such as "6.5in" to the whole character cells that fit in it."""
    match = _LENGTH.fullmatch(length)
    if match is None:
        raise SettingsError(f"{length!r} is not a length")
    inches = Fraction(match.group(1)) / Fraction(_UNITS_PER_INCH[match.group(2)])
    return int(inches * per_inch)


def _whole_number(name, value):
    if name in _PITCH and isinstance(value, str):
        value = to_cells(value, _PITCH[name])
    if isinstance(value, bool) or not isinstance(value, int):
        raise SettingsError(f"{name} must be a whole number")
    if value < _MINIMUMS[name]:
        raise SettingsError(f"{name} must be at least {_MINIMUMS[name]}")
    return value


def _words(name, value):
    if isinstance(value, str):
        return tuple(value.split())
    if not isinstance(value, (list, tuple)):
        raise SettingsError(f"{name} must be a list of words")
    return tuple(value)


def check_option(name, value):
    """Return an option's value in the form used internally, or raise SettingsError."""
    if name not in _DEFAULTS:
        raise SettingsError(f"unknown option {name!r}")
    if name in _MINIMUMS:
        return _whole_number(name, value)
    if name == "hyphenation":
        return _words(name, value)
    expected = type(_DEFAULTS[name])
    if not isinstance(value, expected):
        raise SettingsError(f"{name} must be of type {expected.__name__}")
    if name in _CHOICES and value not in _CHOICES[name]:
        raise SettingsError(f"{name} cannot be {value!r}")
    return value


class Settings:
    """Options as attributes. Later layers override earlier ones, and all the defaults."""

    def __init__(self, *layers):
        self._values = dict(_DEFAULTS)
        for layer in layers:
            for name, value in layer.items():
                self._values[name] = check_option(name, value)
        vars(self).update(self._values)

    def changed(self, overrides):
        """A copy with some options replaced."""
        return Settings(self._values, overrides)

    def as_dict(self):
        """Every option and its value."""
        return dict(self._values)
