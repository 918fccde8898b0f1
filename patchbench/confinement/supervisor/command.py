"""The last steps of the process that becomes the command: it gives up all that it may not have."""

import fcntl
import os
import resource
import socket

from patchbench.confinement import kernel, landlock
from patchbench.confinement.supervisor import namespaces, wire
from patchbench.confinement.supervisor.wire import Plan

# Without namespaces these are the host's own. /proc/self is that of the command's first process.
ACCOUNTS = ("/etc/passwd", "/etc/group")
_FACTS = ("self", "cpuinfo", "meminfo", "stat", "loadavg", "uptime", "filesystems")
_NEW_LISTENER, _WAIT_KILLABLE = 1 << 3, 1 << 5
_WAIT_KILLABLE_FROM = 2  # the version of Landlock that came with the same kernel


def become(
    plan: Plan, given: list[int], supervisor: socket.socket, namespaced: bool, seccomp: int
) -> None:
    """Never returns. `given` are the plan's descriptors, then any ruleset that the host made."""
    # No process group is shared with anything outside, and neither session has a terminal. Linux
    # may give each session an equal share of the CPUs, so jails keep to one where that is safe.
    if namespaced:
        os.setpgid(0, 0)
    else:
        os.setsid()
    kernel.unblock_signals()
    os.chdir("/testbed" if namespaced else f"{plan.folder}/testbed")
    kernel.forbid_new_privileges()
    lock = landlock.Landlock(scoped=True)
    if "landlock" not in plan.off:
        own = lock.ruleset([], _allowances(plan, namespaced))
        for ruleset in (*given[len(plan.descriptors) :], own):
            landlock.enforce(ruleset)
    if "capabilities" not in plan.off:
        kernel.drop_capabilities()
    if plan.bpf and namespaced:
        kernel.load_seccomp(plan.bpf)
    elif plan.bpf:
        # With the second flag, no signal restarts a call that the supervisor has made already.
        flags = _NEW_LISTENER | (_WAIT_KILLABLE if lock.version >= _WAIT_KILLABLE_FROM else 0)
        wire.send(supervisor, None, [kernel.load_seccomp_with(seccomp, flags, plan.bpf)])
    argv, _ = wire.receive(supervisor)  # It traces this process from here on.
    _arrange(dict(zip(plan.descriptors, given, strict=False)))
    if "rlimits" not in plan.off:
        _set_rlimits(plan)
    _execute(argv, plan.env)


def _allowances(plan: Plan, namespaced: bool) -> list[tuple[str, int]]:
    if namespaced:  # The root holds nothing but what may be read.
        places = [(place, landlock.WORK) for place in namespaces.PLACES.values()]
        return [("/", landlock.RUN), ("/dev", landlock.DEVICE), *places]
    devices = filter(os.path.exists, (*namespaces.DEVICES, "/dev/ptmx"))
    facts = filter(os.path.exists, (*ACCOUNTS, *(f"/proc/{name}" for name in _FACTS)))
    return [
        *((path, landlock.RUN) for path in plan.shown),
        *((path, landlock.RUN) for path in [f"{plan.folder}/{wire.GIVEN}"] if os.path.isdir(path)),
        *((path, landlock.DEVICE) for path in devices),
        *((path, landlock.READ) for path in facts),
        *((f"{plan.folder}/{name}", landlock.WORK) for name in wire.WRITABLE),
    ]


def _arrange(wanted: dict[int, int]) -> None:
    """Give each descriptor its number. All the others close when the command starts."""
    # Opened here, so that in namespaces it is on a read-only mount and its mode is safe.
    null = os.open(os.devnull, os.O_RDWR)
    wanted = {0: null, 1: null, 2: null, **wanted}
    above = max(wanted) + 1
    moved = {n: fcntl.fcntl(fd, fcntl.F_DUPFD_CLOEXEC, above) for n, fd in wanted.items()}
    for number, descriptor in moved.items():
        os.dup2(descriptor, number)


def _set_rlimits(plan: Plan) -> None:
    # Data and not address space, of which threads and some runtimes reserve far more than they use.
    for which, most in (
        (resource.RLIMIT_DATA, plan.memory_bytes),
        (resource.RLIMIT_FSIZE, plan.disk_bytes),
        (resource.RLIMIT_NOFILE, plan.open_files),
        (resource.RLIMIT_CORE, 0),
        (resource.RLIMIT_NICE, 0),
        (resource.RLIMIT_RTPRIO, 0),
    ):
        hard = resource.getrlimit(which)[1]
        value = most if hard == resource.RLIM_INFINITY else min(most, hard)
        resource.setrlimit(which, (value, value))


def _execute(argv: list[str | bytes], env: dict[str, str]) -> None:
    # os.execvpe imports a module, which cannot be read from here.
    program = os.fsdecode(argv[0])
    if "/" not in program:
        places = (f"{folder}/{program}" for folder in env["PATH"].split(":"))
        program = next((path for path in places if os.access(path, os.X_OK)), program)
    try:
        os.execve(program, argv, env)
    except OSError as error:
        raise OSError(error.errno, f"{os.fsdecode(argv[0])}: {error.strerror}") from None
