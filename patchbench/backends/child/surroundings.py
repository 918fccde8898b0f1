"""What a test can leave behind outside Python's objects: files, and the settings of its process."""

from __future__ import annotations

import _thread
import abc
import contextvars
import gc
import hashlib
import os
import stat
import sys
from collections.abc import Callable, Collection, Iterator
from typing import Any

from .forms import name_of, precision_of, title


def _signals(signal: Any) -> list[Any]:
    handlers = [title(signal.getsignal(number)) for number in range(1, 32)]
    return [*handlers, any(signal.getitimer(signal.ITIMER_REAL))]


# By module, how to ask for what it keeps in C.
_SETTINGS: dict[str, Callable[[Any], Any]] = {
    "_csv": lambda csv: (csv.field_size_limit(), csv.list_dialects()),
    "_locale": lambda locale: locale.setlocale(locale.LC_ALL),
    "_signal": _signals,
    "_socket": lambda socket: socket.getdefaulttimeout(),
    "_thread": lambda _: _thread._count(),
    "abc": lambda _: abc.get_cache_token(),
    "decimal": lambda decimal: precision_of(decimal.getcontext()),
    "gc": lambda _: gc.get_threshold(),
    "sys": lambda _: (sys.getrecursionlimit(), getattr(sys, "get_int_max_str_digits", int)()),
}


def settings() -> list[Any]:
    found = [repr(ask(sys.modules[name])) for name, ask in _SETTINGS.items() if name in sys.modules]
    free = os.dup(2)  # A file that is left open takes the lowest number.
    os.close(free)
    os.umask(mask := os.umask(0))
    pairs = contextvars.copy_context().items()
    variables = [pair for pair in pairs if name_of(type(pair[1])) != "decimal.Context"]
    variables.sort(key=lambda pair: pair[0].name)
    return [*found, free, mask, os.getcwd(), *(part for pair in variables for part in pair)]


class FileWatch:
    """Leaves out pytest's temporary folders, each of which is for one test alone."""

    def __init__(self, roots: Collection[str]) -> None:
        real = sorted(set(map(os.path.realpath, roots)))
        self._roots = [root for root in real if not any(root.startswith(f"{r}/") for r in real)]
        self._files = self._list()

    def add(self, folder: str) -> None:
        if folder not in self._roots:
            self._roots.append(folder)

    def doubt(self, path: Any) -> None:
        """Call this when a file is opened for writing. Its time is too coarse to tell that."""
        path = "" if isinstance(path, int) else os.path.abspath(os.fsdecode(path))
        if path in self._files:
            self._files[path] = ()

    def changes(self) -> list[str]:
        """A line for each file that differs since the last call."""
        old, self._files = self._files, self._list()
        paths = sorted({path for path, _ in old.items() ^ self._files.items()})
        return [f"{path}: {_content(path, self._files.get(path))}" for path in paths]

    def _list(self) -> dict[str, tuple[int, ...]]:
        return {path: facts for root in self._roots for path, facts in _walk(root)}


def _walk(folder: str) -> Iterator[tuple[str, tuple[int, ...]]]:
    # A virtual environment may be mounted under /tmp.
    if not os.path.isdir(folder) or os.statvfs(folder).f_flag & os.ST_RDONLY:
        return
    for entry in list(os.scandir(folder)):
        if not entry.name.startswith(("__pycache__", ".pytest", "pytest-of-")):
            status = entry.stat(follow_symlinks=False)
            if stat.S_ISDIR(status.st_mode):
                yield entry.path, (status.st_mode,)
                yield from _walk(entry.path)
            else:
                yield (
                    entry.path,
                    (status.st_mode, status.st_ino, status.st_size, status.st_ctime_ns),
                )


def _content(path: str, facts: tuple[int, ...] | None) -> str:
    if facts is None:
        return "gone"
    if not stat.S_ISREG(facts[0]):
        return f"{facts[0]} {os.readlink(path) if stat.S_ISLNK(facts[0]) else ''}"
    with open(path, "rb") as file:
        return f"{facts[0]} {hashlib.sha256(file.read()).hexdigest()}"
