"""Rewrites visible tests as plain scripts, with what each one asserts left as an expression."""

import ast
import copy
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import PurePosixPath

from patchbench.forge.newer_syntax import parse
from patchbench.forge.reports.statements import IMPORTS, bound_by, needed_for, used_by
from patchbench.forge.reports.tables import Known, assigned, assignment, assignments, rows_of
from patchbench.syntax import Function, names_in, outermost
from patchbench.tasks.task import Project

_CASES = 12  # of one parametrised test or one loop
_MOST_STATEMENTS, _MOST_SCRIPTS = 40, 36  # in one script, and from one test


class _NoScriptError(Exception):
    """The test needs something that only pytest can give."""


def scripts_from_tests(project: Project, tests: Collection[str]) -> Iterator[list[ast.stmt]]:
    wanted = {test.partition("[")[0] for test in tests}
    for path in project.settings.tests:
        if (tree := parse(project.support.get(path, b""))) is None:
            continue
        folders = reversed(PurePosixPath(path).parents)
        shared = [parse(project.support.get(str(f / "conftest.py"), b"")) for f in folders]
        modules = [*filter(None, shared), tree]
        around = [each for module in modules for s in module.body for each in _at_the_top(s)]
        functions = {name: node for module in modules for name, node in outermost(module)}
        fields = {node.name: _fields(node) for node in tree.body if isinstance(node, ast.ClassDef)}
        for name, test in outermost(tree):
            if f"{path}::{name.replace('.', '::')}" in wanted:
                owner = name.rpartition(".")[0]
                scripts = _scripts(test, owner, functions, [*around, *fields.get(owner, ())])
                try:
                    yield from islice(scripts, _MOST_SCRIPTS)
                except _NoScriptError:
                    continue


def _at_the_top(statement: ast.stmt) -> Iterator[ast.stmt]:
    """Imports come one name at a time. Tests and fixtures are left out."""
    if isinstance(statement, IMPORTS):
        for alias in statement.names:
            single = copy.copy(statement)
            single.names = [alias]
            yield single
    elif isinstance(statement, ast.Assign | ast.FunctionDef | ast.ClassDef):
        is_test = getattr(statement, "name", "").lower().startswith("test")
        if not is_test and not _is_fixture(statement):
            yield statement


def _fields(owner: ast.ClassDef) -> list[ast.stmt]:
    return [statement for statement in owner.body if isinstance(statement, ast.Assign)]


def _is_fixture(node: ast.stmt) -> bool:
    return any("fixture" in names_in(each) for each in getattr(node, "decorator_list", ()))


def _scripts(
    test: Function, owner: str, functions: Mapping[str, Function], around: Sequence[ast.stmt]
) -> Iterator[list[ast.stmt]]:
    set_ups = [functions.get(f"{owner}.{name}") for name in ("setUp", "setup_method")]
    body = [s for function in [*filter(None, set_ups), test] for s in function.body]
    known = assigned(around)
    for case in _cases(test, known):
        given = {name for statement in case for name in bound_by(statement)}
        start = [s for a in test.args.args for s in _fixture(a.arg, test, owner, functions, given)]
        own = [_WithoutSelf().visit(copy.deepcopy(s)) for s in [*case, *start, *body]]
        for unrolled in _unrolled(own, known):
            script = list(islice(_flattened(unrolled), _MOST_STATEMENTS))
            everything = ast.If(ast.Constant(True), script, [])
            yield [*(around[at] for at in needed_for(everything, around)), *script]


def _fixture(
    name: str, user: Function, owner: str, functions: Mapping[str, Function], given: set[str]
) -> list[ast.stmt]:
    """The statements that give `name` its value."""
    if name == "self" or name in given or not any(name in used_by(s) for s in user.body):
        return []
    given.add(name)
    fixture = functions.get(f"{owner}.{name}") or functions.get(name)
    match fixture and _is_fixture(fixture) and fixture.body[-1]:
        case ast.Return(ast.expr() as value) | ast.Expr(ast.Yield(ast.expr() as value)) if fixture:
            needs = (_fixture(a.arg, fixture, owner, functions, given) for a in fixture.args.args)
            result = [] if ast.unparse(value) == name else [assignment(name, value)]
            return [*(s for statements in needs for s in statements), *fixture.body[:-1], *result]
    raise _NoScriptError


