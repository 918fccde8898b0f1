"""Deciding what to buy, what to bring forward to pick bins, and what can be promised."""

from . import checks
from .allocation import arrange
from .calendars import add_days, days_between
from .errors import InvalidInput
from .forecasting import forecast, safety_stock, whole_units
from .store import draw, total


def _limits(item, minimum, maximum):
    low = item.count(minimum, 0)
    high = item.count(maximum)
    if high <= low:
        raise InvalidInput("the maximum must be above the minimum")
    return low, high


class Planning:
    """Turns demand and stock levels into things to do."""

    def __init__(self, house):
        self._house = house
        self._rules = {}
        self._faces = {}

    def demand(self, sku, periods, *, days=1, site=None):
        """List the units ordered in each of the last periods, the oldest first.

        Args:
            days: The length of a period; the last one ends yesterday.
        """
        house = self._house
        key = house.items.get(sku).sku
        span = checks.positive(periods, "periods") * checks.positive(days, "days")
        start = add_days(house.date, -span)
        history = [0] * periods
        for order in house.orders.records(house.layout.site_filter(site)):
            offset = days_between(start, order.created)
            if key in order.lines and 0 <= offset < span:
                line = order.lines[key]
                history[offset // days] += line.ordered - line.cancelled
        return history

    def set_rule(self, sku, minimum, maximum, *, site=None):
        """Keep an item's stock position at a site between two levels."""
        item = self._house.items.get(sku)
        place = self._house.layout.site(site)
        self._rules[place.code, item.sku] = _limits(item, minimum, maximum)

    def tune_rule(
        self, sku, lead_time, cover, *, history=28, service=95, method="average", site=None
    ):
        """Set an item's rule from its daily demand, and return ``(minimum, maximum)``.

        Args:
            lead_time: The days that a new order takes to arrive.
            cover: The days of demand that one order should last.
            history: The days of demand to learn from.
            service: The service level for the safety stock.
            method: The forecasting method.
        """
        place = self._house.layout.site(site)
        daily = self.demand(sku, history, site=place.code)
        buffer = safety_stock(daily, lead_time, service)
        coming = forecast(daily, lead_time + checks.positive(cover, "cover"), method)
        minimum = whole_units(sum(coming[:lead_time])) + buffer
        maximum = minimum + max(whole_units(sum(coming[lead_time:])), 1)
        self.set_rule(sku, minimum, maximum, site=site)
        return minimum, maximum

    def position(self, sku, *, site=None):
        """Return what a site has available and coming, less what it owes."""
        levels = self._house.stock.levels(sku, site=self._house.layout.site(site).code)
        return (
            levels["available"] + levels["on_order"] + levels["in_transit"] - levels["backordered"]
        )

    def _shortfall(self, item, site):
        rule = self._rules.get((site.code, item.sku))
        if rule is None or not item.active:
            return 0
        minimum, maximum = rule
        position = self.position(item.sku, site=site.code)
        return maximum - position if position <= minimum else 0

    def suggestions(self, *, site=None):
        """List ``(sku, units, supplier)`` for what a site should buy."""
        house = self._house
        place = house.layout.site(site)
        rows = []
        for item in house.items.select():
            need = self._shortfall(item, place)
            if need:
                supplier, count, _ = house.purchasing.source(item.sku, need) or (None, need, None)
                rows.append((item.sku, count, supplier))
        return rows

    def reorder(self, *, site=None):
        """Place one purchase order with each suggested supplier, and list their numbers."""
        baskets = {}
        for sku, count, supplier in self.suggestions(site=site):
            if supplier is not None:
                baskets.setdefault(supplier, {})[sku] = count
        purchasing = self._house.purchasing
        return [
            purchasing.order(supplier, baskets[supplier], site=site) for supplier in sorted(baskets)
        ]

    def _surplus(self, item, site):
        _, maximum = self._rules.get((site.code, item.sku), (0, 0))
        levels = self._house.stock.levels(item.sku, site=site.code)
        return max(levels["available"] - levels["backordered"] - maximum, 0)

    def rebalance(self, sku, *, site=None):
        """List ``(site, units)`` for spare stock elsewhere that would meet a site's need."""
        house = self._house
        item = house.items.get(sku)
        place = house.layout.site(site)
        need = self._shortfall(item, place)
        rows = []
        for other in house.layout.other_sites(place):
            count = min(self._surplus(item, other), need)
            if count:
                rows.append((other.code, count))
                need -= count
        return rows

    def promise(self, sku, quantity, *, site=None):
        """Return the first date on which a new order could be served in full, or None."""
        house = self._house
        item = house.items.get(sku)
        place = house.layout.site(site)
        need = item.count(quantity) + house.orders.owed(item, place)
        supply = [(house.date, house.stock.available(sku, site=place.code))]
        supply += house.purchasing.expected(item, place) + house.transfers.expected(item, place)
        for day, count in sorted((max(day, house.date), count) for day, count in supply):
            need -= count
            if need <= 0:
                return checks.iso(place.calendar.roll(day))
        return None

    def set_face(self, sku, bin, minimum, maximum):
        """Keep the units of an item in a pick bin between two levels."""
        item = self._house.items.get(sku)
        bin_ = self._house.layout.bin(bin)
        if bin_.kind != "pick":
            raise InvalidInput(f"{bin_.code} is not a pick bin")
        self._faces[bin_.code, item.sku] = (bin_, item, *_limits(item, minimum, maximum))

    def _refill(self, bin_, item, minimum, maximum):
        house = self._house
        held = total(house.store.in_bin(bin_, item))
        if held > minimum:
            return []
        wanted = house.putaway.fitting(bin_, item, maximum - held)
        bulk = [
            position
            for position in house.store.usable(item, bin_.site)
            if position.bin.kind == "bulk"
        ]
        chosen = draw(arrange(bulk, "fefo"), wanted)
        house.stock.relocate(chosen, bin_)
        return [(item.sku, position.bin.code, bin_.code, count) for position, count in chosen]

    def top_up(self, *, site=None):
        """Refill a site's low pick faces from bulk, and list ``(sku, from, to, units)``."""
        place = self._house.layout.site(site)
        moves = []
        for key in sorted(self._faces):
            bin_, item, minimum, maximum = self._faces[key]
            if bin_.site is place:
                moves.extend(self._refill(bin_, item, minimum, maximum))
        return moves
