"""Passing deliveries straight on to the orders that wait for them."""

from ..common.periods import Span
from ..common.stats import rate
from ..errors import InvalidInput, WrongState


class Flow:
    """One delivery that was offered to waiting orders."""

    def __init__(self, day, site, received, shares):
        self.day = day
        self.site = site
        self.received = received
        self.shares = shares


def _can_take(line, units):
    order = line.order
    if order.partial:
        return min(line.backordered, units)
    completes = order.backordered == line.backordered and line.backordered <= units
    return line.backordered if completes else 0


class CrossDock:
    """Matches incoming goods with backorders."""

    def __init__(self, house):
        self._house = house
        self._lanes = {}
        self._flows = []

    def set_lane(self, bin):
        """Name the bin through which a site's cross-docked goods pass."""
        bin_ = self._house.layout.bin(bin)
        if bin_.kind == "quarantine":
            raise InvalidInput("goods in quarantine cannot be passed on")
        self._lanes[bin_.site] = bin_

    def _lane(self, site):
        if site not in self._lanes:
            raise WrongState(f"{site.code} has no cross-dock lane")
        return self._lanes[site]

    def _waiting(self, item, site, lot):
        house = self._house
        if lot is not None and lot.hold is not None:
            return []
        orders = [
            order
            for order in house.orders.records(site)
            if item.sku in order.lines
            and not order.held
            and (lot is None or lot.lasts(house.date, order.min_life))
        ]
        return [order.line(item) for order in sorted(orders, key=lambda order: order.urgency)]

    def _match(self, item, site, units, lot):
        shares = []
        for line in self._waiting(item, site, lot):
            taken = _can_take(line, units)
            if taken:
                shares.append((line, taken))
                units -= taken
        return shares

    def preview(self, purchase):
        """Show which orders the rest of a purchase order could serve."""
        record = self._house.purchasing.get(purchase)
        if not record.live:
            return []
        return [
            (line.order.number, sku, count)
            for sku, bought in record.lines.items()
            for line, count in self._match(bought.item, record.site, bought.due, None)
        ]

    def receive(self, purchase, sku, quantity, *, lot=None, expires=None):
        """Book a delivery in, reserving what waiting orders need."""
        house = self._house
        record = house.purchasing.get(purchase)
        item = house.items.get(sku)
        count = item.count(quantity)
        record.line_taking(item, count)
        lane = self._lane(record.site)
        batch = house.stock.incoming(item, count, lot, expires, None).lot
        shares = self._match(item, record.site, count, batch)
        house.purchasing.receive(purchase, sku, count, lane.code, lot=lot, expires=expires)
        position = house.store.find((lane.code, item.sku, "" if batch is None else batch.code))
        for line, taken in shares:
            house.reservations.reserve(line, position, taken)
        self._flows.append(Flow(house.date, record.site, count, shares))
        return {line.order.number: taken for line, taken in shares}

    def clear(self, target):
        """Move what nobody needs out of the lane, and list what could go."""
        house = self._house
        destination = house.layout.bin(target)
        lane = self._lane(destination.site)
        if destination is lane:
            raise InvalidInput("the lane cannot be cleared into itself")
        rows = []
        for position in house.store.in_bin(lane):
            count = house.putaway.fitting(destination, position.item, position.free)
            if count:
                house.stock.relocate([(position, count)], destination)
                rows.append((position.item.sku, position.lot_code, count))
        return rows

    def summary(self, *, site=None, since=None, until=None):
        """Say how much of what came through the lanes went straight to orders."""
        span, place = Span(since, until), self._house.layout.site_filter(site)
        flows = [
            flow for flow in self._flows if span.covers(flow.day) and place in (None, flow.site)
        ]
        received = sum(flow.received for flow in flows)
        passed = sum(count for flow in flows for _, count in flow.shares)
        return {"received": received, "passed": passed, "percent": rate(passed, received)}
