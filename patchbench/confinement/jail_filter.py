"""The system calls that a jailed command may make.

A call that is not named here fails with ENOSYS, on which libraries fall back to an older one. That
covers clone3, openat2 and io_uring, whose arguments cannot be seen, and whatever kernels add.
"""

import errno
import os
import socket
from contextlib import suppress
from functools import cache
from itertools import product

from patchbench.confinement import seccomp
from patchbench.confinement.supervisor.broker import BROKERED, ON_A_PROCESS
from patchbench.confinement.supervisor.detours import PATHS

_ALSO = """
    fork vfork execve execveat waitid arch_prctl setsid setpgid getpgid getsid setrlimit mmap
    getpriority capget setuid setgid setreuid setregid setresuid setresgid creat memfd_create
    sched_getparam sched_getscheduler sched_getattr sched_get_priority_max sched_get_priority_min
    sched_rr_get_interval get_mempolicy mincore mlock munlock preadv2 pwritev2 copy_file_range
    splice tee sync_file_range readahead eventfd signalfd signalfd4 timer_create timer_settime
    timer_gettime timer_getoverrun timer_delete timerfd_create timerfd_settime timerfd_gettime
    sendmsg recvmsg sendmmsg recvmmsg setsockopt
"""
_MODES = "chmod fchmod fchmodat chown lchown fchown fchownat utimensat truncate"
_NETWORK = "bind connect listen accept accept4"
# These reach nothing but the command's own mounts, processes and queues once it has namespaces.
_IN_NAMESPACES = f"""
    {_MODES} {_NETWORK} utime utimes futimesat link linkat unlink unlinkat socketpair setpriority
    pidfd_send_signal inotify_init inotify_init1 inotify_add_watch inotify_rm_watch
"""
# Nested namespaces and mounts, other processes' memory, things that outlive the command or escape
# its caps (keyrings, System V and POSIX queues), and the kernel's riskiest interfaces.
_REFUSED = """
    unshare setns mount umount2 pivot_root chroot ptrace process_vm_readv process_vm_writev
    pidfd_getfd keyctl add_key request_key shmget shmat shmctl semget semop semctl msgget msgsnd
    msgrcv msgctl mq_open mq_unlink bpf perf_event_open userfaultfd setgroups
"""
# As on a file system without them. fallocate could fill a disk between two looks at it.
_UNSUPPORTED = """
    fallocate setxattr lsetxattr fsetxattr getxattr lgetxattr fgetxattr listxattr llistxattr
    flistxattr removexattr lremovexattr fremovexattr
"""
_NEW_NAMESPACES, _UNTRACED, _THREAD, _FILES = 0x7E020000, 0x800000, 0x10000, 0x400
_LOW_HALF = 0xFFFFFFFF
_BINARY_TREE = 2
# Not F_SETOWN, F_SETLEASE or F_NOTIFY, which signal, stall or watch other processes.
_FCNTL = (0, 1, 2, 3, 4, 5, 6, 7, 9, 36, 37, 38, 1030, 1031, 1032, 1033, 1034)
# Terminals and descriptors. Not TIOCSTI or TIOCSETD, and nothing that a file system answers.
_IOCTL = (
    *range(0x5401, 0x5412), 0x5413, 0x5414, 0x541B, 0x5420, 0x5421, 0x5422, 0x5429, 0x5450, 0x5451,
    0x802C542A, 0x402C542B, 0x402C542C, 0x402C542D, 0x80045430, 0x40045431,
)  # fmt: skip
_OPEN_TERMINAL = 0x5441
_ASK_INTERFACES = (0x8905, 0x8910, 0x8912, 0x8913, 0x8915, 0x891B, 0x8921, 0x8927, 0x8933)
# Not PR_SET_DUMPABLE, which would close a process's entry in /proc to its supervisor.
_PRCTL = (1, 2, 3, 15, 16, 21, 23, 27, 29, 30, 36, 37, 38, 39, 0x53564D41)


@cache
def call_numbers() -> dict[str, int]:
    """For the supervisor, which cannot load libseccomp."""
    import pyseccomp as sc

    names = ("clone", "unshare", "mount", "ptrace", "seccomp", *BROKERED, *PATHS)
    return {name: sc.resolve_syscall(sc.Arch.NATIVE, name) for name in names}


