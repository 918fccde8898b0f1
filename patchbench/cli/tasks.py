"""`patchbench tasks`: list, show, build, prepare, verify and export."""

import argparse
import json
import sys
from collections.abc import Callable, Sequence
from dataclasses import asdict, astuple, fields
from pathlib import Path

from patchbench import limits, venvs
from patchbench.building.folders import build_directory, prepare_directory, verify_tasks
from patchbench.building.misplaced import unlisted_tests
from patchbench.errors import InputError, TaskError, UnmetNeedError, UnsoundTaskError
from patchbench.evaluation.text import aligned
from patchbench.grading.feedback import failing_tests
from patchbench.grading.grader import shared_grader
from patchbench.tasks.export import export_task, pytest_command
from patchbench.tasks.index import load_task, open_index
from patchbench.tasks.task import Entry, Task
from patchbench.text import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(required=True, metavar="ACTION")

    def add(action: Callable[[argparse.Namespace], int]) -> argparse.ArgumentParser:
        summary = action.__doc__
        sub = actions.add_parser(action.__name__.strip("_"), help=summary, description=summary)
        sub.set_defaults(action=action)
        return sub

    every = (_list, _show, _build, _prepare, _verify, _export)
    listing, show, build, prepare, verify, export = map(add, every)
    for sub in (show, export):
        sub.add_argument("id", metavar="ID")
    for sub in (build, export):
        sub.add_argument("directory", metavar="DIR", type=Path)
    for sub in (listing, verify):
        sub.add_argument("--split", metavar="S", help="only this split")
    for sub in (listing, show, verify, export):
        sub.add_argument("--tasks", metavar="DIR", help="a directory of your own tasks")
    prepare.add_argument(
        "--tasks", metavar="DIR", type=Path, required=True, help="a directory of your own tasks"
    )
    listing.add_argument("--no-builtin", action="store_true", help="only the tasks in DIR")
    listing.add_argument("--difficulty", metavar="D", help="only those with this label")
    listing.add_argument(
        "--run", metavar="RUN", dest="run_folder", help="only those that it played"
    )
    listing.add_argument(
        "--solve-rate",
        nargs=2,
        type=float,
        metavar=("LOW", "HIGH"),
        help="only those that RUN solved at a rate from LOW to HIGH",
    )
    listing.add_argument("--json", action="store_true", help="print a JSON list")
    export.add_argument("--reference", action="store_true", help="the right program, not the bug")


def run(args: argparse.Namespace) -> int:
    code: int = args.action(args)
    return code


def _list(args: argparse.Namespace) -> int:
    """list the tasks"""
    if args.no_builtin and args.tasks is None:
        raise InputError("--no-builtin leaves no task to list; add --tasks DIR")
    index = open_index(args.tasks)
    entries = index.with_retired(args.split) if args.run_folder else index.entries(args.split)
    own = set(index.own_ids)
    if args.no_builtin:
        entries = [entry for entry in entries if entry.id in own]
    if args.difficulty:
        entries = _by_difficulty(args.difficulty, entries)
    if args.run_folder or args.solve_rate:
        entries = _by_solve_rate(args, entries)
    if args.json:
        print(json.dumps([asdict(entry) for entry in entries]))
        return 0
    rows = [[field.name for field in fields(Entry)], *([*map(str, astuple(e))] for e in entries)]
    print(aligned(rows))
    return 0


def _by_difficulty(label: str, entries: Sequence[Entry]) -> list[Entry]:
    known = sorted({entry.difficulty for entry in entries})
    if label not in known:
        raise InputError(f"no task is {label!r}; these are {', '.join(known) or 'no tasks at all'}")
    return [entry for entry in entries if entry.difficulty == label]


def _by_solve_rate(args: argparse.Namespace, entries: Sequence[Entry]) -> list[Entry]:
    """A task that has changed since the run is left out."""
    from patchbench.evaluation.folder import read_run
    from patchbench.evaluation.summary import solve_rates

    low, high = args.solve_rate or (0, 1)
    if not args.run_folder or not 0 <= low <= high <= 1:
        raise InputError("--solve-rate needs --run RUN, and two rates from 0 to 1, as in 0.1 0.9")
    rates, index = solve_rates(read_run(args.run_folder)), open_index(args.tasks)
    if rates and not any(name in index for name, _ in rates):
        raise InputError(f"{args.run_folder} played other tasks; name their folder with --tasks")
    kept = {name: played for (name, played), rate in rates.items() if low <= rate <= high}
    return [e for e in entries if e.id in kept and index.fingerprint(e.id) == kept[e.id]]


def _summary(task: Task) -> str:
    checks, failing = task.record.checks, task.baseline.failing
    groups = {"visible": "visible tests", "hidden": "hidden tests", "probes": "probes"}
    counts = [
        f"{len(getattr(failing, group))} of {len(getattr(checks, group))} {label}"
        for group, label in groups.items()
        if getattr(checks, group)
    ]
    return f"the bug fails {', '.join(counts)}"


