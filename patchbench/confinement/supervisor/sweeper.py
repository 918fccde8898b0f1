"""For a jail whose first process lives on, and forks one stranger's child after another."""

import os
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
            now = self._inheritance(self._family.first)
            self._original = self._original or now
            return now == self._original and len(self._family.live) == 1 and not self._holds_ports()
        return False

    def is_idle(self) -> bool:
        """Whether it has been swept, and nothing in it has run since this was last asked."""
        if self._original is None:
            return False
        before, self._cpu = self._cpu, self._family.cpu_seconds()
        return before == self._cpu

    def _inheritance(self, task: int) -> object:
        """What one process can change in another, and a fork passes on."""
        with open(f"/proc/{task}/limits", "rb", buffering=0) as limits:
            priority = os.getpriority(os.PRIO_PROCESS, task), os.sched_getscheduler(task)
            return priority, os.sched_getaffinity(task), limits.read()

    def _holds_ports(self) -> bool:
        """A closed connection keeps its port for a minute."""
        if not self._namespaced:
            return False
        counts = []
        for name in ("sockstat", "sockstat6"):
            with suppress(FileNotFoundError), open(f"/proc/net/{name}", "rb", buffering=0) as file:
                for row in map(bytes.split, file.read().splitlines()):
                    if row[0].startswith(b"TCP"):
                        counts += [row[row.index(k) + 1] for k in (b"inuse", b"tw") if k in row]
        return any(map(int, counts))
