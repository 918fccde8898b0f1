"""Reading an episode's folder back after a command. Only files that look changed are opened."""

import os
import stat
import time
from collections.abc import Mapping
from typing import NamedTuple

from patchbench import limits
from patchbench.confinement import disk
from patchbench.tasks.protection import is_litter, is_plain
from patchbench.tasks.task import Task
from patchbench.text import printable
from patchbench.workspace.state import State
from patchbench.workspace.template import Original
from patchbench.workspace.writing import forget_bytecode

_CACHES = {
    ".git", "__pycache__", ".pytest_cache", ".hypothesis", ".mypy_cache", ".ruff_cache", ".tox",
    ".nox", ".venv",
}  # fmt: skip
# A file system's clock is coarse, so a file that was written this lately can change unnoticed.
_SETTLED_NANOSECONDS = 2 * 10**9


class _Reading(NamedTuple):
    signature: tuple[int, ...] | None  # None if the file must be read again in any case
    text: str | None  # None if it is no text
    is_original: bool


class Reader:
    def __init__(
        self, originals: Mapping[str, Original], folders: Mapping[str, None], filled: int
    ) -> None:
        """`filled` is the file system's time when the originals had been written."""
        self._originals, self._folders, self._filled = originals, folders, filled
        self._readings: dict[str, _Reading] = {}
        self.entered: list[str] = []  # the folders that the last reading looked into

    def state(self, folder: int, task: Task) -> State:
        """`folder` holds `testbed`, and no command is running in it."""
        differing, missing = self._survey(folder)
        changes: dict[str, str | None] = dict.fromkeys(missing)
        unreadable, other_mode = set(), set()
        readings: dict[str, _Reading] = {}
        room = limits.WORKSPACE_TEXT_BYTES
        for count, path in enumerate(sorted(differing, key=self._precedence)):
            status, original = differing[path], self._originals.get(path)
            if count >= limits.WORKSPACE_FILES + limits.PATHS_SHOWN and not original:
                break  # Enough of the rest has been named as left out.
            reading, is_wanted = None, count < limits.WORKSPACE_FILES and is_plain(path)
            if stat.S_ISREG(status.st_mode) and (original or is_wanted):
                reading = readings[path] = self._read(folder, path, status, room)
            if original and reading and reading.is_original:
                if (status.st_mode ^ original.mode) & stat.S_IXUSR:
                    other_mode.add(path)
            elif reading and reading.text is not None:
                changes[path] = reading.text
                room -= status.st_size
            else:
                unreadable.add(path if original else printable(path, keep=""))
        self._readings = readings
        return State(task, changes, frozenset(unreadable), frozenset(other_mode))

    def _survey(self, folder: int) -> tuple[dict[str, os.stat_result], list[str]]:
        """All that is not an untouched original, and the originals that are gone."""
        differing, present, self.entered = {}, set(), []
        for path, status in disk.walk(folder, "testbed", self._enters):
            if original := self._originals.get(path):
                if stat.S_ISDIR(status.st_mode):
                    continue
                present.add(path)
                if status.st_ctime_ns <= self._filled and status.st_mtime == original.time:
                    continue
            elif stat.S_ISDIR(status.st_mode) and (path in self._folders or _is_followed(path)):
                continue
            differing[path] = status
        if len(present) == len(self._originals):
            return differing, []
        return differing, [path for path in self._originals if path not in present]

    def _enters(self, path: str) -> bool:
        is_cache = path.rpartition("/")[2] in _CACHES
        if enters := path in self._folders or (_is_followed(path) and not is_cache):
            self.entered.append(path)
        return enters

    def _precedence(self, path: str) -> tuple[bool, bool, bool, int, str]:
        """Past the limits, the task's own files and new code beside them are the last to go."""
        above = path.rpartition("/")[0]
        is_apart = bool(above) and above not in self._folders
        return path not in self._originals, path[-3:] != ".py", is_apart, is_litter(path), path

    def _read(self, folder: int, path: str, status: os.stat_result, room: int) -> _Reading:
        signature = (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        original, known = self._originals.get(path), self._readings.get(path)
        fits = status.st_size <= min(limits.PATCH_BYTES, room)
        if not fits and not (original and status.st_size == len(original.data)):
            return _Reading(None, None, False)
        if known and known.signature == signature and (fits or known.is_original):
            return known
        above, _, name = f"testbed/{path}".rpartition("/")
        with disk.opened(folder, above) as holder:
            data = read_bytes(holder, name, status)
            is_original = original is not None and data == original.data
            text = _text(data) if fits and not is_original else None
            if known and (text, is_original) != known[1:]:
                forget_bytecode(holder, name)
        is_settled = fits and time.time_ns() - status.st_ctime_ns > _SETTLED_NANOSECONDS
        return _Reading(signature if is_settled else None, text, is_original)


def _is_followed(folder: str) -> bool:
    """A folder that is not is left out as one entry, with all that it holds."""
    return is_plain(folder) and folder.count("/") < disk.DEEPEST


def read_bytes(folder: int, name: str, status: os.stat_result) -> bytes:
    mode = stat.S_IMODE(status.st_mode)
    if not mode & stat.S_IRUSR:
        os.chmod(name, mode | stat.S_IRUSR, dir_fd=folder)
    descriptor = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
    try:
        if not mode & stat.S_IRUSR:
            os.fchmod(descriptor, mode)
        return os.read(descriptor, status.st_size)
    finally:
        os.close(descriptor)


def _text(data: bytes) -> str | None:
    try:
        return None if b"\0" in data else data.decode()
    except UnicodeDecodeError:
        return None
