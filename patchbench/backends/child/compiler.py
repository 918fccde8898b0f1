"""Compiling sources, and telling which of their functions differ. It runs none of them."""

from __future__ import annotations

import hashlib
import inspect
import warnings
from collections import defaultdict
from types import CodeType
from typing import Any

from .channel import OUTLINE

ASYNC = inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR
YIELDS = inspect.CO_GENERATOR | inspect.CO_ASYNC_GENERATOR
_STARS = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS
_HAS_DOCSTRING = getattr(inspect, "CO_HAS_DOCSTRING", 0)  # from Python 3.14


def compile_source(path: str, source: bytes) -> CodeType:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return compile(source, path, "exec", dont_inherit=True)


def is_function(code: CodeType) -> bool:
    return bool(code.co_flags & inspect.CO_NEWLOCALS)


def outline(code: CodeType) -> tuple[Any, ...]:
    """What can be told of a function without calling it, and without reading its bytecode."""
    flags, first = code.co_flags, next(iter(code.co_consts), None)
    counts = (code.co_posonlyargcount, code.co_argcount, code.co_kwonlyargcount)
    arguments = code.co_varnames[: sum(counts[1:]) + bin(flags & _STARS).count("1")]
    documented = isinstance(first, str) and flags & _HAS_DOCSTRING == _HAS_DOCSTRING
    kind = flags & (ASYNC | YIELDS | _STARS)
    return (arguments, counts, kind, code.co_freevars, first if documented else None)


def outermost_names(module: CodeType) -> dict[tuple[int, str], str]:
    """By each function's first line and name, the qualified name of the outermost around it."""
    names = {}
    pending = [(module, "", False)]
    for code, name, inside in pending:
        names[code.co_firstlineno, code.co_name] = name
        for inner in code.co_consts:
            if isinstance(inner, CodeType):
                qualified = name if inside else f"{name}.{inner.co_name}".lstrip(".")
                pending.append((inner, qualified, inside or is_function(inner)))
    return names


def digests(path: str, module: CodeType) -> dict[str, str]:
    """A hash of each outermost function, of their outlines and, under `path` itself, of the rest.

    Comments, layout and line numbers do not count.
    """
    shapes: defaultdict[str, list[object]] = defaultdict(list)

    def shape(code: CodeType, classes: str | None) -> object:
        """`classes` is the start of the qualified name; None inside a function."""
        if classes is not None and is_function(code):
            shapes[f"{path}::{classes}{code.co_name}"].append(shape(code, None))
            shapes[path + OUTLINE].append(outline(code))
            return code.co_name
        if classes is not None and code is not module:
            classes += f"{code.co_name}."
        constants: list[object] = []
        for value in code.co_consts:
            if isinstance(value, CodeType):
                constants.append(shape(value, classes))
            elif isinstance(value, frozenset):
                constants.append(sorted(map(repr, value)))
            elif value == code.co_firstlineno and "__firstlineno__" in code.co_names:
                constants.append(None)
            else:
                constants.append(hex(value) if type(value) is int else value)
        names = (code.co_name, code.co_names, code.co_varnames, code.co_freevars, code.co_cellvars)
        counts = (code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, code.co_flags)
        return (code.co_code, getattr(code, "co_exceptiontable", b""), constants, names, counts)

    shapes[path].append(shape(module, ""))
    return {
        unit: hashlib.blake2b(ascii(parts).encode(), digest_size=12).hexdigest()
        for unit, parts in shapes.items()
    }
