"""Notes, as source text, the calls that tests make to a project's public functions and classes.

This file is never imported by PatchBench. It is copied into the project and runs in the sandbox,
in a Python as old as 3.8. There the project's functions are decorated with `watch`, and its classes
with `watch_class`.
"""

from __future__ import annotations

import ast
import builtins
import collections
import datetime
import decimal
import enum
import fractions
import functools
import inspect
import math
import operator
import sys
import tokenize
import types
from collections.abc import Callable, Iterator
from typing import Any

MAX_TEXT = 600  # of one call
MAX_STEPS = 40  # noted for one test
MAX_TOTAL = 4_000_000
SPECIAL = {"init", "call", "len", "iter", "reversed", "contains", "getitem", "setitem", "delitem"}
SPECIAL |= {"eq", "ne", "lt", "le", "gt", "ge", "bool", "str", "int", "float", "neg", "abs"}
SPECIAL |= {"add", "sub", "mul", "truediv", "floordiv", "mod", "and", "or", "xor"}

_tests: dict[str, list[list[Any]]] = {}  # each step is [variable, call, whether it raised]
_steps: list[list[Any]] = []
_made: dict[int, tuple[object, str]] = {}  # the objects that this test's steps made, by id
_named: dict[int, tuple[object, str]] = {}  # the project's public functions and classes
_depth = 0


class Unwritable(Exception):
    """The value cannot be made again from source text."""


def pytest_runtest_logstart(nodeid: str) -> None:
    global _steps
    _steps = _tests.setdefault(nodeid, [])
    _made.clear()


def recorded() -> list[list[list[Any]]]:
    """The steps of each test, shortest first, as many as the sandbox will carry."""
    kept, size = [], 0
    for steps in sorted(filter(None, _tests.values()), key=lambda steps: len(str(steps))):
        size += len(str(steps))
        if size < MAX_TOTAL:
            kept.append(steps)
    return kept


def watch(function: Any) -> Any:
    name = f"_module({function.__module__!r}).{function.__name__}"
    wrapper = _watched(function, lambda args, kwargs: f"{name}({_arguments(args, kwargs)})")
    _named[id(wrapper)] = wrapper, name
    return wrapper


def watch_class(cls: Any) -> Any:
    if not isinstance(cls, type):
        return cls
    if not cls.__name__.startswith("_"):
        _named[id(cls)] = cls, f"_module({cls.__module__!r}).{cls.__name__}"
    for name, member in list(vars(cls).items()):
        special = name.strip("_") in SPECIAL and name == f"__{name.strip('_')}__"
        if name.startswith("_") and not special:
            continue
        if isinstance(member, types.FunctionType):
            setattr(cls, name, _watched(member, functools.partial(_method, name)))
        elif isinstance(member, classmethod):
            write = functools.partial(_method, name)
            setattr(cls, name, classmethod(_watched(member.__func__, write)))
        elif isinstance(member, staticmethod):
            write = functools.partial(_static, cls, name)
            setattr(cls, name, staticmethod(_watched(member.__func__, write)))
        elif type(member) is property and member.fget:
            write = functools.partial(_property, name)
            setattr(cls, name, member.getter(_watched(member.fget, write)))
    return cls


def _method(name: str, args: Any, kwargs: Any) -> str:
    rest = _arguments(args[1:], kwargs)
    if name == "__init__":
        return f"{_write(type(args[0]))}({rest})"
    own, bare = _write(args[0]), name.strip("_")
    if name == "__call__":
        return f"{own}({rest})"
    if not name.startswith("_"):
        return f"{own}.{name}({rest})"
    # As a caller would, since a right patch may provide the operation some other way.
    return f"{bare}({own})" if hasattr(builtins, bare) else f"operator.{name}({own}, {rest})"


def _static(cls: type, name: str, args: Any, kwargs: Any) -> str:
    return f"{_write(cls)}.{name}({_arguments(args, kwargs)})"


def _property(name: str, args: Any, kwargs: Any) -> str:
    return f"{_write(args[0])}.{name}"


def _watched(function: Any, write: Callable[[Any, Any], str]) -> Any:
    if inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function):
        return function

    @functools.wraps(function)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        global _depth
        _depth += 1
        step = None
        try:
            if _depth == 1 and len(_steps) < MAX_STEPS:
                step = _note(write, args, kwargs)
            result = function(*args, **kwargs)
        finally:
            _depth -= 1
        if step:
            made = args[0] if function.__name__ == "__init__" else result
            _made.setdefault(id(made), (made, step[0]))
            step[2] = False
        return result

    return wrapper


