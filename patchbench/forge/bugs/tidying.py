"""Clears away what a bug leaves unused, and refuses a bug that would still show."""

import ast
import re
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache

from patchbench.errors import UnsoundTaskError
from patchbench.forge.bugs.linter import new_findings
from patchbench.forge.bugs.marks import marks_in
from patchbench.forge.bugs.mutations import Mutation, plant
from patchbench.forge.bugs.scope import Splice
from patchbench.forge.newer_syntax import parse
from patchbench.syntax import Function, outermost
from patchbench.tasks.task import digest

# ruff's own fixes for an unused import, doubled brackets, a needless variable before `return`, a
# redundant bound, and blank lines.
_FIXED = {"F401", "UP034", "RET504", "PIE808", "E301", "E302", "E303", "E305", "W391"}
_MOST_FIXES = 8


class Tidier:
    def __init__(self, reference: Mapping[str, str], tested: Collection[str]) -> None:
        """`tested` are the names that the checks mention, which are therefore in use."""
        self._reference, self._tested = reference, tested
        self._clean: set[str] = set()  # digests of the files that have no mark and no finding

    def planted(self, mutations: Sequence[Mutation]) -> dict[str, str]:
        """The files with these bugs in them, tidied. Raises UnsoundTaskError."""
        bug = plant(self._reference, mutations)
        return self.tidy(bug, remove_helpers=any(mutation.request for mutation in mutations))

    def tidy(self, bug: Mapping[str, str], remove_helpers: bool = False) -> dict[str, str]:
        """The broken files as their author would have left them. Raises UnsoundTaskError."""
        bug = dict(bug)
        for path, text in bug.items():
            if (key := digest(path, text)) not in self._clean:
                self._refuse_marks(path, text)
                bug[path] = self._without_findings(path, text)
                if bug[path] == text:
                    self._clean.add(key)
        for _ in range(_MOST_FIXES):
            orphan = next(self._orphans(bug), None)
            if orphan is None:
                self._refuse_unset_fields(bug)
                return bug
            path, node = orphan
            if not (remove_helpers and isinstance(node, Function)):
                break
            shorter = _without(node, bug.get(path, self._reference[path]))
            bug[path] = self._without_findings(path, shorter)
        raise UnsoundTaskError("leaves a helper, constant or field unused")

    def removed(self, bug: Mapping[str, str]) -> set[str]:
        """The places of the functions that a tidied bug no longer has."""
        return {
            f"{path}::{name}"
            for path, text in bug.items()
            for name, _ in _functions(self._reference[path]).keys() - _functions(text).keys()
        }

    def _refuse_marks(self, path: str, text: str) -> None:
        before = _functions(self._reference[path])
        for name, (code, function) in _functions(text).items():
            old_code, old = before.get(name, (code, function))
            if code != old_code and marks_in(function, code) - marks_in(old, old_code):
                raise UnsoundTaskError("leaves a mark, such as two equal branches")

    def _without_findings(self, path: str, text: str) -> str:
        for _ in range(_MOST_FIXES):
            findings = new_findings(path, self._reference[path], text)
            if not findings:
                return text
            fixable = [f for f in findings if f.rule in _FIXED and f.fix]
            # Among findings that read the same, there is no telling which one is the bug's.
            if not fixable or sum(f.message == fixable[0].message for f in findings) > 1:
                break
            for edit in sorted(fixable[0].fix, reverse=True):
                text = edit.applied(text)
        raise UnsoundTaskError("adds a finding of ruff's")

    def _refuse_unset_fields(self, bug: Mapping[str, str]) -> None:
        for path, text in bug.items():
            for name in _fields_set_in(self._reference[path]) - _fields_set_in(text):
                others = (other for p, other in self._reference.items() if p != path)
                setting = re.compile(rf"\b{name}(: [^=\n]+)? = ")
                if _reads_in(text)[name] and not any(map(setting.search, [text, *others])):
                    raise UnsoundTaskError("leaves a field that is read and never set")

    @cached_property
    def _reads(self) -> Counter[str]:
        return sum(map(_reads_in, self._reference.values()), Counter())

    def _orphans(self, bug: Mapping[str, str]) -> Iterator[tuple[str, ast.AST]]:
        """The definitions that the right code uses, and that nothing uses any more."""
        lost: Counter[str] = Counter()
        for path, text in bug.items():
            lost.update(_reads_in(self._reference[path]))
            lost.subtract(_reads_in(text))
        unused = {name for name, count in (+lost).items() if count == self._reads[name]}
        for name in sorted(name for name in unused if name not in self._tested):
            for path, text in {**self._reference, **bug}.items():
                if name in text:
                    yield from ((path, node) for node in _definitions(name, _tree(text)))


@lru_cache(maxsize=32)
def _tree(text: str) -> ast.Module:
    return parse(text) or ast.Module([], [])


@lru_cache(maxsize=32)
def _functions(text: str) -> dict[tuple[str, int], tuple[str, Function]]:
    """By name, and by number among those of one name."""
    lines, seen = text.split("\n"), Counter[str]()
    found = {}
    for name, node in outermost(_tree(text)):
        seen[name] += 1
        found[name, seen[name]] = "\n".join(lines[node.lineno - 1 : node.end_lineno]), node
    return found


@lru_cache(maxsize=256)
def _reads_in(text: str) -> Counter[str]:
    """Names, attributes, imported names, and strings such as those of `__all__`."""
    reads: Counter[str] = Counter()
    for node in ast.walk(_tree(text)):
        if isinstance(node, ast.Name):
            reads[node.id] += isinstance(node.ctx, ast.Load)
        elif isinstance(node, ast.Attribute):
            reads[node.attr] += isinstance(node.ctx, ast.Load)
        elif isinstance(node, ast.Subscript) and isinstance(node.value, ast.Attribute):
            reads[node.value.attr] -= not isinstance(node.ctx, ast.Load)  # `self.x[k] = v`
        elif isinstance(node, ast.alias):
            reads[node.name] += 1
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            reads[node.value[:80]] += 1
    return reads


@lru_cache(maxsize=256)
def _fields_set_in(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\bself\.(\w+)(?:: [^=\n]+)? = ", text))


def _definitions(name: str, tree: ast.Module) -> Iterator[ast.AST]:
    """A function, a private method, a class, a constant, or a field that is assigned."""
    for qualified, function in outermost(tree):
        if qualified == name or (function.name == name and name.startswith("_")):
            yield function
    for statement in tree.body:
        targets = getattr(statement, "targets", [getattr(statement, "target", statement)])
        is_class = isinstance(statement, ast.ClassDef) and statement.name == name
        if is_class or any(getattr(target, "id", None) == name for target in targets):
            yield statement
    for node in ast.walk(tree):
        if (
            isinstance(node, ast.Attribute)
            and node.attr == name
            and isinstance(node.ctx, ast.Store)
        ):
            yield node


def _without(function: Function, text: str) -> str:
    """The text without a function, and without the blank lines and comments above it."""
    lines = text.splitlines(keepends=True)
    first = min(node.lineno for node in [function, *function.decorator_list]) - 1
    while first and lines[first - 1].strip()[:1] in ("", "#"):
        first -= 1
    start, end = (len("".join(lines[:line])) for line in (first, function.end_lineno))
    return Splice(start, end, "").applied(text)
