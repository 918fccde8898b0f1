import pytest
from buggy_code import FrameDecoder, RingBuffer, TruncatedStream, checksum, encode_frame


def wrapped():
    ring = RingBuffer(6)
    ring.write(b"....a")
    ring.skip(4)
    ring.write(b"bcde")
    return ring


def test_bytes_come_out_in_the_order_they_went_in():
    ring = RingBuffer(8)
    assert (ring.write(b"abc"), ring.write(b"de")) == (3, 2)
    assert (len(ring), ring.free()) == (5, 3)
    assert [ring.read(2), ring.read(0), ring.read(9), ring.read(1)] == [b"ab", b"", b"cde", b""]


def test_full_buffer_takes_only_what_fits():
    ring = wrapped()
    assert (ring.write(b"fgh"), ring.write(b"i")) == (1, 0)
    assert ring.read(6) == b"abcdef"
    assert ring.free() == 6


def test_smallest_buffer_holds_one_byte():
    assert RingBuffer(1).write(b"xy") == 1
    with pytest.raises(ValueError):
        RingBuffer(0)


def test_looking_ahead_crosses_the_seam_and_removes_nothing():
    ring = wrapped()
    assert [ring.peek(3, offset) for offset in (0, 1, 3, 4, 5, 7)] == [
        b"abc",
        b"bcd",
        b"de",
        b"e",
        b"",
        b"",
    ]
    assert len(ring) == 5


def test_dropping_stops_at_the_end():
    ring = wrapped()
    assert (ring.skip(3), ring.peek(9), ring.skip(3), len(ring)) == (3, b"de", 2, 0)


def test_negative_arguments_are_refused():
    ring = wrapped()
    for call, args in [(ring.peek, (-1,)), (ring.peek, (1, -1)), (ring.skip, (-1,))]:
        with pytest.raises(ValueError):
            call(*args)


def test_newest_bytes_push_out_the_oldest():
    ring = RingBuffer(4)
    assert (ring.overwrite(b"abc"), ring.overwrite(b"def")) == (0, 2)
    assert ring.peek(4) == b"cdef"
    assert ring.overwrite(b"123456") == 6
    assert ring.peek(4) == b"3456"


def test_searching_crosses_the_seam():
    ring = wrapped()
    assert [ring.find(b"bc"), ring.find(b"a"), ring.find(b"b", 2), ring.find(b".")] == [
        1,
        0,
        -1,
        -1,
    ]


def test_lines_are_taken_only_when_complete():
    ring = RingBuffer(12)
    ring.write(b"hi\r\n\r\nyo\r")
    assert [ring.read_until(b"\r\n") for _ in range(3)] == [b"hi", b"", None]
    assert ring.read(9) == b"yo\r"


def test_changing_capacity_keeps_the_contents():
    ring = wrapped()
    ring.resize(9)
    assert (ring.free(), ring.peek(9)) == (4, b"abcde")
    ring.resize(5)
    assert (ring.free(), ring.peek(9)) == (0, b"abcde")
    with pytest.raises(ValueError):
        ring.resize(4)
    with pytest.raises(ValueError):
        RingBuffer(3).resize(0)


def test_peak_usage_outlives_the_contents():
    assert RingBuffer(2).high_water == 0
    ring = wrapped()
    ring.clear()
    ring.write(b"x")
    assert (ring.high_water, ring.read(6)) == (5, b"x")


def test_frame_layout():
    assert encode_frame(b"\x01\x02") == b"\x00\x02\x01\x02\xfd"
    assert encode_frame(b"") == b"\x00\x00\x00"
    assert checksum(b"\xff\x02") == 255


def test_lengths_must_fit_two_bytes():
    assert encode_frame(bytes(65535))[:2] == b"\xff\xff"
    assert FrameDecoder(65535).pending() == 0
    assert FrameDecoder(0).feed(b"\x00\x00\x00") == [b""]
    for call, argument in [(encode_frame, bytes(65536)), (FrameDecoder, 65536), (FrameDecoder, -1)]:
        with pytest.raises(ValueError):
            call(argument)


def test_one_chunk_may_hold_many_frames():
    decoder = FrameDecoder(4)
    payloads = [b"a", b"full", b"", b"xyz"]
    assert decoder.feed(b"".join(map(encode_frame, payloads))) == payloads
    assert (decoder.delivered, decoder.corrupt, decoder.oversized) == (4, 0, 0)


def test_frames_may_arrive_a_byte_at_a_time():
    decoder = FrameDecoder(8)
    trace = [(decoder.feed(bytes([byte])), decoder.pending()) for byte in encode_frame(b"ok")]
    assert trace == [([], 1), ([], 2), ([], 3), ([], 4), ([b"ok"], 0)]


def test_damaged_frames_are_dropped():
    decoder = FrameDecoder(8)
    assert decoder.feed(b"\x00\x01a\x00" + encode_frame(b"b")) == [b"b"]
    assert (decoder.delivered, decoder.corrupt) == (1, 1)


def test_long_frames_are_discarded_as_they_arrive():
    decoder = FrameDecoder(3)
    frame = encode_frame(b"four")
    assert decoder.feed(frame[:2]) == []
    assert (decoder.oversized, decoder.pending()) == (1, 0)
    assert decoder.feed(frame[2:] + encode_frame(b"ok")) == [b"ok"]
    decoder.finish()


def test_stream_cut_inside_a_frame_is_reported_once():
    decoder = FrameDecoder(3)
    for cut in [b"\x00", encode_frame(b"too long")[:-1]]:
        decoder.feed(cut)
        with pytest.raises(TruncatedStream):
            decoder.finish()
        assert decoder.feed(encode_frame(b"new")) == [b"new"]