def _runs_in(task: Task) -> str:
    project = task.project
    if project.lock:
        where = f"its own Python {project.lock.python}, with {len(project.lock.packages)} packages"
    else:
        packages = ", ".join(project.settings.packages)
        where = f"PatchBench's Python{packages and f', with {packages}'}"
    return f"{where}; needs {', '.join(sorted(project.needs)) or 'nothing else'}"


def _notes(task: Task) -> list[str]:
    """What an author wrote that is not part of the task."""
    left_out = [f"left out {name}: {why}" for name, why in task.record.left_out.items()]
    more = len(left_out) - limits.FAILING_TESTS_SHOWN
    notes = left_out[: limits.FAILING_TESTS_SHOWN] + [f"left out {more} more tests"] * (more > 0)
    if task.record.coverage is None:
        unlisted = unlisted_tests(task.project)
        notes += [f'left out {path}: "tests" in project.json does not list it' for path in unlisted]
    return notes + [f"left out {path}: it gives the fix away" for path in task.withheld]


def _show(args: argparse.Namespace) -> int:
    """show a task as an agent first sees it"""
    task = load_task(args.id, args.tasks)
    entry = task.entry
    facts = f"split {entry.split}, {entry.difficulty}, {entry.category}, {entry.max_steps} steps"
    heading = f"{task.id}: {facts}, reward {task.reward_mode}\n{_summary(task)}"
    heading += f"\nruns in {_runs_in(task)}; time limit {task.record.time_limit:g} s"
    code = f"--- {task.path}\n{task.sources[task.path]}" if task.path else "\n".join(task.sources)
    parts = [heading, task.description, code.rstrip(), failing_tests(task.baseline.failing)]
    print(printable("\n\n".join([*parts, task.baseline.output])))
    for name, why in task.record.left_out.items():  # An agent is not told of these.
        print(printable(f"left out {name}: {why}", keep=""), file=sys.stderr)
    return 0


def _refuse(task_id: str, error: TaskError) -> None:
    print(f"patchbench: {task_id}: {printable(str(error), keep='')}", file=sys.stderr)


def _build(args: argparse.Namespace) -> int:
    """run the tasks under DIR and record their baselines"""
    code, told = 0, set()
    for task_id, outcome in build_directory(shared_grader(), args.directory):
        if isinstance(outcome, Task):
            print(f"built {task_id}: {_summary(outcome)}")
            for note in _notes(outcome):
                if (outcome.project, note) not in told:  # Many tasks can share a project.
                    told.add((outcome.project, note))
                    print(f"{task_id}: {printable(note, keep='')}", file=sys.stderr)
        else:
            _refuse(task_id, outcome)
            code = max(code, 1 if isinstance(outcome, UnsoundTaskError) else 2)
    return code


def _prepare(args: argparse.Namespace) -> int:
    """build every virtual environment that the tasks in DIR need, so that they run offline"""
    refused = 0
    for task_id, outcome in prepare_directory(shared_grader(), args.tasks):
        if isinstance(outcome, Task):
            print(printable(f"ready for {outcome.program}: {_runs_in(outcome)}"), flush=True)
        else:
            _refuse(task_id, outcome)
            refused += 1
    return 2 if refused else 0


def _verify(args: argparse.Namespace) -> int:
    """check that references pass and bugs fail as recorded: the built-in tasks, or those in DIR"""
    from tqdm import tqdm

    index = open_index(args.tasks)
    own = set(index.own_ids)
    ids = [entry.id for entry in index.entries(args.split) if not args.tasks or entry.id in own]
    if not ids:
        raise InputError(f"there is no task to verify under {args.tasks}")
    refused = 0
    outcomes = verify_tasks(shared_grader(), index, ids)
    for task_id, outcome in tqdm(outcomes, total=len(ids), unit="task", disable=None, leave=False):
        if not isinstance(outcome, Task):
            _refuse(task_id, outcome)
            refused += 1
    print(f"{len(ids) - refused} of {len(ids)} tasks verified")
    return 1 if refused else 0


def _export(args: argparse.Namespace) -> int:
    """write a task's sources and visible tests, for plain pytest"""
    task = load_task(args.id, args.tasks)
    export_task(task, args.directory, args.reference)
    print(f"exported {args.id} to {args.directory}", flush=True)
    if task.project.lock:
        try:
            command = pytest_command(task, venvs.ensure(task.project.lock), args.directory)
            print(f"Run its tests in its own Python with:\n{printable(command)}")
        except UnmetNeedError as error:
            print(f"patchbench: its tests cannot run here yet: {error}", file=sys.stderr)
    return 0
