"""The layout of one frame."""

from wire.checksum import CHECKSUM_SIZE, fletcher16
from wire.varint import encode_varint


class FrameError(Exception):
    """The stream does not hold a valid frame."""


def pack(payload):
    """Return the frame that carries a payload."""
    return encode_varint(len(payload)) + payload + fletcher16(payload)


def verified(body):
    """Return the payload from the part of a frame that follows its length."""
    payload, checksum = body[:-CHECKSUM_SIZE], body[-CHECKSUM_SIZE:]
    if fletcher16(payload) != checksum:
        raise FrameError("checksum mismatch")
    return payload
