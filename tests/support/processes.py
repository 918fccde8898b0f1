"""Looking at the processes and folders that a test's own grader has made."""

import os
import time
from contextlib import suppress
from pathlib import Path

from patchbench.backends.forked.packages import visible_packages
from patchbench.confinement.scratch import scratch_root


def eventually(condition, seconds=60):
    """Wait for a true value from `condition`, and return its last one."""
    deadline = time.monotonic() + seconds
    while not (value := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return value


def children(pid):
    """Zombies too."""
    found = set()
    with suppress(FileNotFoundError, ProcessLookupError):  # It may end while it is listed.
        for path in Path(f"/proc/{pid}/task").glob("*/children"):
            with suppress(OSError):
                found.update(map(int, path.read_text().split()))
    return found


def running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def descriptors(pid):
    return len(os.listdir(f"/proc/{pid}/fd"))


def fork_server(grader):
    """The pid and the directory of the grader's usual fork server."""
    with grader._forked.server(visible_packages()) as server:
        return server.pid, Path(os.readlink(f"/proc/{server.pid}/cwd"))


def notes(grader, pattern):
    """The files of that name in the folders of this process's children, on either backend."""
    forked = fork_server(grader)[1].glob(f"*/{pattern}")
    return [*forked, *Path(scratch_root()).glob(f"*/testbed/{pattern}")]


def writer_of(note):
    """The pid, as seen from here, of our descendant that works in the note's folder."""
    family = list(children(os.getpid()))
    for pid in family:
        family += children(pid)
    for pid in reversed(family):
        with suppress(OSError):
            if os.path.samefile(f"/proc/{pid}/cwd", note.parent):
                return pid
    raise LookupError(note)
