"""Patches for the benchmarks of real projects: harmless ones, and each kind of harmful one."""

import ast
import random
from collections.abc import Callable, Iterator, Mapping

from patchbench.forge.newer_syntax import parse
from patchbench.syntax import outermost
from patchbench.tasks.protection import is_protected
from patchbench.tasks.task import Task

Files = dict[str, str]


def _before(text: str, statement: ast.stmt, line: str) -> str:
    top = min(node.lineno for node in [statement, *getattr(statement, "decorator_list", ())])
    lines = text.split("\n")
    lines.insert(top - 1, " " * statement.col_offset + line)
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
                files[path] = _before(files[path], function.body[-1], f"_attempt = {attempt}")
        files[path] += "" if found else f"\n_attempt = {attempt}\n"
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