def _cases(test: Function, known: Known) -> list[list[ast.stmt]]:
    """For a few of its cases, the assignments of their parameters."""
    cases: list[list[ast.stmt]] = [[]]
    for decorator in test.decorator_list:
        match decorator:
            case ast.Call(ast.Attribute(attr="parametrize"), [names, table, *_]) if rows := rows_of(
                table, known
            ):
                listed = [n.value for n in ast.walk(names) if isinstance(n, ast.Constant)]
                targets = ",".join(map(str, listed)).replace(",", " ").split()
                more = [_row(targets, row) for row in _some(rows)]
                cases = [[*case, *row] for case in cases[:1] for row in more]
    return cases


def _some(rows: Sequence[ast.expr]) -> Sequence[ast.expr]:
    return rows[:: -(-len(rows) // _CASES) or 1]


def _row(targets: Sequence[str], row: ast.expr) -> list[ast.stmt]:
    match row:
        case ast.Call(ast.Attribute(attr="param"), values):
            pass
        case ast.Tuple(values) | ast.List(values) if len(targets) > 1:
            pass
        case _:
            values = [row]
    if len(values) != len(targets) or any(isinstance(v, ast.Starred) for v in values):
        raise _NoScriptError
    return list(map(assignment, targets, values))


def _unrolled(body: Sequence[ast.stmt], known: Known) -> Iterator[list[ast.stmt]]:
    """A body for each of a few turns of its loops over tables, and one without those loops."""
    plain: list[ast.stmt] = []
    for statement in _unwrapped(body):
        if isinstance(statement, ast.For) and _checks(statement):
            here = {**known, **assigned(plain)}
            if rows := rows_of(statement.iter, here):
                for row in _some(rows):
                    turns = _unrolled([*assignments(statement.target, row), *statement.body], here)
                    yield from ([*plain, *turn] for turn in turns)
                continue
        plain.append(statement)
    yield plain


def _unwrapped(body: Sequence[ast.stmt]) -> Iterator[ast.stmt]:
    """Without the blocks that only label a case, or wait for an exception."""
    for statement in body:
        match statement:
            case ast.With([item], inner) if re.search("raises|subtest", ast.unparse(item).lower()):
                yield from _unwrapped(inner)
            case ast.Try(inner, [_, *_]) if _checks(statement):
                yield from _unwrapped(inner)
            case _:
                yield statement


def _flattened(body: Sequence[ast.stmt]) -> Iterator[ast.stmt]:
    for statement in body:
        match statement:
            case ast.Assert(test):
                yield from _observed(test)
            case ast.Expr(ast.Call(ast.Name(name), [_, callee, *args], named)) if name.endswith(
                ("assertRaises", "raises")
            ):
                yield ast.Expr(ast.Call(callee, args, named))
            case ast.Expr(ast.Call(ast.Name(name), args)) if name.startswith("assert"):
                yield from (each for argument in args[:2] for each in _observed(argument))
            case ast.Expr(ast.Constant()):
                continue
            case _ if _checks(statement) or isinstance(statement, ast.Return):
                return
            case _:
                yield statement


def _checks(statement: ast.stmt) -> bool:
    said = (
        isinstance(n, ast.Assert) or "assert" in getattr(n, "id", "") for n in ast.walk(statement)
    )
    return any(said)


def _observed(test: ast.expr) -> Iterator[ast.stmt]:
    """What a user would print to see whether the assertion holds."""
    match test:
        case ast.UnaryOp(ast.Not(), inner):
            yield from _observed(inner)
        case ast.BoolOp(values=parts):
            yield from (each for part in parts for each in _observed(part))
        case ast.Compare(left, [ast.Eq() | ast.Is() | ast.In() | ast.NotIn()], [right]):
            yield from (ast.Expr(side) for side in (left, right) if used_by(side))
            yield ast.Expr(test)  # in case the sides cannot be shown
        case _ if used_by(test):
            yield ast.Expr(test)


class _WithoutSelf(ast.NodeTransformer):
    """`self.cache` becomes `cache`, and `pytest.raises` becomes `raises`."""

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        if getattr(node.value, "id", "") == "self" or node.attr == "raises":
            return ast.Name(node.attr, node.ctx)
        return self.generic_visit(node)

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.AST:
        return node
