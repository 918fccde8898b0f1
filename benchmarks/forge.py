"""Measures the forge: how long it takes, and whether pytest agrees.

python benchmarks/forge.py libraries DIR [NAME ...]  forge a first task from each, and tabulate
python benchmarks/forge.py agreement DIR             hold DIR's verdicts against plain pytest
python benchmarks/forge.py moved DIR                 grade a copy of DIR from an empty cache
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path

from pytest_peer import PlainPytest

from patchbench.backends.interface import definition
from patchbench.forge.newer_syntax import parse
from patchbench.grading.grader import shared_grader
from patchbench.limits import MIB
from patchbench.syntax import outermost
from patchbench.tasks.index import open_index
from patchbench.tasks.task import Task
from patchbench.venvs import cache

TWELVE = [
    "click", "jinja2", "markdown", "tomlkit", "marshmallow", "werkzeug", "requests", "attrs",
    "packaging", "python-dateutil", "arrow", "pyparsing",
]  # fmt: skip
PATCHBENCH = [sys.executable, "-m", "patchbench"]


def timed(work: Callable[..., object], *args: object, **kwargs: object) -> float:
    started = time.perf_counter()
    work(*args, **kwargs)
    return time.perf_counter() - started


def forged_tasks(folder: Path, sample: int | None = None) -> list[Task]:
    index = open_index(folder)
    ids = sorted(entry.id for entry in index.entries() if entry.split.startswith("forged_"))
    if sample:
        ids = random.Random(0).sample(ids, min(sample, len(ids)))
    return [index.load(name) for name in ids]


def libraries(out: Path, names: Sequence[str]) -> None:
    """The cache is used as it is found, so clear it first to time the downloads too."""
    heads = "Library | Runs on | Tests kept | Plain pytest, s | First task, s | Tasks, MiB"
    print(f"| {heads} | Packages, MiB |")
    print("|---|---|---|---|---|---|---|", flush=True)
    for name in names:
        before = cache.disk_bytes([out])
        command = [*PATCHBENCH, "forge", name, "--out", str(out), "--count", "1"]
        known = {task.id for task in forged_tasks(out)} if out.exists() else set()
        seconds = timed(subprocess.run, command, stdout=sys.stderr, check=False)
        made = [task for task in forged_tasks(out) if task.id not in known] if out.exists() else []
        if not made:
            print(f"| {name} | no new task |", flush=True)
            continue
        [task], stored = made, cache.disk_bytes([out]) - before
        with PlainPytest(task) as plain:
            pytest_seconds = timed(getattr, plain, "reference")
            passed = Counter(map(definition, plain.reference.passed))
        checks, lock = task.record.checks, task.project.lock
        kept = (passed & Counter(map(definition, checks.visible | checks.hidden))).total()
        packages = cache.disk_bytes([cache.folder_for(lock)]) if lock else 0
        row = [
            f"{task.origin['project']} {task.origin['version']}",
            f"{len(lock.packages)} packages" if lock else "the fork server",
            f"{kept:,} of {passed.total():,} ({kept / passed.total():.1%})",
            f"{pytest_seconds:.0f}",
            f"{seconds:.0f}",
            f"{stored / MIB:.1f}",
            f"{packages / MIB:.0f}",
        ]
        print(f"| {' | '.join(row)} |", flush=True)


def wrecked(task: Task) -> dict[str, str]:
    """The right fix, with one more function made to raise: one that some of the tests run."""
    mutated = {mutation["function"] for mutation in task.origin["mutations"]}
    everything = task.record.checks
    tested = [
        place
        for place, checks in sorted(task.record.coverage.items())
        if "::" in place and place not in mutated and checks != everything
        if checks.visible or checks.hidden
    ]
    for place in random.Random(task.id).sample(tested, len(tested)):
        path, _, name = place.partition("::")
        found = [f for each, f in outermost(parse(task.reference[path])) if each == name]
        if found and found[-1].body[0].lineno > found[-1].lineno:
            first, lines = found[-1].body[0], task.reference[path].split("\n")
            top = min(node.lineno for node in [first, *getattr(first, "decorator_list", ())])
            lines.insert(top - 1, " " * first.col_offset + "raise RuntimeError('wrecked')")
            return {**task.solution, path: "\n".join(lines)}
    raise SystemExit(f"{task.id} has no other tested function")


def disagreement(task: Task, plain: PlainPytest, patch: Mapping[str, str]) -> str | None:
    """Plain pytest stops at its first failure, which must be one of ours if it is a check."""
    ours = shared_grader().grade(task, patch)
    files = {**task.bug, **patch}
    unchanged = all(text == task.reference[path] for path, text in files.items())
    first = None if unchanged else plain.first_failure(files)
    if ours.solved != (first is None):
        return f"we say {'solved' if ours.solved else 'unsolved'}, and pytest fails {first}"
    checks, failing = task.record.checks, ours.failing
    ours_too = definition(first or "") in map(definition, failing.visible | failing.hidden)
    if first in checks.visible | checks.hidden and not ours_too:
        print(f"  {task.id}: the same verdict, but only pytest fails {first}", flush=True)
    return None


def agreement(folder: Path, sample: int) -> None:
    def judge(tasks: list[Task]) -> list[bool]:
        agreed = []
        with PlainPytest(tasks[0]) as plain:
            # Every task of a project has the same reference, so it is graded once.
            graded = {*tasks[0].record.checks.visible, *tasks[0].record.checks.hidden}
            shared = disagreement(tasks[0], plain, tasks[0].solution)
            if failed := graded & {*plain.reference.failed}:
                shared = f"pytest fails {min(failed)}"
            for task in tasks:
                found = {
                    "reference": shared,
                    "bug": disagreement(task, plain, {}),
                    "wrecking patch": disagreement(task, plain, wrecked(task)),
                }
                for name in filter(found.get, found):
                    print(f"  {task.id}, {name}: {found[name]}", flush=True)
                agreed.append(not any(found.values()))
        passed = f"plain pytest passes {len(plain.reference.passed):,} tests"
        print(f"{tasks[0].program}: {sum(agreed)} of {len(agreed)}; {passed}", flush=True)
        return agreed

    programs = defaultdict(list)
    for task in forged_tasks(folder, sample):
        programs[task.program].append(task)
    with ThreadPoolExecutor(shared_grader().workers) as pool:
        results = list(chain(*pool.map(judge, programs.values())))
    print(f"plain pytest agrees on all three patches: {sum(results)} of {len(results)} tasks")
    sys.exit(not all(results))


def moved(folder: Path, sample: int) -> None:
    """After `tasks prepare` there is no index, so anything that was not built then would fail."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = shutil.copytree(folder, Path(scratch, "tasks"))
        os.environ["PATCHBENCH_CACHE"] = f"{scratch}/cache"
        subprocess.run([*PATCHBENCH, "tasks", "prepare", "--tasks", copy], check=True)
        subprocess.run([*PATCHBENCH, "cache"], check=True)
        os.environ |= {"PIP_NO_INDEX": "1", "UV_OFFLINE": "1"}
        # Each project takes its turn, so that even a small sample has them all.
        turns: Counter[str] = Counter()
        turn = {}
        for task in forged_tasks(copy):
            turns[task.program] += 1
            turn[task] = turns[task.program]
        tasks = sorted(turn, key=turn.get)

        def same(task: Task) -> bool:
            verdict = shared_grader().grade(task, {})
            return (verdict.status, verdict.failing) == ("graded", task.baseline.failing)

        with ThreadPoolExecutor(shared_grader().workers) as pool:
            results = list(pool.map(same, tasks[:sample]))
    print(f"the bug fails the recorded checks: {sum(results)} of {len(results)} tasks")
    sys.exit(not all(results))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    commands = parser.add_subparsers(required=True)
    table, agreeing, moving = map(commands.add_parser, ("libraries", "agreement", "moved"))
    for command in (table, agreeing, moving):
        command.add_argument("tasks", type=Path, metavar="DIR")
    for command in (agreeing, moving):
        command.add_argument("--sample", type=int, default=100)
    table.add_argument("names", nargs="*", default=TWELVE, metavar="NAME")
    table.set_defaults(run=lambda args: libraries(args.tasks, args.names))
    agreeing.set_defaults(run=lambda args: agreement(args.tasks, args.sample))
    moving.set_defaults(run=lambda args: moved(args.tasks, args.sample))
    arguments = parser.parse_args()
    # With this set, every cold pytest would compile itself anew, and flatter the ratios.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    arguments.run(arguments)