@cache
def build_filter(namespaced: bool, own_tmp: bool) -> bytes:
    import pyseccomp as sc  # Fails without libseccomp, which must not stop PatchBench.

    rules = sc.SyscallFilter(sc.ERRNO(errno.ENOSYS))
    with suppress(OSError):  # before libseccomp 2.5
        rules.set_attr(sc.Attr.CTL_OPTIMIZE, _BINARY_TREE)
    settled: set[str] = set()

    def rule(action: int, names: str, *conditions: tuple[int, int, int]) -> None:
        """Each condition is an argument's position, a mask, and what it must be under the mask."""
        for name in names.split():
            if name not in settled and sc.resolve_syscall(sc.Arch.NATIVE, name) != -1:
                tests = (sc.Arg(at, sc.MASKED_EQ, mask, value) for at, mask, value in conditions)
                rules.add_rule(action, name, *tests)
            if not conditions:
                settled.add(name)

    def one_of(name: str, position: int, values: tuple[int, ...]) -> None:
        for value in values:
            rule(sc.ALLOW, name, (position, _LOW_HALF, value))

    refuse = sc.ERRNO(errno.EPERM)
    rule(refuse, _REFUSED)
    rule(sc.ERRNO(errno.EOPNOTSUPP), _UNSUPPORTED)
    # A thread shares its descriptors, so that one look at a process shows them all.
    rule(sc.ALLOW, "clone", (0, _NEW_NAMESPACES | _UNTRACED | _THREAD, 0))
    rule(sc.ALLOW, "clone", (0, _NEW_NAMESPACES | _UNTRACED | _FILES, _FILES))
    rule(sc.ALLOW, "close_range", (2, 2, 0))
    settled.add("close_range")
    one_of("fcntl", 1, _FCNTL)
    one_of("ioctl", 1, _IOCTL)
    one_of("prctl", 0, _PRCTL)
    if namespaced:
        rule(sc.ALLOW, f"{_IN_NAMESPACES} open openat")
        one_of("prlimit64", 0, (0,))  # The supervisor's limits are within its user's reach.
        rule(sc.ALLOW, " ".join(name for name in ON_A_PROCESS if name != "prlimit64"))
        one_of("ioctl", 1, (_OPEN_TERMINAL, *_ASK_INTERFACES))
        # Other families, such as AF_VSOCK, are not held by a network namespace.
        one_of("socket", 0, (socket.AF_UNIX, socket.AF_INET, socket.AF_INET6))
        rule(sc.ALLOW, "socket", (0, _LOW_HALF, socket.AF_NETLINK), (2, _LOW_HALF, 0))
    else:
        rule(refuse, f"socket {_NETWORK}")
        for kind in (socket.SOCK_STREAM, socket.SOCK_SEQPACKET):  # A datagram can go anywhere.
            rule(sc.ALLOW, "socketpair", (0, _LOW_HALF, socket.AF_UNIX), (1, 0xF, kind))
        for name in ON_A_PROCESS:
            rules.add_rule(sc.ALLOW, name, sc.Arg(0, sc.EQ, 0))
            rules.add_rule(sc.NOTIFY, name, sc.Arg(0, sc.NE, 0))
        rule(sc.NOTIFY, f"{_MODES} setpriority")
        rule(sc.NOTIFY, "ioctl", (1, _LOW_HALF, _OPEN_TERMINAL))
        lead = sc.TRACE(0)
        for (name, at), (mask, flags, shared) in product((("open", 1), ("openat", 2)), _opens()):
            rule(lead if shared or own_tmp else sc.ALLOW, name, (at, mask, flags))
        settled.update(("open", "openat"))
        # sem_open links and unlinks. Newer architectures have only the general forms for that.
        rule(lead, "link unlink" if call_numbers()["unlink"] >= 0 else "linkat unlinkat")
        if own_tmp:
            rule(lead, " ".join(PATHS))
    rule(sc.ALLOW, seccomp.ALWAYS + _ALSO)
    reading, writing = socket.socketpair()  # libseccomp wants a descriptor, and a disk can be full.
    with reading, reading.makefile("rb") as file:
        with writing:
            rules.export_bpf(writing)
        return file.read()


def _opens() -> list[tuple[int, int, bool]]:
    """The flags that `open` may have, and whether sem_open or shm_open could be the caller."""
    access, telling = os.O_ACCMODE, os.O_NOFOLLOW | os.O_EXCL
    return [
        # Before Landlock 3, O_TRUNC empties a file that may only be read.
        (access | os.O_TRUNC, os.O_RDONLY, False),
        (access, os.O_WRONLY, False),
        (access | telling, os.O_RDWR, False),
        *((access | telling, os.O_RDWR | f, True) for f in (os.O_NOFOLLOW, os.O_EXCL, telling)),
    ]
