"""The bound on work under way, and the threads that wait for the grader on its behalf."""

import asyncio
import itertools
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from patchbench.limits import QUEUED_STEPS
from patchbench.service.problems import BusyError

Result = TypeVar("Result")
JOBS_A_POOL = 2000
PID_LIMITS = ("/sys/fs/cgroup/pids.max", "/sys/fs/cgroup/pids/pids.max")


def _new_threads() -> ThreadPoolExecutor:
    """A thread for everything admitted, each made on demand.

    Work that waited here instead would be served in order of arrival, and never reach the grader's
    fair queue. But threads count against a container's process limit, which two of these pools
    and the grader must be able to share.
    """
    most = QUEUED_STEPS
    for path in PID_LIMITS:
        with suppress(OSError, ValueError):
            most = min(most, int(Path(path).read_text()) // 3 or 1)
    return ThreadPoolExecutor(most, "patchbench-step")


class Admission:
    def __init__(self) -> None:
        self._threads = _new_threads()
        self._jobs = itertools.count(1)
        self._empty = asyncio.Event()
        self.under_way = 0
        self.closing = False

    @contextmanager
    def admit(self, places: int = 1) -> Iterator[None]:
        if self.closing:
            raise BusyError("the server is shutting down")
        if self.under_way + places > QUEUED_STEPS:
            raise BusyError("the grading queue is full; try again shortly")
        self.under_way += places
        try:
            yield
        finally:
            self.under_way -= places
            if self.closing and not self.under_way:
                self._empty.set()

    def run(self, work: Callable[..., Result], *args: Any) -> Awaitable[Result]:
        if next(self._jobs) % JOBS_A_POOL == 0:
            # malloc keeps a cache for each thread until it ends. Hundreds of them, slowly filling,
            # would add tens of MiB over a long run. The old threads finish their work first.
            self._threads.shutdown(wait=False)
            self._threads = _new_threads()
        return asyncio.get_running_loop().run_in_executor(self._threads, work, *args)

    async def drain(self) -> None:
        """Admit nothing more, and wait for what is under way."""
        self.closing = True
        if self.under_way:
            await self._empty.wait()

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
