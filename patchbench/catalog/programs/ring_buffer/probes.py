from buggy_code import FrameDecoder, RingBuffer, TruncatedStream, checksum, encode_frame


def _refusal(call, *args):
    try:
        call(*args)
    except TruncatedStream:
        return "TruncatedStream"
    except ValueError:
        return "ValueError"
    return None


def _turned():
    ring = RingBuffer(9)
    ring.write(b"______01")
    ring.read(6)
    ring.write(b"23401")
    return ring


def _state(ring):
    return len(ring), ring.free(), ring.peek(99), ring.high_water


def _counts(decoder):
    return decoder.delivered, decoder.corrupt, decoder.oversized, decoder.pending()


def probe_many_laps():
    ring = RingBuffer(5)
    return [
        (ring.write(chunk), ring.read(3), _state(ring))
        for chunk in [b"q", b"wert", b"yuiopa", b"sd", b"fghj", b""]
    ]


def probe_filling_up():
    ring = _turned()
    return (
        ring.write(b"XYZ"),
        ring.write(b"!"),
        _state(ring),
        ring.read(0),
        ring.read(20),
        _state(ring),
    )


def probe_capacities():
    return [_refusal(RingBuffer, size) for size in (-3, 0, 1, 2)], _state(RingBuffer(7))


def probe_peeking():
    ring = _turned()
    return [ring.peek(4, offset) for offset in range(10)], _state(ring)


def probe_skipping():
    ring = _turned()
    return [(ring.skip(count), _state(ring)) for count in (0, 2, 3, 4, 1)]


def probe_negative_arguments():
    ring = _turned()
    return [
        _refusal(ring.peek, -1, 2),
        _refusal(ring.peek, 2, -1),
        _refusal(ring.skip, -1),
        _refusal(ring.read, -4),
        _state(ring),
    ]


def probe_overwriting():
    ring = RingBuffer(5)
    return [
        (ring.overwrite(chunk), _state(ring)) for chunk in [b"no", b"pqr", b"s", b"ABCDEFGH", b""]
    ]


def probe_finding():
    ring = _turned()
    return [
        ring.find(b"01"),
        ring.find(b"01", 1),
        ring.find(b"123"),
        ring.find(b"_"),
        ring.find(b"4", 5),
    ]


def probe_records():
    ring = RingBuffer(16)
    ring.write(b"--one--2--t-")
    return [ring.read_until(b"--") for _ in range(4)], _state(ring)


def probe_resizing():
    ring = _turned()
    trace = [(_refusal(ring.resize, size), _state(ring)) for size in (6, 7, 12)]
    ring.clear()
    return trace + [(_refusal(ring.resize, size), _state(ring)) for size in (0, 1)]


def probe_clearing():
    ring = _turned()
    ring.clear()
    return _state(ring), ring.write(b"again"), _state(ring)


def probe_encoding():
    return [
        encode_frame(b"ping"),
        encode_frame(b"\x80\x80"),
        encode_frame(b"z" * 258)[:3],
        checksum(b"\x01"),
        checksum(b"hello"),
    ]


def probe_size_limits():
    return [_refusal(encode_frame, b"\x01" * size) for size in (65535, 65536)], [
        _refusal(FrameDecoder, size) for size in (-1, 0, 65535, 65536)
    ]


def probe_batch():
    decoder = FrameDecoder(5)
    stream = b"".join(map(encode_frame, [b"", b"exact", b"hi", b"there", b"!"]))
    return decoder.feed(stream + b"\x00"), _counts(decoder)


def probe_trickle():
    decoder = FrameDecoder(6)
    stream = encode_frame(b"abc") + encode_frame(b"d")
    return [(decoder.feed(stream[at : at + 1]), decoder.pending()) for at in range(len(stream))]


def probe_corruption():
    decoder = FrameDecoder(9)
    bad = encode_frame(b"data").replace(b"t", b"T")
    return decoder.feed(bad + encode_frame(b"fine") + bad), _counts(decoder)


def probe_oversized():
    decoder = FrameDecoder(2)
    stream = b"".join(map(encode_frame, [b"big", b"ab", b"much bigger", b"c"]))
    chunks = [stream[:2], stream[2:15], stream[15:]]
    return [(decoder.feed(chunk), _counts(decoder)) for chunk in chunks]


def probe_finishing():
    decoder = FrameDecoder(4)
    trace = []
    for chunk in [encode_frame(b"done"), b"\x01", encode_frame(b"12345")[:-1], b"\x00\x02a"]:
        decoder.feed(chunk)
        trace.append(
            (_refusal(decoder.finish), decoder.feed(encode_frame(b"go")), _counts(decoder))
        )
    return trace
