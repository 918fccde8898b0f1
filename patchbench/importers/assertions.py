"""From HumanEval's `check(candidate)` to pytest tests and probes that each stand alone."""

import ast
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from textwrap import indent

from patchbench.importers.humanevalpack import HumanEvalProblem, find_function, parse


@dataclass(frozen=True)
class Check:
    """One assertion, or one loop of them, with the statements that prepare it."""

    test: str
    probe: str | None
    names: frozenset[str]  # those that it reads


def split_checks(source: str, problem: HumanEvalProblem) -> list[Check]:
    """The checks in a module that defines `check`. One that never calls the program is none."""
    module = parse(source)
    check = find_function(module, "check")
    if check is None:
        return []
    candidates = [argument.arg for argument in check.args.args[:1]]
    for node in ast.walk(check):
        if isinstance(node, ast.Name) and node.id in candidates:
            node.id = problem.function
        elif isinstance(node, ast.Assert):
            node.msg = None  # "This prints if this assert fails": pytest says more.
    setup = [node for node in module.body if node is not check and "check" not in _names([node])]
    checks = []
    for statement in check.body:
        if not any(isinstance(node, ast.Assert) for node in ast.walk(statement)):
            setup.append(statement)
            continue
        before = _needed(setup, _names([statement]), problem.function)
        names = frozenset(_names([*before, statement]))
        if problem.function in names:
            lines = [*_seeding([*before, statement]), *map(ast.unparse, before)]
            asked = _question(statement, problem.function)
            probe = "\n".join([*lines, f"return {asked}"]) if asked else None
            checks.append(Check("\n".join([*lines, ast.unparse(statement)]), probe, names))
    return checks


def _names(nodes: Iterable[ast.AST]) -> set[str]:
    """Every name that the nodes read or bind."""
    found = set()
    for node in (inner for outer in nodes for inner in ast.walk(outer)):
        if isinstance(node, ast.Name):
            found.add(node.id)
        elif isinstance(node, ast.alias):
            found.add((node.asname or node.name).partition(".")[0])
        elif isinstance(node, ast.FunctionDef | ast.ClassDef):
            found.add(node.name)
    return found


def _needed(statements: Sequence[ast.stmt], names: Iterable[str], function: str) -> list[ast.stmt]:
    """The statements that can bear on `names`, in their order."""
    wanted, kept = set(names), set[ast.stmt]()
    while more := {s for s in statements if s not in kept and _touched(s) & wanted - {function}}:
        kept |= more
        wanted |= _names(more)
    return [statement for statement in statements if statement in kept]


def _touched(statement: ast.stmt) -> set[str]:
    """What a statement binds, or may change by using it."""
    if isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return {statement.name}
    return _names([statement])


def _seeding(statements: Sequence[ast.stmt]) -> list[str]:
    """So that a check draws the same inputs whichever checks ran before it."""
    nodes = [node for statement in statements for node in ast.walk(statement)]
    modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    modules += [node.name for node in nodes if isinstance(node, ast.alias)]
    return ["from random import seed", "seed(0)"] if "random" in modules else []


def _question(statement: ast.stmt, function: str) -> str | None:
    """What a probe may return so that all that passes the assertion passes the probe.

    An assertion with a tolerance has no such thing, since probes are compared more closely.
    """
    if not isinstance(statement, ast.Assert):
        return None
    match statement.test:
        case ast.Compare(left, [ast.Eq() | ast.Is()], [right]):
            call, other = (left, right) if function in _names([left]) else (right, left)
            if not isinstance(call, ast.Call) or function in _names([other]):
                return None
            # A call on the other side may give anything, such as `approx`.
            calls = [node.func for node in ast.walk(other) if isinstance(node, ast.Call)]
            if function not in _names([call]) or _names(calls) - {"tuple", "list", "set", "str"}:
                return None
            return ast.unparse(call)
        case ast.UnaryOp(ast.Not(), ast.Call() as call) | (ast.Call() as call):
            return f"bool({ast.unparse(call)})" if ast.unparse(call.func) == function else None
    return None


def module_text(problem: HumanEvalProblem, bodies: Mapping[str, str], names: Iterable[str]) -> str:
    """A module with a function for each of `bodies`, which read `names`."""
    program = parse(problem.reference)
    function = find_function(program, problem.function)
    assert function is not None
    position = program.body.index(function)
    # The helpers that the problem gives are copied, not imported: a patch that turned both
    # `encode` and `decode` into no-ops would pass a round trip.
    helpers = _needed(program.body[:position], names, problem.function)
    parts = [f"from buggy_code import {problem.function}", *map(ast.unparse, helpers)]
    parts += [f"def {name}():\n" + indent(body, "    ") for name, body in bodies.items()]
    return "\n\n\n".join(parts) + "\n"
