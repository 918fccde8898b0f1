"""What the host and a supervisor say to each other. No command ever holds their socket."""

import marshal
import socket
import struct
from array import array
from collections.abc import Sequence
from typing import Any, NamedTuple

WRITABLE = ("testbed", "tmp", "shm")  # the parts of a jail's folder that a command may change
GIVEN = "given"  # a part that it may only read, if the caller made one
SWEEP = "sweep"  # Any other message from the host, after the arguments, asks for the usage.
_LENGTH = struct.Struct("I")
_MOST_DESCRIPTORS = 64


class Plan(NamedTuple):
    """All that a supervisor needs to confine a command. Its arguments are the next message."""

    env: dict[str, str]
    descriptors: list[int]  # the numbers, inside, of the descriptors that come with the plan
    folder: str
    shown: list[str]  # host paths to read and run, with no link in them
    hidden: list[str]  # folders beneath those
    links: list[tuple[str, str]]  # links that lead to them, with their targets
    loopback: bool
    own_tmp: bool
    yields_after: float
    memory_bytes: int
    processes: int
    disk_bytes: int
    disk_files: int
    open_files: int
    bpf: bytes
    off: list[str]


def send(channel: socket.socket, message: Any, descriptors: Sequence[int] = ()) -> None:
    data = marshal.dumps(message)
    data = _LENGTH.pack(len(data)) + data
    rights = [(socket.SOL_SOCKET, socket.SCM_RIGHTS, array("i", descriptors))]
    sent = channel.sendmsg([data], rights if descriptors else [], socket.MSG_NOSIGNAL)
    if sent < len(data):
        channel.sendall(data[sent:], socket.MSG_NOSIGNAL)


def receive(channel: socket.socket) -> tuple[Any, list[int]]:
    """The next message with its descriptors. Raises EOFError once the other side is gone."""
    descriptors = array("i")
    room = socket.CMSG_SPACE(_MOST_DESCRIPTORS * descriptors.itemsize)
    try:
        head, rights, _, _ = channel.recvmsg(_LENGTH.size, room, socket.MSG_CMSG_CLOEXEC)
        if not head:
            raise EOFError
        for _, _, numbers in rights:
            descriptors.frombytes(numbers)
        data, length = b"", _LENGTH.unpack(head)[0]
        while len(data) < length:
            if not (more := channel.recv(length - len(data))):
                raise EOFError
            data += more
    except ConnectionError:
        raise EOFError from None
    return marshal.loads(data), list(descriptors)
