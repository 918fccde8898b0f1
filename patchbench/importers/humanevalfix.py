"""HumanEvalFix as built one-file tasks: the examples visible, the full tests hidden."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

from patchbench.building.folders import on_all_workers
from patchbench.building.recording import build_task, record_reference
from patchbench.errors import TaskError, UnsoundTaskError
from patchbench.grading.grader import Grader
from patchbench.importers.assertions import Check, module_text, split_checks
from patchbench.importers.humanevalpack import HumanEvalProblem
from patchbench.tasks import files, store
from patchbench.tasks.bugs import read_bug
from patchbench.tasks.index import list_tasks, load_place
from patchbench.tasks.location import TASK, TaskLocation, entry_of
from patchbench.tasks.mentions import PROBES
from patchbench.tasks.projects import read_project
from patchbench.tasks.task import ONE_FILE_HIDDEN, ONE_FILE_SOURCE, ONE_FILE_TESTS, Task, digest
from patchbench.tasks.written import ONE_FILE_REFERENCE

SPLIT = "humanevalfix"
CREDIT = {
    "source": "HumanEvalFix, in HumanEvalPack (Muennighoff et al., OctoPack, 2023), which is "
    "built on HumanEval (Chen et al., 2021)",
    "url": "https://github.com/bigcode-project/octopack",
    "licence": "MIT",
}
# Examples that refuse an answer which the specification and the full tests allow. This polynomial
# has three roots, and number 32 asks for any one.
TOO_STRICT = ("find_zero([-6, 11, -6, 1])",)
_TEXTS = (ONE_FILE_SOURCE, ONE_FILE_REFERENCE, ONE_FILE_TESTS, ONE_FILE_HIDDEN, PROBES)


@dataclass(frozen=True)
class ImportReport:
    id: str
    task: Task | None  # None if the problem was refused
    new: bool = False
    notes: tuple[str, ...] = ()  # why it was refused, or which checks were left out


def task_id(problem: HumanEvalProblem) -> str:
    return f"{SPLIT}_{problem.number:03}"


def import_problems(
    grader: Grader, problems: Sequence[HumanEvalProblem], out: Path
) -> Iterator[ImportReport]:
    """Add the tasks that `out` lacks, on all workers. A task that is there is never changed."""
    out.mkdir(parents=True, exist_ok=True)
    present = list_tasks(out)

    def bring(problem: HumanEvalProblem) -> ImportReport:
        name = task_id(problem)
        try:
            if name in present:
                return ImportReport(name, _already_there(present[name][1], problem))
            return _import(grader, problem, out / name)
        except TaskError as error:
            return ImportReport(name, None, notes=(str(error),))

    yield from on_all_workers(grader, bring, problems)


def _already_there(place: TaskLocation, problem: HumanEvalProblem) -> Task:
    task = load_place(place)
    if task.origin.get("digest") != digest(astuple(problem)):
        raise _in_the_way(place.folder)
    return task


def _in_the_way(folder: str | Path) -> TaskError:
    return TaskError(f"{folder} holds another task; remove it, or choose another --out")


def _import(grader: Grader, problem: HumanEvalProblem, folder: Path) -> ImportReport:
    if (folder / TASK).exists():
        raise _in_the_way(folder)
    examples = split_checks(problem.examples, problem)
    examples = [check for check in examples if not any(call in check.test for call in TOO_STRICT)]
    full = split_checks(problem.tests, problem)
    if not full:
        raise UnsoundTaskError(f"its tests assert nothing about {problem.function}")
    unseen = [check for check in full if check not in examples]
    with tempfile.TemporaryDirectory(prefix="patchbench-import-") as scratch:
        draft = Path(scratch)
        task, notes = _build(grader, problem, draft, examples, unseen)
        failing = task.baseline.failing
        # With no hidden check to mend, the score would rest on answers that the agent can read.
        if unseen != full and not (failing.hidden or failing.probes):
            task, notes = _build(grader, problem, draft, examples, full)
        # task.json makes a folder a task, so an interrupted import leaves no half of one.
        for name in (*_TEXTS, store.BUILD, TASK):
            if (draft / name).exists():
                files.write_file(folder / name, (draft / name).read_bytes())
            else:
                (folder / name).unlink(missing_ok=True)
    return ImportReport(task.id, task, new=True, notes=notes)


def _build(
    grader: Grader,
    problem: HumanEvalProblem,
    draft: Path,
    visible: list[Check],
    hidden: list[Check],
) -> tuple[Task, tuple[str, ...]]:
    """Write and build the task in `draft`, without the checks that the reference fails."""
    groups = {
        ONE_FILE_TESTS: {f"test_example_{n}": check for n, check in enumerate(visible, 1)},
        ONE_FILE_HIDDEN: {f"test_{n}": check for n, check in enumerate(hidden, 1)},
        PROBES: {f"probe_{n}": check for n, check in enumerate(hidden, 1) if check.probe},
    }
    notes = []
    while True:
        _write_texts(problem, draft, groups)
        project = read_project(draft)
        record, left_out = record_reference(grader, project, lenient=True)
        if not left_out:
            break
        check, why = min(left_out.items(), key=lambda item: item[0].startswith("probe_"))
        name = check.rpartition("::")[2]
        if not any(group.pop(name, None) for group in groups.values()):
            raise UnsoundTaskError(f"the reference cannot run {check}: {why}")
        # Its probe would hold patches to the reference's wrong answer.
        groups[PROBES].pop(name.replace("test", "probe"), None)
        notes.append(f"left out {name}, which the reference fails: {why}")
    document = _document(problem)
    bug = read_bug(draft, document, project)
    entry, report = entry_of(document), document["description"]
    task = build_task(grader, entry, report, project, record, bug, origin=document["origin"])
    store.write_build(draft, document, task)
    files.write_object(draft / TASK, document)
    return task, tuple(notes)


def _write_texts(
    problem: HumanEvalProblem, draft: Path, groups: Mapping[str, Mapping[str, Check]]
) -> None:
    files.write_file(draft / ONE_FILE_SOURCE, problem.buggy)
    files.write_file(draft / ONE_FILE_REFERENCE, problem.reference)
    for file, checks in groups.items():
        bodies = {n: (c.probe or "") if file == PROBES else c.test for n, c in checks.items()}
        names = {name for check in checks.values() for name in check.names}
        if checks:
            files.write_file(draft / file, module_text(problem, bodies, names))
        else:
            (draft / file).unlink(missing_ok=True)


def _document(problem: HumanEvalProblem) -> dict[str, Any]:
    report = f"`{problem.function}` does not do what its specification says:"
    # The kind of bug is a hint, so it goes where no agent sees it, and not into the category.
    facts = {"problem": f"Python/{problem.number}", "bug_type": problem.bug_type}
    return {
        "id": task_id(problem),
        "split": SPLIT,
        "description": f"{report}\n\n{problem.specification}",
        "origin": {**CREDIT, **facts, "digest": digest(astuple(problem))},
    }
