"""Weights, sizes and the packs that an item is counted in."""

import re

from . import checks, money
from .errors import InvalidInput

_GRAMS = {"g": (1, 1), "kg": (1000, 1), "oz": (45359237, 1600000), "lb": (45359237, 100000)}
_MILLIMETRES = {"mm": (1, 1), "cm": (10, 1), "m": (1000, 1), "in": (254, 10)}
_MILLILITRES = {"ml": (1, 1), "l": (1000, 1), "m3": (1000000, 1)}
BASE_UNIT = "each"


def _scale(number, unit, table):
    if unit not in table:
        raise InvalidInput(f"unknown unit: {unit!r}")
    numerator, denominator = table[unit]
    integer, _, decimals = number.partition(".")
    return money.share(int(integer + decimals), numerator, denominator * 10 ** len(decimals))


def _measure(value, table, what):
    if not isinstance(value, str):
        return checks.whole(value, what)
    match = re.fullmatch(r"(\d+(?:\.\d+)?)\s*([a-z]\w*)", value.strip().lower())
    if match is None:
        raise InvalidInput(f"bad {what}: {value!r}")
    return _scale(match.group(1), match.group(2), table)


def grams(value):
    """Read a weight given as whole grams or as text such as ``"1.5 kg"``."""
    return _measure(value, _GRAMS, "weight")


def millimetres(value):
    """Read a length given as whole millimetres or as text such as ``"12 in"``."""
    return _measure(value, _MILLIMETRES, "length")


def millilitres(value):
    """Read a volume given as whole millilitres or as text such as ``"2 l"``."""
    return _measure(value, _MILLILITRES, "volume")


def dimensions(size):
    """Read three lengths and return them in millimetres, the longest first."""
    if not isinstance(size, (tuple, list)) or len(size) != 3:
        raise InvalidInput("a size is three lengths")
    sides = [checks.positive(millimetres(side), "length") for side in size]
    return tuple(sorted(sides, reverse=True))


def volume_of(size):
    """Return the volume of a size in millilitres, rounded up."""
    length, width, height = size
    return money.divide_up(length * width * height, 1000)


def fits_inside(inner, outer):
    """Tell whether one size fits in another when it is turned the best way."""
    return all(small <= large for small, large in zip(inner, outer, strict=True))


class Packaging:
    """The named packs of one item, each a whole number of base units."""

    def __init__(self, packs):
        self._sizes = {BASE_UNIT: 1}
        for name, size in packs.items():
            self.define(name, size)

    def define(self, name, size):
        """Add a pack, whose size may be written in terms of earlier packs."""
        name = name.strip().lower()
        if not name.isalpha():
            raise InvalidInput(f"bad pack name: {name!r}")
        if name in self._sizes:
            raise InvalidInput(f"pack {name} is already defined")
        self._sizes[name] = self.count(size)

    def sizes(self):
        """Return the size of every pack, the base unit included."""
        return dict(self._sizes)

    def size_of(self, name):
        """Return the base units in a pack; the name may be plural."""
        name = name.strip().lower()
        for spelling in (name, name.removesuffix("s"), name.removesuffix("es")):
            if spelling in self._sizes:
                return self._sizes[spelling]
        raise InvalidInput(f"unknown pack: {name!r}")

    def count(self, quantity, low=1):
        """Turn a number or text such as ``"2 cases + 3"`` into base units."""
        if isinstance(quantity, str):
            quantity = sum(self._term(term) for term in quantity.split("+"))
        return checks.whole(quantity, "quantity", low)

    def _term(self, term):
        match = re.fullmatch(r"(\d+)(?:\.(\d+))?\s*([A-Za-z]*)", term.strip())
        if match is None:
            raise InvalidInput(f"bad quantity: {term!r}")
        integer, decimals, name = match.groups("")
        scaled = int(integer + decimals) * self.size_of(name or BASE_UNIT)
        count, rest = divmod(scaled, 10 ** len(decimals))
        if rest:
            raise InvalidInput(f"{term.strip()} is not a whole number of units")
        return count

    def breakdown(self, count):
        """Split base units into packs, the largest pack first."""
        parts = []
        for name, size in sorted(self._sizes.items(), key=lambda pack: -pack[1]):
            packs, count = divmod(count, size)
            if packs:
                parts.append((packs, name))
        return parts

    def describe(self, count):
        """Write base units as text that ``count`` reads back."""
        parts = self.breakdown(count) or [(0, BASE_UNIT)]
        return " + ".join(f"{packs} {name}" for packs, name in parts)
