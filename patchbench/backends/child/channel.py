"""How the grader and a child talk.

Commands come from the grader, which the child trusts, so they are marshalled. Events come from a
process that runs a patch, so they are JSON, one a line, behind a token that the grader chose:
whatever else a patch writes to the pipe is ignored.

The grader sleeps while events pile up in the pipe, and wakes when the child rings on the command
socket. Waking it for every test would cost more than the tests.
"""

from __future__ import annotations

import json
import marshal
import os
from typing import Any

IMPORT = "<import>"  # stands for the import, where checks are named
ANYTHING = "<process>"  # stands for what another process ran, where functions are named
SOCKETS = "<sockets>"  # In coverage, the unit of the checks that bind or connect one.
CLOCK = "<clock>"  # with a path, among the functions that an import ran: that file read the time
OUTLINE = "::<outline>"  # after a path, the unit of what its functions show without being called
SEEDED = "<seeded>"  # among the modules that a project uses: it may seed `random`
COMMANDS, EVENTS, CONTROL = 3, 4, 5  # the descriptors in a project's own interpreter
STATUS = "i"  # the form of a keeper's answers
HEADER_BYTES = 4
_MARSHAL_VERSION = 4  # which every Python 3 reads
NAME_BYTES = 8  # of the name of a child's directory
# Well under the capacity of any pipe, so that the child has rung before it can block.
RING_BYTES = 8192

# Bound now, so that a test that mocks `os` or `json` does not cut the channel.
_read, _write, _loads = os.readv, os.write, marshal.loads
_encode = json.JSONEncoder(separators=(",", ":")).encode


class Mark:
    """What to do with a test. One that the patch reaches may have its footprint for a mark."""

    SPARE = "spare"
    RUN = "run"
    LOOK = "look"  # Run it, and take in what it has left.
    GLANCE = "glance"  # The same, where it changes only what has changed before.


def pack(message: Any) -> tuple[bytes, bytes]:
    """A header and a body, which can be too large to join cheaply."""
    body = marshal.dumps(message, _MARSHAL_VERSION)
    return len(body).to_bytes(HEADER_BYTES, "big"), body


class Channel:
    """The child's end."""

    def __init__(self, commands: int, events: int) -> None:
        self._commands, self._events = commands, events
        self._unrung = 0
        self._put_back: list[tuple[str, dict[str, Any]]] = []
        self.token = ""

    def _take(self, size: int) -> bytearray:
        data = bytearray(size)
        rest = memoryview(data)
        while rest:
            count = _read(self._commands, [rest])
            if not count:
                raise EOFError
            rest = rest[count:]
        return data

    def receive(self) -> tuple[str, dict[str, Any]]:
        if self._put_back:
            return self._put_back.pop()
        command, arguments = _loads(self._take(int.from_bytes(self._take(HEADER_BYTES), "big")))
        return command, arguments

    def put_back(self, command: tuple[str, dict[str, Any]]) -> None:
        self._put_back.append(command)

    def send(self, *event: Any) -> None:
        data = f"\n{self.token}{_encode(event)}\n".encode()
        for start in range(0, len(data), RING_BYTES):
            piece = data[start : start + RING_BYTES]
            while piece:
                written = _write(self._events, piece)
                piece = piece[written:]
                self._unrung += written
            if self._unrung >= RING_BYTES:
                self.ring()

    def send_last(self, *event: Any) -> None:
        """Send the event that the grader is waiting for."""
        self.send(*event)
        self.ring()

    def ring(self) -> None:
        self._unrung = 0
        _write(self._commands, b"!")
