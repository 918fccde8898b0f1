"""Private folders that go when this process ends or, if it is killed, when the next one starts."""

import atexit
import fcntl
import glob
import os
import tempfile
import threading
from contextlib import suppress

from patchbench.confinement.cleanup import remove_tree

_PREFIX = "patchbench-jails-"
_lock = threading.Lock()
_roots: dict[int, str] = {}  # by process, since a fork must not remove its parent's


def scratch_folder() -> str:
    """A new, empty folder. Remove it with `cleanup.remove_tree`."""
    return tempfile.mkdtemp(dir=scratch_root(), prefix="")


def scratch_root() -> str:
    with _lock:
        root = _roots.get(os.getpid())
        while not (root and os.path.isdir(root)):  # Someone may have emptied TMPDIR.
            root = _roots[os.getpid()] = _claim()
        return root


def _claim() -> str:
    """Make a root and lock it. The kernel drops the lock with us, which marks it as abandoned."""
    temporary = os.path.realpath(tempfile.gettempdir())
    os.makedirs(temporary, exist_ok=True)
    for other in glob.glob(f"{glob.escape(temporary)}/{_PREFIX}*"):
        _remove_if_abandoned(other)
    root = tempfile.mkdtemp(dir=temporary, prefix=_PREFIX)
    with suppress(FileNotFoundError):  # Another process took it for abandoned, and we try again.
        fcntl.flock(os.open(root, os.O_RDONLY), fcntl.LOCK_EX)
    return root


def _remove_if_abandoned(root: str) -> None:
    with suppress(OSError):
        descriptor = os.open(root, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
        try:
            if os.fstat(descriptor).st_uid == os.geteuid():
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                remove_tree(root)
        finally:
            os.close(descriptor)


@atexit.register
def _remove_own() -> None:
    if root := _roots.get(os.getpid()):
        remove_tree(root)


os.register_at_fork(
    before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
)
