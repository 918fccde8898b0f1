"""How much a bin can take, and which bins incoming goods should go to."""

from . import money
from .errors import NoRoom
from .store import cut, total


class Load:
    """The units, weight and volume in a bin."""

    def __init__(self, positions):
        self.units = total(positions)
        self.weight = sum(position.quantity * position.item.weight for position in positions)
        self.volume = sum(position.quantity * position.item.volume for position in positions)

    def against(self, bin_):
        """Pair each amount with the bin's limit for it."""
        return [
            (self.units, bin_.max_units),
            (self.weight, bin_.max_weight),
            (self.volume, bin_.max_volume),
        ]


def _admits(bin_, item, positions):
    if bin_.blocked or not bin_.zone.suits(item):
        return False
    return bin_.mixed or all(position.item is item for position in positions)


def _headroom(bin_, item, load):
    needs = (1, item.weight, item.volume)
    rooms = []
    for (used, limit), need in zip(load.against(bin_), needs, strict=True):
        if limit is not None and need:
            rooms.append(max(limit - used, 0) // need)
    return min(rooms, default=None)


class Putaway:
    """Finds room for goods."""

    def __init__(self, house):
        self._house = house
        self._homes = {}

    def _room(self, bin_, item):
        positions = self._house.store.in_bin(bin_)
        if not _admits(bin_, item, positions):
            return 0
        return _headroom(bin_, item, Load(positions))

    def fitting(self, bin_, item, quantity):
        """Return how many of some units a bin can take."""
        room = self._room(bin_, item)
        return quantity if room is None else min(room, quantity)

    def require_room(self, bin_, item, quantity):
        """Refuse goods that a bin cannot take in full."""
        bin_.require_open()
        if self.fitting(bin_, item, quantity) < quantity:
            raise NoRoom(f"bin {bin_.code} cannot take {quantity} of {item.sku}")

    def room(self, bin, sku):
        """Return how many more units of an item a bin takes, or None if nothing limits it."""
        return self._room(self._house.layout.bin(bin), self._house.items.get(sku))

    def usage(self, bin):
        """Describe what a bin holds and how near it is to its tightest limit."""
        bin_ = self._house.layout.bin(bin)
        load = Load(self._house.store.in_bin(bin_))
        shares = [money.share(100, used, limit) for used, limit in load.against(bin_) if limit]
        return {
            "units": load.units,
            "weight": load.weight,
            "volume": load.volume,
            "percent": max(shares, default=None),
        }

    def set_home(self, sku, bin):
        """Name the bin that an item goes to first in that bin's site."""
        item = self._house.items.get(sku)
        bin_ = self._house.layout.bin(bin)
        if not bin_.zone.suits(item):
            raise NoRoom(f"{item.sku} does not belong in zone {bin_.zone.code}")
        self._homes[item.sku, bin_.site.code] = bin_

    def _preference(self, bin_, item):
        if self._homes.get((item.sku, bin_.site.code)) is bin_:
            return 0
        positions = self._house.store.in_bin(bin_)
        if any(position.item is item for position in positions):
            return 1
        return 3 if positions else 2

    def _candidates(self, item, site, quarantine):
        bins = [
            bin_
            for bin_ in self._house.layout.bins_of(site)
            if (bin_.kind == "quarantine") == quarantine
        ]
        return sorted(bins, key=lambda bin_: (self._preference(bin_, item), bin_.kind != "pick"))

    def plan(self, item, quantity, site, bin_code=None, quarantine=False):
        """Choose ``(bin, units)`` pairs for a whole quantity, or check the bin that was named."""
        if bin_code is not None:
            bin_ = self._house.layout.bin_at(bin_code, site)
            self.require_room(bin_, item, quantity)
            return [(bin_, quantity)]
        steps = []
        for bin_ in self._candidates(item, site, quarantine):
            placed = self.fitting(bin_, item, quantity)
            if placed:
                steps.append((bin_, placed))
                quantity -= placed
        if quantity:
            raise NoRoom(f"no room at {site.code} for {quantity} of {item.sku}")
        return steps

    def suggest(self, sku, quantity, *, site=None, quarantine=False):
        """List ``(bin, units)`` for where goods would go, without moving anything.

        Args:
            quarantine: Use quarantine bins, which are otherwise never chosen.
        """
        item = self._house.items.get(sku)
        place = self._house.layout.site(site)
        return _named(self.plan(item, item.count(quantity), place, quarantine=quarantine))

    def carry_out(self, steps, batches, kind, reference):
        """Place goods as planned, and list ``(bin, units)``."""
        for bin_, quantity in steps:
            placed, batches = cut(batches, quantity)
            for goods in placed:
                self._house.store.put(bin_, goods, kind, reference)
        return _named(steps)


def _named(steps):
    return [(bin_.code, quantity) for bin_, quantity in steps]
