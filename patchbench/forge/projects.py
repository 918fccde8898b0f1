"""Forges a project into a tasks directory, and goes on from what an earlier run left there."""

from contextlib import closing
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any

from patchbench.building.recording import UNSTABLE
from patchbench.forge import carrying
from patchbench.forge.bugs.mutations import chance
from patchbench.forge.bugs.planting import BugPlanter
from patchbench.forge.bugs.target import Tally, TargetProject
from patchbench.forge.checks.prepare import Prepared, prepare
from patchbench.forge.checks.survey import Survey
from patchbench.forge.discovery import metadata
from patchbench.forge.discovery.found import FoundProject
from patchbench.forge.journal import Journal
from patchbench.forge.progress import Progress
from patchbench.forge.setups import Setups, Wishes
from patchbench.grading.grader import Grader
from patchbench.tasks import store
from patchbench.tasks.location import TASK
from patchbench.tasks.projects import read_project, write_project
from patchbench.tasks.task import digest
from patchbench.venvs.lock import canonical
from patchbench.venvs.resolve import as_requirement


def split_of(place: str) -> str:
    """By the function's name alone, so that no seed, version or later run can mix the splits."""
    lot = chance("split", place.partition("::")[2])
    return "forged_train" if lot < 0.8 else "forged_validation" if lot < 0.9 else "forged_test"


def forge_project(
    grader: Grader,
    source: FoundProject,
    out: Path,
    count: int,
    seed: int,
    wishes: Wishes,
    only_hard: bool = False,
) -> Tally:
    """Make `out/<program>/` hold the first `count` tasks of this seed."""
    folder = out / source.program
    carrying.recover(folder)
    with Progress(source.program, count) as progress:
        ready = _prepared(grader, source, folder, wishes, progress)
        progress.warn_of(ready)

        def exists(task_id: str) -> bool:
            return (folder / "tasks" / task_id / TASK).is_file()

        target = TargetProject(
            source.program,
            ready.project,
            ready.record,
            split_of,
            origin=source.origin,
            slow=ready.slow,
            only_hard=only_hard,
        )
        if only_hard and not target.may_be_hard:
            progress.announce("its visible tests run too little of its code for a hard task")
            return Tally()
        if why_not := grader.warm(ready.project, ready.record):
            progress.announce(f"each step will start pytest afresh, because {why_not}")
        progress.announce("making examples of the visible tests")
        planter = BugPlanter(grader, target, seed, _journal(source, folder), exists)
        progress.announce("planting bugs")
        with closing(planter.tasks()) as tasks:
            for task in islice(tasks, count):
                if task and not exists(task.id):
                    store.write_task(folder / "tasks" / task.id, task, folder)
                progress.advance(planter.tally.tried)
    return planter.tally


def _journal(source: FoundProject, folder: Path) -> Journal:
    def as_format_1_named_it() -> str:
        return digest(source.project.fingerprint, sorted(source.skip))

    return Journal(folder, source.fingerprint, as_format_1_named_it)


def _prepared(
    grader: Grader, source: FoundProject, folder: Path, wishes: Wishes, progress: Progress
) -> Prepared:
    """The stored preparation, unless other packages are asked for or declared than it had."""
    journal, earlier = _journal(source, folder), None
    if done := journal.get("prepared"):
        project = read_project(folder)
        record = store.read_record(folder, project)
        earlier = Prepared(
            project,
            record,
            done["left_out"],
            done.get("unchecked", ()),
            frozenset(done.get("slow", ())),
        )
        wishes = _with_earlier(wishes, journal.get("asked") or {}, earlier)
    setup_script = metadata.text_of(source.checkout.root / "setup.py")
    asked = {
        "python": wishes.python,
        "with": sorted(map(str, wishes.added)),
        "declared": digest(asdict(source.declared), setup_script, str(source.layout.options)),
    }
    if earlier and (asked == journal.get("asked") or source.fork_server_packages is not None):
        return earlier

    setups = Setups(grader, source, wishes, progress.announce)
    found = setups.best()
    asked["declared"] = None if setups.makeshift else asked["declared"]
    if earlier and not _is_worth_changing(earlier, found, setups.makeshift):
        journal.put("asked", asked)
        return earlier
    ready = prepare(grader, found, progress.announce, earlier)
    if earlier:
        progress.announce("grading the stored tasks on the new checks")
    tasks = carrying.carried_over(grader, folder, earlier, ready) if earlier else {}
    with carrying.replacing(folder) as draft:
        journal = _journal(source, draft)
        journal.put("asked", asked)
        journal.put(
            "prepared",
            {"left_out": ready.left_out, "unchecked": ready.unchecked, "slow": sorted(ready.slow)},
        )
        write_project(draft, ready.project, source.origin, directory=folder.parent)
        store.write_record(draft, ready.project, ready.record)
        for name, task in tasks.items():
            store.write_task(draft / "tasks" / name, task, draft)
    return ready


def _with_earlier(wishes: Wishes, asked: dict[str, Any], earlier: Prepared) -> Wishes:
    """--python and --with last from run to run, and locked versions move only if they must."""
    before = filter(None, map(as_requirement, asked.get("with", ())))
    added = {canonical(requirement.name): requirement for requirement in (*before, *wishes.added)}
    lock = earlier.project.lock
    python = wishes.python or asked.get("python")
    return Wishes(python, tuple(added.values()), lock.packages if lock else ())


def _is_worth_changing(earlier: Prepared, found: Survey, makeshift: bool) -> bool:
    checks = earlier.record.checks
    unstable = {name for name, why in earlier.left_out.items() if why == UNSTABLE}
    if found.passed - checks.visible - checks.hidden - unstable:
        return True
    return not makeshift and found.project.lock != earlier.project.lock
