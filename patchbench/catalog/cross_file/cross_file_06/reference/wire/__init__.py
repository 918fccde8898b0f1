"""Length-prefixed, checksummed frames over a byte stream."""

from wire.checksum import fletcher16
from wire.frames import FrameError, pack
from wire.reader import FrameReader
from wire.varint import decode_varint, encode_varint

__all__ = ["FrameError", "FrameReader", "decode_varint", "encode_varint", "fletcher16", "pack"]
