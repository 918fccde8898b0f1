"""Confinement in two steps: what the fork server gives up once, and what each child then adds."""

import _thread
import errno
import os
import resource
import sys
import threading
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any

from patchbench import limits
from patchbench.confinement import kernel, landlock, seccomp
from patchbench.confinement.readable import allowances

THREAD_STACK_BYTES = 4 * limits.MIB
# A bad moment, not a lack of the kernel's. Going on would leave a guard off for good.
_PASSING_FAULTS = (
    errno.EAGAIN,
    errno.EMFILE,
    errno.ENFILE,
    errno.ENOENT,
    errno.ENOMEM,
    errno.ENOSPC,
)
_CLOSE_RANGE = 436  # on every architecture
_RLIMITS = (
    (resource.RLIMIT_AS, limits.MEMORY_BYTES),
    (resource.RLIMIT_FSIZE, limits.DISK_BYTES),
    (resource.RLIMIT_NOFILE, limits.OPEN_FILES),
    (resource.RLIMIT_CORE, 0),
)


class Confinement:
    """Made in the fork server, which it confines. `missing` says what could not be had, and why."""

    def __init__(self, root: str, packages: str, off: Collection[str]) -> None:
        self.missing: dict[str, str] = {}
        self._bpf = b""
        self._landlock: landlock.Landlock | None = None
        self._rules: list[bytes] = []
        if kernel.LINUX:
            with suppress(OSError):  # Landlock and seccomp will then say that they are refused.
                kernel.forbid_new_privileges()
        steps: dict[str, Callable[[], None]] = {
            "rlimits": lambda: self._try_in_child(_set_rlimits),
            "seccomp": self._prepare_seccomp,
            "landlock": lambda: self._prepare_landlock(root, packages),
            "capabilities": kernel.drop_capabilities,
        }
        for name, step in steps.items():
            if name in off:
                self.missing[name] = "switched off"
            elif name != "rlimits" and not kernel.LINUX:
                self.missing[name] = "needs Linux"
            else:
                try:
                    step()
                except (OSError, ImportError, RuntimeError) as error:
                    if getattr(error, "errno", None) in _PASSING_FAULTS:
                        raise
                    self.missing[name] = str(error)
        _soften_limits()

    @staticmethod
    def _try_in_child(step: Callable[[], None]) -> None:
        pid = os.fork()
        if pid == 0:
            try:
                step()
                os._exit(0)
            finally:
                os._exit(1)
        if os.waitpid(pid, 0)[1]:
            raise RuntimeError("refused by the kernel")

    def _prepare_seccomp(self) -> None:
        bpf = seccomp.build_filter()
        self._try_in_child(lambda: kernel.load_seccomp(bpf))
        self._bpf = bpf

    def _prepare_landlock(self, root: str, packages: str) -> None:
        lock = landlock.Landlock()
        exact, short = allowances(packages)
        # The fork server removes its own root when it ends, which is a right on the folder above.
        own = [(root, landlock.OWN), (os.path.dirname(root), landlock.REMOVE_DIR)]
        lock.restrict([], exact + own)
        self._rules = [lock.rule(path, rights)[1] for path, rights in short]
        self._landlock = lock

    def enter(self, home: str, keep: tuple[int, int]) -> None:
        """Confine this child to `home`, with no descriptor open but 0, 1, 2 and `keep`."""
        if kernel.LINUX:
            kernel.die_with_parent()
        if self._landlock:
            self._landlock.restrict(self._rules, [(home, landlock.OWN)])
        # Opened afresh: locks and flags on the fork server's copy would last until the next patch.
        null = os.open(os.devnull, os.O_RDWR)
        for fd in range(3):
            os.dup2(null, fd)
        low, high = sorted(keep)
        os.closerange(3, low)
        os.closerange(low + 1, high)
        _close_from(high + 1)
        if "rlimits" not in self.missing:
            _set_rlimits()
        if self._bpf:
            kernel.load_seccomp(seccomp.for_process(self._bpf, os.getpid()))


def _close_from(first: int) -> None:
    # A Python that was built without close_range tries every number, up to a million.
    with suppress(OSError):
        if kernel.LINUX:
            kernel.syscall(_CLOSE_RANGE, first, 2**32 - 1, 0)
            return
    os.closerange(first, os.sysconf("SC_OPEN_MAX"))


def _set_rlimits() -> None:
    for which, most in _RLIMITS:
        hard = resource.getrlimit(which)[1]
        value = most if hard == resource.RLIM_INFINITY else min(most, hard)
        resource.setrlimit(which, (value, value))


def _soften_limits() -> None:
    """Let honest code meet the limits gracefully. None of this is a guard; the kernel is."""
    threading.stack_size(THREAD_STACK_BYTES)
    start = threading.Thread.start

    # An error at the same count every time, where the watchdog's kill would depend on timing.
    def start_within_limit(thread: threading.Thread) -> None:
        if max(_thread._count(), threading.active_count() - 1) >= limits.THREADS:
            raise RuntimeError(f"can't start new thread: the limit is {limits.THREADS}")
        start(thread)

    threading.Thread.start = start_within_limit  # type: ignore[method-assign, assignment]

    # seccomp cannot tell a child's own files from others, so it refuses these calls everywhere.
    # On its own files they do nothing instead, which keeps `shutil.copy` working.
    def skip_at_home(call: Callable[..., None]) -> Callable[..., None]:
        def tolerant(path: Any, *arguments: Any, **options: Any) -> None:
            try:
                call(path, *arguments, **options)
            except PermissionError:
                folder = options.get("dir_fd")
                name = f"/proc/self/fd/{path}" if isinstance(path, int) else os.fsdecode(path)
                start = "" if folder is None else f"/proc/self/fd/{folder}"
                real = os.path.realpath(os.path.join(start, name))
                if not f"{real}/".startswith(os.environ["HOME"] + "/"):
                    raise

        return tolerant

    # Before Landlock 3 the call `truncate` would reach any file, so seccomp refuses it too.
    def truncate(path: Any, length: int) -> None:
        fd = os.dup(path) if isinstance(path, int) else os.open(path, os.O_WRONLY)
        try:
            os.ftruncate(fd, length)
        finally:
            os.close(fd)

    if sys.platform == "linux":
        os.fchmod, os.truncate = skip_at_home(os.fchmod), truncate
        os.chmod, os.utime = skip_at_home(os.chmod), skip_at_home(os.utime)
