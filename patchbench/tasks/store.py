"""build.json, which records what building a task showed, and tasks written and read with it."""

import json
import lzma
import math
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import Any

from patchbench import limits
from patchbench.errors import TaskError
from patchbench.tasks import files
from patchbench.tasks.bugs import bug_json, read_bug
from patchbench.tasks.leaks import withholding_the_fix
from patchbench.tasks.location import (
    COMPRESSED_PACK,
    DEFAULT_REWARD_MODE,
    PACK,
    TASK,
    TaskLocation,
    check_document,
    entry_of,
)
from patchbench.tasks.objects import Objects
from patchbench.tasks.options import (
    HASHED,
    HASHED_HEADER,
    WRITTEN,
    format_of,
    is_strings,
    stored_format,
)
from patchbench.tasks.protection import is_litter
from patchbench.tasks.task import Changes, Project, ReferenceRecord, Task, digest
from patchbench.tasks.written import BUGGY, fingerprints_with_litter
from patchbench.verdict import Checks, Verdict

BUILD = "build.json"
_GROUPS = ("visible", "hidden", "probes")
# Left out when they have these values, so that such a build.json is as PatchBench 0.1 wrote it.
_DEFAULTS: Mapping[str, Any] = {"seconds": 0.0, "time_limit": limits.WALL_SECONDS, "left_out": {}}


def read_build(folder: Path) -> dict[str, Any]:
    if not (folder / BUILD).exists():
        raise files.stale(folder, "has not been built")
    try:
        return files.read_object(folder / BUILD)
    except TaskError:
        raise files.stale(folder, f"has a damaged {BUILD}") from None


def _check_format(build: Mapping[str, Any], folder: Path) -> None:
    if type(version := build.get("format")) is not int or version < WRITTEN:
        raise files.stale(folder, f"has a {BUILD} with no known format version")
    format_of(build, folder)


def _lists(checks: Checks) -> dict[str, list[str]]:
    return {group: sorted(names) for group in _GROUPS if (names := getattr(checks, group))}


def _checks(lists: Mapping[str, Iterable[str]]) -> Checks:
    return Checks(**{group: frozenset(names) for group, names in lists.items()})


def _record_json(folder: Path, project: Project, record: ReferenceRecord) -> dict[str, Any]:
    version, content = stored_format(folder), _findings(record)
    content |= {k: getattr(record, k) for k in _DEFAULTS if getattr(record, k) != _DEFAULTS[k]}
    if version == HASHED:
        rest = files.without(content, ("seconds", "time_limit"))
        content = {**files.without(content, rest), "record": Objects.above(folder).put_json(rest)}
    return {"format": version, "project": project.fingerprint, **content}


def _findings(record: ReferenceRecord) -> dict[str, Any]:
    lists = _lists(record.checks)
    content: dict[str, Any] = {"checks": lists, "answers": record.answers}
    content |= {"cpu_limits": record.cpu_limits, "plain": record.plain}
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
    with_litter = build.get("project") != project.fingerprint
    if with_litter and str(build.get("project")) not in fingerprints_with_litter(folder):
        raise files.stale(folder, "has changed since it was built")
    if "record" in build:
        build |= Objects.above(folder).get_json(build["record"], f"the checks in {folder / BUILD}")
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
        seconds, time_limit, left_out = (build.get(k, default) for k, default in _DEFAULTS.items())
        times = [seconds, time_limit, *build["cpu_limits"].values()]
        names = [*lists.values(), build["unfinished"], list(left_out.values())]
        if not (all(0 <= time < math.inf for time in times) and all(map(is_strings, names))):
            raise ValueError
        rest = (build["cpu_limits"], build["plain"], frozenset(build["unfinished"]), coverage)
        record = ReferenceRecord(
            _checks(lists),
            dict(build["answers"]),
            *rest,
            seconds=seconds,
            time_limit=time_limit,
            left_out=left_out,
        )
    except (AttributeError, LookupError, TypeError, ValueError):
        raise files.stale(folder, f"has a damaged {BUILD}") from None
    return record.without(_in_litter(record.checks)) if with_litter else record


def _in_litter(checks: Checks) -> Checks:
    """PatchBench 0.1 took the tests in a checkpoint's copy of a test file for checks."""
    names = {n for n in checks.visible | checks.hidden if is_litter(n.partition("::")[0])}
    return Checks(checks.visible & names, checks.hidden & names)


def write_record(folder: Path, project: Project, record: ReferenceRecord) -> None:
    files.write_object(folder / BUILD, _record_json(folder, project, record))


