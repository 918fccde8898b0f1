import pytest

from wire import FrameError, FrameReader, decode_varint, encode_varint, fletcher16, pack


def byte_by_byte(stream):
    reader = FrameReader()
    return [payload for byte in stream for payload in reader.feed(bytes([byte]))]


def test_two_byte_varint():
    assert encode_varint(300) == b"\xac\x02"
    assert decode_varint(b"\xac\x02rest") == (300, 2)


def test_known_checksum():
    assert fletcher16(b"abcde") == b"\xc8\xf0"


def test_two_frames_in_one_chunk():
    assert FrameReader().feed(pack(b"one") + pack(b"")) == [b"one", b""]


def test_short_message_arrives_byte_by_byte():
    assert byte_by_byte(pack(b"hello")) == [b"hello"]


def test_long_message_in_one_chunk():
    assert FrameReader().feed(pack(b"x" * 200)) == [b"x" * 200]


def test_long_message_arrives_byte_by_byte():
    assert byte_by_byte(pack(b"x" * 200)) == [b"x" * 200]


def test_payload_of_128_bytes():
    assert FrameReader().feed(pack(b"y" * 128)) == [b"y" * 128]


def test_damaged_payload_is_rejected():
    with pytest.raises(FrameError):
        FrameReader().feed(pack(b"good").replace(b"good", b"gold"))


def test_oversized_frame_is_rejected_from_its_length():
    with pytest.raises(FrameError):
        FrameReader(max_size=10).feed(b"\x0b")
