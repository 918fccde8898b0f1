"""The filter for each architecture, run by a small BPF interpreter. No ARM machine is involved."""

import errno
import os
import socket
import struct

import pytest

from patchbench.confinement.seccomp import build_filter, for_process

PID = 4242
ALLOW, EPERM, ENOSYS = 0x7FFF0000, 0x50000 | errno.EPERM, 0x50000 | errno.ENOSYS
AUDIT = {"X86_64": 0xC000003E, "AARCH64": 0xC00000B7, "X86": 0x40000003, "ARM": 0x40000028}
THREAD = 0x3D0F00  # the flags of pthread_create
SHARED, PRIVATE = 0x21, 0x22  # each with MAP_ANONYMOUS
# Numbers from the kernel's tables: on x86-64, on ARM64; then the arguments and the right answer.
CALLS = {
    "read": (0, 63, (), ALLOW),
    "futex": (202, 98, (), ALLOW),
    "newfstatat": (262, 79, (), ALLOW),
    "ppoll": (271, 73, (), ALLOW),
    "epoll_pwait": (281, 22, (), ALLOW),
    "renameat": (264, 38, (), ALLOW),
    "openat to write": (257, 56, (0, 0, os.O_WRONLY | os.O_TRUNC), ALLOW),
    "openat to truncate": (257, 56, (0, 0, os.O_RDONLY | os.O_TRUNC), EPERM),
    "mmap": (9, 222, (0, 1 << 29, 3, PRIVATE), ALLOW),
    "mmap, a little shared": (9, 222, (0, 4096, 3, SHARED), ALLOW),
    "mmap, much shared": (9, 222, (0, 1 << 32, 3, SHARED), EPERM),
    "clone a thread": (56, 220, (THREAD,), ALLOW),
    "clone a process": (56, 220, (17,), EPERM),
    "clone3": (435, 435, (), ENOSYS),
    "execve": (59, 221, (), EPERM),
    "socket": (41, 198, (), EPERM),
    "connect": (42, 203, (), EPERM),
    "stream pair": (53, 199, (socket.AF_UNIX, socket.SOCK_STREAM | os.O_CLOEXEC), ALLOW),
    "datagram pair": (53, 199, (socket.AF_UNIX, socket.SOCK_DGRAM), EPERM),
    "kill itself": (62, 129, (PID,), ALLOW),
    "kill another": (62, 129, (PID + 1,), EPERM),
    "kill its group": (62, 129, (0,), EPERM),
    "kill all": (62, 129, (2**64 - 1,), EPERM),
    "ptrace": (101, 117, (), EPERM),
    "fchmodat": (268, 53, (), EPERM),
    "unshare": (272, 97, (), EPERM),
    "io_uring_setup": (425, 425, (), EPERM),
    "a call of the future": (999, 999, (), EPERM),
}


def interpret(bpf, architecture, number, arguments=()):
    data = struct.pack("<IIQ6Q", number, AUDIT[architecture], 0, *(*arguments, *[0] * 6)[:6])
    program, at, value = list(struct.iter_unpack("<HBBI", bpf)), 0, 0
    while True:
        code, yes, no, constant = program[at]
        at += 1
        if code == 0x06:
            return constant
        if code == 0x20:
            [value] = struct.unpack_from("<I", data, constant)
        elif code == 0x54:
            value &= constant
        elif code == 0x05:
            at += constant
        else:
            taken = {0x15: value == constant, 0x25: value > constant, 0x35: value >= constant}
            at += yes if taken[code] else no


@pytest.mark.parametrize(("architecture", "column"), [("X86_64", 0), ("AARCH64", 1)])
def test_the_filter_answers_each_call_rightly(architecture, column):
    bpf = for_process(build_filter(architecture), PID)
    answers = {name: interpret(bpf, architecture, c[column], c[2]) for name, c in CALLS.items()}
    assert answers == {name: call[3] for name, call in CALLS.items()}


@pytest.mark.parametrize(
    ("architecture", "caller", "number"),
    [("X86_64", "X86", 3), ("X86_64", "X86_64", 0x40000000), ("AARCH64", "ARM", 3)],
)
def test_a_32_bit_call_is_no_way_round_it(architecture, caller, number):
    assert interpret(build_filter(architecture), caller, number) != ALLOW
