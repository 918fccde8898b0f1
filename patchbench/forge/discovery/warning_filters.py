"""Drops the warning filters that name an absent package, since pytest would stop at them."""

import re
import shlex
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import pairwise
from typing import Any

from patchbench.forge.discovery.dependencies import PYTEST_ITSELF

_OPTION = re.compile(r"(-W|--pythonwarnings=?)(.*)", re.DOTALL)


def modules_named(options: Mapping[str, Any]) -> set[str]:
    """The top-level modules of the categories in pytest's filters."""
    given = (text for text, _ in _in_arguments(options.get("addopts", ())))
    return set(filter(None, map(_module, [*options.get("filterwarnings", ()), *given])))


def overrides(options: Mapping[str, Any], installed: Collection[str]) -> dict[str, list[str]]:
    """New values for those of pytest's options that hold such a filter."""
    absent = modules_named(options) - {*installed, *sys.stdlib_module_names, *PYTEST_ITSELF}
    changed = {}
    filters, arguments = options.get("filterwarnings", ()), options.get("addopts", ())
    if any(_module(text) in absent for text in filters):
        changed["filterwarnings"] = [text for text in filters if _module(text) not in absent]
    if gone := {i for text, at in _in_arguments(arguments) if _module(text) in absent for i in at}:
        changed["addopts"] = [shlex.quote(a) for i, a in enumerate(arguments) if i not in gone]
    return changed


def _in_arguments(arguments: Iterable[str]) -> Iterator[tuple[str, tuple[int, ...]]]:
    """Each filter, with the positions of the arguments that give it."""
    for i, (argument, following) in enumerate(pairwise([*arguments, ""])):
        if option := _OPTION.fullmatch(argument):
            yield (option[2], (i,)) if option[2] else (following, (i, i + 1))


def _module(text: str) -> str:
    """`urllib3` for `ignore::urllib3.exceptions.HTTPWarning`, and nothing for a built-in one."""
    category = [*text.split(":"), "", ""][2].strip()
    return category.partition(".")[0] if "." in category else ""
