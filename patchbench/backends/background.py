"""Work that makes later steps quick, done while other patches are graded."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

from patchbench.backends.interface import CalledOff, CheckJob
from patchbench.errors import UnmetNeedError


class Background:
    """One job at a time. Closing calls it off, and a later one may still start."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._thread: threading.Thread | None = None
        self._stop = threading.Event()

    def start_if_idle(self, work: Callable[[CheckJob], object], job: CheckJob) -> None:
        with self._lock:
            if not (self._thread and self._thread.is_alive()):
                arguments = (work, job, self._stop)
                self._thread = threading.Thread(target=_until, args=arguments, daemon=True)
                self._thread.start()

    def close(self) -> None:
        with self._lock:
            thread, stop, self._stop = self._thread, self._stop, threading.Event()
        stop.set()
        if thread:
            thread.join()


def _until(work: Callable[[CheckJob], object], job: CheckJob, stop: threading.Event) -> None:
    def on_tick(seconds: float, asleep: bool) -> None:
        if stop.is_set():
            raise CalledOff

    with suppress(CalledOff, UnmetNeedError):
        work(replace(job, on_tick=on_tick))
