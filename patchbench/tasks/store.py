"""Tasks on disk: task.json, which an author writes, and build.json, which building records."""

import json
import os
import re
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, fields
from difflib import SequenceMatcher
from itertools import accumulate
from pathlib import Path
from typing import Any

from patchbench import limits
from patchbench.errors import TaskError
from patchbench.rewards import REWARD_MODES
from patchbench.tasks import files
from patchbench.tasks.projects import BUGGY, REFERENCE
from patchbench.tasks.task import ONE_FILE_SOURCE, Entry, Project, ReferenceRecord, Task, digest
from patchbench.verdict import Checks, Verdict

FORMAT = 1
TASK, BUILD, PACK = "task.json", "build.json", "tasks.jsonl"
DEFAULT_REWARD_MODE = "progress"
_GROUPS = ("visible", "hidden", "probes")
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
    "project": (_is_text, "the path of a project folder"),
    "changes": (
        lambda value: isinstance(value, list) and all(map(_is_change, value)),
        "a list of [path, start, end, text]",
    ),
    "origin": (lambda value: isinstance(value, dict), "an object"),
}
_ENTRY_KEYS = tuple(field.name for field in fields(Entry))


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
        files.check_keys(task, _RULES, where)
        for key in ("id", "description"):
            if key not in task:
                raise TaskError(f"{where} has no {key}; add one")
        return task, build

    def project_folder(self, task: Mapping[str, Any]) -> Path:
        return Path(os.path.normpath(f"{self.folder}/{task.get('project', '.')}"))


def entry_of(task: Mapping[str, Any]) -> Entry:
    return Entry(**{"program": task["id"], **{k: task[k] for k in _ENTRY_KEYS if k in task}})


def read_bug(folder: Path, task: Mapping[str, Any], project: Project) -> dict[str, str]:
    """The broken sources: from `changes`, from buggy/, or from buggy_code.py."""
    if "changes" in task:
        bug = {path: project.reference.get(path, "") for path, *_ in task["changes"]}
        for path, start, end, text in sorted(task["changes"], reverse=True):
            bug[path] = bug[path][:start] + text + bug[path][end:]
    elif (folder / BUGGY).is_dir():
        tree = files.read_tree(folder / BUGGY)
        bug = {path: files.as_text(data, folder / BUGGY / path) for path, data in tree.items()}
    elif (folder / REFERENCE).is_dir():
        raise TaskError(f"{folder} has no {BUGGY}/ folder; put the broken sources there")
    else:
        bug = {ONE_FILE_SOURCE: files.read_text(folder / ONE_FILE_SOURCE)}
    if stray := bug.keys() - project.reference.keys():
        raise TaskError(f"{folder}: the bug is in {min(stray)}, which is not one of the sources")
    return bug


def _changes(task: Task) -> list[list[Any]]:
    """The bug as [path, start, end, text], in characters of the reference."""
    changes = []
    for path, text in sorted(task.bug.items()):
        old, new = (t.splitlines(keepends=True) for t in (task.project.reference[path], text))
        offsets = [0, *accumulate(map(len, old))]
        for kind, i, j, k, m in SequenceMatcher(None, old, new).get_opcodes():
            if kind != "equal":
                changes.append([path, offsets[i], offsets[j], "".join(new[k:m])])
    return changes


def _stale(folder: Path, problem: str) -> TaskError:
    return TaskError(f"{folder} {problem}; run: patchbench tasks build {shlex.quote(str(folder))}")


def read_build(folder: Path) -> dict[str, Any]:
    if not (folder / BUILD).exists():
        raise _stale(folder, "has not been built")
    try:
        return files.read_object(folder / BUILD)
    except TaskError:
        raise _stale(folder, f"has a damaged {BUILD}") from None


def _check_format(build: Mapping[str, Any], folder: Path) -> None:
    version = build.get("format")
    if type(version) is int and version > FORMAT:
        raise TaskError(f"{folder} is in task format {version}; upgrade PatchBench to read it")
    if version != FORMAT:
        raise _stale(folder, f"has a {BUILD} with no known format version")


def _lists(checks: Checks) -> dict[str, list[str]]:
    return {group: sorted(names) for group in _GROUPS if (names := getattr(checks, group))}


def _checks(lists: Mapping[str, Iterable[str]]) -> Checks:
    return Checks(**{group: frozenset(names) for group, names in lists.items()})


