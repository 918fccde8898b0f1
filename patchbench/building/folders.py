"""Building, preparing and verifying the tasks under a directory, on all workers."""

import json
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import chain
from pathlib import Path
from typing import TypeVar

from patchbench.building.locking import lock_if_needed
from patchbench.building.misplaced import refuse_misplaced_checks
from patchbench.building.recording import (
    build_task,
    record_reference,
    verify_baseline,
    verify_reference,
)
from patchbench.building.uncollected import refuse_uncollected_checks
from patchbench.errors import InputError, TaskError, UnmetNeedError, UnsoundTaskError
from patchbench.grading.grader import Grader
from patchbench.tasks import store
from patchbench.tasks.bugs import read_bug
from patchbench.tasks.index import CATALOG, TaskIndex, list_tasks, load_place
from patchbench.tasks.leaks import needed_copies
from patchbench.tasks.location import DEFAULT_REWARD_MODE, TASK, TaskLocation, entry_of
from patchbench.tasks.options import HASHED, read_options, stored_format
from patchbench.tasks.projects import read_project
from patchbench.tasks.task import Project, ReferenceRecord, Task
from patchbench.text import printable

Item = TypeVar("Item")
Result = TypeVar("Result")
# A task's id, with the task or with the reason that it was refused.
TaskOrRefusal = tuple[str, Task | TaskError]


