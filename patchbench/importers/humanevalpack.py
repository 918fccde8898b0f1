"""Reading HumanEvalPack's Python problems from JSON Lines. Their code is parsed, never run."""

import ast
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from patchbench.errors import InputError
from patchbench.syntax import parse_strictly
from patchbench.tasks import files
from patchbench.text import normalised

_REQUIRED = (
    "task_id",
    "entry_point",
    "declaration",
    "docstring",
    "canonical_solution",
    "buggy_solution",
    "test",
)
_OPTIONAL = ("example_test", "bug_type")


@dataclass(frozen=True)
class HumanEvalProblem:
    number: int
    function: str
    specification: str
    reference: str
    buggy: str
    examples: str  # like `tests`, a module that defines `check`; or empty
    tests: str
    bug_type: str


def read_problems(path: Path) -> list[HumanEvalProblem]:
    """Every problem in the file, or an InputError that names the first bad line."""
    problems: list[HumanEvalProblem] = []
    lines: dict[int, int] = {}
    for line, text in enumerate(files.read_text(path).split("\n"), 1):
        # Files that were joined with `cat` have a byte-order mark at each seam.
        if not (text := text.lstrip("\ufeff").strip()):
            continue
        try:
            problem = _problem(_fields(text))
            if problem.number in lines:
                first = lines[problem.number]
                raise InputError(f"Python/{problem.number} is on line {first} too; keep one")
        except InputError as error:
            raise InputError(f"{path}:{line}: {error}") from None
        lines[problem.number] = line
        problems.append(problem)
    if not problems:
        raise InputError(f"{path} is empty; it should hold HumanEvalPack's problems, one a line")
    return problems


def _fields(text: str) -> dict[str, str]:
    shape = "the file must be JSON Lines, with one whole problem on each line"
    try:
        row: Any = json.loads(text)
    except (ValueError, RecursionError) as error:
        cause = error.msg if isinstance(error, json.JSONDecodeError) else "too large or too nested"
        raise InputError(f"not valid JSON ({cause}); {shape}") from None
    if not isinstance(row, dict):
        raise InputError(f"not a JSON object; {shape}")
    if missing := [key for key in _REQUIRED if row.get(key) is None]:
        raise InputError(f"no {', '.join(missing)}; use HumanEvalPack's file, not HumanEval's")
    fields = {key: "" if row.get(key) is None else row[key] for key in (*_REQUIRED, *_OPTIONAL)}
    for key, value in fields.items():
        if not isinstance(value, str) or re.search("[\0\ud800-\udfff]", value):
            raise InputError(f"{key} must be text, not {value!a:.60}")
        if key in _REQUIRED and not value.strip():
            raise InputError(f"{key} is empty; fill it in or remove the line")
    return {key: normalised(value) for key, value in fields.items()}


def _problem(fields: dict[str, str]) -> HumanEvalProblem:
    found = re.fullmatch("Python/([0-9]{1,9})", fields["task_id"].strip())
    if not found:
        raise InputError(f"task_id is {fields['task_id']!a:.60}, not Python/N; use the Python part")
    function, head = fields["entry_point"].strip(), fields["declaration"].lstrip("\n")
    reference, buggy = (
        f"{head.rstrip()}\n{fields[key].rstrip()}\n"
        for key in ("canonical_solution", "buggy_solution")
    )
    _require(reference, function, "declaration with canonical_solution")
    _require(fields["test"], "check", "test")
    specification, examples = fields["docstring"].strip(), _examples(fields["example_test"])
    tests, bug_type = fields["test"], fields["bug_type"]
    return HumanEvalProblem(
        int(found[1]), function, specification, reference, buggy, examples, tests, bug_type
    )


def _examples(source: str) -> str:
    if not source.strip():
        return ""
    try:
        parse(source)
    except SyntaxError:
        # Those of number 119 come after two stray copies of the solution.
        source = source[source.rfind("\ndef check(") + 1 :]
    _require(source, "check", "example_test")
    return source


def _require(source: str, function: str, field: str) -> None:
    try:
        module = parse(source)
    except SyntaxError as error:
        raise InputError(f"{field} is not valid Python ({error.msg}); mend or remove it") from None
    if find_function(module, function) is None:
        raise InputError(f"{field} defines no function {function!a:.60}; mend or remove it")


def parse(source: str) -> ast.Module:
    """Raises SyntaxError for all that cannot be parsed, or is too deep to be written out again."""
    try:
        module = parse_strictly(source)
        ast.unparse(module)
    except (MemoryError, RecursionError, ValueError):
        raise SyntaxError("it is too large or too nested") from None
    return module


def find_function(module: ast.Module, name: str) -> ast.FunctionDef | None:
    functions = (node for node in reversed(module.body) if isinstance(node, ast.FunctionDef))
    return next((node for node in functions if node.name == name), None)
