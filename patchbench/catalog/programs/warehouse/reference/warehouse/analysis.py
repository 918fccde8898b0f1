"""Figures that say how well the warehouse is doing."""

from bisect import bisect_left

from . import checks, money
from .calendars import days_between
from .errors import InvalidInput


def _age_labels(limits):
    labels = []
    start = 0
    for limit in limits:
        if checks.whole(limit, "age limit") < start:
            raise InvalidInput("age limits must rise")
        labels.append(f"{start}-{limit}")
        start = limit + 1
    return [*labels, f"{start}+"]


def _rate(part, whole):
    return money.share(100, part, whole) if whole else None


class Analysis:
    """Classifies stock and measures service."""

    def __init__(self, house):
        self._house = house

    def abc(self, *, a=80, b=95, since=None, until=None):
        """Class every item as A, B or C by its cost of sales.

        Args:
            a: An item is class A while those above it make up less than this percentage.
            b: The same limit for class B.
        """
        house = self._house
        checks.whole(b, "b", checks.percentage(a, "a"), 100)
        usage = {
            item.sku: house.costing.expenses(item.sku, since=since, until=until).get("sales", 0)
            for item in house.items.select()
        }
        sold = [sku for sku in usage if usage[sku] > 0]
        whole = sum(usage[sku] for sku in sold)
        classes = dict.fromkeys(usage, "C")
        above = 0
        for sku in sorted(sold, key=lambda sku: -usage[sku]):
            if above * 100 < whole * a:
                classes[sku] = "A"
            elif above * 100 < whole * b:
                classes[sku] = "B"
            above += usage[sku]
        return classes

    def ageing(self, sku=None, *, limits=(30, 90), site=None):
        """Total the units on hand by their age in days.

        Args:
            limits: The last day of each age band but the oldest.
        """
        house = self._house
        labels = _age_labels(limits)
        bands = dict.fromkeys(labels, 0)
        item = checks.optional(house.items.get, sku)
        for position in house.store.positions(item, house.layout.site_filter(site)):
            age = days_between(position.received, house.date)
            bands[labels[bisect_left(limits, age)]] += position.quantity
        return bands

    def slow_movers(self, days, *, site=None):
        """List ``(sku, idle days)`` for stock that has been idle that long, the idlest first."""
        house = self._house
        checks.positive(days, "days")
        place = house.layout.site_filter(site)
        rows = []
        for item in house.items.select():
            positions = house.store.positions(item, place)
            if not positions:
                continue
            oldest = min(position.received for position in positions)
            issued = house.journal.last_issue(item.sku, site) or oldest
            idle = days_between(max(oldest, issued), house.date)
            if idle >= days:
                rows.append((item.sku, idle))
        return sorted(rows, key=lambda row: -row[1])

    def days_of_cover(self, sku, *, history=28, site=None):
        """Return the whole days that available stock lasts at recent demand, or None."""
        demand = sum(self._house.planning.demand(sku, history, site=site))
        if demand == 0:
            return None
        return self._house.stock.available(sku, site=site) * history // demand

    def service(self, *, site=None, since=None, until=None):
        """Measure how fully and how promptly the orders of a period were served."""
        house = self._house
        first, last = checks.period(since, until)
        orders = [
            order
            for order in house.orders.records(house.layout.site_filter(site))
            if first <= order.created <= last
        ]
        lines = [line for order in orders for line in order.lines.values()]
        wanted = sum(line.ordered - line.cancelled for line in lines)
        finished = [order for order in orders if order.status() == "shipped"]
        return {
            "orders": len(orders),
            "fill_rate": _rate(sum(line.shipped for line in lines), wanted),
            "on_time": _rate(sum(self._punctual(order) for order in finished), len(finished)),
        }

    def _punctual(self, order):
        shipments = self._house.shipping.records()
        return all(shipment.day <= order.due for shipment in shipments if shipment.order is order)

    def sales(self, *, site=None, since=None, until=None):
        """Total the revenue, cost, freight and margin of a period's shipments."""
        place = self._house.layout.site_filter(site)
        shipments = self._house.shipping.records(place, since, until)
        revenue = sum(shipment.revenue for shipment in shipments)
        cost = sum(shipment.cost for shipment in shipments)
        freight = sum(shipment.freight for shipment in shipments)
        return {
            "revenue": revenue,
            "cost": cost,
            "freight": freight,
            "margin": revenue - cost - freight,
        }
