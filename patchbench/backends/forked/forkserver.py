"""The fork server: it makes confined children ahead of need, and cleans up after them.

It never sees a task or a patch. The grader asks for a child by sending a name and three
descriptors: the child's command socket, its event pipe, and a lifeline that stays here. When the
grader shuts the lifeline the child is killed; when the child has ended, its exit code is written
to the lifeline. When the grader itself goes away, so does everything here.
"""

import json
import os
import select
import signal
import socket
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from patchbench.backends.child.channel import NAME_BYTES, Channel
from patchbench.backends.forked import warmup
from patchbench.confinement import kernel
from patchbench.confinement.cleanup import remove_tree
from patchbench.confinement.in_process import Confinement


class ForkServer:
    def __init__(
        self, control: socket.socket, warm: warmup.WarmState, confinement: Confinement
    ) -> None:
        self._control, self._warm, self._confinement = control, warm, confinement
        self._children: dict[int, tuple[int, str]] = {}  # lifeline and home, by pid
        self._living: dict[int, int] = {}  # pid, by lifeline
        self._poll = select.poll()
        self._pid = os.getpid()
        self._deaths, wake = os.pipe()
        os.set_blocking(wake, False)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda number, frame: None)
        self._poll.register(control, select.POLLIN)
        self._poll.register(self._deaths, select.POLLIN)

    def serve(self) -> None:
        control = self._control.fileno()
        with suppress(EOFError, ConnectionError):
            while True:
                ready = {fd for fd, _ in self._poll.poll()}
                # In this order, because the later steps close and reuse descriptor numbers.
                for lifeline in ready & self._living.keys():
                    os.kill(self._forget(lifeline), signal.SIGKILL)
                if control in ready:
                    self._fork()
                if self._deaths in ready:
                    os.read(self._deaths, 4096)
                    self._reap()
        for pid in self._children:
            os.kill(pid, signal.SIGKILL)
        for pid in self._children:
            os.waitpid(pid, 0)

    def _forget(self, lifeline: int) -> int:
        self._poll.unregister(lifeline)
        return self._living.pop(lifeline)

    def _fork(self) -> None:
        name, fds, _, _ = socket.recv_fds(self._control, NAME_BYTES, 3)
        if not name:
            raise EOFError
        home = f"{self._warm.root}/{name.decode()}"
        try:
            commands, events, lifeline = fds
            pid = kernel.fork()
        except (OSError, ValueError):  # Out of processes or descriptors: the grader sees EOF.
            for fd in fds:
                os.close(fd)
            return
        if pid == 0:
            _live_once(lambda: self._become_child(home, commands, events))
        os.close(commands)
        os.close(events)
        self._children[pid] = (lifeline, home)
        self._living[lifeline] = pid
        self._poll.register(lifeline, select.POLLIN)

    def _become_child(self, home: str, commands: int, events: int) -> None:
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        os.mkdir(home, 0o700)
        self._confinement.enter(home, (commands, events))
        if os.getppid() == self._pid:  # Or it died before the child asked to die with it.
            self._warm.child(home, Channel(commands, events)).serve()

    def _reap(self) -> None:
        while self._children:
            pid, status = os.waitpid(-1, os.WNOHANG)
            if not pid:
                return
            lifeline, home = self._children.pop(pid)
            if lifeline in self._living:
                self._forget(lifeline)
            with suppress(OSError):
                os.write(lifeline, b"%d" % os.waitstatus_to_exitcode(status))
            os.close(lifeline)
            remove_tree(home)


def _live_once(life: Callable[[], None]) -> NoReturn:
    try:
        life()
    finally:
        os._exit(1)


def main() -> NoReturn:
    """`sys.argv[1]` is JSON: the control descriptor, `root`, `packages`, `plugins` and `off`."""
    options = json.loads(sys.argv[1])
    control = socket.socket(fileno=options["control"])
    root, packages = options["root"], options["packages"]
    # Whatever the host process ignored or blocked is inherited. SIGPROF must kill, and with
    # SIGCHLD ignored no child could be waited for.
    signal.pthread_sigmask(signal.SIG_SETMASK, ())
    for number in signal.valid_signals() - {signal.SIGPIPE, signal.SIGXFSZ}:  # Python's own two
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.umask(0o022)
    try:
        warm = warmup.prepare(root, options["plugins"], options["off"])
        confinement = Confinement(root, packages, options["off"])
        server = ForkServer(control, warm, confinement)
        warmup.freeze()
        control.sendall(json.dumps(confinement.missing).encode() + b"\n")
        server.serve()
    except Exception:
        traceback.print_exc()
    remove_tree(root)
    os._exit(0)
