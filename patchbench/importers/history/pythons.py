"""Which installed Python suits code of a given day."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from functools import cache

from packaging.specifiers import InvalidSpecifier, SpecifierSet

from patchbench.errors import UnmetNeedError
from patchbench.venvs import uv
from patchbench.venvs.lock import OLDEST_PYTHON

# Python 3.8 came out in October 2019, and another has each October since.
_YEAR_OF_ZERO = 2012


def settled_by(python: str) -> date:
    """From this day on, pytest and the common packages worked with that version."""
    return date(_YEAR_OF_ZERO + int(python.partition(".")[2]), 1, 1)


def usual_on(day: date) -> str:
    """The newest that had been out for a year or more."""
    return f"3.{max(OLDEST_PYTHON[1], day.year - _YEAR_OF_ZERO - 1)}"


def nearest(wanted: str, requires_python: str) -> Iterator[str]:
    """The installed versions that the project allows, nearest first. Of two, the older is first."""
    try:
        allowed = SpecifierSet(requires_python)
    except InvalidSpecifier:
        allowed = SpecifierSet()
    major, _, minor = wanted.partition(".")
    aim = int(minor) if major == "3" else 0
    minors = range(OLDEST_PYTHON[1], date.today().year - _YEAR_OF_ZERO + 2)
    for each in sorted(minors, key=lambda each: (abs(each - aim), each)):
        if allowed.contains(f"3.{each}.99") and is_installed(f"3.{each}"):
            yield f"3.{each}"


@cache
def is_installed(python: str) -> bool:
    with suppress(UnmetNeedError):
        return bool(uv.find_python(python))
    return False
