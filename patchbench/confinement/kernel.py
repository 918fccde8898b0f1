"""The few Linux calls that Python does not wrap."""

import _thread
import ctypes
import os
import signal
import sys

LINUX = sys.platform == "linux"

_PR_SET_PDEATHSIG = 1
_PR_SET_SECCOMP = 22
_PR_SET_CHILD_SUBREAPER = 36
_PR_SET_NO_NEW_PRIVS = 38
_SECCOMP_MODE_FILTER = 2
_SECCOMP_SET_MODE_FILTER = 1
_CAPABILITY_VERSION_3 = 0x20080522
_BPF_INSTRUCTION_BYTES = 8

libc = ctypes.CDLL(None, use_errno=True)
_holding_gil = ctypes.PyDLL(None, use_errno=True)
_fork_holding_gil = _holding_gil.fork
_long = ctypes.c_long


class _Program(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def _checked(result: int) -> int:
    if result < 0:
        code = ctypes.get_errno()
        raise OSError(code, os.strerror(code))
    return result


def syscall(number: int, *arguments: object) -> int:
    # Variadic: an int would be passed as 32 bits, with anything in the upper half.
    wide = [_long(a) if isinstance(a, int) else a for a in arguments]
    return _checked(libc.syscall(_long(number), *wide))


def _prctl(option: int, first: int, second: object = None) -> None:
    _checked(libc.prctl(option, _long(first), second, None, None))


def drop_capabilities() -> None:
    """Root stays uid 0, but with no more power than the owner of its files."""
    header = (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0)
    _checked(libc.capset(header, (ctypes.c_uint32 * 6)()))


def forbid_new_privileges() -> None:
    _prctl(_PR_SET_NO_NEW_PRIVS, 1)


def fork() -> int:
    """Like `os.fork`, without Python's repairs for threads that are left behind, if none is.

    Those repairs touch a hundred pages, and each page that a child touches is copied.
    """
    return _checked(_fork_holding_gil()) if LINUX and not _thread._count() else os.fork()


def fork_into(clone: int, namespaces: int) -> int:
    """Fork a single-threaded process into new namespaces. `clone` is that system call's number."""
    flags = _long(namespaces | signal.SIGCHLD)
    return _checked(_holding_gil.syscall(_long(clone), flags, None, None, None, None))


def adopt_orphans() -> None:
    _prctl(_PR_SET_CHILD_SUBREAPER, 1)


def signal_descriptor(number: int) -> int:
    """Block a signal, and return a descriptor that is readable while it is pending."""
    mask = (ctypes.c_ulong * 16)(1 << (number - 1))
    _checked(libc.sigprocmask(int(signal.SIG_BLOCK), mask, None))
    return _checked(libc.signalfd(-1, mask, os.O_CLOEXEC))


def unblock_signals() -> None:
    _checked(libc.sigprocmask(int(signal.SIG_SETMASK), bytes(128), None))


def die_with_parent() -> None:
    _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def load_seccomp(bpf: bytes) -> None:
    program = _Program(len(bpf) // _BPF_INSTRUCTION_BYTES, bpf)
    _prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.byref(program))


def load_seccomp_with(seccomp: int, flags: int, bpf: bytes) -> int:
    """Load a filter by the system call numbered `seccomp`, which takes flags and may answer."""
    program = _Program(len(bpf) // _BPF_INSTRUCTION_BYTES, bpf)
    return syscall(seccomp, _SECCOMP_SET_MODE_FILTER, flags, ctypes.byref(program))
