"""Every process and thread of a command, followed with ptrace.

Tracing is what lets one design serve hosts with no namespaces and no cgroups, and a root user whom
RLIMIT_NPROC does not bind. A new process waits until it has been counted, no setsid or double fork
gets away, and the kernel ends them all if the supervisor dies. Ordinary calls are not traced.
"""

import ctypes
import os
import signal
import time
from contextlib import suppress

from patchbench.confinement.kernel import syscall
from patchbench.confinement.supervisor.detours import Detours

_CONTINUE, _FINISH_CALL, _EVENT_MESSAGE, _SEIZE, _LISTEN = 7, 24, 0x4201, 0x4206, 0x4208
_FORK, _VFORK, _CLONE, _EXEC, _SECCOMP, _STOP = 1, 2, 3, 4, 7, 128
_MARK_CALLS, _END_WITH_TRACER, _END_OF_CALL = 1, 1 << 20, signal.SIGTRAP | 0x80
_OPTIONS = sum(1 << event for event in (_FORK, _VFORK, _CLONE, _EXEC, _SECCOMP))
_OPTIONS |= _MARK_CALLS | _END_WITH_TRACER
_THREADS_TOO = 0x40000000
_PEEK = os.WEXITED | os.WSTOPPED | os.WNOHANG | os.WNOWAIT | _THREADS_TOO
_NICENESS = 10  # which leaves about a tenth of the usual share
_EVENTS_AT_ONCE = 64  # A storm of signals must not keep the supervisor from its other duties.


