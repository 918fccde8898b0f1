"""The keepers that no job is using, within a budget of memory."""

import os
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from patchbench import limits
from patchbench.backends.interface import CalledOff
from patchbench.backends.project.keeper import Keeper
from patchbench.errors import InputError

BUDGET_VARIABLE = "PATCHBENCH_WARM_MIB"


def budget_bytes() -> int:
    text = os.environ.get(BUDGET_VARIABLE, "").strip()
    if text and not (text.isascii() and text.isdigit()):
        raise InputError(f"{BUDGET_VARIABLE} must be a whole number, such as 4096, not {text!r}")
    return int(text) * limits.MIB if text else default_budget()


def default_budget(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    """A container sees all of its host's memory; its share is in the cgroup, version 2 or 1."""
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    for name in ("memory.max", "memory/memory.limit_in_bytes"):
        with suppress(OSError, ValueError):  # No such file, or "max".
            memory = min(memory, int((cgroup / name).read_text()))
    return max(limits.WARM_BYTES, memory // limits.WARM_SHARE)


class KeeperPool:
    def __init__(self, budget: int) -> None:
        self.budget = budget
        self._lock = threading.Lock()
        self._idle: dict[Keeper, Hashable] = {}  # the least recently used first
        self._lent: set[Keeper] = set()

    @contextmanager
    def lend(self, key: Hashable, make: Callable[[], Keeper]) -> Iterator[Keeper]:
        """An idle keeper of that key, or a new one. After an error it is not lent again."""
        while (keeper := self._take(key)) and not keeper.is_sound():
            keeper.close()
        keeper = keeper or make()
        with self._lock:
            self._lent.add(keeper)
        spare = [keeper]
        try:
            yield keeper
            spare = self._give_back(key, keeper)
        except CalledOff:
            spare = self._give_back(key, keeper)
            raise
        finally:
            if keeper in spare:
                self._lent.discard(keeper)
            for each in spare:
                each.close()

    def _take(self, key: Hashable) -> Keeper | None:
        with self._lock:
            for keeper in reversed(self._idle):
                if self._idle[keeper] == key:
                    del self._idle[keeper]
                    return keeper
        return None

    def _give_back(self, key: Hashable, keeper: Keeper) -> list[Keeper]:
        """Return those for which there is no room."""
        keeper.await_sweep()
        with self._lock:
            if keeper not in self._lent or keeper.memory > self.budget:
                return [keeper]
            self._lent.remove(keeper)
            self._idle[keeper] = key
            spare = []
            while sum(each.memory for each in self._idle) > self.budget:
                spare.append(next(iter(self._idle)))
                del self._idle[spare[-1]]
            return spare

    def close(self) -> None:
        """Close the idle keepers now, and the others after their jobs."""
        with self._lock:
            idle, self._idle, self._lent = self._idle, {}, set()
        for keeper in idle:
            keeper.close()
