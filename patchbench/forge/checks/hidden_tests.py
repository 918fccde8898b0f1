"""Cuts hidden tests out of a project's test files.

The unit is a test's name. All its parameter cases, inherited copies and overrides share that
name, and tests that call each other are joined, so none of them can give another away.
"""

import ast
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

import libcst as cst

from patchbench.forge.bugs.mutations import chance
from patchbench.forge.newer_syntax import parse
from patchbench.syntax import names_in, outermost, strings_in
from patchbench.tasks.task import Project
from patchbench.verdict import Checks

Group = frozenset[str]


def name_of(test: str) -> str:
    """`test_a` for `tests/t.py::Case::test_a[x::y]`."""
    return test.partition("::")[2].partition("[")[0].rpartition("::")[2]


def definition_of(test: str) -> tuple[str, str]:
    return test.partition("::")[0], name_of(test)


def functions_in(files: Mapping[str, bytes]) -> dict[str, set[str]]:
    """By the name of each function, the names that it uses."""
    uses: dict[str, set[str]] = defaultdict(set)
    for tree in _trees(files).values():
        for _, function in outermost(tree):
            uses[function.name] |= names_in(function)
    return uses


def groups(files: Mapping[str, bytes], tests: Iterable[str]) -> list[Group]:
    """The sets of test names that can be cut out together without breaking what stays."""
    names = {name_of(test) for test in tests}
    joined = {name: frozenset([name]) for name in names}
    defined, pinned = set(), set()
    for tree in _trees(files).values():
        for _, function in list(outermost(tree)):
            if function.name in names:
                defined.add(function.name)
                for called in _mentions(function) & names:
                    group = joined[called] | joined[function.name]
                    joined.update(dict.fromkeys(group, group))
                function.body, function.decorator_list = [], []
        pinned |= _mentions(tree) & names  # named by a helper, an import or a table
    return sorted({g for g in joined.values() if g <= defined and not g & pinned}, key=sorted)


def choose_hidden(candidates: Collection[Group], coverage: Mapping[str, Checks]) -> set[str]:
    """Hide about a third of the tests of each function, and never more than half."""
    tests_of = {place: set(map(name_of, checks.visible)) for place, checks in coverage.items()}
    places_of = defaultdict(set)
    for place, names in tests_of.items():
        for name in names:
            places_of[name].add(place)
    reach = {group: set().union(*(places_of[name] for name in group)) for group in candidates}

    def turn(group: Group) -> tuple[int, float]:
        # Functions with few tests have few ways to get a hidden one, so they choose first.
        fewest = min((len(tests_of[place]) for place in reach[group]), default=0)
        return fewest, chance(sorted(group))

    hidden: set[str] = set()
    taken: Counter[str] = Counter()
    for group in sorted(candidates, key=turn):
        more = {place: len(group & tests_of[place]) for place in reach[group]}
        affordable = all(2 * (taken[p] + n) <= len(tests_of[p]) for p, n in more.items())
        if affordable and any(3 * taken[place] < len(tests_of[place]) for place in more):
            hidden |= group
            taken.update(more)
    return hidden


def without(project: Project, names: Collection[str]) -> Project:
    return replace(project, support={**project.support, **cut(project.support, names)})


def cut(files: Mapping[str, bytes], names: Collection[str]) -> dict[str, bytes]:
    """The files that change when these tests, and the tables that only they use, are taken out."""
    trees = _trees(files) if names else {}
    used_by_cut: dict[str, set[str]] = defaultdict(set)
    for path, tree in trees.items():
        for _, function in list(outermost(tree)):
            if function.name in names:
                used_by_cut[path] |= names_in(function)
                function.body, function.decorator_list = [], []
    still_used = set().union(*(_reads(tree) for tree in trees.values()))
    return {
        path: cst.parse_module(files[path]).visit(_Cutter(names, used - still_used)).bytes
        for path, used in used_by_cut.items()
    }


class _Cutter(cst.CSTTransformer):
    def __init__(self, tests: Collection[str], tables: Collection[str]) -> None:
        self.tests, self.tables = tests, tables

    def on_visit(self, node: cst.CSTNode) -> bool:
        return not isinstance(node, cst.FunctionDef | cst.SimpleStatementLine)

    def leave_FunctionDef(
        self, original_node: cst.FunctionDef, updated_node: cst.FunctionDef
    ) -> cst.FunctionDef | cst.RemovalSentinel:
        return cst.RemoveFromParent() if updated_node.name.value in self.tests else updated_node

    def leave_Module(self, original_node: cst.Module, updated_node: cst.Module) -> cst.Module:
        return updated_node.with_changes(body=[s for s in updated_node.body if not self._table(s)])

    def _table(self, statement: cst.CSTNode) -> bool:
        match statement:
            case cst.SimpleStatementLine(
                body=[
                    cst.Assign(targets=[cst.AssignTarget(target=cst.Name(name))], value=value)
                    | cst.AnnAssign(target=cst.Name(name), value=value)
                ]
            ):
                literal = isinstance(value, cst.List | cst.Tuple | cst.Dict | cst.BaseString)
                return literal and name in self.tables
        return False


def _trees(files: Mapping[str, bytes]) -> dict[str, ast.Module]:
    parsed = {path: parse(data) for path, data in files.items() if path.endswith(".py")}
    return {path: tree for path, tree in parsed.items() if tree}


def _mentions(node: ast.AST) -> set[str]:
    return names_in(node) | strings_in(node)


def _reads(tree: ast.Module) -> set[str]:
    """What a file mentions, other than as the target of a top-level assignment."""
    parts = [s.value if isinstance(s, ast.Assign | ast.AnnAssign) else s for s in tree.body]
    stores = [t for s in tree.body if isinstance(s, ast.Assign) for t in s.targets]
    others = [target for target in stores if not isinstance(target, ast.Name)]
    return set().union(*(_mentions(part) for part in [*parts, *others] if part))
