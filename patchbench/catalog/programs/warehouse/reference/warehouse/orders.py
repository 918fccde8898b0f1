"""Sales orders, from entry to the moment they are ready to be picked."""

from datetime import date

from . import checks, money
from .allocation import STRATEGIES, source_line
from .errors import InvalidInput, WrongState
from .orderbook import Line, Order


def _price_lines(house, order, counts, discount):
    for sku, count in counts.items():
        item = house.items.get(sku)
        amount = count * item.price
        amount -= money.percent(amount, discount)
        parts = house.kits.unbundle(item, count)
        for (part, quantity), portion in zip(parts, _spread(amount, parts), strict=True):
            line = order.lines.setdefault(part.sku, Line(order, part))
            line.ordered += quantity
            line.amount += portion


def _spread(amount, parts):
    weights = [part.price * quantity for part, quantity in parts]
    if not any(weights):
        weights = [quantity for _, quantity in parts]
    return money.apportion(amount, weights)


def physical_amounts(house, rows):
    """Total ``(item, units, amount)`` rows by the physical items that they stand for."""
    amounts = {}
    for item, count, amount in rows:
        parts = house.kits.unbundle(item, count)
        for (part, _), portion in zip(parts, _spread(amount, parts), strict=True):
            amounts[part] = amounts.get(part, 0) + portion
    return amounts


class Orders:
    """Takes orders and reserves stock for them."""

    def __init__(self, house):
        self._house = house
        self._orders = checks.Documents("order", "SO")

    def create(
        self,
        lines,
        *,
        site=None,
        priority=5,
        due=None,
        partial=True,
        split=False,
        min_life=0,
        discount=0,
        postcode="",
    ):
        """Take an order for ``{sku: quantity}`` and return its number.

        Args:
            site: The site that serves it; the home site by default.
            priority: From 1, the most urgent, to 9.
            due: The date by which it should leave.
            partial: Whether part of it may be reserved when not all of it can be.
            split: Whether other sites may make up what its own site lacks.
            min_life: Days for which lots must still be good when they are reserved.
            discount: A percentage taken off every line.
            postcode: Where it is going.
        """
        house = self._house
        counts = house.items.read_lines(lines)
        order = Order(house.layout.site(site), house.date)
        order.priority = checks.whole(priority, "priority", 1, 9)
        order.due = date.max if due is None else checks.day(due)
        if order.due < house.date:
            raise InvalidInput("the due date has passed")
        order.partial = partial
        order.split = split
        order.min_life = checks.whole(min_life, "min_life")
        order.postcode = postcode
        _price_lines(house, order, counts, checks.percentage(discount, "discount"))
        return self._orders.file(order).number

    def get(self, number):
        """Return the live record of an order."""
        return self._orders.get(number)

    def records(self, site=None):
        """List the live records of a site's orders, or of all, the oldest first."""
        return [order for order in self._orders if site in (None, order.site)]

    def _queue(self, site):
        orders = self.records(self._house.layout.site_filter(site))
        return sorted((order for order in orders if order.live), key=lambda order: order.urgency)

    def _reserve(self, order, strategy):
        plans = [
            (line, source_line(self._house, order, line.item, line.backordered, strategy))
            for line in order.lines.values()
        ]
        found = sum(count for _, chosen in plans for _, count in chosen)
        if not order.partial and found < order.backordered:
            return 0
        for line, chosen in plans:
            for position, count in chosen:
                self._house.reservations.reserve(line, position, count)
        return found

    def allocate(self, number, strategy="fefo"):
        """Reserve stock for an order, and return what it still lacks as ``{sku: units}``."""
        order = self.get(number)
        checks.choice(strategy, STRATEGIES, "strategy")
        order.require_live()
        if order.held:
            raise WrongState(f"{order.number} is on hold")
        self._reserve(order, strategy)
        return {sku: line.backordered for sku, line in order.lines.items() if line.backordered}

    def allocate_all(self, strategy="fefo", *, site=None):
        """Serve all orders by urgency, and return the units newly reserved for each."""
        checks.choice(strategy, STRATEGIES, "strategy")
        served = {}
        for order in self._queue(site):
            if order.held:
                continue
            found = self._reserve(order, strategy)
            if found:
                served[order.number] = found
        return served

    def release(self, number):
        """Give back the order's reserved stock that is in no wave, and return the units."""
        reservations = self._house.reservations
        held = reservations.of_order(self.get(number))
        return reservations.drop([entry for entry in held if entry.wave is None])

    def hold(self, number):
        """Pause an order; it keeps its stock."""
        order = self.get(number)
        order.require_live()
        order.held = True

    def resume(self, number):
        """Let a paused order go on."""
        order = self.get(number)
        if not order.held:
            raise WrongState(f"{order.number} is not on hold")
        order.held = False

    def reduce(self, number, sku, quantity):
        """Cancel units of one line: backordered ones first, then the last reserved."""
        order = self.get(number)
        line = order.line(self._house.items.get(sku))
        count = line.item.count(quantity)
        if count > line.backordered + line.reserved:
            raise WrongState("units that are picked or shipped cannot be taken off a line")
        reservations = self._house.reservations
        held = [entry for entry in reservations.of_order(order) if entry.line is line]
        reservations.trim(held, max(count - line.backordered, 0))
        line.cancelled += count

    def cancel(self, number):
        """Cancel all that has not shipped; picked goods go back to their bins."""
        house = self._house
        order = self.get(number)
        order.require_live()
        house.reservations.drop(house.reservations.of_order(order))
        for line in order.lines.values():
            for bin_, goods in line.staged:
                house.store.put(bin_, goods, "unpick", order.number)
            line.staged = []
            line.cancelled = line.ordered - line.shipped

    def status(self, number):
        """Return the one word that says how far an order has come."""
        return self.get(number).status()

    def lines(self, number):
        """Describe each line of an order, by SKU."""
        return {sku: line.view() for sku, line in self.get(number).lines.items()}

    def total(self, number):
        """Return what an order is worth, without its cancelled units."""
        lines = self.get(number).lines.values()
        return sum(line.worth(0, line.ordered - line.cancelled) for line in lines)

    def reserved(self, number):
        """List ``(sku, bin, lot, units)`` for an order's reservations, the oldest first."""
        return [
            (held.line.item.sku, held.position.bin.code, held.position.lot_code, held.quantity)
            for held in self._house.reservations.of_order(self.get(number))
        ]

    def backorders(self, sku=None, *, site=None):
        """List ``(order, sku, units)`` for all that is not yet reserved, by urgency."""
        items = self._house.items.select(sku)
        return [
            (order.number, line.item.sku, line.backordered)
            for order in self._queue(site)
            for line in order.lines.values()
            if line.backordered and line.item in items
        ]

    def owed(self, item, site):
        """Total the backordered units of an item."""
        orders = [order for order in self.records(site) if item.sku in order.lines]
        return sum(order.lines[item.sku].backordered for order in orders)

    def overdue(self, *, site=None):
        """List ``(order, working days late)`` for unfinished orders past their due date."""
        today = self._house.date
        return [
            (order.number, order.site.calendar.between(order.due, today))
            for order in self._queue(site)
            if order.due < today
        ]
