"""Forges a project folder or an sdist into a tasks directory."""

import re
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from patchbench.errors import InputError
from patchbench.forge.bugs.mutations import Mutation, chance
from patchbench.forge.bugs.planting import BugPlanter, Tally, TargetProject
from patchbench.forge.checks.prepare import Prepared, prepare
from patchbench.forge.discovery import layout, metadata
from patchbench.forge.journal import Journal
from patchbench.forge.progress import Progress
from patchbench.grading.grader import Grader
from patchbench.tasks import store
from patchbench.tasks.projects import read_project, write_project
from patchbench.tasks.task import Project, digest
from patchbench.venvs import sdists

_FAIR_NOTICE = (
    "Hidden checks hold the project to its documented and existing behaviour, on other inputs than "
    "the visible tests use. Only what is broken may behave differently afterwards."
)


@dataclass(frozen=True)
class FoundProject:
    """A project as it was found, with every test visible."""

    program: str
    project: Project
    origin: Mapping[str, Any]
    skip: Sequence[str] = ()


def open_source(source: str, skip: Sequence[str] = (), sha256: str | None = None) -> FoundProject:
    """Read a folder, an sdist file, or `name==version` from the user's index."""
    path = Path(source)
    if source and path.is_dir():
        return _read(path.resolve(), skip, {})
    if not path.is_file() and not sdists.is_pin(source):
        raise InputError(f"{source!r} is not a folder, an sdist, or of the form name==version.")
    with tempfile.TemporaryDirectory(prefix="patchbench-sdist-") as scratch:
        archive = path if path.is_file() else sdists.download(source, Path(scratch), sha256)
        root = sdists.unpack(archive, Path(scratch, "project"))
        try:
            return _read(root, skip, {"sdist": archive.name, "sha256": sdists.file_hash(archive)})
        except InputError as error:
            raise InputError(str(error).replace(str(root), archive.name)) from error


def _read(root: Path, skip: Sequence[str], archive: dict[str, str]) -> FoundProject:
    try:
        identity = metadata.identify(root)
        project = layout.find_project(root, identity, skip)
    except OSError as error:
        raise InputError(f"{error.filename} cannot be read: {error.strerror}.") from error
    program = re.sub(r"[^a-z0-9_]+", "-", identity.name.lower()).strip("-_")[:40] or "project"
    origin = {"project": identity.name, "version": identity.version, "licence": identity.licence}
    skipped = {"skipped": list(skip)} if skip else {}
    return FoundProject(
        program, replace(project, spec=_FAIR_NOTICE), origin | archive | skipped, skip
    )


def split_of(mutation: Mutation) -> str:
    """By the function's name alone, so that no seed, version or later run can mix the splits."""
    lot = chance("split", mutation.function)
    return "forged_train" if lot < 0.8 else "forged_validation" if lot < 0.9 else "forged_test"


def forge_project(grader: Grader, source: FoundProject, out: Path, count: int, seed: int) -> Tally:
    """Make `out/<program>/` hold the first `count` tasks of this seed."""
    folder = out / source.program
    journal = Journal(folder, digest(source.project.fingerprint, sorted(source.skip)))
    with Progress(source.program, count) as progress:
        ready = _prepared(grader, source, folder, journal, progress)
        progress.warn_of(ready)

        def exists(task_id: str) -> bool:
            return (folder / "tasks" / task_id / "task.json").is_file()

        target = TargetProject(
            source.program, ready.project, ready.record, split_of, origin=source.origin
        )
        planter = BugPlanter(grader, target, seed, journal, exists)
        progress.announce("planting bugs")
        for task in islice(planter.tasks(), count):
            if task and not exists(task.id):
                store.write_task(folder / "tasks" / task.id, task, folder)
            progress.advance(planter.tally.tried)
    return planter.tally


def _prepared(
    grader: Grader, source: FoundProject, folder: Path, journal: Journal, progress: Progress
) -> Prepared:
    if done := journal.get("prepared"):
        project = read_project(folder)
        return Prepared(project, store.read_record(folder, project), done["left_out"])
    ready = prepare(grader, source.project, source.skip, progress.announce)
    journal.put("started", True)  # claims the folder, in case the next lines are interrupted
    write_project(folder, ready.project, source.origin, directory=folder.parent)
    store.write_record(folder, ready.project, ready.record)
    journal.put("prepared", {"left_out": ready.left_out})
    return ready
