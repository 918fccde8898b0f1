"""How far the state of a project reaches into the other modules of its process."""

from __future__ import annotations

import logging
import os
import random
import sys
import warnings
import weakref
from collections.abc import Collection
from functools import lru_cache
from types import FunctionType, MethodType, ModuleType
from typing import Any

from . import forms
from .channel import SEEDED

# All that it leads to is watched; only its variables and their data are; it is not watched.
OWN, CLOSE, FAR = range(3)

_CHANCE = random.random.__self__  # type: ignore[attr-defined]
_CACHED: type = type(lru_cache(len))
_LIBRARY = os.path.dirname(os.__file__) + "/"
# They keep the record of the run, which changes with every test.
_RUNNERS = frozenset({"_pytest", "pluggy", "py", "pytest", __name__.partition(".")[0], "__main__"})
# Where Python keeps what it can work out again, and what names a thread or awaits it at exit.
_CACHES = (
    "re._cache re._cache2 linecache.cache sys.path_importer_cache inspect.modulesbyfile"
    " inspect._filesbymodname urllib.parse._parse_cache urllib.parse._safe_quoters"
    " threading._counter threading._shutdown_locks"
)
# Python's own modules hold these to remember results, or to list objects while those live.
_PASSING = (weakref.WeakSet, weakref.WeakKeyDictionary, weakref.WeakValueDictionary, MethodType)


class Reach:
    def __init__(self, prefix: str, imports: Collection[str]) -> None:
        """`prefix` starts the paths of the project's files. `imports` are modules that it uses."""
        self._prefix, self._imports = prefix, {*imports, "builtins", "sys"}
        self._packages = {name.partition(".")[0] for name in imports}

    def of_module(self, module: Any) -> int:
        return self.of_namespace(vars(module)) if _is_module(module) else FAR

    def of_namespace(self, variables: dict[str, Any]) -> int:
        """A package that the sources use is as their own, unless it comes with Python."""
        name = str(variables.get("__name__"))
        if str(variables.get("__file__")).startswith(self._prefix):
            return OWN
        if _comes_with_python(variables):
            return CLOSE if name in self._imports else FAR
        package = name.partition(".")[0]
        return OWN if package in self._packages and package not in _RUNNERS else FAR

    def of_class(self, kind: type) -> int:
        name = forms.module_of(kind)
        if forms.is_built_in(kind) or name.partition(".")[0] in _RUNNERS:
            return FAR
        module = sys.modules.get(name)
        if self.of_module(module) == OWN:
            return OWN
        # One that its module does not hold was made at run time, perhaps for the project.
        listed = _is_module(module) and vars(module).get(forms.name_of(kind).split(".")[-1])
        return CLOSE if listed is kind or forms.is_native(kind) else OWN

    def of_instances(self, kind: type) -> int:
        return CLOSE if forms.is_built_in(kind) else self.of_class(kind)

    def is_library_cache(self, thing: Any) -> bool:
        """Whether it is a function of Python's own that remembers its results."""
        function = vars(thing).get("__wrapped__") if type(thing) is _CACHED else None
        return type(function) is FunctionType and _comes_with_python(function.__globals__)

    def modules(self, table: dict[str, Any]) -> list[Any]:
        """The parts of `sys.modules` that count. That another module was imported does not."""
        items = table.items()
        kept = (item for item in items if not _is_module(item[1]) or self.of_module(item[1]) == OWN)
        return [part for item in kept for part in item]

    def caches(self) -> list[Any]:
        paths = (path.rpartition(".") for path in _CACHES.split())
        found = [getattr(sys.modules.get(module), name, None) for module, _, name in paths]
        # Unless the project seeds it, plain pytest would start it elsewhere in every run.
        return found if SEEDED in self._imports else [*found, _CHANCE]


def parts_of_function(function: Any) -> list[Any]:
    """Its namespace comes first. Only code made at run time counts: a patch changes the rest."""
    variables = function.__globals__
    name = variables.get("__name__")
    parts = [function.__dict__, function.__defaults__, function.__kwdefaults__]
    parts += function.__closure__ or ()
    if getattr(sys.modules.get(name), "__dict__", None) is not variables:
        is_runner = str(name).partition(".")[0] in _RUNNERS
        parts += () if is_runner else (variables, function.__code__)
    return parts


def everyones() -> list[Any]:
    """What any project may change, whether or not it imports the module that holds it."""
    return [vars(os.environ), _CHANCE, logging.root, warnings.filters]


def is_passing(kind: type) -> bool:
    return issubclass(kind, _PASSING) or kind is _CACHED


def caches_of(thing: Any) -> list[Any]:
    return [vars(thing).get("_cache")] if issubclass(type(thing), logging.Logger) else []


def _comes_with_python(variables: dict[str, Any]) -> bool:
    file = str(variables.get("__file__") or _LIBRARY)
    return file.startswith(_LIBRARY) and "-packages/" not in file


def _is_module(thing: Any) -> bool:
    return issubclass(type(thing), ModuleType)
