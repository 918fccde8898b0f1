"""The cases of parametrised tests, which may come from the program under repair."""

from __future__ import annotations

import datetime
import re
from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any

ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+| id='\d+'")
# With PYTHONHASHSEED set, these hash alike in every process. None and most objects do not.
_STEADY = (str, bytes, int, float, datetime.date, datetime.time, datetime.timedelta)


def definition(test: str) -> str:
    """`t.py::test_a` for `t.py::test_a[1]`."""
    path, separator, name = test.partition("::")
    return path + separator + name.partition("[")[0]


def stem(test: str) -> str:
    """Without the positions in pytest's names for values that it cannot show, such as `date3`."""
    return re.sub(r"(?<=[A-Za-z_])\d+(?=[-\]])", "", test)


def renumbered(found: dict[str, Any], only: Collection[str] | None) -> dict[str, Any]:
    """A case that has only moved keeps the id that was asked for, if no other is like it."""
    missing = {stem(name): name for name in only or () if name not in found}
    if not (missing and only):
        return found
    stems = Counter(map(stem, found))
    moved = {name for name in found if name not in only and stems[stem(name)] == 1}
    return {missing.get(stem(n), n) if n in moved else n: item for n, item in found.items()}


def unexpected(found: Mapping[str, Any], only: Collection[str] | None) -> dict[str, list[Any]]:
    """For each wanted test with a case that was not asked for: its cases, and its distinct ones."""
    others = {definition(name) for name in found.keys() - only} if only else ()
    tests = {definition(name) for name in only or () if others} & set(others)
    names: dict[str, list[str]] = {test: [] for test in tests}
    distinct: dict[str, set[object]] = {test: set() for test in tests}
    for name, item in found.items() if tests else ():
        if (test := definition(name)) in tests:
            names[test].append(name)
            values = getattr(getattr(item, "callspec", None), "params", {}).values()
            distinct[test].add(_identity(tuple(values)))
    return {test: [names[test], len(distinct[test])] for test in tests}


def _identity(value: Any, depth: int = 0) -> object:
    """Equal for two values that are surely the same case. It calls none of the patch's code."""
    kind = type(value)
    if kind in (list, tuple, dict) and depth < 5:
        items = value.items() if kind is dict else value
        return (kind, *(_identity(item, depth + 1) for item in items))
    return (kind, value if kind in _STEADY else id(value))


def in_steady_order(values: Any) -> Any:
    """pytest numbers cases in the order given, and a set's order can depend on addresses."""
    if isinstance(values, (set, frozenset)) and not _hashes_steadily(frozenset(values)):
        return sorted(values, key=lambda value: ADDRESS.sub("", repr(value)))
    return values


def _hashes_steadily(value: Any) -> bool:
    if isinstance(value, (tuple, frozenset)):
        return all(map(_hashes_steadily, value))
    return isinstance(value, _STEADY)
