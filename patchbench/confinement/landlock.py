"""Landlock: which files a process may touch.

The three system calls have the same numbers on every architecture. They are made directly because
each child builds a ruleset from descriptors that were opened ahead, which no binding offers.
"""

import os
import stat
import struct
from collections.abc import Iterable

from patchbench.confinement.kernel import syscall

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1

WRITE_FILE, READ_FILE, READ_DIR, REMOVE_DIR = 1 << 1, 1 << 2, 1 << 3, 1 << 4
_REMOVE_FILE, _MAKE_DIR, _MAKE_REG, _MAKE_FIFO, _MAKE_SYM = 1 << 5, 1 << 7, 1 << 8, 1 << 10, 1 << 12
_REFER, TRUNCATE = 1 << 13, 1 << 14
READ = READ_FILE | READ_DIR
# No executing, and no device nodes or sockets.
OWN = (
    READ | WRITE_FILE | TRUNCATE | REMOVE_DIR | _REMOVE_FILE | _REFER
    | _MAKE_DIR | _MAKE_REG | _MAKE_FIFO | _MAKE_SYM
)  # fmt: skip
_EXECUTE, _MAKE_SOCKET, _IOCTL_DEVICE = 1 << 0, 1 << 9, 1 << 15
# What a jailed command may do with programs, with devices, and in its folder.
RUN = READ | _EXECUTE
DEVICE = READ | WRITE_FILE | TRUNCATE | _IOCTL_DEVICE
WORK = OWN | _EXECUTE | _MAKE_SOCKET
_FILE_RIGHTS = READ_FILE | WRITE_FILE | TRUNCATE | _EXECUTE | _IOCTL_DEVICE
# From this version on, signals and abstract sockets can be kept inside the restricted processes.
_SCOPES_FROM, _SCOPES = 6, 0b11
# How many kinds of file access each version of the interface knows; five and later know 16.
_KNOWN_RIGHTS = {1: 13, 2: 14, 3: 15, 4: 15}


class Landlock:
    def __init__(self, scoped: bool = False) -> None:
        """Raises OSError where the kernel has no Landlock."""
        self.version = version = syscall(_CREATE_RULESET, None, 0, _ASK_VERSION)
        self._handled = (1 << _KNOWN_RIGHTS.get(version, 16)) - 1
        self._attributes = struct.pack("Q", self._handled)
        if scoped and version >= _SCOPES_FROM:
            self._attributes += struct.pack("QQ", 0, _SCOPES)

    def rule(self, path: str, rights: int) -> tuple[int, bytes]:
        """Open `path`; return the descriptor and a rule that is good while it stays open."""
        fd = os.open(path, os.O_PATH)
        if not stat.S_ISDIR(os.fstat(fd).st_mode):
            rights &= _FILE_RIGHTS
        return fd, struct.pack("=Qi", rights & self._handled, fd)

    def restrict(self, ready: Iterable[bytes], paths: Iterable[tuple[str, int]]) -> None:
        """Deny all but these rules and these (path, rights), on top of any earlier restriction."""
        enforce(self.ruleset(ready, paths))

    def ruleset(self, ready: Iterable[bytes], paths: Iterable[tuple[str, int]]) -> int:
        """A descriptor that any process can `enforce` on itself."""
        ruleset = syscall(_CREATE_RULESET, self._attributes, len(self._attributes), 0)
        for rule in ready:
            syscall(_ADD_RULE, ruleset, _PATH_BENEATH, rule, 0)
        for path, rights in paths:
            fd, rule = self.rule(path, rights)
            syscall(_ADD_RULE, ruleset, _PATH_BENEATH, rule, 0)
            os.close(fd)
        return ruleset


def enforce(ruleset: int) -> None:
    syscall(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
