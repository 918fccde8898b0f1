"""The bound on work under way, and the threads that wait for the grader on its behalf."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from patchbench.limits import QUEUED_STEPS
from patchbench.service.problems import BusyError

Result = TypeVar("Result")
PID_LIMITS = ("/sys/fs/cgroup/pids.max", "/sys/fs/cgroup/pids/pids.max")


def _affordable_threads() -> int:
    """Threads count against a container's process limit, and the grader needs its half."""
    for path in PID_LIMITS:
        try:
            return max(1, min(QUEUED_STEPS, int(Path(path).read_text()) // 2))
        except (OSError, ValueError):
            continue
    return QUEUED_STEPS


class Admission:
    def __init__(self) -> None:
        # A thread for everything admitted, made on demand: work that waited here instead would
        # be served in order of arrival, and never reach the grader's fair queue.
        self._threads = ThreadPoolExecutor(_affordable_threads(), "patchbench-step")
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
        return asyncio.get_running_loop().run_in_executor(self._threads, work, *args)

    async def drain(self) -> None:
        """Admit nothing more, and wait for what is under way."""
        self.closing = True
        if self.under_way:
            await self._empty.wait()

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
