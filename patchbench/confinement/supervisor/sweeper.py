"""For a jail whose first process lives on, and forks one stranger's child after another."""

import os
import signal
from contextlib import suppress

from patchbench.confinement.supervisor.family import Family


class Sweeper:
    def __init__(self, family: Family, namespaced: bool) -> None:
        self._family, self._namespaced = family, namespaced
        self._original: object = None
        self._cpu = -1.0

    def sweep(self) -> bool:
        """End the children. Return whether the next would start out as the first did."""
        self._family.sweep()
        with suppress(OSError):
            now = self._state(self._family.first)
            self._original = self._original or now
            return now == self._original and len(self._family.live) == 1 and not self._holds_ports()
        return False

    def is_idle(self) -> bool:
        """Whether it has been swept, and nothing in it has run since this was last asked."""
        if self._original is None:
            return False
        before, self._cpu = self._cpu, self._family.cpu_seconds()
        return before == self._cpu

    def _state(self, task: int) -> object:
        """What one process can change in another."""
        priority = os.getpriority(os.PRIO_PROCESS, task), os.sched_getscheduler(task)
        masks = [row[1] for row in _rows(f"/proc/{task}/status") if row[0].endswith(b"Pnd:")]
        signals = [int(mask, 16) & ~(1 << signal.SIGCHLD - 1) for mask in masks]
        return priority, os.sched_getaffinity(task), _rows(f"/proc/{task}/limits"), signals

    def _holds_ports(self) -> bool:
        """A closed connection keeps its port for a minute."""
        counts = []
        for name in ("sockstat", "sockstat6") if self._namespaced else ():
            with suppress(FileNotFoundError):
                for row in (row for row in _rows(f"/proc/net/{name}") if row[0][:3] == b"TCP"):
                    counts += [row[row.index(k) + 1] for k in (b"inuse", b"tw") if k in row]
        return any(map(int, counts))


def _rows(path: str) -> list[list[bytes]]:
    with open(path, "rb", buffering=0) as file:
        return list(filter(None, map(bytes.split, file.read().splitlines())))
