"""Without namespaces: what the supervisor does to files on a command's behalf.

Landlock does not guard modes, owners or times, so those are changed here, inside the jail only.
It cannot tell a command's terminals from the user's either, so /dev/pts stays closed, and the call
by which the C library opens a new terminal is served here.
"""

import ctypes
import errno
import os
import stat
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from patchbench.confinement.kernel import libc
from patchbench.confinement.supervisor.wire import WRITABLE

_AT_CWD, _AT_NO_FOLLOW, _AT_EMPTY_PATH = -100, 0x100, 0x1000
_PATH_BYTES = 4096


class Opened(NamedTuple):
    """A descriptor to hand to the caller."""

    descriptor: int
    flags: int


class Call(NamedTuple):
    task: int
    arguments: list[int]
    folder: str
    lead: Callable[[bytes], bytes]

    def integer(self, index: int) -> int:
        return ctypes.c_int(self.arguments[index]).value  # The kernel ignores the upper half too.

    def memory(self, index: int, size: int) -> bytes:
        descriptor = os.open(f"/proc/{self.task}/mem", os.O_RDONLY)
        try:
            return os.pread(descriptor, size, self.arguments[index])
        except (OSError, OverflowError):
            raise OSError(errno.EFAULT, "bad address") from None
        finally:
            os.close(descriptor)

    def path(self, index: int) -> bytes:
        path, ended, _ = self.memory(index, _PATH_BYTES).partition(b"\0")
        if not ended:
            raise OSError(errno.ENAMETOOLONG, "the path is too long")
        return self.lead(path)


@contextmanager
def _own_file(call: Call, start: int, path: bytes | None, flags: int = 0) -> Iterator[bytes]:
    """A name that stays with the file which the caller means, if that file is in its jail."""
    own = b"/proc/%d/" % call.task
    base = own + (b"cwd" if start == _AT_CWD else b"fd/%d" % start)
    no_follow = os.O_NOFOLLOW if flags & _AT_NO_FOLLOW else 0
    if path is None or (not path and flags & _AT_EMPTY_PATH):
        path, no_follow = base, 0
    elif path.startswith(b"/dev/fd/"):
        path = own + path.removeprefix(b"/dev/")
    elif path.startswith(b"/proc/self/"):
        path = own + path.removeprefix(b"/proc/self/")
    elif path and not path.startswith(b"/"):
        path = base + b"/" + path
    descriptor = os.open(path, os.O_PATH | no_follow)
    try:
        name = b"/proc/self/fd/%d" % descriptor
        # Landlock lets no file be linked or moved into the jail, so the place tells whose it is.
        place = os.fsdecode(os.readlink(name)) + "/"
        if not place.startswith(tuple(f"{call.folder}/{part}/" for part in WRITABLE)):
            raise PermissionError(errno.EPERM, "the file is outside the jail")
        yield name
    finally:
        os.close(descriptor)


def _chmod(call: Call, start: int, path: bytes | None, mode: int) -> int:
    with _own_file(call, start, path) as name:
        os.chmod(name, stat.S_IMODE(call.arguments[mode] & 0xFFFF))
    return 0


def _chown(call: Call, start: int, path: bytes | None, user: int, flags: int = 0) -> int:
    with _own_file(call, start, path, flags) as name:
        os.chown(name, call.integer(user), call.integer(user + 1))
    return 0


def _utimensat(call: Call) -> int:
    path = call.path(1) if call.arguments[1] else None
    size = struct.calcsize("4l")
    times = call.memory(2, size).ljust(size, b"\0") if call.arguments[2] else None
    with _own_file(call, call.integer(0), path, call.integer(3)) as name:
        if libc.utimensat(_AT_CWD, name, times, 0):  # os.utime cannot leave one time as it is.
            raise OSError(ctypes.get_errno(), "cannot set the times")
    return 0


def _truncate(call: Call) -> int:
    with _own_file(call, _AT_CWD, call.path(0)) as name:
        os.truncate(name, call.arguments[1])
    return 0


def _open_terminal(call: Call) -> Opened:
    """The other end of a pseudo-terminal whose master the caller holds."""
    number = _terminal_number(call)
    descriptor = os.open(f"/dev/pts/{number}", os.O_RDWR | os.O_NOCTTY)
    try:
        # Had the caller closed the master meanwhile, the number could be someone else's by now.
        if _terminal_number(call) != number:
            raise OSError(errno.EIO, "the terminal was closed")
    except OSError:
        os.close(descriptor)
        raise
    return Opened(descriptor, call.integer(2) & os.O_CLOEXEC)


def _terminal_number(call: Call) -> int:
    with open(f"/proc/{call.task}/fdinfo/{call.integer(0)}", "rb") as file:
        for line in file:
            if line.startswith(b"tty-index:"):
                return int(line.split()[1])
    raise OSError(errno.ENOTTY, "not the master of a terminal")


HANDLERS: dict[str, Callable[[Call], Opened | int]] = {
    "chmod": lambda call: _chmod(call, _AT_CWD, call.path(0), 1),
    "fchmod": lambda call: _chmod(call, call.integer(0), None, 1),
    "fchmodat": lambda call: _chmod(call, call.integer(0), call.path(1), 2),
    "chown": lambda call: _chown(call, _AT_CWD, call.path(0), 1),
    "lchown": lambda call: _chown(call, _AT_CWD, call.path(0), 1, _AT_NO_FOLLOW),
    "fchown": lambda call: _chown(call, call.integer(0), None, 1),
    "fchownat": lambda call: _chown(call, call.integer(0), call.path(1), 2, call.integer(4)),
    "utimensat": _utimensat,
    "truncate": _truncate,
    "ioctl": _open_terminal,
}