def on_all_workers(
    grader: Grader, work: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """A parallel map that drops the work not yet started when its caller stops."""
    pool = ThreadPoolExecutor(grader.workers)
    try:
        yield from pool.map(work, items)
    finally:
        pool.shutdown(cancel_futures=True)


def _grouped(ids: Iterable[str], key: Callable[[str], Hashable]) -> list[list[str]]:
    groups: dict[Hashable, list[str]] = {}
    for task_id in ids:
        groups.setdefault(key(task_id), []).append(task_id)
    return list(groups.values())


def _refusal(error: TaskError | UnmetNeedError) -> TaskError:
    return error if isinstance(error, TaskError) else TaskError(str(error))


def _try(task_id: str, make: Callable[[str], Task]) -> TaskOrRefusal:
    try:
        return task_id, make(task_id)
    except (TaskError, UnmetNeedError) as error:
        return task_id, _refusal(error)


def build_directory(grader: Grader, directory: Path) -> Iterator[TaskOrRefusal]:
    """Write build.json for each task. One that is refused keeps the files that it had."""
    built_in = directory.resolve().is_relative_to(CATALOG.resolve())
    listing = list_tasks(directory, built_in)
    if not listing:
        raise InputError(f"there is no {TASK} under {directory}")
    places = {task_id: place for task_id, (_, place) in listing.items()}

    def project_folder(task_id: str) -> Path:
        return places[task_id].project_folder(places[task_id].documents()[0])

    def build_project(ids: list[str]) -> list[TaskOrRefusal]:
        folder = project_folder(ids[0])
        try:
            lock_if_needed(folder)
            project, forged = read_project(folder), _is_forged(folder)
            shared = places[ids[0]] != TaskLocation(str(folder))
            record = _record(grader, folder, project, shared, forged)
        except (TaskError, UnmetNeedError) as error:
            return [(task_id, _refusal(error)) for task_id in ids]

        def build(task_id: str) -> Task:
            return _build(grader, places[task_id], project, record, forged)

        outcomes = [_try(task_id, build) for task_id in ids]
        packed = [task for i, task in outcomes if places[i].line is not None]
        built = [replace(task, project=project) for task in packed if isinstance(task, Task)]
        if packed and len(built) == len(packed):
            store.write_pack(folder, built, compressed=built_in)
        return outcomes

    return chain.from_iterable(
        on_all_workers(grader, build_project, _grouped(places, project_folder))
    )


def _is_forged(folder: Path) -> bool:
    """Whether a program made the project from someone's repository, whose tests may not all pass.

    The forge of PatchBench 0.1 wrote format 1, but left its journal and recorded coverage.
    """
    if stored_format(folder) == HASHED or (folder / "forge.jsonl").exists():
        return True
    with suppress(TaskError):
        return "coverage" in store.read_build(folder)
    return False


def _record(
    grader: Grader, folder: Path, project: Project, shared: bool, forged: bool
) -> ReferenceRecord:
    if not forged:
        refuse_misplaced_checks(folder, project, read_options(folder))
    record = None
    # Recording again could change the checks under tasks that are not being built now.
    if shared or stored_format(folder) == HASHED:
        with suppress(TaskError):
            record = store.read_record(folder, project)
    if record is not None:
        return record
    record, _ = record_reference(grader, project, lenient=forged, coverage=forged and shared)
    if not forged:
        refuse_uncollected_checks(project, record)
    if shared:
        store.write_record(folder, project, record)
    return record


def _build(
    grader: Grader, place: TaskLocation, project: Project, record: ReferenceRecord, forged: bool
) -> Task:
    document, folder = place.documents()[0], Path(place.folder)
    bug = read_bug(folder, document, project)
    played, withheld = store.as_played(project, bug, document)
    for path in () if forged else needed_copies(played, bug):
        raise UnsoundTaskError(
            f"{printable(path)} holds a copy of the right code, from which a patch could take the "
            "fix; remove the copy (a probe can compare with the reference without one)"
        )
    task = build_task(
        grader,
        entry_of(document),
        document["description"].strip(),
        played,
        record,
        bug,
        reward_mode=document.get("reward_mode", DEFAULT_REWARD_MODE),
        origin=document.get("origin"),
        waived=document.get("waived", ()),
        runs=2 if "changes" in document else None,
    )
    try:
        if withheld:
            verify_reference(grader, task)
    except UnsoundTaskError as error:
        raise UnsoundTaskError(
            f"{printable(', '.join(withheld))} would give the fix away, and without that "
            f"{error}; take the fix out of it"
        ) from None
    if place.line is None:
        store.write_build(folder, document, replace(task, project=project))
    return replace(task, withheld=withheld)


def prepare_directory(grader: Grader, directory: Path) -> Iterator[TaskOrRefusal]:
    """Build each virtual environment that the tasks need, giving one task that runs in it."""
    places = {task_id: place for task_id, (_, place) in list_tasks(directory).items()}
    if not places:
        raise InputError(f"there is no {TASK} under {directory}")

    @cache
    def needs_of(folder: Path) -> str:
        options = read_options(folder)
        lock = options.get("lock") or ("python" in options and str(folder))
        return json.dumps([lock, options.get("needs"), options.get("packages")])

    folders = {name: place.project_folder(place.documents()[0]) for name, place in places.items()}
    sharing = Counter(folders.values())

    def needs(task_id: str) -> str:
        return needs_of(folders[task_id])

    def prepare(task_id: str) -> Task:
        task = load_place(places[task_id])
        grader.prepare(task)
        if sharing[folders[task_id]] > 1:
            grader.warm(task.project, task.record)
        return task

    firsts = [ids[0] for ids in _grouped(places, needs)]
    return on_all_workers(grader, lambda task_id: _try(task_id, prepare), firsts)


def verify_tasks(grader: Grader, index: TaskIndex, ids: Iterable[str]) -> Iterator[TaskOrRefusal]:
    """Check that, on this machine, each reference passes and each bug fails as recorded."""
    sound: set[str] = set()  # fingerprints of projects

    def verify(task_id: str) -> Task:
        task = index.load(task_id)
        grader.prepare(task)
        if task.project.fingerprint not in sound:
            verify_reference(grader, task)
            sound.add(task.project.fingerprint)
        verify_baseline(grader, task)
        return task

    return on_all_workers(grader, lambda task_id: _try(task_id, verify), ids)
