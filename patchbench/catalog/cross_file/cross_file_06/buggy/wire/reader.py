"""Reassemble frames from a stream."""

from wire.checksum import CHECKSUM_SIZE
from wire.frames import FrameError, verified
from wire.varint import decode_varint


class FrameReader:
    def __init__(self, max_size=65536):
        self._max_size = max_size
        self._buffer = b""

    @property
    def pending(self):
        """The number of bytes held of an unfinished frame."""
        return len(self._buffer)

    def feed(self, chunk):
        """Take more of the stream and return the payloads that it completes."""
        self._buffer += chunk
        payloads = []
        while (payload := self._next_payload()) is not None:
            payloads.append(payload)
        return payloads

    def _next_payload(self):
        header = decode_varint(self._buffer)
        if header is None:
            return None
        length, start = header
        if length > self._max_size:
            raise FrameError(f"a payload of {length} bytes is too long")
        body_size = length + CHECKSUM_SIZE
        if len(self._buffer) <= body_size:
            return None
        rest = self._buffer[start:]
        body, self._buffer = rest[:body_size], rest[body_size:]
        return verified(body)
