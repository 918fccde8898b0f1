"""Variables: their scopes, their printed form and the filters that transform them."""

from ..errors import SettingsError
from ..numerals import STYLES, format_number, join_series

_MINOR_WORDS = ("a", "an", "and", "for", "in", "of", "on", "or", "the", "to")


class ValueProblem(Exception):
    """A value was misused; the evaluator adds the position."""


class Scope:
    """Named values, falling back on an enclosing scope."""

    def __init__(self, values, parent=None):
        self._values = values
        self._parent = parent

    def get(self, name):
        """The innermost value of that name, or None."""
        if name in self._values:
            return self._values[name]
        return self._parent.get(name) if self._parent else None

    def set(self, name, value):
        """Bind a name in this scope."""
        self._values[name] = value

    def unset(self, name):
        """Hide a name for the rest of this scope."""
        self._values[name] = None

    def bind(self, values):
        """Bind several names, and return what they were bound to before."""
        previous = {name: self.get(name) for name in values}
        self._values.update(values)
        return previous


def import_value(value):
    """Copy a caller's value, checking that the markup can work with it."""
    if value is None or isinstance(value, (str, int)):
        return value
    if isinstance(value, (list, tuple)):
        return [import_value(item) for item in value]
    if isinstance(value, dict):
        return {key: import_value(item) for key, item in value.items()}
    raise SettingsError(f"a variable cannot hold a {type(value).__name__}")


def is_number(value):
    """Whether the value is a whole number and not a truth value."""
    return isinstance(value, int) and not isinstance(value, bool)


def show(value):
    """The text that a value puts into the document."""
    if value is None:
        raise ValueProblem("the value is undefined")
    if isinstance(value, dict):
        raise ValueProblem("a record cannot be printed")
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ", ".join(show(item) for item in value)
    return str(value)


def need_number(value):
    """The value itself, if it is a number."""
    if not is_number(value):
        raise ValueProblem("expected a number")
    return value


def need_list(value):
    """The value itself, if it is a list."""
    if not isinstance(value, list):
        raise ValueProblem("expected a list")
    return value


def _title(value):
    words = show(value).split(" ")
    result = []
    for index, word in enumerate(words):
        inner = 0 < index < len(words) - 1
        if inner and word.lower() in _MINOR_WORDS:
            result.append(word.lower())
        else:
            result.append(word[:1].upper() + word[1:])
    return " ".join(result)


def _length(value):
    return len(value) if isinstance(value, list) else len(show(value))


def _default(value, fallback):
    return fallback if value is None or value == "" else value


def _join(value, separator):
    return show(separator).join(show(item) for item in need_list(value))


def _series(value, conjunction="and"):
    return join_series([show(item) for item in need_list(value)], show(conjunction))


def _sort(value):
    if all(is_number(item) for item in need_list(value)):
        return sorted(value)
    return sorted(value, key=lambda item: show(item).casefold())


def _plural(value, singular, plural=None):
    if need_number(value) == 1:
        return f"1 {show(singular)}"
    noun = show(singular) + "s" if plural is None else show(plural)
    return f"{value} {noun}"


def _ordinal(value):
    size = abs(need_number(value))
    if 11 <= size % 100 <= 13:
        return f"{value}th"
    return str(value) + {1: "st", 2: "nd", 3: "rd"}.get(size % 10, "th")


def _thousands(value, separator=","):
    return f"{need_number(value):,}".replace(",", show(separator))


def _truncate(value, limit):
    text = show(value)
    if need_number(limit) < 1:
        raise ValueProblem("cannot truncate to less than one character")
    if len(text) <= limit:
        return text
    return text[: limit - 1].rstrip() + "…"


def _literal(value):
    special = "\\*_`[]~|@=+>:-"
    return "".join("\\" + char if char in special else char for char in show(value))


_FILTERS = {
    "upper": (lambda value: show(value).upper(), 0, 0),
    "lower": (lambda value: show(value).lower(), 0, 0),
    "title": (_title, 0, 0),
    "length": (_length, 0, 0),
    "default": (_default, 1, 1),
    "join": (_join, 1, 1),
    "series": (_series, 0, 1),
    "sort": (_sort, 0, 0),
    "plural": (_plural, 1, 2),
    "ordinal": (_ordinal, 0, 0),
    "thousands": (_thousands, 0, 1),
    "truncate": (_truncate, 1, 1),
    "literal": (_literal, 0, 0),
}


def apply_filter(name, value, arguments):
    """Pass a value through the named filter."""
    if name in STYLES and not arguments:
        return format_number(need_number(value), name)
    if name not in _FILTERS:
        raise ValueProblem(f"unknown filter {name!r}")
    function, fewest, most = _FILTERS[name]
    if not fewest <= len(arguments) <= most:
        raise ValueProblem(f"wrong number of arguments for {name!r}")
    return function(value, *arguments)
