"""IPv4 block arithmetic and a best-fit subnet allocator.

A span is a pair of integers, the first and last address of a range.
"""

_BITS = 32


class NoSpace(Exception):
    """The pool cannot supply the block."""


def _number(text, limit):
    if not (text.isascii() and text.isdigit()):
        raise ValueError(f"{text!r} is not a number")
    if len(text) > 1 and text.startswith("0"):
        raise ValueError(f"{text!r} has a leading zero")
    if int(text) > limit:
        raise ValueError(f"{text} is above {limit}")
    return int(text)


def parse_address(text):
    """Return the integer of a dotted address; ValueError if malformed."""
    octets = text.split(".")
    if len(octets) != 4:
        raise ValueError(f"{text!r} does not have four parts")
    value = 0
    for octet in octets:
        value = value * 256 + _number(octet, 255)
    return value


def format_address(value):
    """Return the dotted form of an integer; ValueError outside 32 bits."""
    if not 0 <= value < 1 << _BITS:
        raise ValueError(f"{value} is not an address")
    return ".".join(str(value >> shift & 255) for shift in (24, 16, 8, 0))


def _block_size(prefix):
    if not 0 <= prefix <= _BITS:
        raise ValueError(f"{prefix} is not a prefix length")
    return 1 << (_BITS - prefix)


def _length(span):
    return span[1] - span[0] + 1


def _parse_block(text):
    address, slash, prefix = text.partition("/")
    first = parse_address(address)
    size = _block_size(_number(prefix, _BITS)) if slash else 1
    if first % size:
        raise ValueError(f"{text} has host bits set")
    return first, first + size - 1


def _format_block(span):
    prefix = _BITS + 1 - _length(span).bit_length()
    return f"{format_address(span[0])}/{prefix}"


def describe(block):
    """Return netmask, broadcast, first_host, last_host and the number of hosts."""
    first, last = span = _parse_block(block)
    size = _length(span)
    margin = 1 if size > 2 else 0
    return {
        "netmask": format_address((1 << _BITS) - size),
        "broadcast": format_address(last),
        "first_host": format_address(first + margin),
        "last_host": format_address(last - margin),
        "hosts": size - 2 * margin,
    }


def contains(outer, inner):
    """Tell whether every address of inner is in outer."""
    outer_first, outer_last = _parse_block(outer)
    inner_first, inner_last = _parse_block(inner)
    return outer_first <= inner_first and inner_last <= outer_last


def overlaps(a, b):
    """Tell whether two blocks share an address."""
    return contains(a, b) or contains(b, a)


def subnets(block, prefix):
    """List the block's parts with this prefix, which must not be shorter than its own."""
    first, last = span = _parse_block(block)
    size = _block_size(prefix)
    if size > _length(span):
        raise ValueError(f"a /{prefix} does not fit in {block}")
    return [_format_block((start, start + size - 1)) for start in range(first, last + 1, size)]


def _align(spans):
    """Cut each span into the fewest aligned blocks."""
    blocks = []
    for first, last in spans:
        while first <= last:
            size = 1 << (_length((first, last)).bit_length() - 1)
            if first:
                size = min(size, first & -first)
            blocks.append((first, first + size - 1))
            first += size
    return blocks


def _cover(spans):
    return [_format_block(span) for span in _align(spans)]


def _merge(spans):
    """Sort spans and join those that overlap or touch."""
    merged = []
    for first, last in sorted(spans):
        if merged and first <= merged[-1][1] + 1:
            merged[-1][1] = max(merged[-1][1], last)
        else:
            merged.append([first, last])
    return merged


def _gaps(span, holes):
    """List the parts of span outside every hole."""
    cursor, end = span
    gaps = []
    for first, last in _merge(holes):
        if first > end:
            break
        if first > cursor:
            gaps.append((cursor, first - 1))
        cursor = max(cursor, last + 1)
    if cursor <= end:
        gaps.append((cursor, end))
    return gaps


def summarize(first, last):
    """Cover an inclusive address range with the fewest blocks; ValueError if reversed."""
    low, high = parse_address(first), parse_address(last)
    if low > high:
        raise ValueError(f"{first} is after {last}")
    return _cover([(low, high)])


def collapse(blocks):
    """Cover the union of blocks with the fewest blocks, in address order."""
    return _cover(_merge(_parse_block(block) for block in blocks))


def exclude(block, holes):
    """Cover what is left of block without the holes, in address order."""
    return _cover(_gaps(_parse_block(block), [_parse_block(hole) for hole in holes]))


class Allocator:
    """Hands out parts of a pool, one block to each owner."""

    def __init__(self, pool):
        self._pool = pool
        self._span = _parse_block(pool)
        self._owners = {}

    def _require_new(self, owner):
        if owner in self._owners:
            raise ValueError(f"{owner!r} already has a block")

    def free(self):
        """Cover the unallocated addresses, in order."""
        return _cover(_gaps(self._span, self._owners.values()))

    def allocate(self, owner, prefix):
        """Cut a block from the smallest, then lowest, free block that fits; else NoSpace."""
        self._require_new(owner)
        size = _block_size(prefix)
        free = _align(_gaps(self._span, self._owners.values()))
        fitting = [span for span in free if _length(span) >= size]
        if not fitting:
            raise NoSpace(f"no room for a /{prefix}")
        first, _ = min(fitting, key=_length)
        self._owners[owner] = (first, first + size - 1)
        return _format_block(self._owners[owner])

    def reserve(self, owner, block):
        """Take a given block: ValueError outside the pool, NoSpace if partly taken."""
        self._require_new(owner)
        if not contains(self._pool, block):
            raise ValueError(f"{block} is outside {self._pool}")
        first, last = _parse_block(block)
        if any(low <= last and first <= high for low, high in self._owners.values()):
            raise NoSpace(f"{block} is in use")
        self._owners[owner] = (first, last)

    def release(self, owner):
        """Free and return the owner's block; KeyError if there is none."""
        return _format_block(self._owners.pop(owner))

    def owner_of(self, address):
        """Return the owner whose block holds the address, or None."""
        value = parse_address(address)
        for owner, (first, last) in self._owners.items():
            if first <= value <= last:
                return owner
        return None

    def usage(self):
        """Return the allocated fraction of the pool."""
        return sum(_length(span) for span in self._owners.values()) / _length(self._span)