class Family:
    def __init__(self, first: int, most: int, ptrace: int, detours: Detours) -> None:
        self.first, self._most, self._ptrace, self.detours = first, most, ptrace, detours
        # None of these can be reaped before we have seen it end, so no id here is ever reused.
        self.live = {first}
        self.started = False
        self.crowded = False
        self.exit_code: int | None = None
        self._unreaped: set[int] = set()  # ended, but perhaps still holding an id as zombies
        self._cpu_of_ended = 0.0
        self._queued = 0.0
        self._waits: dict[int, int] = {}
        self._swept = False
        self._held: dict[
            int, tuple[int, int]
        ] = {}  # new tasks, each with the event that stopped it
        try:
            syscall(ptrace, _SEIZE, first, 0, _OPTIONS)
        except OSError as error:
            os.kill(first, signal.SIGKILL)
            raise OSError(error.errno, f"cannot trace a child: {error.strerror}") from None

    def attend(self) -> bool:
        """Let on the processes that wait for us. Returns whether more may be waiting."""
        for _ in range(_EVENTS_AT_ONCE):
            if self.exit_code is not None or self.crowded:
                return False
            if not (event := os.waitid(os.P_ALL, 0, _PEEK)):
                return False
            task = event.si_pid
            # Once it is reaped, nobody can tell.
            cpu = 0.0 if event.si_code == os.CLD_TRAPPED else _cpu_seconds(task)
            found, status = os.waitpid(task, os.WNOHANG | _THREADS_TOO)
            if found and os.WIFSTOPPED(status):
                self._resume(task, status >> 16, os.WSTOPSIG(status))
            elif found and task in self.live:
                self._cpu_of_ended += cpu
                self._ended(task, status)
        return True

    def end(self) -> None:
        """Returns when no process is left."""
        self._cpu_of_ended += sum(map(_cpu_seconds, self.live))
        for task in self.live:
            _kill(task)
        with suppress(ChildProcessError):
            while True:
                task, status = os.waitpid(-1, _THREADS_TOO)
                if os.WIFSTOPPED(status):
                    _kill(task)  # It was born as its parent was killed.
                else:
                    self._ended(task, status)
        self.live.clear()

    def sweep(self) -> None:
        """End all but the first process, unless that ends or the family gets crowded meanwhile.

        A child can be born as its parent is killed, and be heard of only later. So from now on no
        new task runs until its parent has named it.
        """
        self._swept = True
        while self.live != {self.first} and self.exit_code is None and not self.crowded:
            for task in self.live - {self.first}:
                _kill(task)
            os.waitid(os.P_ALL, 0, _PEEK & ~os.WNOHANG)
            self.attend()

    def has(self, task: int) -> bool:
        """Also true of a process so new that we have not yet seen it."""
        try:
            os.waitid(os.P_PID, task, _PEEK)
        except OSError:
            return False
        return True

    def has_zombie(self, task: int) -> bool:
        return task in self._unreaped and _exists(task)

    def has_group(self, group: int) -> bool:
        """A group never spans sessions, so one that holds a process of ours holds no other."""
        for task in (*self.live, *([group] if self.has(group) else [])):
            with suppress(OSError):
                if os.getpgid(task) == group:
                    return True
        return False

    def yield_after(self, seconds: float) -> None:
        """Give way to other work, once the family has used that much CPU."""
        if self.cpu_seconds() >= seconds:
            low = os.getpriority(os.PRIO_PROCESS, 0) + _NICENESS
            for task in self.live:
                with suppress(OSError):  # It has ended, or has gone lower by itself.
                    os.setpriority(os.PRIO_PROCESS, task, low)

    def cpu_seconds(self) -> float:
        return self._cpu_of_ended + sum(map(_cpu_seconds, self.live))

    def usage(self) -> tuple[float, float, int]:
        """CPU seconds, seconds spent waiting for a CPU, and threads."""
        cpu = {task: _cpu_seconds(task) for task in self.live}
        waits = {task: _nanoseconds_queued(task) for task in self.live if cpu[task]}
        # The longest wait and not their sum, which many processes could make outrun the clock.
        delays = [wait - self._waits.get(task, 0) for task, wait in waits.items()]
        self._queued += max([0, *delays]) / 1e9
        self._waits = waits
        return self._cpu_of_ended + sum(cpu.values()), self._queued, len(self.live)

    def _resume(self, task: int, event: int, number: int) -> None:
        if task not in self.live:
            self._count(task)
            if self._swept:
                self._held[task] = event, number
                return
        if self._swept and (task, event, number) == (self.first, 0, signal.SIGSTOP):
            number = 0  # It can block every other signal that would not end it.
        with suppress(ProcessLookupError):  # It was killed meanwhile.
            if event == _EXEC:
                self.started = True
                # A thread that executes takes over its leader's id.
                self.live -= {former := self._other(task)} - {task}
                self.detours.pending.pop(former, None)
            elif event in (_FORK, _VFORK, _CLONE) and self.has(child := self._other(task)):
                self._count(child)  # We may hear from the parent or from the child first.
                if child in self._held:
                    self._resume(child, *self._held.pop(child))
            if event == _SECCOMP and self.detours.enter(task):
                syscall(self._ptrace, _FINISH_CALL, task, 0, 0)
            elif number == _END_OF_CALL:
                self.detours.leave(task)
                syscall(self._ptrace, _CONTINUE, task, 0, 0)
            elif event == _STOP and number != signal.SIGTRAP:
                syscall(self._ptrace, _LISTEN, task, 0, 0)  # Stopped, as by Ctrl-Z, until SIGCONT.
            elif not self.crowded:
                syscall(self._ptrace, _CONTINUE, task, 0, 0 if event else number)

    def _other(self, task: int) -> int:
        """The second process that the event at which `task` has stopped is about."""
        other = ctypes.c_ulong()
        syscall(self._ptrace, _EVENT_MESSAGE, task, 0, ctypes.byref(other))
        return other.value

    def _count(self, task: int) -> None:
        self.live.add(task)
        if len(self.live) + len(self._unreaped) > self._most:
            self._unreaped = set(filter(_exists, self._unreaped - self.live))
            self.crowded = len(self.live) + len(self._unreaped) > self._most

    def _ended(self, task: int, status: int) -> None:
        self.live.discard(task)
        self._held.pop(task, None)
        self.detours.pending.pop(task, None)
        self._unreaped.add(task)
        if task == self.first and self.exit_code is None:
            self.exit_code = os.waitstatus_to_exitcode(status)


def _kill(task: int) -> None:
    with suppress(ProcessLookupError):
        os.kill(task, signal.SIGKILL)


def _exists(task: int) -> bool:
    return os.access(f"/proc/{task}/stat", os.F_OK)


def _cpu_seconds(task: int) -> float:
    """Of a whole process, by the clock that clock_getcpuclockid gives. Zero for a later thread."""
    try:
        return time.clock_gettime(~task << 3 | 2)
    except OSError:
        return 0.0


def _nanoseconds_queued(task: int) -> int:
    try:
        with open(f"/proc/{task}/schedstat", "rb", buffering=0) as file:
            return int(file.read().split()[1])
    except (OSError, IndexError):
        return 0
