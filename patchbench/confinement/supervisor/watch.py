"""A supervisor's life: start one command, watch it, end it, and say how it went."""

import fcntl
import os
import select
import signal
import socket
import sys
import time
from contextlib import suppress

from patchbench.confinement import kernel
from patchbench.confinement.supervisor import command, namespaces, wire
from patchbench.confinement.supervisor.broker import Broker
from patchbench.confinement.supervisor.detours import Detours
from patchbench.confinement.supervisor.family import Family
from patchbench.confinement.supervisor.sweeper import Sweeper
from patchbench.confinement.supervisor.totals import Totals
from patchbench.confinement.supervisor.wire import Plan


def supervise(host: socket.socket, owner: tuple[int, int] | None, calls: dict[str, int]) -> None:
    """`owner` is the host's user and group, in namespaces only. `calls` numbers system calls."""
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    children = kernel.signal_descriptor(signal.SIGCHLD)
    kernel.adopt_orphans()
    if owner:
        namespaces.settle(*owner)
    message, given = wire.receive(host)
    plan = Plan(*message)
    folder = _prepare(plan.folder)
    if owner:
        namespaces.enter(plan, calls)
    elif "capabilities" not in plan.off:
        kernel.drop_capabilities()  # What it does for a command, it does with the command's powers.
    near, first = _fork_command(host, plan, given, bool(owner), calls["seccomp"])
    most = sys.maxsize if "rlimits" in plan.off else plan.processes
    family = Family(first, most, calls["ptrace"], Detours(plan, calls))
    try:
        argv, _ = wire.receive(host)
        with suppress(OSError):  # It has failed already, and will say why.
            wire.send(near, argv)
        broker = None
        if plan.bpf and not owner:
            fault, listener = wire.receive(near)
            if fault:
                raise OSError(*fault)
            broker = Broker(listener[0], plan.folder, family, calls)
        breach = _watch(host, children, family, broker, Totals(plan, folder), plan)
    finally:
        family.end()
    if not family.started:
        with suppress(EOFError):  # With nothing to say, it was killed from outside.
            raise OSError(*wire.receive(near)[0])
    wire.send(host, ("ended", family.exit_code, breach, family.usage()))


def _prepare(path: str) -> int:
    """Open the jail's folder, and undo what an earlier command did to the modes of its parts."""
    folder = os.open(path, os.O_RDONLY | os.O_DIRECTORY)
    for name in (*wire.WRITABLE, "root", f"tmp/{namespaces.HOME}"):
        if name in wire.WRITABLE and os.access(name, os.F_OK, dir_fd=folder):
            if os.stat(name, dir_fd=folder).st_mode & 0o700 != 0o700:
                os.chmod(name, 0o755, dir_fd=folder)
        else:
            with suppress(FileExistsError):
                os.mkdir(name, dir_fd=folder)
    return folder


def _fork_command(
    host: socket.socket, plan: Plan, given: list[int], namespaced: bool, seccomp: int
) -> tuple[socket.socket, int]:
    near, far = socket.socketpair()
    if first := kernel.fork():
        far.close()
        for descriptor in given:
            os.close(descriptor)
        return near, first
    try:
        near.close()
        host.close()  # The host must see it close if the supervisor dies while this one waits.
        above = max([2, *plan.descriptors]) + 1  # out of the way of the command's own
        far = socket.socket(fileno=fcntl.fcntl(far.detach(), fcntl.F_DUPFD_CLOEXEC, above))
        command.become(plan, given, far, namespaced, seccomp)
    except Exception as error:
        cause = f"cannot start {getattr(error, 'strerror', error)}"
        wire.send(far, (getattr(error, "errno", 0), cause))
    finally:
        os._exit(127)


def _watch(
    host: socket.socket,
    children: int,
    family: Family,
    broker: Broker | None,
    totals: Totals,
    plan: Plan,
) -> str | None:
    """Return when the command ends, the host has had enough or is gone, or a cap is passed."""
    events = select.poll()
    for source in (host.fileno(), children, *([broker.listener] if broker else [])):
        events.register(source, select.POLLIN)
    announced = busy = False
    sweeper = Sweeper(family, namespaced=broker is None)
    family.yield_after(plan.yields_after)
    while family.exit_code is None:
        ready = dict(events.poll(0 if busy else max(0.0, totals.due - time.monotonic()) * 1000))
        if children in ready:
            os.read(children, 128)
        if children in ready or busy:
            busy = family.attend()
        if family.started and not announced:
            wire.send(host, ("started",))
            announced = True
        if family.crowded:
            return f"it started more than {plan.processes:,} processes and threads"
        if broker and ready.get(broker.listener, 0) & select.POLLIN:
            broker.answer()
        if host.fileno() in ready:
            try:
                request, _ = wire.receive(host)
            except EOFError:
                return None
            if request == wire.SWEEP:
                wire.send(host, ("swept", sweeper.sweep()))
            else:
                wire.send(host, ("usage", family.usage()))
        if time.monotonic() >= totals.due and sweeper.is_idle():
            totals.postpone()
        elif time.monotonic() >= totals.due:
            family.yield_after(plan.yields_after)
            breach = totals.breach(family.live)
            if breach and "rlimits" not in plan.off:
                return breach
    return None
