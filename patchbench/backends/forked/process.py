"""A fork server's child as a process: watched through /proc, and ended through its lifeline."""

import os
import socket
from contextlib import suppress

from patchbench.backends.connection import TICK_SECONDS
from patchbench.confinement import watchdog
from patchbench.errors import SandboxError

END_SECONDS = 30


class ForkedProcess:
    # A child normally dies by its own CPU timer. This much later, it must have switched it off.
    cpu_grace = 0.25
    tick = TICK_SECONDS

    def __init__(self, home: str, lifeline: socket.socket) -> None:
        self.folder = home
        self.disk = os.path.dirname(home)
        self._lifeline = lifeline

    def usage(self, pid: int) -> watchdog.Usage:
        return watchdog.usage(pid)

    def breach(self, pid: int, used: watchdog.Usage, given: tuple[int, int]) -> str | None:
        return watchdog.breach(pid, used, self.folder, *given)

    def end(self) -> int:
        self._kill()
        try:
            self._lifeline.settimeout(END_SECONDS)
            return int(self._lifeline.recv(16))
        except (OSError, ValueError):
            raise SandboxError("the fork server died") from None

    def _kill(self) -> None:
        # Closing would not be seen while a fork of this process holds the descriptor too.
        with suppress(OSError):
            self._lifeline.shutdown(socket.SHUT_WR)

    def close(self) -> None:
        self._kill()
        self.disown()

    def disown(self) -> None:
        self._lifeline.close()
