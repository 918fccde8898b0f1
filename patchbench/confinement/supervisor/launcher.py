"""The process that forks supervisors, so that a command never forks the big, threaded host."""

import gc
import os
import signal
import socket
from contextlib import suppress

from patchbench.confinement import kernel
from patchbench.confinement.cleanup import remove_tree
from patchbench.confinement.supervisor import namespaces, wire
from patchbench.confinement.supervisor.watch import supervise


def serve() -> None:
    """Fork a supervisor for each socket that the host sends on standard input, until it is gone."""
    host = socket.socket(fileno=0)
    # A signal that the host ignores would stay ignored in every command.
    for number in signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP}:
        signal.signal(number, signal.SIG_DFL)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # Supervisors report for themselves.
    os.umask(0o022)
    # When the machine runs out of memory, the kernel should end a command and not the host.
    with suppress(OSError), open("/proc/self/oom_score_adj", "w") as score:
        score.write("1000")
    gc.freeze()  # A collection in a supervisor would otherwise copy every page.
    root = ""
    with suppress(EOFError):
        calls, _ = wire.receive(host)
        while True:
            (namespaced, root), [descriptor] = wire.receive(host)
            with socket.socket(fileno=descriptor) as channel:
                _fork_supervisor(channel, namespaced, calls)
    with suppress(ChildProcessError):
        os.wait()  # With SIGCHLD ignored, this waits for every supervisor.
    remove_tree(root)  # The host was killed, or it would have ended us first.


def _fork_supervisor(channel: socket.socket, namespaced: bool, calls: dict[str, int]) -> None:
    owner = (os.geteuid(), os.getegid()) if namespaced else None
    try:
        if kernel.fork_into(calls["clone"], namespaces.AT_FORK) if namespaced else kernel.fork():
            return
    except OSError as error:
        _report(channel, error)
        return
    try:
        os.dup2(1, 0)  # The host must see this socket close when the launcher dies.
        supervise(channel, owner, calls)
    except Exception as error:
        _report(channel, error)
    finally:
        os._exit(0)  # The kernel ends whatever a supervisor still traces.


def _report(channel: socket.socket, error: Exception) -> None:
    with suppress(OSError):
        wire.send(channel, ("fault", str(error) or repr(error), getattr(error, "errno", None)))
