"""Rebuilds the built-in catalog: `python -m patchbench.forge.catalog [NAME …]`."""

import argparse
from itertools import islice
from pathlib import Path

from patchbench.building.recording import record_reference
from patchbench.forge.bugs.planting import BugPlanter
from patchbench.forge.bugs.reach import is_large
from patchbench.forge.bugs.spread import copies_elsewhere, shapes_of
from patchbench.forge.bugs.target import Tally, TargetProject
from patchbench.forge.journal import Journal
from patchbench.forge.progress import Progress, summary
from patchbench.grading.grader import Grader, shared_grader
from patchbench.tasks import store
from patchbench.tasks.options import read_options
from patchbench.tasks.projects import read_project

PROGRAMS = Path(__file__).parents[1] / "catalog" / "programs"
TASKS_PER_PROGRAM, TASKS_PER_LARGE_PROGRAM = 31, 20
SEED = 0

# Named, not drawn, so that adding a program never moves another between splits.
HELD_OUT = {
    "validation": (
        "circuit_breaker",
        "durations",
        "ini_config",
        "query_engine",
        "search_index",
        "sql_database",
    ),
    "test": (
        "cron",
        "http_router",
        "job_scheduler",
        "ledger",
        "line_diff",
        "polygon",
        "text_wrap",
        "version_control",
    ),
}


def split_of(program: str) -> str:
    return next((split for split, programs in HELD_OUT.items() if program in programs), "train")


def _copied_from_other_splits(program: str) -> frozenset[str]:
    shapes = {
        f"{path.parent.name}/{place}": shape
        for path in sorted(PROGRAMS.glob("*/project.json"))
        for place, shape in shapes_of(read_project(path.parent).reference).items()
    }
    copies = copies_elsewhere(shapes, lambda place: split_of(place.partition("/")[0]))
    return frozenset(c.partition("/")[2] for c in copies if c.startswith(f"{program}/"))


def forge_program(grader: Grader, folder: Path) -> Tally:
    """Write the program's record and its pack of tasks beside it.

    A large program gives the hard tasks. Its manual is too long to be trusted to state all that
    the probes ask, so its bugs are checked for fairness as a library's are.
    """
    name, project = folder.name, read_project(folder)
    large = is_large(project.reference.values())
    count = TASKS_PER_LARGE_PROGRAM if large else TASKS_PER_PROGRAM
    record, _ = record_reference(grader, project, coverage=large)
    category = read_options(folder)["category"]
    target = TargetProject(
        name,
        project,
        record,
        lambda _: split_of(name),
        category,
        {"licence": "MIT"},
        specified=not large,
        spared=_copied_from_other_splits(name),
        only_hard=large,
        has_manual=large,
    )
    planter = BugPlanter(grader, target, SEED, Journal())
    tasks = []
    with Progress(name, count) as progress:
        for task in filter(None, islice(planter.tasks(), count)):
            tasks.append(task)
            progress.advance(planter.tally.tried)
    store.write_record(folder, project, record)
    store.write_pack(folder, sorted(tasks, key=lambda task: task.id), compressed=True)
    return planter.tally


def main() -> None:
    names = sorted(path.parent.name for path in PROGRAMS.glob("*/project.json"))
    parser = argparse.ArgumentParser(description="Rebuild the built-in catalog in place.")
    parser.add_argument("programs", nargs="*", metavar="NAME", help="default: every program")
    chosen = parser.parse_args().programs or names
    if unknown := set(chosen) - set(names):
        parser.error(f"no program is called {min(unknown)!r}; they are in {PROGRAMS}")
    total = Tally()
    for name in chosen:
        total.add(forge_program(shared_grader(), PROGRAMS / name))
    print(summary("catalog", total))


if __name__ == "__main__":
    main()
