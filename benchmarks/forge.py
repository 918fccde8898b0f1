"""Measures the forge: how long it takes, how fast its tasks grade, and whether pytest agrees.

python benchmarks/forge.py speed            forge 50 tasks from toolz and time steps on them
python benchmarks/forge.py agreement DIR    export a sample of DIR's tasks and run plain pytest
"""

import argparse
import ast
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from patchbench import PatchBenchAction, PatchBenchEnv
from patchbench.forge.preset import LIBRARIES
from patchbench.grading.grader import shared_grader
from patchbench.syntax import outermost
from patchbench.tasks.export import export_task
from patchbench.tasks.index import open_index
from patchbench.tasks.task import Task
from patchbench.venvs import sdists

LIBRARY = "toolz==1.2.0"
NO_PLUGINS = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
OUTCOMES_PLUGIN = """
import json
ran, failed = set(), set()
def pytest_runtest_logreport(report):
    ran.add(report.nodeid)
    if not report.passed:
        failed.add(report.nodeid)
def pytest_sessionfinish():
    with open("passed.json", "w") as file:
        json.dump(sorted(ran - failed), file)
"""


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


def reworded(task: Task, sources: Mapping[str, str]) -> dict[str, str]:
    """The files with a bug, each such function with one more statement that does nothing."""
    files = {path: sources[path] for path in task.bug}
    for place in {mutation["function"] for mutation in task.origin["mutations"]}:
        path, _, name = place.partition("::")
        last = dict(outermost(ast.parse(files[path])))[name].body[-1]
        first_line = min(node.lineno for node in [last, *getattr(last, "decorator_list", ())])
        lines = files[path].split("\n")
        lines.insert(first_line - 1, " " * last.col_offset + "_attempt = None")
        files[path] = "\n".join(lines)
    return files


def speed() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch, "tasks")
        command = ["forge", LIBRARY, "--out", str(out), "--count", "50"]
        forging = timed(subprocess.run, [sys.executable, "-m", "patchbench", *command], check=True)
        print(f"\nforging 50 tasks from {LIBRARY}, with its download: {forging:.0f} s")

        archive = sdists.download(LIBRARY, Path(scratch), LIBRARIES[LIBRARY].sha256)
        root = sdists.unpack(archive, Path(scratch, "library"))
        colds = {}
        for name, env in (("cold suite", os.environ), ("without plugin autoload", NO_PLUGINS)):
            pytest = [sys.executable, "-B", "-m", "pytest", "-q", "-p", "no:cacheprovider"]
            options = {"cwd": root, "env": env, "capture_output": True, "check": True}
            runs = [timed(subprocess.run, pytest, **options) for _ in range(5)]
            colds[name] = statistics.median(runs)
            print(f"{name}: {colds[name] * 1000:.0f} ms")

        env, tasks = PatchBenchEnv(tasks=out), forged_tasks(out)
        shared_grader().grade(tasks[0], tasks[0].sources)  # starts the fork server
        patches: list[tuple[str, bool, Callable[[Task], dict[str, str]]]] = [
            ("a failing patch", False, lambda task: reworded(task, task.sources)),
            ("the reference", True, lambda task: {p: task.reference[p] for p in task.bug}),
            ("a different right fix", True, lambda task: reworded(task, task.reference)),
        ]
        for name, solves, patch in patches:
            seconds = []
            for task in tasks:
                action = PatchBenchAction(files=patch(task))
                env.reset(task_id=task.id)
                started = time.perf_counter()
                observation = env.step(action)
                seconds.append(time.perf_counter() - started)
                if observation.done != solves:
                    sys.exit(f"{task.id}: {name} was graded wrongly:\n{observation.test_output}")
            step = statistics.median(seconds)
            ratios = ", ".join(f"{cold / step:.1f}x {peer}" for peer, cold in colds.items())
            print(f"median step, {name}: {step * 1000:.0f} ms ({ratios})")


def disagreements(task: Task) -> list[str]:
    found = []
    for name, sources in (("bug", task.sources), ("reference", task.reference)):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            export_task(task, folder, reference=name == "reference")
            (folder / "outcomes_plugin.py").write_text(OUTCOMES_PLUGIN)
            pytest = [sys.executable, "-m", "pytest", "-q", "--tb=no", "-p", "outcomes_plugin"]
            subprocess.run(pytest, cwd=folder, env=NO_PLUGINS, capture_output=True, timeout=300)
            passed = set(json.loads((folder / "passed.json").read_text()))
        ours = task.record.checks.visible - shared_grader().grade(task, sources).failing.visible
        if differing := sorted(passed ^ ours):
            found.append(f"{task.id}, {name}: {len(differing)} tests differ, as {differing[0]}")
    return found


def agreement(folder: Path, sample: int) -> None:
    tasks = forged_tasks(folder, sample)
    with ThreadPoolExecutor(shared_grader().workers) as pool:
        results = list(pool.map(disagreements, tasks))
    for line in (line for lines in results for line in lines):
        print(line)
    agreed = results.count([])
    print(f"plain pytest agrees on every visible test, bug and reference: {agreed} of {len(tasks)}")
    sys.exit(agreed != len(tasks))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=(__doc__ or "").splitlines()[0])
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("speed")
    checking = commands.add_parser("agreement")
    checking.add_argument("tasks", type=Path, metavar="DIR")
    checking.add_argument("--sample", type=int, default=100)
    args = parser.parse_args()
    speed() if args.command == "speed" else agreement(args.tasks, args.sample)
