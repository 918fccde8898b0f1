"""What a quick step takes while other episodes sleep or compute."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from statistics import mean

from players import Http, Server, remote_step, serve
from workload import TASK, THIS_PYTHON, Workload, expect, median_ms, table

OTHERS = 32
SETTLE_SECONDS, MEASURE_SECONDS, IDLE_SECONDS = 2, 8, 2
SUITE_SECONDS = 2.1  # of CPU
BURN = f"""
import time
def test_long():
    while time.process_time() < {SUITE_SECONDS}:
        pass
"""

Load = Callable[[Http], None]


def _sleep(work: Workload, seconds: int, client: Http) -> None:
    text, reward = work.patch("solving")
    client.reset(TASK)
    expect(client.step(patched_code=f"{text}import time\ntime.sleep({seconds})\n"), reward)


def _suite(work: Workload, task: str, client: Http) -> None:
    client.reset(task)
    text, reward = work.patch("solving")
    expect(client.step(files={"buggy_code.py": text}), reward)


def _command(command: str, client: Http) -> None:
    client.reset(TASK)
    answer = client.post("/step", action={"bash": command}, episode_id=client.episode)
    expect(answer["observation"]["info"]["exit_code"], 0)


def _loads(work: Workload) -> dict[str, Load]:
    tests = {"test_code.py": work.task.project.support["test_code.py"].decode() + BURN}
    work.variant("long", tests)
    work.variant("long_project", tests, THIS_PYTHON)
    return {
        "Send patches that sleep for 1 s": partial(_sleep, work, 1),
        "Send patches that sleep for 10 s": partial(_sleep, work, 10),
        "Run `sleep 1` in the shell": partial(_command, "sleep 1"),
        "Have a long suite graded": partial(_suite, work, "long"),
        "The same, in a project's own Python": partial(_suite, work, "long_project"),
        "Compute in the shell": partial(_command, f"python -c '{BURN}test_long()'"),
    }


@contextmanager
def _under(load: Load, server: Server) -> Iterator[None]:
    stop = threading.Event()

    def keep_going() -> None:
        client = Http(server)
        while not stop.is_set():
            load(client)

    with ThreadPoolExecutor(OTHERS) as pool:
        others = [pool.submit(keep_going) for _ in range(OTHERS)]
        time.sleep(SETTLE_SECONDS)
        try:
            yield
        finally:
            stop.set()
    for other in others:
        other.result()


def _steps(client: Http, work: Workload, seconds: float) -> list[float]:
    times, end = [], time.perf_counter() + seconds
    while time.perf_counter() < end:
        times.append(remote_step(client, work, "mixed"))
    return times


def run(work: Workload) -> None:
    rows, loads = [], _loads(work)
    with serve("--tasks", str(work.folder / "variants")) as server:
        client = Http(server)
        for name, load in loads.items():
            load(client)
            idle = _steps(client, work, IDLE_SECONDS)
            with _under(load, server):
                busy = _steps(client, work, MEASURE_SECONDS)
            before, after = median_ms(idle), median_ms(busy)
            figures = (before, after, after / before, mean(busy) / mean(idle))
            rows.append([name, *(f"{figure:.1f}" for figure in figures), f"{max(busy) * 1000:.0f}"])
    header = [
        f"{OTHERS} other episodes",
        "Idle, ms",
        "Busy, ms",
        "Ratio",
        "Of means",
        "Slowest",
    ]
    table("Quick steps on a busy server", header, rows)
