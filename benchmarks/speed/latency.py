"""How long one patch takes, and how many go through in a second."""

import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial

from players import Http, Peers, Socket, local_grade, remote_step, serve
from workload import (
    KINDS,
    TASK,
    Trial,
    Workload,
    expect,
    in_rounds,
    median_ms,
    percentile_ms,
    table,
    timed,
)

from patchbench.grading.grader import shared_grader

COLD, EVALPLUS, HUMAN_EVAL, FORK = "Cold pytest", "EvalPlus", "human-eval", "Bare fork"
PEERS = {EVALPLUS: "evalplus", HUMAN_EVAL: "human_eval", FORK: "fork"}
ROUNDS, REPEATS = 10, 20
SUSTAINED_SECONDS = 2.5


def latencies(work: Workload, peers_python: str) -> dict[str, float]:
    """Print the table, and return the medians in milliseconds."""
    tests = work.task.project.support["test_code.py"].decode()
    hidden = [
        f"def test_{i}():\n    assert parse_row({a!r}) == {b!r}\n"
        for i, (a, b) in enumerate(work.cases()[12:])
    ]
    variants = {
        "8 hidden pytest tests in place of the probes": {
            "probes.py": "",
            "test_hidden.py": "\n".join(["from buggy_code import parse_row\n", *hidden]),
        },
        "a test that needs `tmp_path`, so every plugin": {
            "test_code.py": tests.replace("test_simple_row()", "test_simple_row(tmp_path)")
        },
    }
    with serve() as server, closing(Peers(peers_python, work)) as peers:
        ways = {
            "In process": partial(local_grade, work),
            "HTTP step": partial(remote_step, Http(server), work),
            "WebSocket step": partial(remote_step, Socket(server), work),
        }
        trials: dict[str, tuple[Trial, int]] = {
            f"{way}, {kind}": (partial(play, kind), REPEATS)
            for way, play in ways.items()
            for kind in KINDS
        }
        for number, (name, files) in enumerate(variants.items()):
            task = work.variant(f"variant_{number}", files)
            trials[f"In process, mixed; {name}"] = (
                partial(local_grade, work, "mixed", task),
                REPEATS,
            )
        trials |= {name: (partial(peers.grade, key), REPEATS) for name, key in PEERS.items()}
        times = in_rounds({**trials, COLD: (work.cold_pytest, 4)}, ROUNDS)
    ms = {name: median_ms(seconds) for name, seconds in times.items()}
    header = ["", "Median ms", "p99 ms", "Times faster than cold pytest"]
    rows = [
        [
            name,
            f"{ms[name]:.1f}",
            f"{percentile_ms(seconds, 99):.1f}",
            f"{ms[COLD] / ms[name]:.0f}",
            *(f"{ms[name] / ms[peer]:.2f}" for peer in (EVALPLUS, HUMAN_EVAL)),
        ]
        for name, seconds in times.items()
    ]
    table("Latency", [*header, "Time ÷ EvalPlus's", "Time ÷ human-eval's"], rows)
    return ms


def _sustain(clients: Sequence[Trial]) -> float:
    """Patches a second, with each client sending its next as soon as it has an answer."""

    def keep_going(trial: Trial) -> int:
        done = 0
        while time.perf_counter() - started < SUSTAINED_SECONDS:
            trial()
            done += 1
        return done

    for trial in clients:
        trial()
    started = time.perf_counter()
    with ThreadPoolExecutor(len(clients)) as pool:
        return sum(pool.map(keep_going, clients)) / (time.perf_counter() - started)


def throughput(work: Workload, peers_python: str) -> None:
    cpus = shared_grader().workers
    with serve() as server, ExitStack() as stack:
        many = range(4 * cpus)
        groups: dict[str, list[Trial]] = {}
        for kind in KINDS:
            groups[f"In process, {kind}"] = [partial(local_grade, work, kind) for _ in many]
            for way, client in (("HTTP", Http), ("WebSocket", Socket)):
                steps = [partial(remote_step, client(server), work, kind) for _ in many]
                groups[f"{way} reset and step, {kind}"] = [*steps]
        peers = [stack.enter_context(closing(Peers(peers_python, work))) for _ in range(cpus)]
        groups |= {name: [partial(p.grade, key) for p in peers] for name, key in PEERS.items()}
        groups[COLD] = [work.cold_pytest] * cpus
        runs = [{name: _sustain(group) for name, group in groups.items()} for _ in range(3)]
    rates = {name: statistics.median(run[name] for run in runs) for name in groups}
    rows = [[name, f"{rate:.1f}", f"{rate / rates[COLD]:.0f}"] for name, rate in rates.items()]
    table("Throughput on all cores", ["", "Patches a second", "Times cold pytest's"], rows)


def commands(work: Workload) -> None:
    fix = work.folder / "fix.py"
    fix.write_text(work.patch("solving")[0])

    def command(*arguments: str) -> float:
        line = [sys.executable, "-m", "patchbench", *arguments]
        return timed(lambda: expect(subprocess.run(line, capture_output=True).returncode, 0))

    trials: dict[str, tuple[Trial, int]] = {
        "`patchbench grade`": (partial(command, "grade", TASK, str(fix)), 1),
        "`patchbench tasks list`": (partial(command, "tasks", "list"), 1),
        "`patchbench --help`": (partial(command, "--help"), 1),
        COLD: (work.cold_pytest, 1),
    }
    ms = {name: median_ms(times) for name, times in in_rounds(trials, ROUNDS).items()}
    rows = [[name, f"{value:.0f}", f"{value / ms[COLD]:.2f}"] for name, value in ms.items()]
    table("Commands", ["", "Median ms", "Time ÷ cold pytest's"], rows)
