"""Without namespaces: the calls that Landlock cannot judge, which seccomp hands to the supervisor.

A call that names a process is let through if that process is the command's own. A call that names
a file is never judged and then let through, since another thread could change the path in between:
the supervisor opens the file, checks what it opened, and makes the change itself.
"""

import errno
import fcntl
import os
import struct
from contextlib import suppress

from patchbench.confinement.supervisor import files
from patchbench.confinement.supervisor.family import Family
from patchbench.confinement.supervisor.files import Call, Opened

# The calls whose first argument is a process, with 0 for the caller's own or for its group.
ON_A_PROCESS = (
    "kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo", "pidfd_open", "prlimit64",
    "sched_setaffinity", "sched_setscheduler", "sched_setparam", "sched_setattr",
)  # fmt: skip
BROKERED = (*ON_A_PROCESS, "setpriority", *files.HANDLERS)

_RECEIVE, _SEND, _ADD_DESCRIPTOR = 0xC0502100, 0xC0182101, 0x40182103
_REQUEST = struct.Struct("QIIiIQ6Q")
_LET_THROUGH = 1


class Broker:
    def __init__(self, listener: int, folder: str, family: Family, calls: dict[str, int]) -> None:
        self.listener, self._folder, self._family = listener, folder, family
        self._names = {number: name for name, number in calls.items()}

    def answer(self) -> None:
        request = bytearray(_REQUEST.size)
        with suppress(FileNotFoundError):  # The caller was interrupted or killed meanwhile.
            fcntl.ioctl(self.listener, _RECEIVE, request)
            key, task, _, number, _, _, *arguments = _REQUEST.unpack(request)
            call = Call(task, arguments, self._folder, self._family.detours.lead)
            try:
                result = self._decide(key, self._names[number], call)
                reply = (0, 0, _LET_THROUGH) if result is None else (result, 0, 0)
            except OSError as error:
                reply = (0, -(error.errno or errno.EPERM), 0)
            except (OverflowError, ValueError):
                reply = (0, -errno.EINVAL, 0)
            fcntl.ioctl(self.listener, _SEND, struct.pack("QqiI", key, *reply))

    def _decide(self, key: int, name: str, call: Call) -> int | None:
        """What the call returns, or None to let the kernel make it."""
        if name == "setpriority":
            if call.integer(0) != os.PRIO_PROCESS:
                raise PermissionError(errno.EPERM, "only a process can be named")
            return self._on_process(name, call.integer(1))
        if name in ON_A_PROCESS:
            return self._on_process(name, call.integer(0))
        result = files.HANDLERS[name](call)
        if not isinstance(result, Opened):
            return result
        try:
            addition = bytearray(struct.pack("Q4I", key, 0, result.descriptor, 0, result.flags))
            return int(fcntl.ioctl(self.listener, _ADD_DESCRIPTOR, addition))
        finally:
            os.close(result.descriptor)

    def _on_process(self, name: str, target: int) -> int | None:
        family = self._family
        if target == 0 or (target > 0 and family.has(target)):
            return None
        if name == "kill" and target < -1 and family.has_group(-target):
            return None
        if name == "kill" and family.has_zombie(target):
            return 0
        if name == "pidfd_open" and family.has_zombie(target):
            return None  # asyncio waits this way, for a child that may have ended already.
        raise ProcessLookupError(errno.ESRCH, "as in a namespace, no other process exists")