def _note(write: Callable[[Any, Any], str], args: Any, kwargs: Any) -> list[Any] | None:
    try:
        call = write(args, kwargs)
    except Exception:  # the values are the project's, and looking at them can raise anything
        return None
    if len(call) > MAX_TEXT:
        return None
    _steps.append([f"v{len(_steps)}", call, True])
    return _steps[-1]


def _arguments(args: Any, kwargs: dict[str, Any]) -> str:
    if not all(map(str.isidentifier, kwargs)):
        raise Unwritable
    return ", ".join([*map(_write, args), *(f"{k}={_write(v)}" for k, v in kwargs.items())])


def _write(value: Any) -> str:
    """An expression that gives an equal value."""
    kind = type(value)
    if kind in (list, tuple, set, frozenset, dict, range) and len(value) > 50:
        raise Unwritable
    if kind is float and not math.isfinite(value):
        return f"float({str(value)!r})"
    if value is None or kind in (bool, int, float, str, bytes, bytearray, range, slice):
        return repr(value)
    if kind in (list, tuple):
        items = "".join(f"{_write(item)}, " for item in value)
        return f"[{items}]" if kind is list else f"({items})"
    if kind in (set, frozenset):
        return f"{kind.__name__}([{', '.join(sorted(map(_write, value)))}])"
    if kind in (dict, collections.OrderedDict):
        items = "{" + ", ".join(f"{_write(k)}: {_write(v)}" for k, v in value.items()) + "}"
        return items if kind is dict else f"collections.OrderedDict({items})"
    if kind in (datetime.date, datetime.time, datetime.datetime, datetime.timedelta):
        if type(getattr(value, "tzinfo", None)) not in (type(None), datetime.timezone):
            raise Unwritable
        return repr(value)
    if kind in (decimal.Decimal, fractions.Fraction):
        return f"{kind.__module__}.{value!r}"
    return _write_object(value)


def _write_object(value: Any) -> str:
    if known := _named.get(id(value)):
        return known[1]
    if isinstance(value, enum.Enum):
        return f"{_write(type(value))}[{value.name!r}]"
    if known := _made.get(id(value)):
        return known[1]
    if isinstance(value, tuple) and hasattr(value, "_fields"):
        return f"{_write(type(value))}({_arguments(value, {})})"
    if type(value).__name__ in ("list_iterator", "tuple_iterator", "range_iterator"):
        _, (items,), *position = value.__reduce__()
        return f"iter({_write(items[position[0] if position else 0 :])})"
    name = getattr(value, "__name__", "")
    if getattr(builtins, name, None) is value and name not in ("id", "hash", "print", "open"):
        return str(name)
    if getattr(operator, name, None) is value:
        return f"operator.{name}"
    if type(value) is types.FunctionType and not value.__closure__ and not value.__defaults__:
        return _write_function(value.__code__)
    raise Unwritable


@functools.lru_cache(maxsize=None)
def _write_function(code: types.CodeType) -> str:
    """A test's helper as a lambda, if it is one expression that needs nothing from around it."""
    found = [text for line, text in _lambdas(code.co_filename) if line == code.co_firstlineno]
    if len(found) != 1 or not found[0]:
        raise Unwritable
    return found[0]


@functools.lru_cache(maxsize=None)
def _lambdas(filename: str) -> list[tuple[int, str]]:
    def each(tree: ast.AST) -> Iterator[tuple[int, str]]:
        for node in ast.walk(tree):
            if not isinstance(node, (ast.Lambda, ast.FunctionDef)) or not (body := _result(node)):
                continue
            names = [argument.arg for argument in node.args.args]
            used = {n.id for n in ast.walk(body) if isinstance(n, ast.Name)}
            closed = used <= {*names, *vars(builtins)} and not node.args.vararg
            text = f"(lambda {', '.join(names)}: ({ast.get_source_segment(source, body)}))"
            yield node.lineno, text if closed else ""

    # Cached bytecode can name a folder that is gone; the loaded module knows where it is now.
    files = [getattr(module, "__file__", None) or "" for module in list(sys.modules.values())]
    path = filename if filename in files else next(f for f in files if f.endswith(filename))
    with tokenize.open(path) as file:
        source = file.read()
    return list(each(ast.parse(source)))


def _result(function: ast.Lambda | ast.FunctionDef) -> ast.expr | None:
    """The expression that is all of the function."""
    if isinstance(function, ast.Lambda):
        return function.body
    first, *rest = function.body
    return first.value if isinstance(first, ast.Return) and not rest else None
