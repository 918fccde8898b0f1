"""Suppliers and the terms on which they sell."""

from . import checks, money
from .errors import NotFound


class Terms:
    """What one supplier asks for one item."""

    def __init__(self, minimum, multiple, costs):
        self.minimum = minimum
        self.multiple = multiple
        self.costs = costs

    def round_up(self, quantity):
        """Return the least quantity on sale that covers a need."""
        return money.round_up_to(max(quantity, self.minimum), self.multiple)

    def unit_cost(self, quantity):
        """Return the cost of each unit when a quantity is bought."""
        reached = [start for start in self.costs if start <= quantity]
        return self.costs[max(reached)]


class Supplier:
    """A company that goods are bought from."""

    def __init__(self, code, lead_days, tolerance):
        self.code = code
        self.lead_days = checks.whole(lead_days, "lead_days")
        self.tolerance = checks.percentage(tolerance, "tolerance")
        self.offers = {}

    def offer(self, item, cost, minimum, multiple, breaks):
        """Set the terms for an item."""
        costs = {0: money.cents(cost, "cost")}
        for start, price in breaks.items():
            costs[item.count(start)] = money.cents(price, "cost")
        self.offers[item.sku] = Terms(item.count(minimum), item.count(multiple), costs)

    def terms(self, item):
        """Return the terms for an item."""
        if item.sku not in self.offers:
            raise NotFound(f"{self.code} does not sell {item.sku}")
        return self.offers[item.sku]


def best_offer(suppliers, item, quantity):
    """Find the lowest total for a need; a tie goes to the quickest supplier, then by code."""
    bids = []
    for supplier in suppliers:
        if item.sku in supplier.offers:
            terms = supplier.terms(item)
            count = terms.round_up(quantity)
            bids.append((count * terms.unit_cost(count), supplier.lead_days, supplier.code, count))
    if not bids:
        return None
    cost, _, code, count = min(bids)
    return code, count, cost
