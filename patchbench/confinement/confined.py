"""A running command, as the host holds it."""

import errno
import os
import select
import signal
import socket
import threading
import time
import weakref
from collections.abc import Sequence
from contextlib import suppress
from typing import Self

from patchbench.confinement.supervisor import wire
from patchbench.confinement.watchdog import Usage
from patchbench.errors import SandboxError

_PATIENCE_SECONDS = 60  # A supervisor answers in microseconds unless someone has stopped it.
_LASTING = (errno.EPERM, errno.EACCES, errno.ENOSYS, errno.EINVAL, errno.EBUSY)


class RefusedError(SandboxError):
    """The host does not allow something that a jail needs, and trying again will not help."""


class Confined:
    """One thread may use it at a time, but any may call `kill`."""

    def __init__(self, supervisor: socket.socket) -> None:
        self._supervisor = supervisor
        self._closing = threading.Lock()
        self._started = self._swept = False
        self._exit_code: int | None = None
        self._breach: str | None = None
        self._usage = Usage()
        _running.add(self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def fileno(self) -> int:
        """Readable once the command has ended."""
        return self._supervisor.fileno()

    def build(self, plan: wire.Plan, descriptors: list[int]) -> None:
        """Have the jail built, and do not wait for that."""
        with suppress(ConnectionError):  # The supervisor has left word of what went wrong.
            wire.send(self._supervisor, tuple(plan), descriptors)

    def begin(self, argv: Sequence[str | bytes]) -> None:
        with suppress(ConnectionError):
            wire.send(self._supervisor, list(argv))
        self._expect_answer()

    def wait(self, timeout: float | None = None) -> int | None:
        """The exit code, negative for a signal, or None if the command is still running.

        When there is one, every process of the command is gone. After -9, ask `breach`.
        """
        deadline = None if timeout is None else time.monotonic() + timeout
        while self._exit_code is None:
            if not self._hear(None if deadline is None else deadline - time.monotonic()):
                break
        return self._exit_code

    def usage(self) -> Usage:
        """Over all the command's processes, those that have ended too."""
        if self._exit_code is None:
            with suppress(ConnectionError):
                wire.send(self._supervisor, None)
            self._expect_answer()
        return self._usage

    def sweep(self) -> bool:
        """End every process but the first. Return whether that one is as at the first sweep."""
        self._swept = False
        if self._exit_code is None:
            with suppress(ConnectionError, SandboxError):
                wire.send(self._supervisor, wire.SWEEP)
                self._expect_answer()
        return self._swept

    def breach(self) -> str | None:
        """The cap for which the supervisor ended the command, as in "it used more than..."."""
        self.wait(0)
        return self._breach

    def kill(self) -> None:
        """Have every process of the command ended. `wait` tells when they are."""
        with self._closing, suppress(OSError):
            self._supervisor.shutdown(socket.SHUT_WR)

    def close(self) -> None:
        self.kill()
        try:
            with suppress(SandboxError):
                self.wait(_PATIENCE_SECONDS)
        finally:
            with self._closing:
                self.disown()

    def disown(self) -> None:
        """Let go without a word, as a fork of the host must."""
        self._supervisor.close()
        if self._exit_code is None:
            self._exit_code = -signal.SIGKILL.value

    def _expect_answer(self) -> None:
        if not self._hear(_PATIENCE_SECONDS):
            self.disown()
            raise SandboxError("a command's supervisor does not answer; was it stopped?")

    def _hear(self, timeout: float | None) -> bool:
        events = select.poll()
        events.register(self._supervisor, select.POLLIN)
        if not events.poll(None if timeout is None else max(0.0, timeout) * 1000):
            return False
        try:
            (kind, *said), _ = wire.receive(self._supervisor)
        except EOFError:
            # It was killed from outside, and the kernel has ended all that it traced.
            kind, said = ("gone", []) if self._started else ("fault", ["its supervisor died", None])
        if kind == "started":
            self._started = True
        elif kind == "usage":
            self._usage = Usage(*said[0])
        elif kind == "swept":
            self._swept = said[0]
        elif kind == "ended":
            self._exit_code, self._breach, self._usage = said[0], said[1], Usage(*said[2])
        else:
            self._exit_code = -signal.SIGKILL.value
            if kind == "fault":
                error = RefusedError if said[1] in _LASTING else SandboxError
                raise error(f"a command could not be run confined: {said[0]}")
        return True


_running: weakref.WeakSet[Confined] = weakref.WeakSet()


def _disown_all() -> None:
    # A fork's copy of the socket would keep a command alive after the host was killed.
    for confined in list(_running):
        confined._closing = threading.Lock()
        confined.disown()


os.register_at_fork(after_in_child=_disown_all)
