"""Without namespaces: leading a command from /tmp and /dev/shm to folders of its own.

The host's are closed to it. So seccomp stops the calls that take a path, and where a path lies in
one of the two, the call is given another. Nothing here is a guard: Landlock judges the result.
"""

import ctypes
import os
from contextlib import suppress

from patchbench.confinement.kernel import syscall
from patchbench.confinement.supervisor.wire import Plan

_FIRST = "open creat stat lstat access readlink mkdir rmdir unlink mknod chdir execve statfs"
_SECOND = (
    "openat newfstatat statx faccessat faccessat2 readlinkat mkdirat unlinkat mknodat execveat"
)
# The positions of the paths among each call's arguments. Brokered calls are led by the broker.
PATHS: dict[str, tuple[int, ...]] = {
    **dict.fromkeys(_FIRST.split(), (0,)),
    **dict.fromkeys(_SECOND.split(), (1,)),
    **dict.fromkeys(("link", "rename", "symlink"), (0, 1)),
    **dict.fromkeys(("linkat", "renameat", "renameat2"), (1, 3)),
    "symlinkat": (0, 2),
}
# In the kernel's register set: how many there are, and which hold the call's number, the stack
# pointer, the result and the arguments.
_REGISTERS = {
    "x86_64": (27, 15, 19, 10, (14, 13, 12, 7)),
    "aarch64": (34, 8, 31, 0, (0, 1, 2, 3)),
}
_PEEK, _GET_REGISTERS, _SET_REGISTERS, _GENERAL = 2, 0x4204, 0x4205, 1
_RED_ZONE = 128  # A function may use this much below the stack pointer.
_PATH_BYTES = 4096


class Detours:
    def __init__(self, plan: Plan, calls: dict[str, int]) -> None:
        folder = os.fsencode(plan.folder)
        self._places = {b"/dev/shm/": folder + b"/shm/"}
        if plan.own_tmp:
            self._places[b"/tmp/"] = folder + b"/tmp/"
        # The jail itself or its virtual environment may lie in the host's /tmp.
        real = [os.fsencode(f"{path}/") for path in (plan.folder, *plan.shown, *dict(plan.links))]
        self._real = tuple(
            path[: path.find(b"/", len(place)) + 1]
            for place in self._places
            for path in real
            if path.startswith(place) and path != place
        )
        self._ptrace = calls["ptrace"]
        self._positions = {calls[name]: positions for name, positions in PATHS.items()}
        self._layout = _REGISTERS.get(os.uname().machine)
        self._registers = (ctypes.c_ulong * (self._layout[0] if self._layout else 0))()
        self._vector = (ctypes.c_ulong * 2)(
            ctypes.addressof(self._registers), ctypes.sizeof(self._registers)
        )
        self.pending: dict[int, dict[int, int]] = {}  # by task, the registers to put back

    def lead(self, path: bytes) -> bytes:
        for place, own in self._places.items():
            if (path + b"/").startswith(place) and not (path + b"/").startswith(self._real):
                return own + path[len(place) :]
        return path

    def enter(self, task: int) -> bool:
        """At the start of a call. Returns whether the task must stop again at its end."""
        if not self._layout:
            return False
        _, number, stack, _, arguments = self._layout
        registers, saved = self._registers, {}
        syscall(self._ptrace, _GET_REGISTERS, task, _GENERAL, self._vector)
        free = registers[stack] - _RED_ZONE
        for position in self._positions.get(registers[number], ()):
            register = arguments[position]
            with suppress(OSError, OverflowError):  # The kernel will refuse a bad address itself.
                if place := self._move(task, registers[register], free):
                    saved[register], registers[register], free = registers[register], place, place
        if saved:
            syscall(self._ptrace, _SET_REGISTERS, task, _GENERAL, self._vector)
            self.pending[task] = saved
        return bool(saved)

    def leave(self, task: int) -> None:
        """At the end of a call. A program may count on its registers being as it left them."""
        if self._layout and (saved := self.pending.pop(task, None)):
            syscall(self._ptrace, _GET_REGISTERS, task, _GENERAL, self._vector)
            for register in saved.keys() - {self._layout[3]}:
                self._registers[register] = saved[register]
            syscall(self._ptrace, _SET_REGISTERS, task, _GENERAL, self._vector)

    def _move(self, task: int, address: int, free: int) -> int | None:
        """If the path at `address` has a detour, write that below `free`, and return where."""
        word = ctypes.create_string_buffer(8)
        with suppress(OSError):  # A quick look spares most calls the rest.
            syscall(self._ptrace, _PEEK, task, address, word)
            if not word.raw.startswith((b"/tmp", b"/dev/shm")):
                return None
        memory = os.open(f"/proc/{task}/mem", os.O_RDWR)
        try:
            path = os.pread(memory, _PATH_BYTES, address).partition(b"\0")[0]
            if (other := self.lead(path)) == path:
                return None
            os.pwrite(memory, other + b"\0", place := free - len(other) - 1)
            return place
        finally:
            os.close(memory)
