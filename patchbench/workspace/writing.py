"""Writing into an episode's folder, where a command may have left anything at any path."""

import os
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress

from patchbench.errors import InputError
from patchbench.tasks.task import Changes
from patchbench.workspace.template import Template, folders_of

FOLDER = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW
_NEW = os.O_WRONLY | os.O_CREAT | os.O_EXCL


def fill(testbed: int, template: Template) -> int:
    """Write a task's files into an empty folder. Returns the file system's time at the end."""
    for folder in template.folders:
        os.mkdir(folder, 0o755, dir_fd=testbed)
    for path, (data, mode, time) in template.files.items():
        _create(testbed, path, data, mode, time)
    fill_with(testbed, template.git)
    return os.stat([*template.git][-1], dir_fd=testbed).st_ctime_ns


def fill_with(folder: int, files: Mapping[str, bytes]) -> None:
    for path in folders_of(files):
        os.mkdir(path, 0o755, dir_fd=folder)
    for path, data in files.items():
        _create(folder, path, data, 0o644)


def apply(testbed: int, changes: Changes) -> None:
    """A link or a pipe at a path is replaced, and is never followed or opened.

    Raises:
        InputError: before anything is written, if something of the agent's is in the way.
    """
    for path in changes:
        _check(testbed, path, changes)
    # Every text is on the disk before any file is touched, so a full disk changes nothing.
    drafts = {path: f".{os.urandom(8).hex()}" for path in changes if changes[path] is not None}
    try:
        for path, draft in drafts.items():
            _create(testbed, draft, (changes[path] or "").encode(), 0o644)
        for path in sorted(changes, key=drafts.__contains__):  # Removals make room first.
            *folders, name = path.split("/")
            with _inside(testbed, folders, make=path in drafts) as folder:
                if folder is not None:
                    _replace(testbed, drafts.get(path), folder, name)
    except OSError:
        for draft in drafts.values():
            with suppress(OSError):
                os.unlink(draft, dir_fd=testbed)
        raise


def forget_bytecode(folder: int, name: str) -> None:
    """Python would not notice a second edit that keeps the size, within the same second."""
    if name.endswith(".py"):
        with suppress(OSError), _inside(folder, ["__pycache__"]) as cache:
            for compiled in os.listdir(cache) if cache is not None else ():
                if compiled.startswith(name[:-2]):
                    os.unlink(compiled, dir_fd=cache)


def _check(testbed: int, path: str, changes: Changes) -> None:
    parts = path.split("/")
    for depth, name in enumerate(parts):
        here = "/".join(parts[: depth + 1])
        with _inside(testbed, parts[:depth]) as folder:
            mode = None if folder is None else _mode(folder, name)
        if mode is None or (here != path and changes.get(here, "") is None):
            return
        if here == path and stat.S_ISDIR(mode):
            raise InputError(f"{path} is a folder, so no file can be written there.")
        if here != path and not stat.S_ISDIR(mode):
            raise InputError(f"{here} is not a folder, so {path} cannot be written.")


def _replace(testbed: int, draft: str | None, folder: int, name: str) -> None:
    mode = _mode(folder, name)
    if draft:
        if mode and stat.S_ISREG(mode) and mode & stat.S_IXUSR:
            os.chmod(draft, 0o755, dir_fd=testbed)
        os.rename(draft, name, src_dir_fd=testbed, dst_dir_fd=folder)
    elif mode:
        os.unlink(name, dir_fd=folder)
    forget_bytecode(folder, name)


@contextmanager
def _inside(top: int, names: Iterable[str], make: bool = False) -> Iterator[int | None]:
    """The folder at the end of `names`, open to us, or None if a real one is not there."""
    folder = os.dup(top)
    try:
        for name in names:
            if (mode := _mode(folder, name)) is None and make:
                os.mkdir(name, 0o755, dir_fd=folder)
            elif mode is None or not stat.S_ISDIR(mode):
                yield None
                return
            elif mode & 0o700 != 0o700:
                os.chmod(name, stat.S_IMODE(mode) | 0o700, dir_fd=folder)
            above, folder = folder, os.open(name, FOLDER, dir_fd=folder)
            os.close(above)
        yield folder
    finally:
        os.close(folder)


def _mode(folder: int, name: str) -> int | None:
    try:
        return os.stat(name, dir_fd=folder, follow_symlinks=False).st_mode
    except FileNotFoundError:
        return None


def _create(folder: int, path: str, data: bytes, mode: int, time: int | None = None) -> None:
    descriptor = os.open(path, _NEW, mode, dir_fd=folder)
    try:
        written = os.write(descriptor, data)
        while written < len(data):
            written += os.write(descriptor, data[written:])
        if time is not None:
            os.utime(descriptor, (time, time))
    finally:
        os.close(descriptor)
