"""What a command did to an episode's folder, as data that can be laid over another folder.

It covers the project with its `.git`, and `/tmp`. No link is followed, in either direction.
"""

import base64
import os
import stat
import time
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from patchbench import limits
from patchbench.confinement import disk
from patchbench.confinement.cleanup import remove_tree
from patchbench.errors import InputError
from patchbench.workspace import standby
from patchbench.workspace.reading import read_bytes
from patchbench.workspace.workspace import Workspace

PARTS = ("testbed", "tmp")
TICK_SECONDS = 0.001

# By path, its mode and its packed content (a link's is its target). None: nothing is there.
Snapshot = dict[str, tuple[int, str] | None]
Survey = Mapping[str, os.stat_result]


def survey(workspace: Workspace) -> Survey:
    """How the folder stands, to compare it with later."""
    with _top(workspace) as top:
        return _survey(top)


def changes_since(workspace: Workspace, before: Survey) -> tuple[Snapshot, Survey]:
    """Past `SNAPSHOT_BYTES`, the largest files that are not Python count as removed."""
    with _top(workspace) as top:
        now = _survey(top)
        snapshot: Snapshot = dict.fromkeys(sorted(before.keys() - now.keys()))
        changed = [p for p in now if p not in before or _signature(now[p]) != _signature(before[p])]
        room = limits.SNAPSHOT_BYTES
        for path in sorted(changed, key=lambda p: (not p.endswith(".py"), now[p].st_size)):
            status = now[path]
            size = status.st_size if stat.S_ISREG(status.st_mode) else 0
            if size <= room:
                snapshot[path], room = (status.st_mode, _packed(top, path, status)), room - size
            else:
                snapshot[path] = None
    return snapshot, now


def restore(workspace: Workspace, snapshot: Snapshot) -> None:
    """Do to this folder what was done to the one that `snapshot` was taken of."""
    with _top(workspace, to_change=True) as top:
        for path in sorted(snapshot):  # A folder comes before what it holds.
            above, _, name = path.rpartition("/")
            if above.partition("/")[0] not in PARTS or {"", ".", ".."} & set(path.split("/")):
                raise InputError(f"{path!a:.200} is no path in an episode's folder")
            # What a removed or replaced folder held has gone with it.
            with suppress(FileNotFoundError, NotADirectoryError), disk.opened(top, above) as folder:
                _put(folder, name, snapshot[path])


@contextmanager
def _top(workspace: Workspace, to_change: bool = False) -> Iterator[int]:
    with workspace.folder() as path:
        if to_change:
            standby.cancel(path)  # Its mounts may stand on what is replaced.
        top = os.open(path, os.O_RDONLY | os.O_DIRECTORY)
        try:
            yield top
        finally:
            os.close(top)


def _survey(top: int) -> Survey:
    found = {
        path: status
        for part in PARTS
        for path, status in disk.walk(top, part, _is_kept, f"{part}/")
        if _is_kept(path)
    }
    # A file system's clock is coarse. Once it has moved on, no further change can go unnoticed.
    os.utime(top)
    surveyed = os.fstat(top).st_ctime_ns
    while os.fstat(top).st_ctime_ns == surveyed:
        time.sleep(TICK_SECONDS)
        os.utime(top)
    return found


def _is_kept(path: str) -> bool:
    """Every run of pytest writes these two again."""
    return not (path.endswith("/__pycache__") or path.startswith("tmp/pytest-of-"))


def _signature(status: os.stat_result) -> tuple[int, ...]:
    if stat.S_ISDIR(status.st_mode):
        return (status.st_mode,)
    return status.st_mode, status.st_ino, status.st_size, status.st_ctime_ns


def _packed(top: int, path: str, status: os.stat_result) -> str:
    above, _, name = path.rpartition("/")
    data = b""
    with disk.opened(top, above) as folder:
        if stat.S_ISREG(status.st_mode):
            data = read_bytes(folder, name, status)
        elif stat.S_ISLNK(status.st_mode):
            data = os.readlink(os.fsencode(name), dir_fd=folder)
    return base64.b64encode(zlib.compress(data)).decode()


def _put(folder: int, name: str, entry: tuple[int, str] | None) -> None:
    mode = entry[0] if entry else 0
    with suppress(FileNotFoundError):
        if not stat.S_ISDIR(os.stat(name, dir_fd=folder, follow_symlinks=False).st_mode):
            os.unlink(name, dir_fd=folder)
        elif not stat.S_ISDIR(mode):
            remove_tree(f"/proc/self/fd/{folder}/{name}")
    try:
        data = zlib.decompress(base64.b64decode(entry[1])) if entry else b""
    except (ValueError, zlib.error):
        raise InputError(f"the stored copy of {name!a:.200} is damaged; start a new run") from None
    if stat.S_ISDIR(mode):
        with suppress(FileExistsError):
            os.mkdir(name, dir_fd=folder)
        os.chmod(name, mode & 0o777 | 0o700, dir_fd=folder)  # Its files are still to come.
    elif stat.S_ISLNK(mode):
        os.symlink(data, name, dir_fd=folder)
    elif stat.S_ISFIFO(mode):
        os.mkfifo(name, mode & 0o777, dir_fd=folder)
    elif stat.S_ISREG(mode):
        with open(os.open(name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, dir_fd=folder), "wb") as file:
            file.write(data)
            os.fchmod(file.fileno(), mode & 0o777)
