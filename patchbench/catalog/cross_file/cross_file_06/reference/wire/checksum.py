"""Detect damaged payloads."""

CHECKSUM_SIZE = 2


def fletcher16(data):
    """Return the Fletcher-16 checksum of some bytes, high byte first."""
    low = high = 0
    for byte in data:
        low = (low + byte) % 255
        high = (high + low) % 255
    return bytes([high, low])
