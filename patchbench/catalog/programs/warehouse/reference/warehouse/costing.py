"""What stock is worth, by FIFO layers or by moving average."""

from . import checks, money


class Layer:
    """Units that share a cost."""

    def __init__(self, quantity, value):
        self.quantity = quantity
        self.value = value

    def consume(self, quantity):
        """Remove units and return what they cost."""
        cost = money.share(self.value, quantity, self.quantity)
        self.quantity -= quantity
        self.value -= cost
        return cost


class Account:
    """The cost layers of one item, the oldest first."""

    def __init__(self, averaged):
        self.averaged = averaged
        self.layers = []
        self.last_cost = 0

    @property
    def quantity(self):
        """The units that the company owns."""
        return sum(layer.quantity for layer in self.layers)

    @property
    def value(self):
        """What those units cost."""
        return sum(layer.value for layer in self.layers)

    def unit_cost(self):
        """Return the mean cost of a unit, or the latest incoming one if none is left."""
        if not self.layers:
            return self.last_cost
        return money.divide(self.value, self.quantity)

    def receive(self, quantity, value):
        """Add units and return the layer that they joined."""
        self.last_cost = money.divide(value, quantity)
        if not (self.averaged and self.layers):
            self.layers.append(Layer(0, 0))
        layer = self.layers[-1]
        layer.quantity += quantity
        layer.value += value
        return layer

    def issue(self, quantity):
        """Remove the oldest units and return what they cost."""
        cost = 0
        for layer in self.layers:
            taken = min(quantity, layer.quantity)
            cost += layer.consume(taken)
            quantity -= taken
        self.layers = [layer for layer in self.layers if layer.quantity]
        return cost


class Costing:
    """Values the stock of all sites together and records what leaves it."""

    def __init__(self, house):
        self._house = house
        self._accounts = {}
        self._expenses = []

    def _account(self, item):
        return self._accounts.setdefault(item.sku, Account(item.costing == "average"))

    def receive(self, item, quantity, value):
        """Book units in at a total value, and return their layer."""
        return self._account(item).receive(quantity, value)

    def issue(self, item, quantity):
        """Book units out and return their cost."""
        return self._account(item).issue(quantity)

    def charge(self, heading, item, amount):
        """Record an expense, or a gain if the amount is negative."""
        self._expenses.append((self._house.date, heading, item, amount))

    def write_off(self, heading, item, quantity):
        """Book units out as an expense and return their cost."""
        cost = self.issue(item, quantity)
        self.charge(heading, item, cost)
        return cost

    def write_on(self, item, quantity):
        """Book found units in at the current unit cost and return their value."""
        value = quantity * self._account(item).unit_cost()
        self.receive(item, quantity, value)
        self.charge("shrinkage", item, -value)
        return value

    def capitalise(self, item, layer, received, amount):
        """Add a late cost to what is left of a receipt, and return the part added."""
        remaining = min(layer.quantity, received)
        added = money.share(amount, remaining, received)
        layer.value += added
        self.charge("landed", item, amount - added)
        return added

    def unit_cost(self, sku):
        """Return the mean cost of one unit of an item."""
        return self._account(self._house.items.get(sku)).unit_cost()

    def value(self, sku=None):
        """Return the value of an item's stock, or of all stock."""
        return sum(self._account(item).value for item in self._house.items.select(sku))

    def layers(self, sku):
        """List ``(units, value)`` for each cost layer of an item, the oldest first."""
        account = self._account(self._house.items.get(sku))
        return [(layer.quantity, layer.value) for layer in account.layers]

    def valuation(self):
        """List ``(sku, units, unit cost, value)`` for each item that is owned."""
        rows = []
        for item in self._house.items.select():
            account = self._account(item)
            if account.layers:
                rows.append((item.sku, account.quantity, account.unit_cost(), account.value))
        return rows

    def expenses(self, sku=None, *, since=None, until=None):
        """Total the expenses of a period by heading, leaving out those that come to zero."""
        items = self._house.items.select(sku)
        first, last = checks.period(since, until)
        totals = {}
        for day, heading, item, amount in self._expenses:
            if item in items and first <= day <= last:
                totals[heading] = totals.get(heading, 0) + amount
        return {heading: amount for heading, amount in sorted(totals.items()) if amount}
