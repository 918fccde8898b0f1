"""What is in each bin. Every physical change passes through here."""

from .errors import NotFound, OutOfStock


class Goods:
    """Units of one item and lot that are on the move."""

    def __init__(self, item, lot, quantity, serials, received):
        self.item = item
        self.lot = lot
        self.quantity = quantity
        self.serials = serials
        self.received = received

    def part(self, start, quantity):
        """Return a run of these units as goods of their own."""
        serials = self.serials[start : start + quantity]
        return Goods(self.item, self.lot, quantity, serials, self.received)


def total(batches):
    """Add up the units in goods, positions or anything else with a quantity."""
    return sum(batch.quantity for batch in batches)


def cut(batches, quantity):
    """Divide a list of goods into its first units and the rest."""
    front, back = [], []
    for goods in batches:
        taken = min(quantity, goods.quantity)
        quantity -= taken
        if taken:
            front.append(goods.part(0, taken))
        if taken < goods.quantity:
            back.append(goods.part(taken, goods.quantity - taken))
    return front, back


def draw(positions, quantity):
    """Choose free units from positions in turn, as ``(position, units)`` pairs."""
    chosen = []
    for position in positions:
        taken = min(position.free, quantity)
        if taken:
            chosen.append((position, taken))
            quantity -= taken
    return chosen


def draw_all(item, positions, quantity):
    """Choose free units like ``draw``, but insist on the whole quantity."""
    chosen = draw(positions, quantity)
    found = sum(taken for _, taken in chosen)
    if found < quantity:
        raise OutOfStock(item.sku, quantity, found)
    return chosen


class Position:
    """The units of one item and lot in one bin."""

    def __init__(self, item, bin_, lot, received):
        self.item = item
        self.bin = bin_
        self.lot = lot
        self.received = received
        self.quantity = 0
        self.reserved = 0
        self.serials = []

    @property
    def free(self):
        """The units that no order has reserved."""
        return self.quantity - self.reserved

    @property
    def lot_code(self):
        """The lot's code, or None."""
        return None if self.lot is None else self.lot.code

    @property
    def key(self):
        """What sets this position apart, and sorts it in lists."""
        return self.bin.code, self.item.sku, self.lot_code or ""

    def usable(self, today, days=0):
        """Tell whether these units may be promised to somebody who needs them to last."""
        if not self.bin.sellable:
            return False
        return self.lot is None or (self.lot.hold is None and self.lot.lasts(today, days))


class Store:
    """Holds all positions, and keeps the journal and serial numbers in step with them."""

    def __init__(self, house):
        self._house = house
        self._positions = {}

    def positions(self, item=None, site=None):
        """List positions by bin, SKU and lot."""
        return [
            position
            for _, position in sorted(self._positions.items())
            if item in (None, position.item) and site in (None, position.bin.site)
        ]

    def in_bin(self, bin_, item=None):
        """List the positions in a bin."""
        return [position for position in self.positions(item) if position.bin is bin_]

    def usable(self, item, site, days=0):
        """List the positions of an item that may be promised."""
        today = self._house.date
        return [position for position in self.positions(item, site) if position.usable(today, days)]

    def find(self, key):
        """Return the position with a key, or None."""
        return self._positions.get(key)

    def put(self, bin_, goods, kind, reference):
        """Place goods in a bin whose room has been checked."""
        empty = Position(goods.item, bin_, goods.lot, goods.received)
        position = self._positions.setdefault(empty.key, empty)
        position.quantity += goods.quantity
        position.received = min(position.received, goods.received)
        position.serials.extend(goods.serials)
        if goods.lot is not None:
            self._house.lots.register(goods.lot)
        self._house.serials.mark(goods, "in_stock", bin_.code)
        self._house.journal.record(kind, position, goods.quantity, reference)

    def take(self, position, quantity, kind, reference, serials=None):
        """Take free units from a position and return them as goods."""
        serials = _choose_serials(position, quantity, serials)
        position.serials = [serial for serial in position.serials if serial not in serials]
        position.quantity -= quantity
        if position.quantity == 0:
            del self._positions[position.key]
        goods = Goods(position.item, position.lot, quantity, serials, position.received)
        self._house.serials.left_bin(goods, kind)
        self._house.journal.record(kind, position, -quantity, reference)
        return goods

    def take_each(self, chosen, kind, reference, serials=None):
        """Take the units that ``draw`` chose."""
        return [self.take(position, count, kind, reference, serials) for position, count in chosen]


def _choose_serials(position, quantity, serials):
    if serials is None:
        return position.serials[:quantity]
    for serial in serials:
        if serial not in position.serials:
            raise NotFound(f"serial {serial} is not in bin {position.bin.code}")
    return serials
