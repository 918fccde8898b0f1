"""Walking a folder that a stranger's code has filled, and may still be changing."""

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

DEEPEST = 128  # A walk holds two descriptors for each level.
_HANDLE = getattr(os, "O_PATH", 0) | os.O_DIRECTORY | os.O_NOFOLLOW
_GONE = (FileNotFoundError, NotADirectoryError)

Found = tuple[str, os.stat_result]  # a path from the top, and what lstat says of it


def walk(
    above: int, name: str, enters: Callable[[str], bool] = bool, at: str = ""
) -> Iterator[Found]:
    """Everything beneath the folder `name`, following no link and stopped by no folder's mode."""
    try:
        handle = os.open(name, _HANDLE, dir_fd=above)
    except _GONE:
        return
    itself, mode, folder = f"/proc/self/fd/{handle}", None, None
    try:
        try:
            folder = os.open(".", os.O_RDONLY, dir_fd=handle)
        except PermissionError:
            mode = stat.S_IMODE(os.fstat(handle).st_mode)
            os.chmod(itself, mode | 0o500)
            folder = os.open(".", os.O_RDONLY, dir_fd=handle)
        with os.scandir(folder) as entries:
            os.close(folder)  # The listing has a copy of its own.
            folder = None
            for entry in entries:
                try:
                    status = os.stat(entry.name, dir_fd=handle, follow_symlinks=False)
                except _GONE:
                    continue
                path = at + entry.name
                yield path, status
                if stat.S_ISDIR(status.st_mode) and path.count("/") < DEEPEST and enters(path):
                    yield from walk(handle, entry.name, enters, path + "/")
    except _GONE:
        return
    finally:
        if mode is not None:
            with suppress(OSError):
                os.chmod(itself, mode)
        if folder is not None:
            os.close(folder)
        os.close(handle)


@contextmanager
def opened(top: int, path: str) -> Iterator[int]:
    """A folder that `walk` found, when no command is running. It stays open to its owner."""
    folder = os.dup(top)
    try:
        for name in path.split("/"):
            above, folder = folder, os.open(name, _HANDLE, dir_fd=folder)
            os.close(above)
            if (mode := os.fstat(folder).st_mode) & 0o700 != 0o700:
                os.chmod(f"/proc/self/fd/{folder}", stat.S_IMODE(mode) | 0o700)
        yield folder
    finally:
        os.close(folder)


class Use(NamedTuple):
    size: int = 0  # bytes of disk
    files: int = 0
    too_deep: bool = False

    def excess(self, size: int, files: int) -> str | None:
        """The cap that this is over."""
        if self.too_deep:
            return f"it nested folders more than {DEEPEST} deep"
        if self.files > files:
            return f"its folders held more than {files:,} files"
        # A file that has just met RLIMIT_FSIZE counts as over, whatever else there is.
        return f"its folders held more than {size >> 20:,} MiB" if self.size >= size else None


def measure(folder: int, parts: tuple[str, ...], most_files: int) -> Use:
    """What these parts of a folder hold. Counting stops just past `most_files`."""
    size, files, linked = 0, 0, set()
    for part in parts:
        for path, status in walk(folder, part):
            files += 1
            if status.st_ino not in linked:
                size += status.st_blocks * 512
            if status.st_nlink > 1:
                linked.add(status.st_ino)
            if (too_deep := path.count("/") >= DEEPEST) or files > most_files:
                return Use(size, files, too_deep)
    return Use(size, files)
