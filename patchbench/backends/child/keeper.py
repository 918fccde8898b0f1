"""A process that has collected a project's tests, and forks a child for each patch.

It never sees a patch. The host sends it the two ends of a new channel on its control socket, and it
answers with a number: 0 once it has forked, and later the child's wait status.
"""

from __future__ import annotations

import fcntl
import gc
import os
import random
import signal
import socket
import stat
import struct
import tempfile
from array import array
from contextlib import suppress

from .channel import COMMANDS, CONTROL, EVENTS, STATUS
from .tidying import Snapshot


class OpenFiles:
    """A fork shares open files with its parent. Each child gets its own, in the same state."""

    def __init__(self) -> None:
        """Raises OSError if something is open that cannot be made again."""
        self._files: list[tuple[int, bool, int, int, str, bytes]] = []
        for fd in set(map(int, os.listdir("/proc/self/fd"))) - {COMMANDS, EVENTS, CONTROL}:
            try:
                status = os.fstat(fd)
            except OSError:
                continue  # the listing's own
            path, content = os.readlink(f"/proc/self/fd/{fd}"), b""
            if stat.S_ISREG(status.st_mode) and not status.st_nlink:  # as pytest's capture has
                path, content = f"#{status.st_ino}", os.pread(fd, status.st_size, 0)
            elif not stat.S_ISREG(status.st_mode) and path != os.devnull:
                raise OSError(f"importing the tests leaves {path.partition(':')[0]} open")
            flags, at = fcntl.fcntl(fd, fcntl.F_GETFL), os.lseek(fd, 0, os.SEEK_CUR)
            self._files.append((fd, os.get_inheritable(fd), flags, at, path, content))
        with open("/proc/self/maps") as maps:
            if any(line.split()[1] == "rw-s" for line in maps):
                raise OSError("importing the tests leaves shared memory open")
        self._temporary = tempfile.gettempdir()

    def let_go(self) -> None:
        """Or one child could write to them through /proc, and the next could read that."""
        null = os.open(os.devnull, os.O_RDWR)
        for fd in (COMMANDS, EVENTS, *(file[0] for file in self._files)):
            os.dup2(null, fd)
        os.close(null)

    def renew(self) -> None:
        made: dict[tuple[str, int], int] = {}  # Two numbers for one file stay so.
        for fd, inheritable, flags, at, path, content in self._files:
            flags &= os.O_ACCMODE | os.O_APPEND
            if (path, flags) not in made:
                name = f"{self._temporary}/.{path}" if path[0] == "#" else path
                new = made[path, flags] = os.open(name, flags | os.O_CREAT * (name != path), 0o600)
                if name != path:
                    os.unlink(name)
                    os.write(new, content)
                os.lseek(new, at, os.SEEK_SET)
            os.dup2(made[path, flags], fd, inheritable)
        for new in made.values():
            os.close(new)


def fork_on_request(snapshot: Snapshot, files: OpenFiles) -> None:
    """Returns only in a child, whose channel is then a new one."""
    control, here, chance = socket.socket(fileno=CONTROL), os.getcwd(), random.getstate()
    signal.setitimer(signal.ITIMER_PROF, 0)
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())
    files.let_go()
    gc.freeze()  # A collection in a child would otherwise copy every page.
    while True:
        _, rights, _, _ = control.recvmsg(1, socket.CMSG_SPACE(8))
        if not rights or not _tidied(snapshot):
            os._exit(1)
        ends = array("i", rights[0][2])
        child = os.fork()
        if not child:
            break
        for fd in ends:
            os.close(fd)
        control.sendall(struct.pack(STATUS, 0))
        control.sendall(struct.pack(STATUS, os.waitpid(child, 0)[1]))
    control.close()
    for fd, number in zip(ends, (COMMANDS, EVENTS)):
        os.dup2(fd, number, inheritable=False)
        os.close(fd)
    os.setpgid(0, 0)
    os.chdir(here)
    files.renew()
    random.setstate(chance)
    signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _tidied(snapshot: Snapshot) -> bool:
    """In a process of its own, so that nothing that the last patch wrote gets into a child."""
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:  # A child can make siblings.
            pass
    tidier = os.fork()
    if tidier:
        return os.waitpid(tidier, 0)[1] == 0
    try:
        snapshot.restore()
        os._exit(0)
    finally:
        os._exit(1)
