"""Watching a child from outside, for the limits that the kernel cannot keep for us."""

import os
from contextlib import suppress
from dataclasses import dataclass

from patchbench import limits

_TICKS_A_SECOND = os.sysconf("SC_CLK_TCK") if hasattr(os, "sysconf") else 100
# Threads that are just ending still count in /proc.
_THREAD_SLACK = 16
# Reading the list of mappings is slow, and little can have been put in them sooner.
_MAPPINGS_AFTER_CPU_SECONDS = 0.05


@dataclass(frozen=True, slots=True)
class Usage:
    cpu: float = 0.0  # seconds
    queued: float = 0.0  # seconds ready to run, but waiting for a CPU
    threads: int = 0
    headless: bool = False  # its first thread has ended, and with it what /proc shows
    runnable: bool = False  # its first thread has a CPU, or waits for one


def usage(pid: int) -> Usage:
    """Zeros where there is no /proc, or no process any more."""
    try:
        with open(f"/proc/{pid}/stat", "rb", buffering=0) as file:
            fields = file.read().rpartition(b")")[2].split()
        cpu, threads = (int(fields[11]) + int(fields[12])) / _TICKS_A_SECOND, int(fields[17])
    except (OSError, IndexError):
        return Usage()
    queued = 0.0
    with suppress(OSError, IndexError), open(f"/proc/{pid}/schedstat", "rb", buffering=0) as file:
        queued = int(file.read().split()[1]) / 1e9
    return Usage(cpu, queued, threads, fields[0] == b"Z", fields[0] == b"R")


def breach(pid: int, used: Usage, home: str, given_files: int, given_bytes: int) -> str | None:
    """The limit that the child is over, beyond the files that it was given."""
    if used.threads > limits.THREADS + _THREAD_SLACK:
        return f"it started more than {limits.THREADS} threads"
    view = f"/proc/{pid}"
    if used.headless:
        with suppress(OSError):
            view += "/task/" + os.listdir(f"{view}/task")[-1]
    deleted = _deleted_but_open(view)
    if (
        used.cpu >= _MAPPINGS_AFTER_CPU_SECONDS
        and len(_nameless_mappings(view, home) - deleted.keys()) > limits.NAMELESS_MAPPINGS
    ):
        return f"it held more than {limits.NAMELESS_MAPPINGS} mappings that have no file"
    files, size = limits.DISK_FILES + given_files, limits.DISK_BYTES + given_bytes
    if not _fits(home, files, size - sum(deleted.values())):
        return (
            f"it wrote more than {limits.DISK_BYTES // limits.MIB} MiB or {limits.DISK_FILES} files"
        )
    return None


def _nameless_mappings(view: str, home: str) -> set[int]:
    """The inodes of shared memory and of deleted files, whose size /proc does not tell."""
    try:
        with open(f"{view}/maps", "rb") as file:
            rows = [line.split(None, 5) for line in file if line.endswith(b" (deleted)\n")]
    except OSError:
        return set()
    return {int(row[4]) for row in rows if row[5].startswith((b"/dev/zero", os.fsencode(home)))}


def _deleted_but_open(view: str) -> dict[int, int]:
    """Sizes, by inode."""
    sizes = {}
    with suppress(OSError), os.scandir(f"{view}/fd") as entries:
        for entry in entries:
            with suppress(OSError):
                status = entry.stat()
                if status.st_nlink == 0:
                    sizes[status.st_ino] = status.st_size
    return sizes


def _fits(home: str, files: int, size: int) -> bool:
    folders = [home]
    while folders and size >= 0:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    files -= 1
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
                    else:
                        size -= entry.stat(follow_symlinks=False).st_size
                    if files < 0:
                        return False
        except (FileNotFoundError, NotADirectoryError):
            continue  # It was removed while we looked.
        except OSError:
            return False  # Too deep or closed to us, and so a place to hide any amount.
    return size >= 0
