"""Runs examples a statement at a time, and says what each statement showed.

This file is never imported by PatchBench. Its text runs in the sandbox, in a Python as old as 3.8.
"""

from __future__ import annotations

import ast
import functools
import importlib
import itertools
import os
from collections.abc import Iterator
from typing import Any

_MOST_ITEMS, _MOST_CHARS = 40, 300


def _play(text: str) -> list[list[str]]:
    """For each statement: "value", "items" or "raises" with a text, or "unseen"."""
    names: dict[str, Any] = {"__name__": "__main__"}
    outcomes = []
    for statement in ast.parse(text).body:
        try:
            outcomes.append(_run(statement, names))
        except (Exception, SystemExit) as error:
            message = str(error).partition("\n")[0]
            outcomes.append(["raises", type(error).__name__, message if _plain(message) else ""])
    return outcomes


def _run(statement: ast.stmt, names: dict[str, Any]) -> list[str]:
    if not isinstance(statement, ast.Expr):
        exec(compile(ast.Module([statement], []), "<example>", "exec", dont_inherit=True), names)
        return ["unseen"]
    code = compile(ast.Expression(statement.value), "<example>", "eval", dont_inherit=True)
    kind, value = "value", eval(code, names)
    # An iterator that is kept in a variable may be needed by a later statement.
    if isinstance(value, Iterator) and isinstance(statement.value, ast.Call):
        kind, value = "items", list(itertools.islice(value, _MOST_ITEMS))
        if len(value) == _MOST_ITEMS:
            return ["unseen"]
    text = repr(value)
    return [kind, text] if _plain(text) and not _has_no_order(value) else ["unseen"]


def _plain(text: str) -> bool:
    varies = " at 0x" in text or os.getcwd() in text or "/tmp/" in text
    return len(text) <= _MOST_CHARS and text.isprintable() and not varies


def _has_no_order(value: Any) -> bool:
    if isinstance(value, (set, frozenset)):
        return len(value) > 1 and not all(type(item) is int for item in value)
    items = value.values() if type(value) is dict else value if type(value) in (list, tuple) else ()
    return any(map(_has_no_order, items))


def home_of(module: str, name: str) -> str:
    """The outermost package that offers what `module` calls `name`."""
    parts, value = module.split("."), getattr(importlib.import_module(module), name)
    packages = (".".join(parts[:depth]) for depth in range(1, len(parts) + 1))
    return next(p for p in packages if getattr(importlib.import_module(p), name, None) is value)


def backwards(value: Any) -> Any:
    return list(value)[::-1] if type(value) in (set, frozenset) else value


def rehashing(function: Any) -> Any:
    return (lambda value: hash((value,))) if function is hash else function


for _number, _text in enumerate(importlib.import_module("patchbench_examples").TEXTS):
    globals()[f"probe_{_number}"] = functools.partial(_play, _text)
