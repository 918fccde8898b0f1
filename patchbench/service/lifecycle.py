"""Starting and stopping, the same under `patchbench serve` and under plain uvicorn."""

import asyncio
import gc
import logging
import resource
import signal
import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress
from types import FrameType

from patchbench.errors import SandboxError
from patchbench.limits import EPISODES
from patchbench.service.admission import Admission
from patchbench.service.host import Host
from patchbench.workspace import shell_support

log = logging.getLogger("patchbench.server")


def log_to_stderr() -> None:
    """Show PatchBench's log, unless whoever runs the app has set logging up already."""
    logger = logging.getLogger("patchbench")
    if not logger.hasHandlers():
        handler = logging.StreamHandler()
        handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
        logger.addHandler(handler)
        logger.setLevel(logging.INFO)


@asynccontextmanager
async def running(host: Host) -> AsyncIterator[None]:
    _allow_a_socket_an_episode()
    await asyncio.to_thread(_warm_up, host)
    # Otherwise each full collection walks all that OpenEnv imports, and every step waits for it.
    gc.freeze()
    try:
        with _draining_on_sigterm(host.admission):
            yield
    finally:
        host.admission.close()
        await asyncio.to_thread(host.episodes.close)
        host.grader.close()


def _allow_a_socket_an_episode() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 2 * EPISODES if hard == resource.RLIM_INFINITY else min(2 * EPISODES, hard)
    if 0 <= soft < wanted:
        with suppress(ValueError, OSError):  # macOS has a lower ceiling than it reports.
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def _warm_up(host: Host) -> None:
    """Start the fork server before the first patch comes. It warns if a guard is missing."""
    grader = host.grader
    with suppress(SandboxError):
        shell_support()  # Even with the shell off, since it removes what a killed server left.
    if cause := host.why_no_shell():
        log.info("the shell is off, because %s", cause)
    try:
        log.info("grading on %d workers with isolation %s", grader.workers, grader.isolation())
    except SandboxError as error:
        log.error("patches cannot be graded: %s", error)


@contextmanager
def _draining_on_sigterm(admission: Admission) -> Iterator[None]:
    """Hold SIGTERM back from uvicorn, which would close WebSockets with their steps unanswered."""
    stop = signal.getsignal(signal.SIGTERM)
    if threading.current_thread() is not threading.main_thread() or not callable(stop):
        yield
        return
    loop = asyncio.get_running_loop()

    def drain_then_stop(number: int, frame: FrameType | None) -> None:
        drained = asyncio.run_coroutine_threadsafe(admission.drain(), loop)
        drained.add_done_callback(lambda _: stop(number, None))

    signal.signal(signal.SIGTERM, drain_then_stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, stop)
