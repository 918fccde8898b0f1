"""Argument checking, and the keyed collections that hold master data and documents."""

import re
from datetime import date

from .errors import Duplicate, InvalidInput, NotFound

_CODE = r"[A-Z0-9][A-Z0-9._-]{0,23}"


def code(value, what="code"):
    """Return a code in its canonical form: trimmed and in upper case."""
    if not isinstance(value, str):
        raise InvalidInput(f"{what} must be text")
    text = value.strip().upper()
    if not re.fullmatch(_CODE, text):
        raise InvalidInput(f"bad {what}: {value!r}")
    return text


def optional(check, value, *args):
    """Apply a check unless the value is None."""
    if value is None:
        return None
    return check(value, *args)


def whole(value, what, low=0, high=None):
    """Return an integer that lies within inclusive limits."""
    if isinstance(value, bool) or not isinstance(value, int):
        raise InvalidInput(f"{what} must be a whole number")
    if value < low:
        raise InvalidInput(f"{what} must be at least {low}")
    if high is not None and value > high:
        raise InvalidInput(f"{what} must be at most {high}")
    return value


def positive(value, what):
    """Return an integer of one or more."""
    return whole(value, what, 1)


def percentage(value, what):
    """Return an integer from 0 to 100."""
    return whole(value, what, 0, 100)


def choice(value, options, what):
    """Return the value if it is one of the options."""
    if value not in options:
        raise InvalidInput(f"unknown {what}: {value!r}")
    return value


def day(value):
    """Turn a date or its ISO text into a date."""
    match = re.fullmatch(r"(\d{4})-(\d\d)-(\d\d)", str(value))
    if match is None:
        raise InvalidInput(f"bad date: {value!r}")
    try:
        return date(*(int(part) for part in match.groups()))
    except ValueError:
        raise InvalidInput(f"no such date: {value!r}") from None


def iso(value):
    """Turn a date into ISO text, and let None through."""
    return None if value is None else value.isoformat()


def period(since, until):
    """Return the inclusive ends of a period, either of which may be open."""
    first = date.min if since is None else day(since)
    last = date.max if until is None else day(until)
    if first > last:
        raise InvalidInput("the period ends before it starts")
    return first, last


class Registry:
    """Things with unique codes, kept in the order they were added."""

    def __init__(self, what):
        self._what = what
        self._entries = {}

    def __iter__(self):
        return iter(self._entries.values())

    def __len__(self):
        return len(self._entries)

    def fresh(self, key):
        """Return the canonical form of a code that is not yet taken."""
        key = code(key, self._what)
        if key in self._entries:
            raise Duplicate(f"{self._what} {key} already exists")
        return key

    def add(self, key, entry):
        """Store an entry under a canonical code."""
        self._entries[key] = entry
        return entry

    def get(self, key):
        """Find an entry, however its code is spelt."""
        key = code(key, self._what)
        if key not in self._entries:
            raise NotFound(f"unknown {self._what}: {key}")
        return self._entries[key]

    def by_code(self):
        """List the entries in the order of their codes."""
        return [self._entries[key] for key in sorted(self._entries)]


class Documents(Registry):
    """A registry that numbers its entries itself."""

    def __init__(self, what, prefix):
        super().__init__(what)
        self._prefix = prefix

    def file(self, document):
        """Give a document the next number and store it."""
        document.sequence = len(self) + 1
        document.number = f"{self._prefix}-{document.sequence}"
        return self.add(document.number, document)
