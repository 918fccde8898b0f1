"""The host's end of a keeper: a jail in which one child after another is forked."""

import os
import socket
import struct
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace

from patchbench.backends.child.channel import STATUS
from patchbench.backends.connection import Connection
from patchbench.backends.project.process import EXIT_SECONDS, JailedProcess
from patchbench.confinement.watchdog import Usage
from patchbench.errors import SandboxError

_FORK_SECONDS = 30


class Keeper:
    """One job uses it at a time, and closes each child before it asks for the next."""

    def __init__(self, start: Callable[[int], Connection]) -> None:
        """`start` is lent the far end of the control socket."""
        self._control, far = socket.socketpair()
        with far:
            far.setblocking(True)
            try:
                self.connection = start(far.fileno())
            except BaseException:
                self._control.close()
                raise
        assert isinstance(self.connection.process, JailedProcess)
        self.jail = self.connection.process
        self.memory = 0  # in bytes
        self._next: Future[Connection | None] | None = None
        self._swept = threading.Event()
        self._owes_status = self._closed = False

    def renew(self) -> None:
        """In the background: end all that the last child started, tidy, and fork the next."""
        if self._closed:
            return
        following = self._next = Future()
        self._swept.clear()

        def work() -> None:
            child = None
            try:
                if sound := self.jail.sweep():
                    self._swept.set()
                child = self._fork() if sound else None
            finally:
                if not child:
                    self.connection.close()
                self._swept.set()
                following.set_result(child)

        threading.Thread(target=work, daemon=True).start()

    def await_sweep(self) -> None:
        """Return once nothing is left running of any patch."""
        self._swept.wait()

    def is_sound(self) -> bool:
        """Whether it has a child to give. It has none if the last patch spoiled it."""
        return bool(self._next and self._next.result())

    def child(self) -> Connection:
        following, self._next = self._next, None
        if child := following and following.result():
            return child
        raise SandboxError("a patch has spoiled the keeper")

    def _fork(self) -> Connection | None:
        def start(commands: int, events: int) -> _Fork:
            if self._owes_status:
                self.status(_FORK_SECONDS)
            socket.send_fds(self._control, [b"f"], [commands, events], socket.MSG_NOSIGNAL)
            if self.status(_FORK_SECONDS) != 0:
                raise SandboxError("the keeper has ended")
            self._owes_status = True
            return _Fork(self)

        with suppress(SandboxError, OSError):
            return Connection(start)
        return None

    def status(self, seconds: float) -> int | None:
        """The next number that it sends."""
        with suppress(OSError, struct.error):
            self._control.settimeout(seconds)
            [number] = struct.unpack(STATUS, self._control.recv(struct.calcsize(STATUS)))
            self._owes_status = False
            return int(number)
        return None

    def close(self) -> None:
        self._closed = True
        if self.is_sound():
            self.child().close()
        self.connection.close()
        self._control.close()


class _Fork:
    cpu_grace, tick = JailedProcess.cpu_grace, JailedProcess.tick

    def __init__(self, keeper: Keeper) -> None:
        self._keeper, self._jail, self._closed = keeper, keeper.jail, False
        self.folder, self.disk = self._jail.folder, self._jail.disk
        self._queued_before = self._jail.usage(0).queued

    def usage(self, pid: int) -> Usage:
        used = self._jail.usage(pid)
        return replace(used, queued=used.queued - self._queued_before)

    def breach(self, pid: int, used: Usage, given: tuple[int, int]) -> str | None:
        return self._jail.breach(pid, used, given)

    def end(self) -> int | str:
        status = self._keeper.status(EXIT_SECONDS)
        return self._jail.end() if status is None else os.waitstatus_to_exitcode(status)

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            self._keeper.renew()

    def disown(self) -> None:
        self._jail.disown()
