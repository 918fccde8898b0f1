"""What more tasks, tests, text and episodes cost."""

import random
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import count, cycle
from pathlib import Path

from memory import mebibytes
from players import Http, serve
from workload import TASK, Trial, Workload, expect, in_rounds, median_ms, table, timed

from patchbench import grade_patch, load_task
from patchbench.tasks import store
from patchbench.tasks.index import open_index
from patchbench.tasks.projects import write_project
from patchbench.tasks.task import Entry, Task

Row = tuple[str, float, float]  # what grew, and the cost before and after
_serial = count()


def _patch(task: Task) -> dict[str, str]:
    """The reference, with a line that makes it new."""
    return {path: f"{task.reference[path]}\n_SERIAL = {next(_serial)}\n" for path in task.bug}


def _step(client: Http, tasks: Iterator[Task]) -> float:
    task = next(tasks)
    files = _patch(task)
    client.reset(task.id)
    return timed(lambda: expect(client.step(files=files), 1.0))


def _many_tasks() -> list[Row]:
    """Over HTTP. The repeated task changes with each burst, so both sides see the same mix."""
    entries = [e for split in ("train", "validation", "test") for e in open_index().entries(split)]
    entries = [entry for entry in entries if entry.difficulty != "hard"]  # Those are libraries.
    tasks = [load_task(entry.id) for entry in random.Random(0).sample(entries, 1000)]
    with serve() as server:
        client = Http(server)
        bursts = cycle(task for task in tasks[:50] for _ in range(20))
        trials: dict[str, tuple[Trial, int]] = {
            "same": (partial(_step, client, bursts), 100),
            "different": (partial(_step, client, cycle(tasks)), 100),
        }
        times = in_rounds(trials, 10)
    label = "A different catalog task at each step, from 1,000, not one repeated (ms a step)"
    return [(label, median_ms(times["same"]), median_ms(times["different"]))]


def _grade(task: Task, padding: str = "") -> float:
    text = _patch(task)["buggy_code.py"] + padding
    return timed(lambda: expect(grade_patch(task, text)[0], 0.9375))


def _first_sight(task: Task) -> float:
    project = replace(task.project, probes=f"{task.project.probes}# {next(_serial)}\n")
    return _grade(replace(task, project=project))


def _bigger_inputs(work: Workload) -> list[Row]:
    head, _, body = work.task.project.support["test_code.py"].decode().partition("\n")
    copies = "".join(body.replace("def test_", f"def test_{n}_") for n in range(10))
    big = work.variant("ten_times", {"test_code.py": head + copies})
    function = "def helper_{0}(x):\n    return [item + {0} for item in x if item]\n\n"
    small, large = ("".join(map(function.format, range(n))) for n in (160, 1600))
    trials: dict[str, tuple[Trial, int]] = {
        "12": (partial(_grade, work.task), 20),
        "120": (partial(_grade, big), 20),
        "new": (partial(_first_sight, work.task), 20),
        "small": (partial(_grade, work.task, small), 5),
        "large": (partial(_grade, work.task, large), 5),
    }
    ms = {name: median_ms(times) for name, times in in_rounds(trials, 5).items()}
    return [
        ("Tests that this grader has never seen, not known ones (ms)", ms["12"], ms["new"]),
        ("120 visible tests, not 12 (ms)", ms["12"], ms["120"]),
        ("A patch of 100 kB, not 10 kB (ms)", ms["small"], ms["large"]),
    ]


def _open_episodes() -> list[Row]:
    with serve() as server:
        client, opened, costs = Http(server), 0, []
        client.reset(TASK)
        for wanted in (1000, 10_000):
            reset = partial(client.post, "/reset", task_id=TASK)
            times = [timed(partial(reset, episode_id=str(n))) for n in range(opened, wanted)]
            costs.append((median_ms(times[-500:]), mebibytes(server.pid)))
            opened = wanted
    return [
        ("10,000 open episodes, not 1,000 (ms a reset)", costs[0][0], costs[1][0]),
        ("The same (MiB in all)", costs[0][1], costs[1][1]),
    ]


def _install(task: Task, folder: Path, tasks: int) -> Path:
    write_project(folder, task.project)
    store.write_record(folder, task.project, task.record)
    for number in range(tasks):
        copy = replace(task, entry=Entry(f"copy_{number}", program="copy"))
        store.write_task(folder / "tasks" / copy.id, copy, folder)
    return folder


def _installed_tasks(work: Workload) -> list[Row]:
    def start_and_reset(folder: Path, tasks: int) -> tuple[float, float]:
        started = time.perf_counter()
        with serve("--tasks", str(folder)) as server:
            client = Http(server)
            client.reset("copy_0")
            ready = time.perf_counter() - started
            resets = [timed(partial(client.reset, f"copy_{n % tasks}")) for n in range(1, 300)]
        return ready, median_ms(resets)

    few, many = (
        sorted(start_and_reset(folder, tasks) for _ in range(3))[1]
        for tasks in (12, 10_000)
        for folder in [_install(work.task, work.folder / f"installed{tasks}", tasks)]
    )
    return [
        ("10,000 tasks installed, not 12 (s from start to first reset)", few[0], many[0]),
        ("The same (ms a reset)", few[1], many[1]),
    ]


def run(work: Workload) -> None:
    rows = [*_many_tasks(), *_bigger_inputs(work), *_open_episodes(), *_installed_tasks(work)]
    cells = [[name, f"{a:.4g}", f"{b:.4g}", f"{b / a:.2f}"] for name, a, b in rows]
    table("Scaling", ["", "Before", "After", "Ratio"], cells)
