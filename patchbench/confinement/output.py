"""Following a command to its end, and keeping only the two ends of its output."""

import codecs
import os
import select
import time

from patchbench import limits
from patchbench.confinement.confined import Confined

TIMED_OUT = 124  # as timeout(1) exits
_PIPE_BYTES = 64 * limits.KIB
_NOTE_CHARS = 60  # room for the line that says what was cut


class Output:
    def __init__(self) -> None:
        self.size = 0  # in bytes
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._head = self._tail = ""
        self._length = 0

    def add(self, data: bytes) -> None:
        """Empty data is the end."""
        most = limits.COMMAND_OUTPUT_CHARS
        text = self._decoder.decode(data, final=not data)
        self.size += len(data)
        self._length += len(text)
        self._head += text[: most - len(self._head)]
        self._tail = (self._tail + text[-most:])[-most:]

    def text(self, note: str = "") -> str:
        """At most COMMAND_OUTPUT_CHARS characters, with `note` as the last line."""
        if note:
            note = ("\n" if self._tail and not self._tail.endswith("\n") else "") + f"[{note}]\n"
        room = limits.COMMAND_OUTPUT_CHARS - len(note)
        if self._length <= room:
            return self._head + note
        half = (room - _NOTE_CHARS) // 2
        cut = f"\n[{self._length - 2 * half:,} characters were cut here]\n"
        return self._head[:half] + cut + self._tail[-half:] + note


def follow(confined: Confined, reading: int, seconds: float) -> tuple[int, Output, str]:
    """Read a command's output to its end. Returns its exit code, that, and why it was ended."""
    output, note, late = Output(), "", False
    deadline = time.monotonic() + seconds
    events = select.poll()
    events.register(reading, select.POLLIN)
    events.register(confined, select.POLLIN)
    while confined.wait(0) is None and not note:
        if reading in dict(events.poll(max(0.0, deadline - time.monotonic()) * 1000)):
            output.add(data := os.read(reading, _PIPE_BYTES))
            if not data:
                events.unregister(reading)
        if output.size > limits.COMMAND_OUTPUT_BYTES:
            note = f"it printed more than {limits.COMMAND_OUTPUT_BYTES // limits.MIB} MiB"
        elif late := time.monotonic() >= deadline and confined.wait(0) is None:
            note = f"it ran for more than {seconds:g} s"
    confined.close()
    os.set_blocking(reading, False)  # A fork of the host may hold the pipe's other end.
    with open(reading, "rb", buffering=0, closefd=False) as rest:
        while data := rest.read(_PIPE_BYTES):
            output.add(data)
    output.add(b"")
    note = note or confined.breach() or ""
    exit_code = TIMED_OUT if late else confined.wait() or 0
    return exit_code, output, note and f"The command was ended: {note}."
