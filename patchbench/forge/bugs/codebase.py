"""A project's functions and the calls between them, as far as their names show."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

import libcst as cst

from patchbench.forge.bugs.mutations import Mutation
from patchbench.forge.bugs.scope import ParsedFile, Scope, Splice, last_name, variable
from patchbench.tasks.task import Project

# A call of `x.get()` says nothing about a `get` of the project's.
_BUILT_IN_METHODS = {name for kind in (list, dict, set, str, bytes) for name in dir(kind)}


@dataclass(frozen=True, eq=False)
class Function:
    path: str
    scope: Scope

    @property
    def place(self) -> str:
        return f"{self.path}::{self.scope.name}"

    @property
    def owner(self) -> str:
        """Its class, or nothing."""
        return self.scope.name.rpartition(".")[0]

    @property
    def called_as(self) -> str:
        """The name in a call of it, which for a constructor is its class's."""
        name = self.scope.node.name.value
        return self.owner.rpartition(".")[2] if name in ("__init__", "__new__") else name

    def mutation(self, kind: str, edit: Splice) -> Mutation:
        line = self.scope.source.line_at(edit.start)
        return Mutation(self.path, self.scope.name, kind, line, edit)


@dataclass(frozen=True)
class Call:
    caller: Function
    node: cst.Call


class Codebase:
    """It has no functions from a file that LibCST cannot reproduce exactly."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.files = dict(_parsed(project.reference))
        self.functions = [
            Function(path, scope) for path, file in self.files.items() for scope in file.scopes()
        ]

    @cached_property
    def calls(self) -> Mapping[str, list[Call]]:
        """By the last name of what is called."""
        calls = defaultdict(list)
        for function in self.functions:
            for node in function.scope.nodes:
                if isinstance(node, cst.Call) and not _is_of_the_library(node):
                    calls[last_name(node.func)].append(Call(function, node))
        return dict(calls)

    def callees(self) -> Iterator[tuple[Function, list[Call]]]:
        """Each function that no other shares a name with, and the calls of it."""
        named = defaultdict(list)
        for function in self.functions:
            named[function.called_as].append(function)
        for name, [function, *namesakes] in named.items():
            if not namesakes and name not in _BUILT_IN_METHODS:
                yield function, self.calls.get(name, [])

    @cached_property
    def tested_names(self) -> frozenset[str]:
        """Every word of the tests and the probes."""
        project = self.project
        files = [*project.support.items(), *project.hidden.items()]
        tests = [data.decode(errors="replace") for path, data in files if path.endswith(".py")]
        return frozenset(re.findall(r"\w+", "\n".join([*tests, project.probes])))


def _is_of_the_library(call: cst.Call) -> bool:
    """As `os.read()` is."""
    return variable(getattr(call.func, "value", None)) in sys.stdlib_module_names


def _parsed(sources: Mapping[str, str]) -> Iterator[tuple[str, ParsedFile]]:
    for path, text in sorted(sources.items()):
        try:
            file = ParsedFile(text)
        except (cst.ParserSyntaxError, RecursionError):
            continue
        if file.module.code == text and "\r" not in text:
            yield path, file
