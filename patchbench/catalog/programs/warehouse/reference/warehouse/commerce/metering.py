"""Measuring the space and the handling that a client's goods take."""

from .. import money
from ..common.stats import mean, tally

MEASURES = ("units", "litres", "kilos", "bins", "pallets")
METHODS = ("daily", "peak", "average", "closing")
_INBOUND = ("add", "receipt")


class Meter:
    """Reads the history of some items from the journal."""

    def __init__(self, house, items):
        self._house = house
        self._items = items

    def _events(self, since, until):
        events = self._house.journal.select(since=since, until=until)
        return [event for event in events if event.item in self._items]

    def _holdings(self, day):
        totals = tally(
            ((event.bin, event.item), event.quantity) for event in self._events(None, day)
        )
        return [(bin_, item, count) for (bin_, item), count in totals.items() if count]

    def level(self, measure, day):
        """Return the space taken on a date."""
        holdings = self._holdings(day)
        if measure == "bins":
            return len({bin_.code for bin_, _, _ in holdings})
        if measure == "pallets":
            return sum(_pallets(item, count) for _, item, count in holdings)
        if measure == "units":
            return sum(count for _, _, count in holdings)
        return money.divide_up(
            sum(count * _bulk(item, measure) for _, item, count in holdings), 1000
        )

    def space(self, measure, method, span):
        """Return the space to bill for a period."""
        levels = [self.level(measure, day) for day in span.days()]
        if method == "peak":
            return max(levels)
        if method == "average":
            return mean(levels)
        if method == "closing":
            return levels[-1]
        return sum(levels)

    def inbound(self, span):
        """Count the units that came in."""
        events = self._events(span.first, span.last)
        return sum(event.quantity for event in events if event.kind in _INBOUND)

    def returned(self, span):
        """Count the units that came back."""
        events = self._events(span.first, span.last)
        return sum(event.quantity for event in events if event.kind == "return")

    def _shipped(self, span):
        rows = []
        for shipment in self._house.shipping.records(None, span.first, span.last):
            count = sum(shipment.lines.get(item.sku, 0) for item in self._items)
            if count:
                rows.append((shipment.order, count))
        return rows

    def outbound(self, span):
        """Count the units that went out."""
        return sum(count for _, count in self._shipped(span))

    def orders(self, span):
        """Count the orders that were served."""
        return len(tally(self._shipped(span)))

    def readings(self, measure, method, span):
        """Take all readings for a period."""
        return {
            "storage": self.space(measure, method, span),
            "inbound": self.inbound(span),
            "outbound": self.outbound(span),
            "orders": self.orders(span),
            "returns": self.returned(span),
        }


def _bulk(item, measure):
    return item.volume if measure == "litres" else item.weight


def _pallets(item, count):
    size = item.packaging.sizes().get("pallet", count)
    return money.divide_up(count, size)
