"""Prices that depend on who buys, how many and when."""

from .. import checks, money
from ..common.periods import Span
from ..common.tariffs import step_at
from ..errors import InvalidInput, NotFound


class PriceList:
    """Special prices for some customers."""

    def __init__(self, code, customer, group, span):
        self.code = code
        self.customer = customer
        self.group = group
        self.span = span
        self.entries = {}

    @property
    def reach(self):
        """A key that sorts the most specific list first."""
        if self.customer is not None:
            return 0
        return 2 if self.group is None else 1

    def serves(self, customer, day):
        """Tell whether a customer may buy from this list."""
        if not self.span.covers(day):
            return False
        return self.customer in (None, customer) and self.group in (None, customer.group)

    def price(self, item, count):
        """Return this list's unit price, or None."""
        listed = step_at(sorted(self.entries.get(item.sku, {}).items()), count)
        if listed is None and self.discount is not None:
            return _end_in(item.price - money.percent(item.price, self.discount), self.ending)
        return listed


def _end_in(price, ending):
    if ending is None or price < ending:
        return price
    return price - (price - ending) % 100


class Pricing:
    """Keeps price lists and finds a customer's price."""

    def __init__(self, house):
        self._house = house
        self._lists = checks.Registry("price list")

    def add_list(
        self, code, *, customer=None, group=None, since=None, until=None, discount=None, ending=None
    ):
        """Define a price list and return its code."""
        code = self._lists.fresh(code)
        if customer is not None and group is not None:
            raise InvalidInput("a list is for a customer or a group, not both")
        entry = PriceList(
            code,
            checks.optional(self._house.customers.get, customer),
            checks.optional(checks.code, group, "group"),
            Span(since, until),
        )
        entry.discount = checks.optional(checks.percentage, discount, "discount")
        entry.ending = checks.optional(checks.whole, ending, "ending", 0, 99)
        self._lists.add(code, entry)
        return code

    def set_price(self, code, sku, price, minimum=1):
        """Put a price on a list."""
        entry = self._lists.get(code)
        item = self._house.items.get(sku)
        start, amount = item.count(minimum), money.cents(price, "price")
        entry.entries.setdefault(item.sku, {})[start] = amount

    def set_markup(self, code, sku, percent):
        """Price an item on a list from what it costs."""
        cost = self._house.costing.unit_cost(sku)
        price = cost + money.percent(cost, checks.whole(percent, "markup"))
        price = _end_in(price, self._lists.get(code).ending)
        self.set_price(code, sku, price)
        return price

    def remove(self, code, sku):
        """Take an item off a list."""
        entry = self._lists.get(code)
        key = self._house.items.get(sku).sku
        if key not in entry.entries:
            raise NotFound(f"{key} is not on {entry.code}")
        del entry.entries[key]

    def best(self, customer, item, count):
        """Find the unit price that applies, and its list."""
        offers = []
        for entry in self._lists:
            price = entry.price(item, count)
            if price is not None and entry.serves(customer, self._house.date):
                offers.append((entry.reach, price, entry.code))
        if not offers:
            return item.price, None
        return min(offers)[1:]

    def price(self, customer, sku, quantity=1):
        """Say what a customer pays for each unit, and why."""
        item = self._house.items.get(sku)
        return self.best(self._house.customers.get(customer), item, item.count(quantity))

    def below_cost(self, code):
        """List the prices on a list that lose money."""
        rows = []
        for sku, steps in sorted(self._lists.get(code).entries.items()):
            cost = self._house.costing.unit_cost(sku)
            for start, price in sorted(steps.items()):
                if price < cost:
                    rows.append((sku, start, cost - price))
        return rows
