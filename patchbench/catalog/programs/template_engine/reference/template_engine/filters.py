"""Conversions of values to text, and the built-in filters."""

from .lexer import TemplateError


def to_text(value):
    """Return a value as text; None is empty."""
    return "" if value is None else str(value)


def escape(text):
    """Replace &, <, > and the double quote by their HTML entities."""
    text = text.replace("&", "&amp;").replace('"', "&quot;")
    return text.replace("<", "&lt;").replace(">", "&gt;")


def _length(value):
    return 0 if value is None else len(value)


def _default(value, fallback):
    return fallback if value is None or value == "" else value


def _join(value, separator):
    return to_text(separator).join(to_text(item) for item in value or ())


def _truncate(value, limit):
    text = to_text(value)
    if len(text) <= limit:
        return text
    return text[:limit] + "..."


FILTERS = {
    "raw": (0, lambda value: value),
    "upper": (0, lambda value: to_text(value).upper()),
    "lower": (0, lambda value: to_text(value).lower()),
    "length": (0, _length),
    "default": (1, _default),
    "join": (1, _join),
    "truncate": (1, _truncate),
}


def apply_filter(name, value, arguments):
    """Run a filter; TemplateError if it is unknown or gets the wrong number of arguments."""
    if name not in FILTERS:
        raise TemplateError(f"unknown filter {name!r}")
    expected, function = FILTERS[name]
    if len(arguments) != expected:
        raise TemplateError(f"{name} takes {expected} arguments")
    return function(value, *arguments)
