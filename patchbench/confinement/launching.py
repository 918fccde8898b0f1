"""The host's end of the launcher, which is started once and replaced if it dies."""

import atexit
import os
import socket
import subprocess
import sys
import threading

import patchbench
from patchbench.confinement.jail_filter import call_numbers
from patchbench.confinement.scratch import scratch_root
from patchbench.confinement.supervisor import wire

_START = (
    "import sys; sys.path.append(sys.argv[1]); "
    "from patchbench.confinement.supervisor.launcher import serve; serve()"
)


class Launcher:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._channel: socket.socket | None = None
        self._process: subprocess.Popen[bytes] | None = None

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    def supervisor(self, namespaced: bool) -> socket.socket:
        """The socket of a new supervisor, which waits for its plan."""
        request = namespaced, scratch_root()
        near, far = _socket_pair()
        with far, self._lock:
            try:
                wire.send(self._channel or self._start(), request, [far.fileno()])
            except ConnectionError:
                self.stop()
                wire.send(self._start(), request, [far.fileno()])
        return near

    def _start(self) -> socket.socket:
        near, far = _socket_pair()
        home = os.path.dirname(os.path.abspath(patchbench.__path__[0]))
        with far:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-S", "-c", _START, home],
                stdin=far.fileno(),
                stdout=subprocess.DEVNULL,
                # Only what the interpreter may need to start. It holds no key of the host's.
                env={k: v for k, v in os.environ.items() if k in ("LD_LIBRARY_PATH", "PYTHONHOME")},
                cwd="/",
                start_new_session=True,  # Ctrl-C is for the host, which then ends its commands.
            )
        self._channel = near
        wire.send(near, call_numbers())
        return near

    def stop(self) -> None:
        """Commands that are running go on."""
        if self._channel and self._process:
            self._process.kill()
            self._process.wait()
            self._channel.close()
        self._channel = self._process = None

    def disown(self) -> None:
        """In a fork of the host, which starts a launcher of its own."""
        if self._channel and self._process:
            self._channel.close()
            self._process.returncode = 0  # It is not this process's child to wait for.
        self._lock, self._channel, self._process = threading.Lock(), None, None


def _socket_pair() -> tuple[socket.socket, socket.socket]:
    pair = socket.socketpair()
    for end in pair:
        end.settimeout(None)  # whatever socket.setdefaulttimeout was told
    return pair


launcher = Launcher()
atexit.register(launcher.stop)
os.register_at_fork(after_in_child=launcher.disown)