def _baseline_json(document: Mapping[str, Any], task: Task) -> dict[str, Any]:
    baseline = task.baseline
    content = {
        "format": document.get("format", WRITTEN),
        "task": _stamp(document, task.project.fingerprint, task.bug),
        "baseline": {"status": baseline.status, **_lists(baseline.failing)},
        "output": baseline.output,
    }
    if document.get("format") == HASHED and "project" not in document:
        # A whole repository takes a second to load, and a run needs this of hundreds at its start.
        content["fingerprint"] = task.fingerprint
    return content


def _stamp(document: Mapping[str, Any], fingerprint: str, bug: Changes) -> str:
    return digest(document, fingerprint, dict(bug))


def _stamps_with_litter(place: TaskLocation, bug: Changes) -> Iterator[str]:
    """Those that PatchBench 0.1 may have recorded, with litter in the project or in buggy/."""
    document, buggy = place.documents()[0], Path(place.folder, BUGGY)
    fingerprint = read_build(place.project_folder(document)).get("project", "")
    yield _stamp(document, fingerprint, bug)
    with suppress(TaskError):
        paths = (p for p in files.litter_in(buggy) if p.endswith(".py") and "/._" not in f"/{p}")
        litter = {path: files.read_text(buggy / path) for path in paths}
        yield _stamp(document, fingerprint, {**bug, **litter})


def assemble(place: TaskLocation, project: Project, record: ReferenceRecord) -> Task:
    """The task at `place`, given its project. Refused if its files are not as they were built."""
    document, build = place.documents()
    folder = Path(place.folder)
    bug = read_bug(folder, document, project)
    build = read_build(folder) if build is None else build
    _check_format(build, folder)
    stamps = chain([_stamp(document, project.fingerprint, bug)], _stamps_with_litter(place, bug))
    if str(build.get("task")) not in stamps:
        raise files.stale(folder, "has changed since it was built")
    try:
        lists = dict(build["baseline"])
        status, failing = lists.pop("status"), _checks(lists)
        baseline = Verdict(
            status, failing - _in_litter(failing - record.checks), str(build["output"])
        )
    except (LookupError, TypeError, ValueError):
        raise files.stale(folder, f"has a damaged {BUILD}") from None
    mode, origin = document.get("reward_mode", DEFAULT_REWARD_MODE), document.get("origin", {})
    report = document["description"].strip()
    project, withheld = as_played(project, bug, document)
    task = Task(entry_of(document), report, mode, project, record, bug, baseline, origin, withheld)
    return task.waiving(document["waived"]) if "waived" in document else task


def as_played(
    project: Project, bug: Changes, document: Mapping[str, Any]
) -> tuple[Project, tuple[str, ...]]:
    """The project without the files that give the fix away. Format 2 is stored without them."""
    return (project, ()) if document.get("format") == HASHED else withholding_the_fix(project, bug)


def write_build(folder: Path, document: Mapping[str, Any], task: Task) -> None:
    """Record the build of the task in `folder`, whose task.json holds `document`."""
    own = {} if "project" in document else _record_json(folder, task.project, task.record)
    files.write_object(folder / BUILD, own | _baseline_json(document, task))


def _document(task: Task, project_folder: Path) -> dict[str, Any]:
    header = HASHED_HEADER if stored_format(project_folder) == HASHED else {}
    document = asdict(task.entry) | {"program": task.program or task.id}
    document |= {"description": task.report, "reward_mode": task.reward_mode}
    document |= {"waived": sorted(task.waived)} if task.waived else {}
    return {**header, **document, **bug_json(task.project, task.bug), "origin": dict(task.origin)}


def write_task(folder: Path, task: Task, project_folder: Path) -> None:
    """Store a task of the project in `project_folder`. If that is `folder`, its record too.

    task.json, which makes the folder a task, is written last.
    """
    document, path = _document(task, project_folder), os.path.relpath(project_folder, folder)
    document |= {} if path == "." else {"project": path}
    # What could not be opened is refused now: one bad task.json would stop the whole listing.
    check_document(document, folder / TASK)
    read_bug(folder, document, task.project)
    write_build(folder, document, task)
    files.write_object(folder / TASK, document)


def write_pack(project_folder: Path, tasks: Iterable[Task], compressed: bool = False) -> None:
    """Store many tasks in one file beside their project, a line each."""
    pairs = ((_document(task, project_folder), task) for task in tasks)
    rows = ({"task": document, "build": _baseline_json(document, task)} for document, task in pairs)
    text = "".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows)
    if compressed:
        files.write_file(project_folder / COMPRESSED_PACK, lzma.compress(text.encode()))
    else:
        files.write_file(project_folder / PACK, text)
