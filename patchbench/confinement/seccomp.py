"""The system calls that a child may make. Any other fails with EPERM.

What is missing from the list matters most: socket, connect, bind and sendmsg (the network, and
other processes' sockets); fork and execve; ptrace and process_vm_*; chmod, chown, utime and xattr
calls, which Landlock does not cover; SysV and POSIX IPC, keyrings and memfd (things that outlive
the child or escape its limits); fallocate; io_uring and openat2, whose arguments cannot be seen;
prctl and setsid (outliving the fork server); mount, unshare and the rest of administration.
"""

import errno
import fcntl
import os
import socket
import struct
import termios
from contextlib import suppress

from patchbench import limits

# A name that this architecture lacks is skipped by libseccomp.
ALWAYS = """
    read write readv writev pread64 pwrite64 preadv pwritev lseek close close_range dup dup2 dup3
    stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents getdents64 getcwd chdir fchdir umask flock fsync fdatasync ftruncate fadvise64 sendfile
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 link linkat symlink symlinkat
    mknod mknodat listxattr llistxattr flistxattr
    brk munmap mremap mprotect madvise msync membarrier
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu exit exit_group
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait sigaltstack
    restart_syscall pause alarm setitimer getitimer nanosleep clock_nanosleep
    clock_gettime clock_getres gettimeofday time times getrusage getrlimit getrandom uname sysinfo
    getpid getppid gettid getpgrp getuid geteuid getgid getegid getresuid getresgid getgroups
    pipe pipe2 eventfd2 poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait
    epoll_pwait epoll_pwait2 sendto recvfrom shutdown getsockname getpeername getsockopt wait4
"""
_THREAD = 0x10000 | 0x400  # CLONE_THREAD, and CLONE_FILES so that the watchdog sees its files
_BINARY_TREE = 2
_MAP_SHARED, _MAP_ANONYMOUS = 0x1, 0x20
_OPEN_FILE_LOCKS = (36, 37, 38)
# Not F_SETOWN or F_SETLEASE, which signal or stall other processes.
_FCNTL = ("DUPFD", "DUPFD_CLOEXEC", "GETFD", "SETFD", "GETFL", "SETFL", "GETLK", "SETLK", "SETLKW")
_IOCTL = ("FIOCLEX", "FIONCLEX", "FIONBIO", "FIONREAD", "TCGETS", "TIOCGWINSZ")
# Above any real pid. Each child writes its own pid over it.
_PID_MARK = 0x7EED5EED


def build_filter(architecture: str | None = None) -> bytes:
    """Compile the filter to BPF, for this machine unless libseccomp's name for another is given."""
    import pyseccomp as sc  # Fails without libseccomp, which must not stop the fork server.

    rules = sc.SyscallFilter(sc.ERRNO(errno.EPERM))
    # The kernel runs the filter on every call number as it loads it; a tree makes that quick.
    with suppress(OSError):  # before libseccomp 2.5
        rules.set_attr(sc.Attr.CTL_OPTIMIZE, _BINARY_TREE)
    if architecture and getattr(sc.Arch, architecture) != sc.system_arch():
        rules.add_arch(getattr(sc.Arch, architecture))
        rules.remove_arch(sc.Arch.NATIVE)

    def allow(name: str, *conditions: object) -> None:
        if sc.resolve_syscall(sc.Arch.NATIVE, name) != -1:  # -1: newer than this libseccomp
            rules.add_rule(sc.ALLOW, name, *conditions)

    for name in ALWAYS.split():
        allow(name)
    for name, flags in (("open", 1), ("openat", 2)):
        # Before Landlock 3, O_TRUNC empties a file that may only be read.
        allow(name, sc.Arg(flags, sc.MASKED_EQ, os.O_TRUNC, 0))
        allow(name, sc.Arg(flags, sc.MASKED_EQ, os.O_ACCMODE, os.O_WRONLY))
        allow(name, sc.Arg(flags, sc.MASKED_EQ, os.O_ACCMODE, os.O_RDWR))
    # Shared memory keeps its pages when most of it is unmapped, out of the memory limit's sight.
    # So it is held to the size of a file, and the watchdog counts such mappings.
    allow("mmap", sc.Arg(3, sc.MASKED_EQ, _MAP_SHARED, 0))
    allow("mmap", sc.Arg(3, sc.MASKED_EQ, _MAP_ANONYMOUS, 0))
    allow("mmap", sc.Arg(1, sc.LE, limits.DISK_BYTES))
    allow("clone", sc.Arg(0, sc.MASKED_EQ, _THREAD, _THREAD))
    # Its flags cannot be inspected; on ENOSYS libc falls back to clone.
    rules.add_rule(sc.ERRNO(errno.ENOSYS), "clone3")
    # asyncio wakes itself through a pair. A datagram pair could send to any socket file.
    unix = sc.Arg(0, sc.EQ, socket.AF_UNIX)
    allow("socketpair", unix, sc.Arg(1, sc.MASKED_EQ, 0xF, socket.SOCK_STREAM))
    for name in ("kill", "tgkill"):
        allow(name, sc.Arg(0, sc.EQ, _PID_MARK))
    allow("prlimit64", sc.Arg(0, sc.EQ, 0))
    for command in (*(getattr(fcntl, f"F_{name}") for name in _FCNTL), *_OPEN_FILE_LOCKS):
        allow("fcntl", sc.Arg(1, sc.EQ, command))
    for name in _IOCTL:
        allow("ioctl", sc.Arg(1, sc.EQ, getattr(termios, name)))
    with open(os.memfd_create("filter"), "w+b") as file:  # The disk may be full.
        rules.export_bpf(file)
        file.seek(0)
        return file.read()


def for_process(bpf: bytes, pid: int) -> bytes:
    return bpf.replace(struct.pack("I", _PID_MARK), struct.pack("I", pid))
