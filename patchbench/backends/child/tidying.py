"""Putting a keeper's folders back as they were before a patch ran in them."""

from __future__ import annotations

import os
import shutil
import stat
from collections.abc import Collection, Mapping
from typing import NamedTuple

_READ = os.O_RDONLY | os.O_NOFOLLOW | getattr(os, "O_NOATIME", 0)


class _Entry(NamedTuple):
    mode: int
    times: tuple[int, int]
    content: bytes | str | dict[str, _Entry | None]  # of a file, a link or a folder


class Snapshot:
    def __init__(
        self, roots: Collection[str], known: Mapping[str, bytes], unwanted: Collection[str]
    ) -> None:
        """`known` has contents that need no second copy. `restore` removes `unwanted` files."""
        self._known, self._unwanted = known, unwanted
        self._roots = {root: self._take(root) for root in roots}

    def _take(self, path: str) -> _Entry | None:
        """None for a read-only mount, such as a virtual environment that lies under /tmp."""
        status = os.lstat(path)
        content: bytes | str | dict[str, _Entry | None]
        if stat.S_ISLNK(status.st_mode):
            content = os.readlink(path)
        elif os.statvfs(path).f_flag & os.ST_RDONLY:
            return None
        elif stat.S_ISDIR(status.st_mode):
            names = (name for name in os.listdir(path) if f"{path}/{name}" not in self._unwanted)
            content = {name: self._take(f"{path}/{name}") for name in names}
        elif stat.S_ISREG(status.st_mode):
            content = _read(path, status.st_size)
            content = self._known[path] if self._known.get(path) == content else content
        else:
            raise OSError(f"{path} is not a file, a folder or a link")
        return _Entry(status.st_mode, (status.st_atime_ns, status.st_mtime_ns), content)

    def restore(self) -> None:
        """Raises if that is not simple. Nothing else may be running."""
        for root, entry in self._roots.items():
            _restore(root, entry)


def _read(path: str, size: int) -> bytes:
    fd = os.open(path, _READ)
    try:
        return os.read(fd, size + 1)
    finally:
        os.close(fd)


def _remove(path: str) -> None:
    (shutil.rmtree if stat.S_ISDIR(os.lstat(path).st_mode) else os.unlink)(path)


def _is_intact(path: str, status: os.stat_result, entry: _Entry) -> bool:
    if status.st_mode != entry.mode:
        return False
    if isinstance(entry.content, bytes):  # Times prove nothing: a mapping can write behind them.
        return status.st_nlink == 1 and _read(path, len(entry.content)) == entry.content
    return isinstance(entry.content, dict) or os.readlink(path) == entry.content


def _restore(path: str, entry: _Entry | None) -> None:
    if entry is None:
        if not os.statvfs(path).f_flag & os.ST_RDONLY or os.path.islink(path):
            raise OSError(f"{path} was replaced")
        return
    status = os.lstat(path)
    if not _is_intact(path, status, entry):
        raise OSError(f"{path} was changed")
    if isinstance(entry.content, dict):
        for name in set(os.listdir(path)) - entry.content.keys():
            _remove(f"{path}/{name}")
        for name, inner in entry.content.items():
            _restore(f"{path}/{name}", inner)
    if not isinstance(entry.content, bytes) or status.st_mtime_ns != entry.times[1]:
        os.utime(path, ns=entry.times, follow_symlinks=False)
    elif status.st_atime_ns != entry.times[0]:
        os.utime(path, ns=entry.times)
