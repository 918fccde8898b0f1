"""A fixed-size byte queue, and length-prefixed framing on top of it."""

HEADER_SIZE = 2
TRAILER_SIZE = 1
MAX_PAYLOAD = 0xFFFF


class TruncatedStream(Exception):
    """The stream ended in the middle of a frame."""


class RingBuffer:
    """A first-in, first-out queue of bytes in a fixed block of memory."""

    def __init__(self, capacity):
        if capacity < 1:
            raise ValueError("capacity must be at least 1")
        self._data = bytearray(capacity)
        self._head = 0
        self._size = 0
        self.high_water = 0

    def __len__(self):
        return self._size

    def free(self):
        """Return how many more bytes fit."""
        return len(self._data) - self._size

    def write(self, data):
        """Append as much of data as fits and return the number of bytes stored."""
        capacity = len(self._data)
        count = min(len(data), self.free())
        tail = (self._head + self._size) % capacity
        first = min(count, capacity - tail)
        self._data[tail : tail + first] = data[:first]
        self._data[: count - first] = data[first:count]
        self._size += count
        self.high_water = max(self.high_water, self._size)
        return count

    def overwrite(self, data):
        """Append data, keeping only the newest bytes that fit; return how many were lost."""
        lost = max(0, len(data) - self.free())
        dropped = self.skip(lost)
        self.write(data[lost - dropped :])
        return lost

    def peek(self, count, offset=0):
        """Return up to count bytes from offset without removing them; neither may be negative."""
        if count < 0 or offset < 0:
            raise ValueError("count and offset must not be negative")
        if offset >= self._size:
            return b""
        capacity = len(self._data)
        count = min(count, self._size - offset)
        start = (self._head + offset) % capacity
        first = min(count, capacity - start)
        return bytes(self._data[start : start + first] + self._data[: count - first])

    def skip(self, count):
        """Drop up to count of the oldest bytes and return how many; ValueError if negative."""
        if count < 0:
            raise ValueError("count must not be negative")
        count = min(count, self._size)
        self._head = (self._head + count) % len(self._data)
        self._size -= count
        return count

    def read(self, count):
        """Remove and return up to count of the oldest bytes."""
        data = self.peek(count)
        self.skip(len(data))
        return data

    def find(self, needle, start=0):
        """Return the offset of the first needle at or after start, or -1."""
        return self.peek(self._size).find(needle, start)

    def read_until(self, delimiter):
        """Remove through the first delimiter and return what preceded it; None without one."""
        index = self.find(delimiter)
        if index < 0:
            return None
        data = self.read(index)
        self.skip(len(delimiter))
        return data

    def resize(self, capacity):
        """Change the capacity, keeping the contents; ValueError if below 1 or too small."""
        if capacity < max(1, self._size):
            raise ValueError("capacity is too small")
        contents = self.peek(self._size)
        self._data = bytearray(capacity)
        self.clear()
        self.write(contents)

    def clear(self):
        """Drop everything stored."""
        self._head = 0
        self._size = 0


def checksum(payload):
    """Return the byte value that brings the payload's sum to a multiple of 256."""
    return -sum(payload) % 256


def encode_frame(payload):
    """Return two big-endian length bytes, the payload and its checksum byte."""
    if len(payload) > MAX_PAYLOAD:
        raise ValueError("payload is too long for one frame")
    header = len(payload).to_bytes(HEADER_SIZE, "big")
    return header + payload + bytes([checksum(payload)])


class FrameDecoder:
    """Reassembles frames from arbitrary chunks, holding at most one frame in memory."""

    def __init__(self, max_payload):
        if not 0 <= max_payload <= MAX_PAYLOAD:
            raise ValueError("max_payload is out of range")
        self._max_payload = max_payload
        self._ring = RingBuffer(HEADER_SIZE + max_payload + TRAILER_SIZE)
        self._discarding = 0
        self.delivered = 0
        self.corrupt = 0
        self.oversized = 0

    def feed(self, data):
        """Take the next chunk and return the good payloads that it completes, in order."""
        payloads = []
        position = 0
        while position < len(data):
            position += self._ring.write(data[position:])
            self._drain(payloads)
        return payloads

    def pending(self):
        """Return the number of bytes held of a frame that is not yet complete."""
        return len(self._ring)

    def finish(self):
        """Get ready for a new stream; raise TruncatedStream if this one ended inside a frame."""
        truncated = self.pending() > 0 or self._discarding > 0
        self._ring.clear()
        self._discarding = 0
        if truncated:
            raise TruncatedStream("the stream ended inside a frame")

    def _drain(self, payloads):
        """Consume every complete frame in the ring, and whatever is due to be discarded."""
        while True:
            self._discarding -= self._ring.skip(self._discarding)
            if len(self._ring) < HEADER_SIZE:
                return
            length = int.from_bytes(self._ring.peek(HEADER_SIZE), "big")
            frame_size = HEADER_SIZE + length + TRAILER_SIZE
            if length > self._max_payload:
                self.oversized += 1
                self._discarding = frame_size
            elif len(self._ring) >= frame_size:
                self._take_frame(length, payloads)
            else:
                return

    def _take_frame(self, length, payloads):
        self._ring.skip(HEADER_SIZE)
        payload = self._ring.read(length)
        if self._ring.read(TRAILER_SIZE)[0] == checksum(payload):
            self.delivered += 1
            payloads.append(payload)
        else:
            self.corrupt += 1
