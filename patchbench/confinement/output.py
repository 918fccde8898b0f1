"""A command's output, of which only the two ends are kept."""

import codecs

from patchbench import limits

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
