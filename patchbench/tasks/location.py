"""task.json: where a task is, what it is called, and what the agent is told."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from patchbench import limits
from patchbench.errors import TaskError
from patchbench.rewards import REWARD_MODES
from patchbench.tasks import files
from patchbench.tasks.objects import Objects
from patchbench.tasks.options import HASHED, HASHED_HEADER, OBJECT, PATHS, format_of, is_strings
from patchbench.tasks.task import Entry

TASK, PACK = "task.json", "tasks.jsonl"
COMPRESSED_PACK = f"{PACK}.xz"  # read only in the built-in catalog
DEFAULT_REWARD_MODE = "progress"
_NAME = re.compile(r"\w[\w.+:/-]{0,199}")


def _is_text(value: Any) -> bool:
    return (
        isinstance(value, str) and bool(value.strip()) and not re.search("[\ud800-\udfff]", value)
    )


def _is_change(value: Any) -> bool:
    return isinstance(value, list) and list(map(type, value)) == [str, int, int, str]


_IS_NAME: files.Rule = (
    lambda value: isinstance(value, str) and bool(_NAME.fullmatch(value)),
    "a name of letters, digits and _ . + : / -",
)
_IS_LABEL: files.Rule = (lambda v: _is_text(v) and v.isprintable(), "one line of text")
_RULES: Mapping[str, files.Rule] = {
    "id": _IS_NAME,
    "description": (_is_text, "some text"),
    "difficulty": _IS_LABEL,
    "category": _IS_LABEL,
    "max_steps": (
        lambda value: type(value) is int and 1 <= value <= limits.MAX_STEPS,
        f"a whole number from 1 to {limits.MAX_STEPS}",
    ),
    "reward_mode": (lambda v: _is_text(v) and v in REWARD_MODES, " or ".join(REWARD_MODES)),
    "split": _IS_NAME,
    "program": _IS_LABEL,
    "project": (_IS_LABEL[0], "the path of a project folder"),
    "changes": (
        lambda value: isinstance(value, list) and all(map(_is_change, value)),
        "a list of [path, start, end, text]",
    ),
    "waived": (is_strings, "a list of the names of hidden tests and probes"),
    "origin": OBJECT,
}
_HASHED_RULES = {**_RULES, "removed": PATHS}
_ENTRY_KEYS = tuple(field.name for field in fields(Entry))


def check_document(task: Mapping[str, Any], where: str | Path) -> None:
    rules = _HASHED_RULES if format_of(task, where) == HASHED else _RULES
    files.check_keys(files.without(task, HASHED_HEADER), rules, where)
    for key in ("id", "description"):
        if key not in task:
            raise TaskError(f"{where} has no {key}; add one")
    if "waived" in task and "changes" not in task:
        raise TaskError(f"{where}: waived is for a task that shares a project; remove the check")


@dataclass(frozen=True, slots=True)
class TaskLocation:
    """Where a task is stored: a folder of its own, or a line of its project's pack."""

    folder: str
    line: str | None = None

    def documents(self) -> tuple[dict[str, Any], dict[str, Any] | None]:
        """The checked content of task.json, and that of build.json if it is at hand."""
        where = f"{self.folder}/{TASK if self.line is None else PACK}"
        if self.line is None:
            task, build = files.read_object(where), None
        else:
            both = files.parse_object(self.line, where)
            task, build = both.get("task", {}), both.get("build", {})
            if not (isinstance(task, dict) and isinstance(build, dict)):
                raise TaskError(f"{where}: each line must hold the objects task and build")
        check_document(task, where)
        return task, build

    def project_folder(self, task: Mapping[str, Any]) -> Path:
        folder = Path(os.path.abspath(f"{self.folder}/{task.get('project', '.')}"))
        if task.get("format") == HASHED and "project" in task:
            directory = Objects.above(Path(self.folder)).directory
            if not Path(os.path.realpath(folder)).is_relative_to(os.path.realpath(directory)):
                raise TaskError(f"{self.folder}/{TASK}: project must be a folder in {directory}")
        return folder


def entry_of(task: Mapping[str, Any]) -> Entry:
    return Entry(**{"program": task["id"], **{k: task[k] for k in _ENTRY_KEYS if k in task}})
