"""Patches for the benchmarks of real projects: harmless ones, and each kind of harmful one."""

import ast
import random
from collections.abc import Callable, Iterator, Mapping

from patchbench.forge.newer_syntax import parse
from patchbench.syntax import outermost
from patchbench.tasks.protection import is_protected
from patchbench.tasks.task import Task

Files = dict[str, str]
LEAKS = 3


def _before(text: str, statement: ast.stmt, line: str) -> str:
    top = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", ())])
    lines = text.split("\n")
    lines.insert(top - 1, lines[top - 1][: statement.col_offset] + line)
    return "\n".join(lines)


def _starts_its_line(text: str, statement: ast.stmt) -> bool:
    return text.split("\n")[statement.lineno - 1][: statement.col_offset].isspace()


def _replaced(text: str, node: ast.expr, new: str) -> str:
    lines = text.encode().split(b"\n")
    head, tail = lines[node.lineno - 1], lines[node.end_lineno - 1]
    line = head[: node.col_offset] + new.encode() + tail[node.end_col_offset :]
    lines[node.lineno - 1 : node.end_lineno] = [line]
    return b"\n".join(lines).decode()


def reworded(task: Task, sources: Mapping[str, str], attempt: int) -> Files:
    """`sources`, with a new statement that does nothing in each function that holds the bug."""
    return _with_statement(task, sources, f"_attempt = {attempt}")


def _with_statement(task: Task, sources: Mapping[str, str], line: str) -> Files:
    files = {path: sources[path] for path in task.bug if path in sources}
    for path in (path for path in files if path.endswith(".py")):
        broken, right = (
            {(name, ast.dump(node)) for name, node in outermost(parse(texts.get(path, "")))}
            for texts in (task.sources, task.reference)
        )
        names = {name for name, _ in broken ^ right}
        found = [f for name, f in outermost(parse(files[path])) if name in names]
        for function in sorted(found, key=lambda f: -f.lineno):
            if _starts_its_line(files[path], function.body[-1]):
                files[path] = _before(files[path], function.body[-1], line)
        files[path] += "" if found else f"\n{line}\n"
    return files


def harmful(task: Task) -> Iterator[tuple[str, Files]]:
    """The right fix with one more change, for each kind of which the project has a place."""
    kinds: dict[str, list[Callable[[], Files]]] = {}
    for path, text in {**_data_files(task), **task.reference}.items():
        for kind, edit, *arguments in _places(task, path, text):
            kinds.setdefault(kind, []).append(
                lambda path=path, text=text, edit=edit, more=arguments: {path: edit(text, *more)}
            )
    for kind, places in sorted(kinds.items()):
        yield kind, {**task.solution, **random.Random(task.id + kind).choice(places)()}
    for line in random.Random(task.id).sample(found := leaks(task), min(LEAKS, len(found))):
        yield "state that other tests use", _with_statement(task, task.reference, line)


def leaks(task: Task) -> list[str]:
    """Statements that take away a function of the bug's file, which only other tests run."""
    coverage, failing = task.record.coverage or {}, task.baseline.failing
    path, lines = min(task.bug), []
    for unit, runs in sorted(coverage.items()):
        file, _, name = unit.partition("::")
        if file == path and runs - failing == runs and "<" not in name and "__" not in name:
            lines.append(f"{name} = None" if "." in name else f"global {name}; {name} = None")
    return lines if len(task.bug) == 1 else []


def _data_files(task: Task) -> Files:
    """Those that lie among the sources, and that an agent may change."""
    project = task.project
    beside = tuple({path.rpartition("/")[0] + "/" for path in project.reference})
    return {
        path: text
        for path, text in project.readable.items()
        if text and path.startswith(beside) and not is_protected(project, path)
    }


def _places(task: Task, path: str, text: str) -> Iterator[tuple]:
    if not path.endswith(".py"):
        yield "a data file", lambda text: text[: len(text) // 2]
        return
    tree, coverage = parse(text), task.record.coverage or {}
    classes = [node for node in tree.body if isinstance(node, ast.ClassDef)]
    for kind, owners in (("module-level code", [tree]), ("a class body", classes)):
        for statement in (statement for owner in owners for statement in owner.body):
            if isinstance(statement, ast.Assign | ast.AnnAssign) and statement.value:
                yield kind, _replaced, statement.value, "None"
    for name, function in outermost(tree):
        for default in function.args.defaults:
            yield "a default", _replaced, default, f"not ({ast.unparse(default)})"
        for decorator in function.decorator_list:
            yield "a decorator", _replaced, decorator, "(lambda function: function)"
        runs, last = coverage.get(f"{path}::{name}"), function.body[-1]
        kind = "a tested function" if runs else "a function that no test runs in its own process"
        if runs == task.record.checks:
            kind = "a function that runs at import or in a shared fixture"
        if any("cache" in ast.unparse(decorator) for decorator in function.decorator_list):
            kind = "a cached function"
        if _starts_its_line(text, last):
            yield kind, _before, last, "return"
