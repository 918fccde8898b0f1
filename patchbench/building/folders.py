"""Building and verifying the tasks under a directory, on all workers."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import TypeVar

from patchbench.building.recording import (
    build_task,
    record_reference,
    verify_baseline,
    verify_reference,
)
from patchbench.errors import InputError, TaskError
from patchbench.grading.grader import Grader
from patchbench.tasks import store
from patchbench.tasks.bugs import read_bug
from patchbench.tasks.index import CATALOG, TaskIndex, list_tasks
from patchbench.tasks.location import DEFAULT_REWARD_MODE, TASK, TaskLocation, entry_of
from patchbench.tasks.options import read_options
from patchbench.tasks.projects import read_project
from patchbench.tasks.task import Project, ReferenceRecord, Task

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


def _try(task_id: str, make: Callable[[str], Task]) -> TaskOrRefusal:
    try:
        return task_id, make(task_id)
    except TaskError as error:
        return task_id, error


def build_directory(grader: Grader, directory: Path) -> Iterator[TaskOrRefusal]:
    """Write build.json for each task. One that is refused keeps the files that it had."""
    listing = list_tasks(directory, built_in=directory.resolve().is_relative_to(CATALOG.resolve()))
    if not listing:
        raise InputError(f"there is no {TASK} under {directory}")
    places = {task_id: place for task_id, (_, place) in listing.items()}

    def project_folder(task_id: str) -> Path:
        return places[task_id].project_folder(places[task_id].documents()[0])

    def build_project(ids: list[str]) -> list[TaskOrRefusal]:
        folder = project_folder(ids[0])
        try:
            project = read_project(folder)
            record = _record(
                grader, folder, project, shared=places[ids[0]] != TaskLocation(str(folder))
            )
        except TaskError as error:
            return [(task_id, error) for task_id in ids]
        outcomes = [_try(i, lambda i: _build(grader, places[i], project, record)) for i in ids]
        packed = [task for i, task in outcomes if places[i].line is not None]
        if packed and all(isinstance(task, Task) for task in packed):
            store.write_pack(folder, [task for task in packed if isinstance(task, Task)])
        return outcomes

    return chain.from_iterable(
        on_all_workers(grader, build_project, _grouped(places, project_folder))
    )


def _record(grader: Grader, folder: Path, project: Project, shared: bool) -> ReferenceRecord:
    if not shared:
        return record_reference(grader, project)[0]
    # Recording again could change the checks under tasks that are not being built now.
    with suppress(TaskError):
        return store.read_record(folder, project)
    forged = "origin" in read_options(folder)
    record, _ = record_reference(grader, project, lenient=forged, coverage=forged)
    store.write_record(folder, project, record)
    return record


def _build(grader: Grader, place: TaskLocation, project: Project, record: ReferenceRecord) -> Task:
    document, folder = place.documents()[0], Path(place.folder)
    task = build_task(
        grader,
        entry_of(document),
        document["description"].strip(),
        project,
        record,
        read_bug(folder, document, project),
        reward_mode=document.get("reward_mode", DEFAULT_REWARD_MODE),
        origin=document.get("origin"),
        runs=2 if "changes" in document else None,
    )
    if place.line is None:
        store.write_build(folder, document, task)
    return task


def verify_tasks(grader: Grader, index: TaskIndex, ids: Iterable[str]) -> Iterator[TaskOrRefusal]:
    """Check that, on this machine, each reference passes and each bug fails as recorded."""
    sound: set[str] = set()  # fingerprints of projects

    def verify(task_id: str) -> Task:
        task = index.load(task_id)
        if task.project.fingerprint not in sound:
            verify_reference(grader, task)
            sound.add(task.project.fingerprint)
        verify_baseline(grader, task)
        return task

    return on_all_workers(grader, lambda task_id: _try(task_id, verify), ids)
