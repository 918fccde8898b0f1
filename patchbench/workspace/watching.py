"""Knowing that a command changed nothing, without a look at every file.

Most commands only read, and a walk through a large project takes several times as long as they do.
"""

import os
import threading
import weakref
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from inotify_simple import INotify, flags

_CHANGES = flags.CREATE | flags.DELETE | flags.MOVED_FROM | flags.MOVED_TO | flags.ATTRIB
_CHANGES |= flags.MODIFY | flags.CLOSE_WRITE  # A write through a mapping shows only as the second.
_CHANGES |= flags.MOVE_SELF | flags.DELETE_SELF
# One event a folder, so that no command can flood the queue that all episodes share.
_MASK = _CHANGES | flags.ONESHOT | flags.ONLYDIR | flags.DONT_FOLLOW
_SHARE = 4  # The user's other programs need watches too, so we take a quarter at most.


class _Watches:
    """One for the whole process, since the kernel gives a user only a few."""

    def __init__(self) -> None:
        self.most = int(Path("/proc/sys/fs/inotify/max_user_watches").read_text()) // _SHARE
        self.kernel = INotify()
        self.owners: weakref.WeakValueDictionary[int, Watch] = weakref.WeakValueDictionary()

    def deliver(self) -> None:
        for event in self.kernel.read(timeout=0):
            if event.mask & flags.Q_OVERFLOW:
                for owner in self.owners.values():
                    owner.is_whole = False
            elif struck := self.owners.pop(event.wd, None):
                struck.is_whole = False


_lock = threading.Lock()
_watches = cache(_Watches)
os.register_at_fork(
    before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
)
os.register_at_fork(after_in_child=_watches.cache_clear)


class Watch:
    """On some folders. The kernel forgets each one when it is removed."""

    def __init__(self) -> None:
        self.is_whole = False

    def renew(self, top: str, folders: Iterable[str]) -> None:
        """Watch `top` and these folders in it from now on, if there are watches to spare."""
        paths = [top, *(f"{top}/{folder}" for folder in folders)]
        with _lock, suppress(OSError):
            self.is_whole, watches = False, _watches()
            watches.deliver()
            if len(watches.owners) + len(paths) <= watches.most:
                for path in paths:
                    watches.owners[watches.kernel.add_watch(path, _MASK)] = self
                self.is_whole = True

    def saw_nothing(self) -> bool:
        """Whether no entry of those folders has changed, unless under a name from elsewhere."""
        with _lock:
            if self.is_whole:
                _watches().deliver()
            return self.is_whole
