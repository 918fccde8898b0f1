"""Walking a folder that a stranger's code has filled, and may still be changing."""

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import suppress

DEEPEST = 128  # A walk holds two descriptors for each level.
_HANDLE = getattr(os, "O_PATH", 0) | os.O_DIRECTORY | os.O_NOFOLLOW
_GONE = (FileNotFoundError, NotADirectoryError)

# A path from the top, the descriptor of the folder that holds it, and what lstat says of it.
Found = tuple[str, int, os.stat_result]


def walk(above: int, name: str, enters: Callable[[str], bool], at: str = "") -> Iterator[Found]:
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
                yield path, handle, status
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


def excess(folder: int, parts: tuple[str, ...], size: int, files: int, more: int = 0) -> str | None:
    """The cap that these parts of a folder are over, with `more` bytes that have no name."""
    used, count, linked = more, 0, set()
    for part in parts:
        for path, _, status in walk(folder, part, bool):
            count += 1
            if status.st_ino not in linked:
                used += status.st_blocks * 512
            if status.st_nlink > 1:
                linked.add(status.st_ino)
            if count > files:
                return f"it made more than {files:,} files"
            if path.count("/") >= DEEPEST:
                return f"it nested folders more than {DEEPEST} deep"
    # A file that has just met RLIMIT_FSIZE counts as over, whatever else there is.
    return f"it wrote more than {size >> 20:,} MiB" if used >= size else None
