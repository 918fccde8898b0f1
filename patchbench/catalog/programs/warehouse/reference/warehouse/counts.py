"""Cycle counts: checking bins against the books, and correcting the books."""

from . import checks, money
from .calendars import days_between
from .errors import InvalidInput, WrongState
from .store import Goods

_INTERVALS = {"A": 30, "B": 90, "C": 180}


class Tally:
    """What was counted of one item and lot in one bin."""

    def __init__(self, bin_, item, lot):
        self.bin = bin_
        self.item = item
        self.lot = lot
        self.booked = None
        self.counted = None
        self.attempts = 0

    @property
    def lot_code(self):
        """The lot's code, or None."""
        return None if self.lot is None else self.lot.code

    @property
    def key(self):
        """The key of the position that is being counted."""
        return self.bin.code, self.item.sku, self.lot_code or ""

    @property
    def variance(self):
        """The units found beyond those in the books."""
        return self.counted - self.booked

    def settled(self, tolerance):
        """Tell whether the count can be believed."""
        if self.counted is None:
            return False
        if tolerance is None or self.attempts > 1:
            return True
        return abs(self.variance) * 100 <= self.booked * tolerance


class Count:
    """One round of counting."""

    def __init__(self, bins, tolerance):
        self.bins = bins
        self.tolerance = tolerance
        self.tallies = {}
        self.open = True

    def require_open(self):
        """Refuse to work on a count that has ended."""
        if not self.open:
            raise WrongState(f"{self.number} has ended")

    def in_order(self):
        """List the tallies by bin, SKU and lot."""
        return [self.tallies[key] for key in sorted(self.tallies)]


class Counts:
    """Runs cycle counts and says which bins need one."""

    def __init__(self, house):
        self._house = house
        self._counts = checks.Documents("count", "CC")
        self._last_counted = {}

    def start(self, bins, *, tolerance=None):
        """Begin counting some bins and return the count's number.

        Args:
            tolerance: The percentage of variance above which a second count is needed.
        """
        places = [self._house.layout.bin(code) for code in bins]
        if not places:
            raise InvalidInput("a count needs at least one bin")
        for other in self._counts:
            if other.open and any(bin_ in other.bins for bin_ in places):
                raise WrongState(f"a bin is already being counted in {other.number}")
        count = Count(places, checks.optional(checks.whole, tolerance, "tolerance"))
        for bin_ in places:
            for position in self._house.store.in_bin(bin_):
                count.tallies[position.key] = Tally(bin_, position.item, position.lot)
        return self._counts.file(count).number

    def _tally(self, count, bin_code, sku, lot):
        house = self._house
        bin_ = house.layout.bin(bin_code)
        if bin_ not in count.bins:
            raise InvalidInput(f"bin {bin_.code} is not part of {count.number}")
        item = house.items.get(sku)
        house.kits.require_stockable(item)
        batch = None
        if lot is not None or item.tracking == "lot":
            batch = house.lots.get(sku, lot)
        blank = Tally(bin_, item, batch)
        return count.tallies.get(blank.key, blank)

    def record(self, number, bin, sku, quantity, *, lot=None):
        """Enter what was found, and return its difference from the books."""
        count = self._counts.get(number)
        count.require_open()
        tally = self._tally(count, bin, sku, lot)
        counted = tally.item.count(quantity, 0)
        position = self._house.store.find(tally.key)
        booked = 0 if position is None else position.quantity
        if tally.item.tracking == "serial" and counted > booked:
            raise InvalidInput("numbered units that are found must be added by number")
        tally.booked = booked
        tally.counted = counted
        tally.attempts += 1
        count.tallies[tally.key] = tally
        return tally.variance

    def pending(self, number):
        """List ``(bin, sku, lot)`` for what has still to be counted or counted again."""
        count = self._counts.get(number)
        return [
            (tally.bin.code, tally.item.sku, tally.lot_code)
            for tally in count.in_order()
            if not tally.settled(count.tolerance)
        ]

    def post(self, number):
        """Correct the books, and list ``(bin, sku, lot, units, value)`` for each change."""
        count = self._counts.get(number)
        count.require_open()
        if self.pending(number):
            raise WrongState(f"{count.number} is not fully counted")
        rows = []
        for tally in count.in_order():
            correct = self._gain if tally.variance > 0 else self._loss
            change, value = correct(tally, count.number)
            if change:
                rows.append((tally.bin.code, tally.item.sku, tally.lot_code, change, value))
        for bin_ in count.bins:
            self._last_counted[bin_.code] = self._house.date
        count.open = False
        return rows

    def _gain(self, tally, reference):
        house = self._house
        goods = Goods(tally.item, tally.lot, tally.variance, [], house.date)
        house.store.put(tally.bin, goods, "count", reference)
        return tally.variance, house.costing.write_on(tally.item, tally.variance)

    def _loss(self, tally, reference):
        house = self._house
        position = house.store.find(tally.key)
        if position is None or tally.variance == 0:
            return 0, 0
        missing = min(-tally.variance, position.quantity)
        house.reservations.make_free(position, missing)
        house.store.take(position, missing, "count", reference)
        return -missing, -house.costing.write_off("shrinkage", tally.item, missing)

    def abandon(self, number):
        """End a count without changing anything."""
        count = self._counts.get(number)
        count.require_open()
        count.open = False

    def accuracy(self, number):
        """Return the percentage of counted entries that matched the books, or None."""
        tallies = [tally for tally in self._counts.get(number).in_order() if tally.attempts]
        if not tallies:
            return None
        return money.share(100, sum(tally.variance == 0 for tally in tallies), len(tallies))

    def due(self, *, site=None):
        """List the stocked bins of a site that are due for a count."""
        house = self._house
        classes = house.analysis.abc()
        bins = []
        for bin_ in house.layout.bins_of(house.layout.site(site)):
            intervals = [
                _INTERVALS[classes[position.item.sku]] for position in house.store.in_bin(bin_)
            ]
            if intervals and self._waited(bin_, min(intervals)):
                bins.append(bin_.code)
        return bins

    def _waited(self, bin_, interval):
        last = self._last_counted.get(bin_.code)
        return last is None or days_between(last, self._house.date) >= interval
