"""The grader's handle on a fork server, with the children that it keeps ready."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Collection
from contextlib import suppress
from itertools import count
from pathlib import Path

from patchbench.backends.child.channel import NAME_BYTES
from patchbench.backends.connection import Connection
from patchbench.backends.environment import FIXED_ENVIRONMENT
from patchbench.backends.forked.packages import VisiblePackages
from patchbench.backends.forked.process import ForkedProcess
from patchbench.confinement.cleanup import remove_tree
from patchbench.errors import SandboxError

START_SECONDS = 120
STOP_SECONDS = 10

_ENVIRONMENT = {"PYTHONUTF8": "1", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
# Some interpreters do not start without these.
_INHERITED = ("LD_LIBRARY_PATH", "PYTHONHOME")
# PatchBench's folder is on the path only while its own package is found.
_BOOT = """
import sys
sys.path.append(sys.argv[3]); import patchbench; sys.path[-1] = sys.argv[2]
from patchbench.backends.forked.forkserver import main; main()
"""


class Server:
    def __init__(self, visible: VisiblePackages, spares: int, off: Collection[str]) -> None:
        """Start a fork server and wait until it is warm. Raises SandboxError if it cannot."""
        if not hasattr(os, "fork"):
            raise SandboxError("grading needs Linux or macOS; on Windows use WSL or the container")
        self._lock = threading.Lock()
        self._spares: deque[Connection] = deque()
        self._wanted = spares
        self._names = count()
        self.users = 1  # counted by the backend, which closes only a server that has none
        try:
            os.makedirs(tempfile.gettempdir(), exist_ok=True)  # It may have been removed whole.
            self._root = os.path.realpath(tempfile.mkdtemp(prefix="patchbench-"))
        except OSError as error:
            raise SandboxError(f"grading needs a writable temp directory: {error}") from error
        try:
            self.missing = self._start(visible, off)
        except BaseException as error:
            remove_tree(self._root)
            if isinstance(error, OSError):
                raise SandboxError(f"the fork server could not be started: {error}") from error
            raise

    def _start(self, visible: VisiblePackages, off: Collection[str]) -> dict[str, str]:
        # Links, so that the rest of site-packages is not merely unreadable but not there.
        packages = Path(self._root, "packages")
        packages.mkdir()
        for path in visible.paths:
            (packages / os.path.basename(path)).symlink_to(os.path.abspath(path))
        # A cleaner of old files passes links by, but would take this.
        (packages / "in-use").touch()
        self._packages, self._entries = str(packages), set(os.listdir(packages))
        inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        self._control, low = socket.socketpair()
        import fcntl  # Not at the top: Windows has none, and gets its message above.

        with low:  # In a host with no standard input, it could be descriptor 0.
            theirs = socket.socket(fileno=fcntl.fcntl(low, fcntl.F_DUPFD_CLOEXEC, 3))
        options = {"control": theirs.fileno(), "root": self._root, "packages": str(packages)}
        options |= {"plugins": visible.plugins, "off": sorted(off)}
        arguments = [json.dumps(options), str(packages), str(Path(__file__).parents[3])]
        with theirs, tempfile.TemporaryFile() as log:
            self._process = subprocess.Popen(
                [sys.executable, "-S", "-P", "-c", _BOOT, *arguments],
                env={**FIXED_ENVIRONMENT, **_ENVIRONMENT, **inherited, "TMPDIR": self._root},
                cwd=self._root,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=log,
                pass_fds=[theirs.fileno()],
                start_new_session=True,  # Ctrl-C is for our process, which finishes its steps.
            )
            theirs.close()
            self._control.settimeout(START_SECONDS)
            try:
                with self._control.makefile("rb") as lines:
                    missing: dict[str, str] = json.loads(lines.readline())
            except (OSError, ValueError):
                self.close()
                log.seek(0)
                cause = log.read().decode(errors="replace").strip().rpartition("\n")[2]
                raise SandboxError(f"the fork server did not start: {cause}") from None
        self._control.settimeout(STOP_SECONDS)
        return missing

    @property
    def pid(self) -> int:
        return self._process.pid

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    @property
    def intact(self) -> bool:
        """Whether its temp folder is as it was made. No patch can change that folder."""
        try:
            return self._entries.issubset(os.listdir(self._packages))
        except OSError:
            return False

    def take(self) -> Connection:
        """A child that has run nothing. Its replacement gets ready while it works."""
        with self._lock:
            try:
                while len(self._spares) <= self._wanted:
                    self._spares.append(self._order())
            except OSError as error:
                raise SandboxError(f"no child could be had from the fork server: {error}") from None
            return self._spares.popleft()

    def _order(self) -> Connection:
        name = f"{next(self._names) % 16**NAME_BYTES:0{NAME_BYTES}x}"

        def start(commands: int, events: int) -> ForkedProcess:
            lifeline, theirs = socket.socketpair()
            process = ForkedProcess(f"{self._root}/{name}", lifeline)
            try:
                with theirs:
                    fds = [commands, events, theirs.fileno()]
                    socket.send_fds(self._control, [name.encode()], fds)
            except OSError:
                process.disown()
                raise
            return process

        return Connection(start)

    def close(self) -> None:
        with suppress(OSError):
            self._control.shutdown(socket.SHUT_RDWR)
        self._control.close()
        with self._lock:
            while self._spares:
                self._spares.pop().close()
        try:
            self._process.wait(STOP_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        remove_tree(self._root)

    def disown(self) -> None:
        """In a forked copy of this process: let go, and leave the server to the original."""
        self._control.close()
        self._process.returncode = 0
        for process in self._spares:
            process.disown()
