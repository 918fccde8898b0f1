"""Strategies for choosing stock, and the reservations that hold it for orders."""

from .lots import expiry_key
from .store import draw, total

STRATEGIES = ("fefo", "fifo", "lifo", "smallest", "fewest")


def _by_expiry(position):
    return expiry_key(position.lot), position.received


def _by_age(position):
    return position.received


def _by_youth(position):
    return -position.received.toordinal()


def _by_size(position):
    return position.free


_KEYS = {"fefo": _by_expiry, "fifo": _by_age, "lifo": _by_youth, "smallest": _by_size}


def _fewest(positions, quantity):
    remaining = sorted(positions, key=lambda position: -position.free)
    chosen = []
    while remaining and quantity > 0:
        enough = [position for position in remaining if position.free >= quantity]
        best = min(enough, key=_by_size) if enough else remaining[0]
        remaining.remove(best)
        chosen.append(best)
        quantity -= best.free
    return chosen


def arrange(positions, strategy, quantity=None):
    """Put positions in the order in which a strategy draws on them."""
    pick_first = sorted(positions, key=lambda position: position.bin.kind != "pick")
    if strategy == "fewest":
        return _fewest(pick_first, quantity)
    return sorted(pick_first, key=_KEYS[strategy])


def source_line(house, order, item, quantity, strategy):
    """Choose stock for one line from the order's site and, if it may be split, the others."""
    sites = [order.site]
    if order.split:
        sites.extend(house.layout.other_sites(order.site))
    chosen = []
    for site in sites:
        positions = house.store.usable(item, site, order.min_life)
        found = draw(arrange(positions, strategy, quantity), quantity)
        quantity -= sum(count for _, count in found)
        chosen.extend(found)
    return chosen


class Reservation:
    """Units in one position that are held for one order line."""

    def __init__(self, line, position, quantity):
        self.line = line
        self.position = position
        self.quantity = quantity
        self.wave = None

    @property
    def order(self):
        """The order that the units are held for."""
        return self.line.order


def _order_numbers(reservations):
    orders = {held.order.sequence: held.order.number for held in reservations}
    return [orders[sequence] for sequence in sorted(orders)]


class Reservations:
    """All live reservations, the oldest first."""

    def __init__(self, house):
        self._house = house
        self._live = []

    def reserve(self, line, position, quantity):
        """Hold free units for a line."""
        self._live.append(Reservation(line, position, quantity))
        position.reserved += quantity
        line.reserved += quantity

    def shrink(self, held, quantity):
        """Let go of some units of a reservation."""
        held.quantity -= quantity
        held.position.reserved -= quantity
        held.line.reserved -= quantity
        if held.quantity == 0:
            self._live.remove(held)

    def drop(self, reservations):
        """Let go of whole reservations and return how many units they held."""
        released = total(reservations)
        for held in reservations:
            self.shrink(held, held.quantity)
        return released

    def trim(self, reservations, quantity):
        """Let go of some units, from the last of the reservations backwards."""
        for held in reversed(reservations):
            taken = min(held.quantity, quantity)
            self.shrink(held, taken)
            quantity -= taken

    def of_order(self, order):
        """List an order's reservations."""
        return [held for held in self._live if held.order is order]

    def of_wave(self, wave):
        """List the reservations that a wave has still to pick."""
        return [held for held in self._live if held.wave is wave]

    def waiting(self, site):
        """List the reservations in a site that are in no wave."""
        return [held for held in self.of_wave(None) if held.position.bin.site is site]

    def drop_unusable(self):
        """Let go of stock that can no longer be promised, and list the orders that lose it."""
        today = self._house.date
        stale = [held for held in self._live if not held.position.usable(today)]
        self.drop(stale)
        return _order_numbers(stale)

    def make_free(self, position, quantity):
        """See that a position has some free units, at the cost of the least urgent orders."""
        holders = [held for held in self._live if held.position is position]
        holders.sort(key=lambda held: held.order.urgency)
        self.trim(holders, max(quantity - position.free, 0))
