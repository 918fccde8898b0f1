"""Carries a project's stored tasks over to a new preparation of it, with more tests."""

import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from patchbench.building.recording import build_task
from patchbench.errors import InputError, UnsoundTaskError
from patchbench.forge.checks.prepare import Prepared
from patchbench.forge.checks.probes import probe_name, scenarios_in
from patchbench.forge.reports import symptoms
from patchbench.grading.grader import Grader
from patchbench.tasks import store
from patchbench.tasks.location import TASK, TaskLocation
from patchbench.tasks.task import Task


def carried_over(grader: Grader, folder: Path, old: Prepared, new: Prepared) -> dict[str, Task]:
    """By its folder's name, each task with the same id and bug, graded on the new checks."""

    def regraded(path: Path) -> Task:
        task = store.assemble(TaskLocation(str(path)), old.project, old.record)
        try:
            if task.bug.keys() - new.project.reference.keys():
                raise UnsoundTaskError("its file does not compile in this Python")
            again = build_task(
                grader,
                task.entry,
                task.report,
                new.project,
                new.record,
                task.bug,
                reward_mode=task.reward_mode,
                origin=task.origin,
                waived=_still_waived(task, old, new),
                runs=1,
            )
        except UnsoundTaskError as error:
            raise InputError(
                f"The stored task {task.id} would be lost, because {error}. Nothing was changed. "
                "Choose another --out."
            ) from error
        return replace(again, report=symptoms.recounted(task.report, again.baseline))

    paths = sorted(path.parent for path in folder.glob(f"tasks/*/{TASK}"))
    with ThreadPoolExecutor(grader.workers) as pool:
        return dict(zip((path.name for path in paths), pool.map(regraded, paths), strict=True))


def _still_waived(task: Task, old: Prepared, new: Prepared) -> set[str]:
    """Probes are numbered afresh, so each is found again by the calls that it makes."""
    if not task.waived:
        return set()
    before, now = scenarios_in(old.project.probes), scenarios_in(new.project.probes)
    calls = {each for number, each in enumerate(before) if probe_name(number) in task.waived}
    probes = {probe_name(number) for number, each in enumerate(now) if each in calls}
    return probes | (task.waived & new.record.checks.hidden)


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Yield an empty folder, which takes the place of `folder` once it is whole."""
    draft, old = _beside(folder, "new"), _beside(folder, "old")
    shutil.rmtree(draft, ignore_errors=True)
    try:
        yield draft
        if folder.exists():
            folder.rename(old)
        draft.rename(folder)
    finally:
        recover(folder)


def recover(folder: Path) -> None:
    """Tidy up after `replacing`, even if it was killed between its two renames."""
    old = _beside(folder, "old")
    if old.is_dir() and not folder.exists():
        old.rename(folder)
    for left in (old, _beside(folder, "new")):
        shutil.rmtree(left, ignore_errors=True)


def _beside(folder: Path, suffix: str) -> Path:
    return folder.with_name(f"{folder.name}.{suffix}~")  # Listings of tasks pass over such a name.
