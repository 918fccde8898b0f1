"""The caps that no resource limit can keep: memory and disk, over all of a command's processes."""

import os
import stat
import time
from collections.abc import Iterable
from contextlib import suppress

from patchbench.confinement import disk
from patchbench.confinement.supervisor.wire import WRITABLE, Plan

LOOK_SECONDS = 0.05
_REST_FACTOR = 20  # Looking takes about a twentieth of one CPU at most,
_LONGEST_REST_SECONDS = 1.0  # unless a command makes itself slow to look at.
_HELD = (b"RssAnon", b"RssShmem", b"VmSwap", b"VmPTE")
_SHARE_HELD = (b"Pss_Anon", b"Pss_Shmem", b"SwapPss")


class Totals:
    def __init__(self, plan: Plan, folder: int) -> None:
        self._plan, self._folder = plan, folder
        self._memory_due = self._disk_due = time.monotonic() + LOOK_SECONDS
        self._seen: set[int] = set()
        self._hiding: set[int] = set()

    @property
    def due(self) -> float:
        return min(self._memory_due, self._disk_due)

    def postpone(self) -> None:
        self._memory_due = self._disk_due = time.monotonic() + 2 * LOOK_SECONDS

    def breach(self, tasks: Iterable[int]) -> str | None:
        """The cap that the command is over, of those that it is time to look at."""
        began = time.process_time()
        processes = _processes(tasks)
        if time.monotonic() >= self._memory_due:
            if self._over_memory(processes):
                return f"it used more than {self._plan.memory_bytes >> 20:,} MiB of memory"
            self._memory_due = _next_look(began)
        if time.monotonic() >= self._disk_due:
            if over := self._over_disk(processes):
                return over
            self._disk_due = _next_look(began)
        return None

    def _over_memory(self, processes: dict[int, dict[bytes, int]]) -> bool:
        # Until it executes, a vfork child shows its parent's memory. So none counts at first sight.
        counted = processes.keys() & self._seen
        self._seen = set(processes)
        most = self._plan.memory_bytes >> 10
        if sum(processes[task].get(name, 0) for task in counted for name in _HELD) <= most:
            return False
        # Forks share pages. Finding each one's share is slow, so it is done only when it matters.
        total = 0
        for task in counted:
            share, whole = _numbers(f"/proc/{task}/smaps_rollup"), processes[task]
            total += sum(share.get(name, 0) for name in _SHARE_HELD) + whole.get(b"VmPTE", 0)
        return total > most

    def _over_disk(self, processes: Iterable[int]) -> str | None:
        nameless: dict[int, int] = {}
        hiding = set()
        for task in processes:
            try:
                _add_nameless(task, nameless)
            except PermissionError:
                hiding.add(task)  # It is just ending, or runs a program that may not be read.
            except (FileNotFoundError, ProcessLookupError):
                continue
        if hiding & self._hiding:
            return "it ran a program that cannot be read, and so cannot be watched"
        self._hiding = hiding
        plan, unseen = self._plan, sum(nameless.values())
        used = disk.measure(self._folder, WRITABLE, plan.disk_files)
        return used._replace(size=used.size + unseen).excess(plan.disk_bytes, plan.disk_files)


def rest_after(cost: float) -> float:
    """The seconds for which a command may run after a look that took `cost` seconds of CPU."""
    return min(max(LOOK_SECONDS, _REST_FACTOR * cost), _LONGEST_REST_SECONDS)


def _next_look(began: float) -> float:
    return time.monotonic() + rest_after(time.process_time() - began)


def _processes(tasks: Iterable[int]) -> dict[int, dict[bytes, int]]:
    """The status of one thread of each process. A first thread that has ended shows nothing."""
    found: dict[int, tuple[int, dict[bytes, int]]] = {}
    known: set[int] = set()
    for task in sorted(tasks):
        if task not in known and b"RssAnon" in (status := _numbers(f"/proc/{task}/status")):
            found.setdefault(status[b"Tgid"], (task, status))
            if status[b"Threads"] > 1:
                with suppress(OSError):
                    known.update(map(int, os.listdir(f"/proc/{task}/task")))
    return dict(found.values())


def _numbers(path: str) -> dict[bytes, int]:
    try:
        with open(path, "rb", buffering=0) as file:
            rows = [line.split() for line in file.read().split(b"\n")]
    except OSError:
        return {}
    return {row[0][:-1]: int(row[1]) for row in rows if len(row) > 1 and row[1].isdigit()}


def _add_nameless(task: int, sizes: dict[int, int]) -> None:
    """Add, by inode, the deleted files and the shared memory that a process keeps alive."""
    for name in os.listdir(f"/proc/{task}/fd"):
        with suppress(FileNotFoundError):
            status = os.stat(f"/proc/{task}/fd/{name}")
            if status.st_nlink == 0 and stat.S_ISREG(status.st_mode):
                sizes[status.st_ino] = max(sizes.get(status.st_ino, 0), status.st_blocks * 512)
    with open(f"/proc/{task}/maps", "rb", buffering=0) as file:
        maps = file.read()
    for line in maps.split(b"\n") if b" (deleted)\n" in maps else ():
        if line.endswith(b" (deleted)"):
            span, _, offset, _, inode, _ = line.split(None, 5)
            start, end = (int(address, 16) for address in span.split(b"-"))
            sizes[int(inode)] = max(sizes.get(int(inode), 0), int(offset, 16) + end - start)
