"""Sending picked goods to the customer."""

from . import checks
from .errors import WrongState
from .store import total


class Shipment:
    """Goods of one order that left one site together."""

    def __init__(self, order, site, day, cartons, quote):
        self.order = order
        self.site = site
        self.day = day
        self.cartons = cartons
        self.quote = quote
        self.goods = []
        self.lines = {}
        self.revenue = 0
        self.cost = 0

    @property
    def freight(self):
        """What the carrier and the boxes cost."""
        if self.quote is None:
            return 0
        return self.quote["price"] + sum(carton["cost"] for carton in self.cartons)


def _staged_counts(order, site):
    counts = {line.item: total(line.staged_at(site)) for line in order.lines.values()}
    return {item: count for item, count in counts.items() if count}


def _require_shippable(order, counts):
    if order.held:
        raise WrongState(f"{order.number} is on hold")
    if not counts:
        raise WrongState(f"nothing is picked for {order.number} here")
    if not order.partial and order.status() != "picked":
        raise WrongState(f"{order.number} must be picked in full")


class Shipping:
    """Ships orders and remembers the shipments."""

    def __init__(self, house):
        self._house = house
        self._shipments = checks.Documents("shipment", "SH")

    def ship(self, order, *, site=None, service=None, deliver_by=None, time=None):
        """Send what is picked for an order at one site, and return the shipment's number.

        Args:
            site: Where it leaves from; the order's own site by default.
            service: ``cheapest``, ``fastest`` or a code; without one the customer collects.
            deliver_by: The last acceptable delivery date.
            time: The time of day at which the parcels are ready.
        """
        house = self._house
        record = house.orders.get(order)
        place = house.layout.site_filter(site) or record.site
        counts = _staged_counts(record, place)
        _require_shippable(record, counts)
        cartons, quote = [], None
        if service is not None:
            cartons = house.packing.cartonise(counts)
            quote = house.carriers.choose(
                cartons,
                record.postcode,
                service=service,
                deliver_by=deliver_by,
                site=place.code,
                time=time,
            )
        shipment = Shipment(record, place, house.date, cartons, quote)
        for item, count in counts.items():
            self._send_line(shipment, record.line(item), count)
        return self._shipments.file(shipment).number

    def _send_line(self, shipment, line, count):
        batches = line.staged_at(shipment.site)
        cost = self._house.costing.write_off("sales", line.item, count)
        shipment.lines[line.item.sku] = count
        shipment.revenue += line.worth(line.shipped, count)
        shipment.cost += cost
        shipment.goods.extend(batches)
        line.cost += cost
        line.shipped += count
        line.with_customer.extend(batches)
        line.staged = [entry for entry in line.staged if entry[0].site is not shipment.site]
        for goods in batches:
            self._house.serials.mark(goods, "shipped")

    def fulfil(self, order, strategy="fefo", **options):
        """Allocate, pick and ship what an order's own site can give it, in one step.

        The options are those of ``ship``, apart from ``site``.
        """
        house = self._house
        house.orders.allocate(order, strategy)
        house.waves.pick_order(house.orders.get(order))
        return self.ship(order, **options)

    def get(self, number):
        """Return the live record of a shipment."""
        return self._shipments.get(number)

    def records(self, site=None, since=None, until=None):
        """List the live records of the shipments of a site and a period."""
        first, last = checks.period(since, until)
        return [
            shipment
            for shipment in self._shipments
            if site in (None, shipment.site) and first <= shipment.day <= last
        ]

    def of_order(self, order):
        """List the numbers of an order's shipments."""
        record = self._house.orders.get(order)
        return [shipment.number for shipment in self._shipments if shipment.order is record]

    def info(self, number):
        """Describe a shipment."""
        shipment = self.get(number)
        quote = shipment.quote or {}
        return {
            "order": shipment.order.number,
            "site": shipment.site.code,
            "date": checks.iso(shipment.day),
            "lines": dict(shipment.lines),
            "serials": [serial for goods in shipment.goods for serial in goods.serials],
            "boxes": [carton["box"] for carton in shipment.cartons],
            "service": quote.get("service"),
            "delivered": quote.get("delivered"),
            "revenue": shipment.revenue,
            "cost": shipment.cost,
            "freight": shipment.freight,
            "margin": shipment.revenue - shipment.cost - shipment.freight,
        }
