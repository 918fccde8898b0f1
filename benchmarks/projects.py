"""Measures steps on real projects against plain pytest, in the same run.

python benchmarks/projects.py speed DIR --forge 20   forge four libraries into DIR, and time steps
python benchmarks/projects.py speed DIR              time steps on whatever tasks DIR holds
python benchmarks/projects.py predictions DIR        time one right fix a task, in a new grader
python benchmarks/projects.py verdicts DIR           hold each kind of change to plain pytest
"""

import argparse
import os
import random
import subprocess
import sys
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import median

from changes import Files, harmful, reworded
from pytest_peer import PlainPytest

import patchbench
from patchbench.grading.grader import Grader, shared_grader
from patchbench.tasks.index import open_index
from patchbench.tasks.task import Task

LIBRARIES = ["click", "jinja2", "marshmallow", "toolz"]
ATTEMPTS = 3
PREDICTIONS = 3


def projects(folder: Path, sample: int) -> Iterator[list[Task]]:
    """At most `sample` tasks of each."""
    index, found = open_index(folder), defaultdict(list)
    for task in map(index.load, sorted(index.own_ids)):
        found[task.project.fingerprint].append(task)
    for tasks in found.values():
        yield random.Random(0).sample(tasks, min(sample, len(tasks)))


def step(env: patchbench.PatchBenchEnv, task: Task, files: Files, solves: bool) -> float:
    action = patchbench.PatchBenchAction(files=files)
    env.reset(task_id=task.id)
    started = time.perf_counter()
    observation = env.step(action)
    seconds = time.perf_counter() - started
    if (observation.info["end"] == "solved") != solves:
        sys.exit(f"{task.id} was graded wrongly:\n{observation.test_output}")
    return seconds


def speed(folder: Path, sample: int, forge: int) -> None:
    for name in LIBRARIES if forge else ():
        started = time.perf_counter()
        command = ["forge", name, "--out", str(folder), "--count", str(forge)]
        subprocess.run([sys.executable, "-m", "patchbench", *command], check=True)
        print(f"forged {name} in {time.perf_counter() - started:.0f} s", flush=True)
    env = patchbench.PatchBenchEnv(tasks=folder)
    print("Each cell has the median in ms, and how many times faster that is than the cold suite.")
    heads = "First step on the project | First on a task, failing | Later, failing | A right fix"
    print(f"| Project | Cold suite | {heads} |\n|---|---|---|---|---|---|", flush=True)
    for tasks in projects(folder, sample):
        cold, opening, first, later, right = [], [], [], [], []
        why_not = len(tasks) > 1 and shared_grader().warm(tasks[0].project, tasks[0].record)
        shared_grader().close()  # As in a new server, after `tasks prepare`.
        with PlainPytest(tasks[0]) as plain:
            plain.seconds()  # which writes the bytecode
            opening.append(step(env, tasks[0], reworded(tasks[0], tasks[0].sources, 0), False))
            for task in tasks:
                cold.append(plain.seconds())  # each time, since a machine's speed drifts
                patches = [reworded(task, task.sources, n + 1) for n in range(ATTEMPTS)]
                seconds = [step(env, task, files, False) for files in patches]
                first.append(seconds[0])
                later += seconds[1:]
                right.append(step(env, task, reworded(task, task.reference, 0), True))
        suite, steps = median(cold), map(median, (opening, first, later, right))
        cells = [f"{1000 * seconds:,.0f} ({suite / seconds:.1f})" for seconds in steps]
        name = f"{tasks[0].program} {tasks[0].origin.get('version', tasks[0].id)}"
        name += f" (not warm: {why_not})" if why_not else ""
        print(f"| {name} | {1000 * suite:,.0f} | {' | '.join(cells)} |", flush=True)


def predictions(folder: Path, sample: int) -> None:
    """As `eval --predictions` meets a task: once, with nothing of it in memory or kept warm."""
    os.environ["PATCHBENCH_WARM_MIB"] = "0"
    print("| Task | Its tests, run directly | A prediction | Ratio |\n|---|---|---|---|")
    ratios = []
    for task in (task for tasks in projects(folder, sample) for task in tasks):
        direct, ours = [], []
        with PlainPytest(task) as plain:
            plain.seconds()  # which writes the bytecode
            for attempt in range(PREDICTIONS):
                direct.append(plain.seconds())
                files, started = reworded(task, task.reference, attempt), time.perf_counter()
                with closing(Grader()) as grader:
                    verdict = grader.grade(task, {**task.solution, **files})
                ours.append(time.perf_counter() - started)
                if not verdict.solved:
                    sys.exit(f"{task.id} was graded wrongly:\n{verdict.output}")
        ratios.append(median(ours) / median(direct))
        cells = [f"{1000 * median(seconds):,.0f}" for seconds in (direct, ours)]
        print(f"| {task.id} | {' | '.join(cells)} | {ratios[-1]:.2f} |", flush=True)
    print(f"| The median | | | {median(ratios):.2f} |")


def verdicts(folder: Path, sample: int) -> None:
    tried, harmless, agreed = Counter(), Counter(), Counter()
    for tasks in projects(folder, sample):
        shared_grader().warm(tasks[0].project, tasks[0].record)
        with PlainPytest(tasks[0]) as plain:
            for task in tasks:
                for kind, files in harmful(task):
                    ours, failure = shared_grader().grade(task, files), plain.first_failure(files)
                    # Probes ask for more than the suite does.
                    passes = ours.accepted and not (ours.failing.visible or ours.failing.hidden)
                    tried[kind] += 1
                    harmless[kind] += failure is None
                    if ours.solved if failure else not passes:
                        print(f"{task.id}, {kind}: pytest fails {failure}\n{ours.output[:600]}")
                    else:
                        agreed[kind] += 1
    print(
        "| A right fix that also changes | Patches | Pass plain pytest | Agree |\n|---|---|---|---|"
    )
    for kind in sorted(tried):
        print(f"| {kind} | {tried[kind]} | {harmless[kind]} | {agreed[kind]} |")
    sys.exit(agreed != tried)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    parser.add_argument("what", choices=["speed", "predictions", "verdicts"])
    parser.add_argument("tasks", type=Path, metavar="DIR")
    parser.add_argument("--sample", type=int, default=20, help="tasks of each project")
    parser.add_argument("--forge", type=int, default=0, metavar="N")
    args = parser.parse_args()
    # With this set, every cold pytest would compile itself anew, and flatter the ratios.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if args.what == "speed":
        speed(args.tasks, args.sample, args.forge)
    else:
        {"predictions": predictions, "verdicts": verdicts}[args.what](args.tasks, args.sample)
