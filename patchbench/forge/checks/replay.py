"""The top of every derived probes.py: plays a scenario and reduces its results to plain data.

This file is never imported by PatchBench. Its text runs in the sandbox, in a Python as old as 3.8.
"""

from __future__ import annotations

import collections
import collections.abc as abc
import datetime
import decimal
import dis
import enum
import fractions
import importlib
import itertools
import operator
import os
from typing import Any

_NAMES = {
    module.__name__: module for module in (collections, datetime, decimal, fractions, operator)
}
_VALUES = (datetime.date, datetime.time, datetime.timedelta, decimal.Decimal, fractions.Fraction)


def _play(*steps: str) -> list[Any]:
    return _results(steps, [])


def _results(steps: tuple[str, ...], errors: list[Exception]) -> list[Any]:
    """Each step is `variable = call`. An exception is that step's result, and ends the scenario."""
    names: dict[str, Any] = {**_NAMES, "_module": importlib.import_module}
    results = []
    for step in steps:
        variable, _, call = step.partition(" = ")
        try:
            names[variable] = eval(call, names)
            results.append(_plain(names[variable]))
        except Exception as error:
            errors.append(error)
            return [*results, ("raised", type(error).__name__)]
    # What the later steps did to the objects that the earlier ones made.
    made = [names[step.partition(" = ")[0]] for step in steps[:-1]]
    return results + [_plain(value) for value in made if _is_object(value)][:2]


def _is_object(value: Any) -> bool:
    return type(value).__module__ != "builtins" and not isinstance(value, abc.Iterator)


def _plain(value: Any, depth: int = 0) -> Any:
    """What a caller can see of a value: never a private name, a repr or an address."""
    if value is None or type(value) in (bool, int, float, str, bytes):
        return value
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, (*_VALUES, str, int, float, complex, bytearray)):
        return str(value)
    if depth > 4 or isinstance(value, BaseException):
        return type(value).__name__ if isinstance(value, BaseException) else None
    if isinstance(value, dict):
        return {_key(key): _plain(item, depth + 1) for key, item in list(value.items())[:60]}
    if isinstance(value, abc.Set):
        return set(map(_key, value))
    if isinstance(value, abc.Mapping):
        return list(map(_key, itertools.islice(value, 60)))  # a lookup could change a cache
    if isinstance(value, (abc.Sequence, abc.Iterator, abc.ValuesView)):
        items = [_plain(item, depth + 1) for item in itertools.islice(value, 60)]
        return tuple(items) if isinstance(value, tuple) else items
    if callable(value) or depth > 2:
        return None
    fields = {k: v for k, v in getattr(value, "__dict__", {}).items() if not k.startswith("_")}
    seen = {k: _plain(v, depth + 2) for k, v in fields.items() if not isinstance(v, abc.Iterator)}
    if any("__str__" in vars(base) for base in type(value).__mro__[:-1]):
        seen["str()"] = str(value)
    return seen


def _key(value: Any) -> Any:
    plain = _plain(value, 3)
    return plain if plain is None or isinstance(plain, (int, str, bytes)) else repr(plain)


def _try(*steps: str) -> list[Any] | None:
    """Like `_play`, but None if an exception came by accident and not from a `raise` statement."""
    errors: list[Exception] = []
    results = _results(steps, errors)
    for error in errors:
        last = error.__traceback__
        while last and last.tb_next:
            last = last.tb_next
        if not last or last.tb_frame.f_globals.get("__name__", "").partition(".")[0] not in _OWN:
            return None
        if dis.opname[last.tb_frame.f_code.co_code[last.tb_lasti]] != "RAISE_VARARGS":
            return None
    text = repr(results)
    empty = all(result is None or result == {} for result in results)
    passing = (" at 0x", os.getcwd(), str(datetime.date.today()))
    return None if empty or len(text) > 3000 or any(s in text for s in passing) else results


_OWN: set[str] = set()  # the project's top-level names