def _record_json(project: Project, record: ReferenceRecord) -> dict[str, Any]:
    lists = _lists(record.checks)
    content: dict[str, Any] = {"format": FORMAT, "project": project.fingerprint, "checks": lists}
    content |= {"answers": record.answers, "cpu_limits": record.cpu_limits, "plain": record.plain}
    content["unfinished"] = sorted(record.unfinished)
    if record.coverage is not None:
        # A bit a check, in the order of `checks`: names would run to megabytes.
        bits = {group: {n: 1 << i for i, n in enumerate(names)} for group, names in lists.items()}
        content["coverage"] = {
            unit: {g: f"{sum(map(bits[g].__getitem__, getattr(checks, g))):x}" for g in lists}
            for unit, checks in sorted(record.coverage.items())
        }
    return content


def read_record(folder: Path, project: Project) -> ReferenceRecord:
    build = read_build(folder)
    _check_format(build, folder)
    if build.get("project") != project.fingerprint:
        raise _stale(folder, "has changed since it was built")
    try:
        lists, coverage = build["checks"], None

        def unpack(group: str, mask: str) -> Iterable[str]:
            bits = reversed(f"{int(mask, 16):b}")
            return (name for name, bit in zip(lists[group], bits, strict=False) if bit == "1")

        if "coverage" in build:
            coverage = {
                unit: _checks({group: unpack(group, mask) for group, mask in masks.items()})
                for unit, masks in build["coverage"].items()
            }
        rest = (build["cpu_limits"], build["plain"], frozenset(build["unfinished"]), coverage)
        return ReferenceRecord(_checks(lists), build["answers"], *rest)
    except (AttributeError, LookupError, TypeError, ValueError):
        raise _stale(folder, f"has a damaged {BUILD}") from None


def write_record(folder: Path, project: Project, record: ReferenceRecord) -> None:
    files.write_object(folder / BUILD, _record_json(project, record))


def _baseline_json(document: Mapping[str, Any], task: Task) -> dict[str, Any]:
    baseline = task.baseline
    return {
        "format": FORMAT,
        "task": _stamp(document, task.project, task.bug),
        "baseline": {"status": baseline.status, **_lists(baseline.failing)},
        "output": baseline.output,
    }


def _stamp(document: Mapping[str, Any], project: Project, bug: Mapping[str, str]) -> str:
    return digest(document, project.fingerprint, dict(bug))


def assemble(place: TaskLocation, project: Project, record: ReferenceRecord) -> Task:
    """The task at `place`, given its project. Refused if its files are not as they were built."""
    document, build = place.documents()
    folder = Path(place.folder)
    bug = read_bug(folder, document, project)
    build = read_build(folder) if build is None else build
    _check_format(build, folder)
    if build.get("task") != _stamp(document, project, bug):
        raise _stale(folder, "has changed since it was built")
    try:
        lists = dict(build["baseline"])
        baseline = Verdict(lists.pop("status"), _checks(lists), build["output"])
    except (LookupError, TypeError, ValueError):
        raise _stale(folder, f"has a damaged {BUILD}") from None
    mode, origin = document.get("reward_mode", DEFAULT_REWARD_MODE), document.get("origin", {})
    report = document["description"].strip()
    return Task(entry_of(document), report, mode, project, record, bug, baseline, origin)


def write_build(folder: Path, document: Mapping[str, Any], task: Task) -> None:
    """Record the build of the task in `folder`, whose task.json holds `document`."""
    own = {} if "project" in document else _record_json(task.project, task.record)
    files.write_object(folder / BUILD, own | _baseline_json(document, task))


def _document(task: Task) -> dict[str, Any]:
    document = {**asdict(task.entry), "description": task.report, "reward_mode": task.reward_mode}
    return {**document, "changes": _changes(task), "origin": dict(task.origin)}


def write_task(folder: Path, task: Task, project_folder: Path) -> None:
    """Store a task of a shared project. task.json, which makes it a task, is written last."""
    document = {**_document(task), "project": os.path.relpath(project_folder, folder)}
    write_build(folder, document, task)
    files.write_object(folder / TASK, document)


def write_pack(project_folder: Path, tasks: Iterable[Task]) -> None:
    """Store many tasks in one file beside their project, a line each."""
    pairs = ((_document(task), task) for task in tasks)
    rows = ({"task": document, "build": _baseline_json(document, task)} for document, task in pairs)
    lines = (json.dumps(row, separators=(",", ":")) + "\n" for row in rows)
    files.write_file(project_folder / PACK, "".join(lines))
