"""The names and messages that a fix brings in. Another right fix could not guess them."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from pathlib import PurePosixPath

from patchbench.forge.newer_syntax import parse
from patchbench.syntax import Function, names_in, strings_in

Versions = Mapping[str, tuple[bytes | None, bytes | None]]  # by path, before and after

_DOTTED = re.compile(r"[\w.:]+")
_PRIVATE = re.compile(r"_(?!_\w+__$)\w+")


@dataclass(frozen=True)
class Novelty:
    names: frozenset[str]  # defined, imported or raised where they were not before
    parameters: frozenset[str]
    private: frozenset[str]  # those of `names` that start with _ and are found nowhere before
    messages: frozenset[tuple[str, ...]]  # the words of each new string
    lines: frozenset[str]  # the lines that it adds, without their spaces

    def needed_by(self, test: ast.AST) -> set[str]:
        """What a test takes for granted of all this."""
        keywords = {node.arg for node in ast.walk(test) if isinstance(node, ast.keyword)}
        needed = (_mentions(test) & self.names) | {*(self.parameters & keywords)}
        for expected in map(words, _strings(test)):
            for message in self.messages:
                within = {*expected} <= {*message} or {*message} <= {*expected}
                if within or {*pairwise(expected)} & {*pairwise(message)}:
                    needed |= {*expected} & {*message}
        return needed

    def private_in(self, node: ast.AST, outside: Iterable[ast.AST] = ()) -> bool:
        """Whether the code uses a new private name, anywhere but in the `outside` parts."""
        if not self.private:
            return False
        passed_over = {id(inner) for part in outside for inner in ast.walk(part)}
        leaves = (ast.Name, ast.Attribute, ast.alias, ast.ImportFrom, ast.Constant)
        return any(
            isinstance(inner, leaves)
            and id(inner) not in passed_over
            and _mentions(inner) & self.private
            for inner in ast.walk(node)
        )


def novelty_of(versions: Versions) -> Novelty:
    old, new = (_Facts({p: pair[side] for p, pair in versions.items()}) for side in (0, 1))
    added = new.definitions - old.definitions
    names = frozenset(name for _, kind, name in added if kind != "parameter")
    parameters = frozenset(name for _, kind, name in added if kind == "parameter")
    known = {*re.findall(r"\w+", old.text), *(name for *_, name in old.definitions)}
    private = frozenset(name for name in names - known if _PRIVATE.fullmatch(name))
    messages = frozenset(filter(None, map(words, new.strings - old.strings)))
    lines = [{squeezed(line) for line in facts.text.split("\n")} for facts in (new, old)]
    return Novelty(names, parameters, private, messages, frozenset(lines[0] - lines[1]))


def words(text: str) -> tuple[str, ...]:
    """Without the escapes of a pattern and the fields of a template."""
    return tuple(re.findall(r"[^\W\d]\w+", re.sub(r"\\\w|%(\(\w+\))?\w|\{[^{}]*\}", " ", text)))


def squeezed(line: str) -> str:
    return "".join(line.split())


class _Facts:
    def __init__(self, files: Mapping[str, bytes | None]) -> None:
        present = {path: data for path, data in files.items() if data is not None}
        self.text = b"\n".join(present.values()).decode(errors="replace")
        self.definitions: set[tuple[str, str, str]] = set()  # where, what kind, and the name
        self.strings: set[str] = set()
        for path, data in present.items():
            if not path.endswith(".py"):  # Any line of a template or a table may be a message.
                self.strings.update(data.decode(errors="replace").split("\n"))
            elif tree := parse(data):
                module = PurePosixPath(path.removesuffix("/__init__.py")).stem
                self.definitions |= {(path, "module", module), *_definitions(tree, path)}
                self.strings |= _strings(tree)


def _definitions(node: ast.AST, scope: str, local: bool = False) -> Iterator[tuple[str, str, str]]:
    """`local` is whether a plain variable here is out of a test's reach."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, Function | ast.ClassDef):
            if not local:
                yield scope, "name", child.name
            inside = local or not isinstance(child, ast.ClassDef)
            yield from _definitions(child, f"{scope}.{child.name}", inside)
            continue
        match child:
            case ast.arg(arg=name):
                yield scope, "parameter", name
            case ast.Attribute(attr=name, ctx=ast.Store()):
                yield scope.rpartition(".")[0], "name", name
            case ast.Name(id=name, ctx=ast.Store()) if not local:
                yield scope, "name", name
            case ast.alias(name=name, asname=alias) if not local:
                yield scope, "name", alias or name
            case ast.Raise(exc=ast.expr() as raised):
                yield scope, "raised", ast.unparse(getattr(raised, "func", raised)).split(".")[-1]
        yield from _definitions(child, scope, local)


def _mentions(node: ast.AST) -> set[str]:
    """With the names in a string such as `mock.patch` and `getattr` take."""
    dotted = [text for text in strings_in(node) if _DOTTED.fullmatch(text)]
    modules = [each.module or "" for each in ast.walk(node) if isinstance(each, ast.ImportFrom)]
    return set(re.findall(r"\w+", " ".join([*names_in(node), *dotted, *modules])))


def _strings(node: ast.AST) -> set[str]:
    """Without docstrings."""
    alone = {id(each.value) for each in ast.walk(node) if isinstance(each, ast.Expr)}
    constants = (each for each in ast.walk(node) if isinstance(each, ast.Constant))
    return {c.value for c in constants if isinstance(c.value, str) and id(c) not in alone}
