"""Serial numbers, and where each numbered unit has been."""

import re

from . import checks
from .errors import Duplicate, InvalidInput, NotFound

_AFTER_LEAVING = {"pick": "picked", "dispatch": "in_transit"}
_GONE = ("shipped", "removed")


def expand_serials(serials):
    """List the serial numbers in a list or in text such as ``"SN08..SN11, X1"``."""
    if isinstance(serials, str):
        serials = serials.split(",")
    found = []
    for entry in serials:
        first, dots, last = entry.partition("..")
        if dots:
            found.extend(_run(first, last))
        else:
            found.append(checks.code(entry, "serial"))
    if len(set(found)) < len(found):
        raise Duplicate("a serial number is listed twice")
    return found


def _numbered(text):
    match = re.fullmatch(r"(.*?)(\d+)", checks.code(text, "serial"))
    if match is None:
        raise InvalidInput(f"{text!r} does not end in a number")
    return match.group(1), match.group(2)


def _run(first, last):
    prefix, start = _numbered(first)
    other_prefix, end = _numbered(last)
    if prefix != other_prefix or int(start) > int(end):
        raise InvalidInput(f"bad serial range: {first}..{last}")
    return [prefix + str(number).zfill(len(start)) for number in range(int(start), int(end) + 1)]


def named_serials(item, serials, quantity):
    """Check that serial numbers suit an item and a quantity, and list them."""
    if item.tracking != "serial":
        raise InvalidInput(f"{item.sku} is not tracked by serial number")
    found = expand_serials(serials)
    if len(found) != quantity:
        raise InvalidInput(f"{quantity} serial numbers are needed, not {len(found)}")
    return found


class Unit:
    """One numbered unit."""

    def __init__(self):
        self.status = None
        self.bin = None
        self.trail = []


class Serials:
    """Follows numbered units through the warehouse."""

    def __init__(self, house):
        self._house = house
        self._units = {}

    def prepare(self, item, serials, quantity):
        """Check the serial numbers of incoming goods, and list them."""
        if serials is None and item.tracking != "serial":
            return []
        found = named_serials(item, serials or [], quantity)
        for serial in found:
            unit = self._units.get((item.sku, serial))
            if unit is not None and unit.status not in _GONE:
                raise Duplicate(f"serial {serial} is already here")
        return found

    def mark(self, goods, status, bin_code=None):
        """Note a new status for every unit in some goods."""
        for serial in goods.serials:
            unit = self._units.setdefault((goods.item.sku, serial), Unit())
            unit.status = status
            unit.bin = bin_code
            unit.trail.append((checks.iso(self._house.date), status, bin_code))

    def left_bin(self, goods, kind):
        """Note that goods were taken from a bin."""
        if kind != "move":
            self.mark(goods, _AFTER_LEAVING.get(kind, "removed"))

    def _get(self, sku, serial):
        key = (self._house.items.get(sku).sku, checks.code(serial, "serial"))
        if key not in self._units:
            raise NotFound(f"unknown serial: {serial}")
        return self._units[key]

    def where(self, sku, serial):
        """Return a unit's status and its bin, if it is in one."""
        unit = self._get(sku, serial)
        return unit.status, unit.bin

    def history(self, sku, serial):
        """List ``(date, status, bin)`` for every step that a unit has taken."""
        return list(self._get(sku, serial).trail)

    def in_stock(self, sku, *, site=None):
        """List the serial numbers of an item that are in bins, in order."""
        item = self._house.items.get(sku)
        positions = self._house.store.positions(item, self._house.layout.site_filter(site))
        return sorted(serial for position in positions for serial in position.serials)
