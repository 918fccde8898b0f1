"""Variable-length unsigned integers."""


def encode_varint(number):
    """Return the shortest varint for a non-negative integer."""
    if number < 0:
        raise ValueError("a varint cannot be negative")
    data = bytearray()
    while number >= 0x80:
        data.append(number & 0x7F | 0x80)
        number >>= 7
    data.append(number)
    return bytes(data)


def decode_varint(data):
    """Return the value and size of the varint that data starts with, or None if it is cut off."""
    number = 0
    for index, byte in enumerate(data):
        number |= (byte & 0x7F) << (7 * index)
        if not byte & 0x80:
            return number, index + 1
    return None
