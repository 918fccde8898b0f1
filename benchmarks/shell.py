"""What the shell costs beside `cp -a` and bubblewrap, and how it holds up under a trainer's load.

    patchbench forge click --out click_tasks --count 8
    python benchmarks/shell.py --tasks click_tasks [cost] [load]

`cost` needs `bwrap`. Both check every answer, and exit with an error at the first wrong one.
"""

import argparse
import os
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from itertools import islice
from pathlib import Path
from threading import Barrier
from typing import Any

sys.path.insert(0, str(Path(__file__).with_name("speed")))

from memory import family, mebibytes
from players import Http, Server, serve
from projects import projects
from workload import expect, median_ms, table, timed

from patchbench.confinement import jail
from patchbench.tasks.export import export_task
from patchbench.tasks.index import open_index
from patchbench.tasks.task import Task
from patchbench.workspace import Workspace

ROUNDS, EPISODES_A_TASK = 40, 8
PAUSE_SECONDS = 0.02  # before each timing, so that none pays for the clean-up of the last
THINKING_SECONDS = 1.0  # for a model to read the task and write its first command
EPISODES, COMMANDS = 256, 10_000
BWRAP = "bwrap --unshare-all --ro-bind / / --proc /proc --dev /dev bash -c true"


def cost(tasks: Sequence[Task], server: Server) -> list[str]:
    """Each round times everything once, so that the machine's noise falls on all alike."""
    client, times = Http(server), defaultdict(list)

    def note(name: str, action: Callable[..., Any], *arguments: Any) -> None:
        time.sleep(PAUSE_SECONDS)
        times[name].append(timed(partial(action, *arguments)))

    def command() -> None:
        answer = client.post("/step", action={"bash": "true"}, episode_id=client.episode)
        expect(answer["observation"]["info"]["exit_code"], 0)

    with tempfile.TemporaryDirectory() as scratch:
        export_task(tasks[0], Path(scratch, "project"))
        for number in range(ROUNDS):
            note("cp", subprocess.check_call, ["cp", "-a", f"{scratch}/project", f"{scratch}/copy"])
            client.episode = str(uuid.uuid4())
            client.reset(tasks[min(number // EPISODES_A_TASK, len(tasks) - 1)].id)
            if number % 2:
                times["first at once"].append(timed(command))
            else:
                time.sleep(THINKING_SECONDS)
                note("first", command)
            for _ in range(5):
                note("bwrap", subprocess.check_call, BWRAP.split())
                note("later", command)
            times["at once"] += [timed(command) for _ in range(5)]
            client.post("/step", action={"give_up": True}, episode_id=client.episode)
            shutil.rmtree(f"{scratch}/copy")
            time.sleep(THINKING_SECONDS / 4)  # The episode's folder is removed meanwhile.
    ms = {name: median_ms(values) for name, values in times.items()}
    cells = [tasks[0].program or tasks[0].id, f"{len(Workspace(tasks[0]).paths()):,}"]
    cells.append(f"{times['first'][0] * 1000:,.0f}")
    peers = {"first": "cp", "first at once": "cp", "later": "bwrap", "at once": "bwrap"}
    for ours, peer in peers.items():
        cells.append(f"{ms[ours]:.1f} ÷ {ms[peer]:.1f} = {ms[ours] / ms[peer]:.2f}")
    return cells


def costs(directory: str, sample: int) -> None:
    with serve("--tasks", directory) as server:
        rows = [cost(tasks, server) for tasks in islice(projects(Path(directory), ROUNDS), sample)]
    header = ["Project", "Files", "The very first", "First ÷ `cp -a`", "The same, with no pause"]
    header += ["Later ÷ `bwrap`", "The same, with no pause"]
    kind = "in namespaces" if jail.support().namespaces else "without namespaces"
    table(f"Commands over HTTP, {kind}, in ms", header, rows)


def play(server: Server, task: Task, number: int, together: Barrier) -> int:
    """Explore and write, and check each output. Then every second episode submits the fix."""
    client, name = Http(server), f"episode {number}"
    client.reset(task.id)

    def step(**action: Any) -> Any:
        return client.post("/step", action=action, episode_id=client.episode)["observation"]

    def bash(command: str, output: str) -> None:
        seen = step(bash=command)
        expect((seen["info"]["exit_code"], seen["test_output"]), (0, output))

    path, text = min(task.sources.items(), key=lambda item: -len(item[1]))
    script = [
        (f"echo {name} > $TMPDIR/name", ""),
        (f"wc -l < {path}", f"{text.count(chr(10))}\n"),
        ("git status --short", ""),
        ("setsid sleep 100 & cat $TMPDIR/name", f"{name}\n"),
        (f"grep -rlxF -e {shlex.quote(name)} . $TMPDIR | wc -l", "1\n"),
        ("echo draft > notes.txt; git status --short", "?? notes.txt\n"),
        ("rm notes.txt; git diff", ""),
        (f"python -S -c 'print({number})'", f"{number}\n"),
    ]
    count = COMMANDS // EPISODES + (number < COMMANDS % EPISODES)
    try:
        for turn in range(count):
            bash(*script[turn % len(script)])
            if turn == 0:
                together.wait()  # Every folder is live from here on,
        together.wait()  # and until here.
    except BaseException:
        together.abort()
        raise
    if fixes := number % 2 == 0:
        step(files=dict(task.solution), grade=False)
    seen = step(submit=True)
    expect((seen["info"]["status"], seen["info"]["all_tests_pass"]), ("graded", fixes))
    if not fixes:
        step(give_up=True)
    client.reset("easy_01")
    return count


def load(tasks: Sequence[Task], directory: str) -> None:
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(EPISODES) as pool:
        os.environ["TMPDIR"] = scratch
        mounts = Path("/proc/self/mountinfo").read_text()
        with serve("--tasks", directory) as server:
            samples, marks = [], []
            together = Barrier(EPISODES, lambda: marks.append((time.perf_counter(), len(samples))))
            futures = [
                pool.submit(play, server, tasks[number % len(tasks)], number, together)
                for number in range(EPISODES)
            ]
            while wait(futures, timeout=1).not_done:
                samples.append(own_mebibytes(server.pid))
            commands = sum(future.result() for future in futures)
            time.sleep(2)  # Folders are removed off the event loop.
            folders = len(list(Path(scratch).glob("*/*/testbed/.git")))
            sleepers = sum(_program(pid) == "sleep" for pid in family(server.pid))
            members, most = family(server.pid), mebibytes(server.pid)
        time.sleep(2)
        left = [pid for pid in members if _program(pid)], os.listdir(scratch)
        expect((folders, sleepers, *left), (0, 0, [], []))
        expect(Path("/proc/self/mountinfo").read_text(), mounts)
    (began, first), (ended, last) = marks
    live, fifth = samples[first:last], max(1, (last - first) // 5)
    early, late = statistics.median(live[fifth : 2 * fifth]), statistics.median(live[-fifth:])
    rows = [
        ["Commands, all with the right output", f"{commands}"],
        ["Verdicts, all right", f"{EPISODES}"],
        ["Commands a second", f"{(commands - EPISODES) / (ended - began):.0f}"],
        ["The server's MiB after warm-up, and at the last command", f"{early:.0f}, {late:.0f}"],
        ["MiB at the end, with the graders", f"{most:.0f}"],
        ["Processes, mounts and files left", "0"],
    ]
    table(f"{EPISODES} episodes with live folders, over HTTP", ["", ""], rows)


def own_mebibytes(pid: int) -> float:
    """Of the server alone, since the commands that happen to be running come and go."""
    return int(Path(f"/proc/{pid}/status").read_text().split("VmRSS:")[1].split()[0]) / 1024


def _program(pid: int) -> str:
    try:
        return Path(f"/proc/{pid}/cmdline").read_text().partition("\0")[0]
    except OSError:
        return ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--tasks", required=True, metavar="DIR", help="tasks of real projects")
    parser.add_argument("--projects", type=int, default=12, help="the most for `cost` to take")
    parser.add_argument("parts", nargs="*", help="cost or load; both by default")
    args = parser.parse_args()
    index = open_index(args.tasks)
    tasks = [index.load(task_id) for task_id in index.own_ids]
    if unknown := set(args.parts) - {"cost", "load"}:
        parser.error(f"there is no part {min(unknown)}")
    if "cost" in args.parts or not args.parts:
        costs(args.tasks, args.projects)
    if "load" in args.parts or not args.parts:
        load(tasks, args.tasks)


if __name__ == "__main__":
    main()
