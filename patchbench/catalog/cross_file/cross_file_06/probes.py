from wire.frames import FrameError, pack
from wire.reader import FrameReader
from wire.varint import decode_varint, encode_varint


def feed(chunks, **options):
    reader = FrameReader(**options)
    try:
        return [(reader.feed(chunk), reader.pending) for chunk in chunks]
    except FrameError:
        return "FrameError"


def probe_varints_around_one_byte():
    return [encode_varint(number) for number in (0, 127, 128, 129)]


def probe_varints_around_two_bytes():
    return [encode_varint(number) for number in (16383, 16384, 16400, 2**21)]


def probe_reading_varints():
    return [
        decode_varint(data) for data in (b"", b"\x80", b"\x80\x01", b"\x05\x80", b"\xff\xff\x03")
    ]


def probe_negative_varint():
    return encode_varint(-1)


def probe_frame_layout():
    return [pack(b"ok"), pack(bytes(range(128)))]


def probe_short_frames_across_chunks():
    stream = pack(b"alpha") + pack(b"be") + pack(b"c")
    return feed([stream[:7], stream[7:10], b"", stream[10:]])


def probe_long_frame_waits_for_its_last_byte():
    frame = pack(bytes(range(150)))
    return feed([frame[:1], frame[1:-1], frame[-1:] + pack(b"next")])


def probe_three_byte_length():
    frame = pack(b"ab" * 9000)
    reader = FrameReader()
    chunks = (frame[:-2], frame[-2:-1], frame[-1:])
    return [([len(payload) for payload in reader.feed(chunk)], reader.pending) for chunk in chunks]


def probe_size_limit():
    return [feed([pack(b"four")], max_size=limit) for limit in (3, 4)]


def probe_wrong_checksum():
    return feed([pack(b"data")[:-1], b"\x00"])
