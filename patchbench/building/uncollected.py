"""Refuses a written task if a function that reads as a check is not among the recorded checks."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping

from patchbench.errors import TaskError
from patchbench.syntax import Function, names_in, outermost, parse, strings_in
from patchbench.tasks.mentions import PROBES, Mentions, python_files
from patchbench.tasks.task import Project, ReferenceRecord
from patchbench.text import printable

_CHECK = re.compile(r"(?i)test|probe")
_CALLED_BY_PYTEST = re.compile(r"(?i)_|set_?up|tear_?down|async|pytest_|runtest$")
_MISTAKES = ("NameError", "ModuleNotFoundError")
_RULE = "pytest collects test_* functions, at the top or in a Test* class that has no __init__"
_PROBE_RULE = f"a probe is a probe_* function at the top of {PROBES}"


def refuse_uncollected_checks(project: Project, record: ReferenceRecord) -> None:
    """Raises TaskError, naming the function and what to do about it."""
    for problem in _problems(project, record):
        raise TaskError(printable(problem))


def _problems(project: Project, record: ReferenceRecord) -> Iterator[str]:
    checks, settings = record.checks, project.settings
    seen = {*checks.visible, *checks.hidden, *record.left_out}
    visible = _trees(project.support, settings.tests)
    hidden = _trees(project.hidden, settings.hidden_tests)
    probes = parse(project.probes) or ast.Module([], [])
    others = (parse(code) for path, code in python_files(project) if path not in project.reference)
    used = {name for tree in others if tree for name in _used_names(tree)}
    everywhere = {part for name in seen for part in _parts(name)}
    for path, tree in (*visible.items(), *hidden.items()):
        if path in record.left_out:  # The whole file is skipped, and a note says so.
            continue
        own = {part for name in seen if name.startswith(f"{path}::") for part in _parts(name)}
        yield from _defined_twice(path, tree)
        yield from _unrun(path, tree, own, everywhere, used, f"{_RULE}, and {_PROBE_RULE}")
        if not own and not Mentions(project).asks_for(path):
            yield f"{path} holds no test: {_RULE}; add one, or remove the file"
    for path in visible.keys() & hidden.keys():
        yield from _shadowed(path, visible[path], hidden[path])
    yield from _defined_twice(PROBES, probes)
    yield from _unrun(PROBES, probes, set(checks.probes), set(), used, _PROBE_RULE)
    if project.probes and not checks.probes:
        yield f"{PROBES} holds no probe: {_PROBE_RULE}; add one, or remove the file"
    yield from _void_probes(probes, record)


def _trees(tree: Mapping[str, bytes], listed: tuple[str, ...]) -> dict[str, ast.Module]:
    parsed = {path: parse(tree[path]) for path in listed if path in tree and path.endswith(".py")}
    return {path: module for path, module in parsed.items() if module}


def _parts(check: str) -> list[str]:
    return check.partition("::")[2].partition("[")[0].split("::")


def _used_names(tree: ast.Module) -> set[str]:
    return names_in(tree) | strings_in(tree)


def _scopes(tree: ast.Module) -> Iterable[ast.Module | ast.ClassDef]:
    return [tree, *(node for node in ast.walk(tree) if isinstance(node, ast.ClassDef))]


def _defined_twice(path: str, tree: ast.Module) -> Iterator[str]:
    for scope in _scopes(tree):
        lines: dict[str, int] = {}
        for node in scope.body:
            if isinstance(node, Function | ast.ClassDef) and _is_named_as_check(node):
                if node.name in lines:
                    yield (
                        f"{path} defines {node.name} at lines {lines[node.name]} and "
                        f"{node.lineno}, so the first would never run; rename one"
                    )
                lines[node.name] = node.lineno


def _is_named_as_check(node: Function | ast.ClassDef) -> bool:
    decorators = " ".join(map(ast.unparse, node.decorator_list))
    if isinstance(node, ast.ClassDef):
        return any(isinstance(n, Function) and _is_named_as_check(n) for n in node.body)
    return bool(_CHECK.match(node.name)) and not re.search(r"fixture|property|setter", decorators)


def _unrun(
    path: str, tree: ast.Module, own: set[str], everywhere: set[str], used: set[str], rule: str
) -> Iterator[str]:
    """`own` and `everywhere` hold the names in the ids of this file's checks, and of all."""
    in_class = {
        node: scope.name
        for scope in _scopes(tree)
        if isinstance(scope, ast.ClassDef)
        for node in scope.body
    }
    outer = {function for _, function in outermost(tree)}
    for node in (node for node in ast.walk(tree) if isinstance(node, Function)):
        if node not in outer and (node.decorator_list or node in in_class):
            continue  # A test may define handlers and classes of its own, under any name.
        if holder := in_class.get(node):
            inherited = holder in used and node.name in everywhere
            runs = inherited or {holder, node.name} <= own
        else:
            runs = node in outer and node.name in own
        if not runs and node.name not in used and _reads_as_check(node, path):
            yield f"{path}:{node.lineno}: {node.name} would never run: {rule}; rename or remove it"


def _reads_as_check(node: Function, path: str) -> bool:
    """By its name, or because it takes nothing, asserts something, and is used nowhere."""
    if _is_named_as_check(node):
        return True
    takes = [argument for argument in node.args.args if argument.arg != "self"]
    if takes or node.decorator_list or _CALLED_BY_PYTEST.match(node.name):
        return False
    return path == PROBES or any(isinstance(child, ast.Assert) for child in ast.walk(node))


def _shadowed(path: str, visible: ast.Module, hidden: ast.Module) -> Iterator[str]:
    shown = {name: ast.dump(function) for name, function in outermost(visible)}
    for name, function in outermost(hidden):
        if _is_named_as_check(function) and shown.get(name) not in (None, ast.dump(function)):
            yield (
                f"the hidden {path} changes {name}, which is a visible test, so only the visible "
                "one would run; give the hidden one another name"
            )


def _void_probes(tree: ast.Module, record: ReferenceRecord) -> Iterator[str]:
    """A probe that fails by its own mistake gives every program the same answer."""
    functions = (n for n in tree.body if isinstance(n, Function) and n.name in record.answers)
    for node in functions:
        raised = record.answers[node.name].get("raises")
        if raised == "TypeError" and len(node.args.args) > len(node.args.defaults):
            yield f"{PROBES}: {node.name} takes arguments, but a probe is given none; remove them"
        if raised in _MISTAKES:
            yield (
                f"{PROBES}: {node.name} raises {raised} on the reference, so it checks nothing; "
                "import what it uses, or catch that error in it if it is meant"
            )
