"""A step on the catalog's programs beside one on the core task, each against its own floor."""

import multiprocessing
import random
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import partial
from itertools import count, cycle
from statistics import median

import bare_fork
from workload import Trial, Workload, expect, in_rounds, median_ms, table, timed

from patchbench import grade_patch, load_task
from patchbench.tasks.index import open_index
from patchbench.tasks.task import Task

SAMPLE, ROUNDS = 200, 8
_serial = count()


def _patch(task: Task) -> str:
    return f"{task.reference['buggy_code.py']}\n_SERIAL = {next(_serial)}\n"


def _step(tasks: Iterator[Task]) -> float:
    task = next(tasks)
    return timed(lambda: expect(grade_patch(task, _patch(task))[1]["all_tests_pass"], True))


def _floor(peer: Executor, tasks: Iterator[Task]) -> float:
    task = next(tasks)
    checks = task.project.support["test_code.py"].decode(), task.project.probes
    passed, seconds = peer.submit(bare_fork.grade, _patch(task), *checks).result()
    expect(passed, True)
    return seconds


def run(work: Workload) -> None:
    entries = [e for split in ("train", "validation", "test") for e in open_index().entries(split)]
    drawn = (load_task(entry.id) for entry in random.Random(0).sample(entries, SAMPLE))
    groups = {work.task.id: [work.task], "The catalog": [t for t in drawn if t.project.one_file]}
    trials: dict[str, tuple[Trial, int]] = {}
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as peer:
        for name, tasks in groups.items():
            trials[name] = (partial(_step, cycle(tasks)), SAMPLE // 2)
            trials[f"{name}, floor"] = (partial(_floor, peer, cycle(tasks)), SAMPLE // 2)
        ms = {name: median_ms(times) for name, times in in_rounds(trials, ROUNDS).items()}
    rows = []
    for name, tasks in groups.items():
        lines = median(_patch(task).count("\n") for task in tasks)
        checks = median(len(task.record.checks) for task in tasks)
        step, floor = ms[name], ms[f"{name}, floor"]
        figures = (f"{lines:.0f}", f"{checks:.0f}", f"{step:.1f}", f"{floor:.1f}")
        rows.append([name, *figures, f"{step / floor:.2f}"])
    table("The catalog", ["", "Lines", "Checks", "A step, ms", "A bare fork, ms", "Ratio"], rows)
