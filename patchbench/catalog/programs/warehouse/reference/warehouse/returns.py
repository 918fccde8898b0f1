"""Goods that customers send back."""

from . import checks, money
from .calendars import days_between
from .errors import InvalidInput, NotFound, WrongState
from .serials import named_serials
from .store import Goods, cut, total

REASONS = ("unwanted", "faulty", "wrong_item")
OUTCOMES = ("restock", "quarantine", "scrap")


class Return:
    """Leave for a customer to send units of one line back."""

    def __init__(self, line, quantity, reason, fee):
        self.line = line
        self.quantity = quantity
        self.reason = reason
        self.fee = fee
        self.status = "open"
        self.refund = None

    def require_open(self):
        """Refuse to work on a return that is settled."""
        if self.status != "open":
            raise WrongState(f"{self.number} is {self.status}")


def _split_by_serial(batches, serials):
    held = [serial for goods in batches for serial in goods.serials]
    for serial in serials:
        if serial not in held:
            raise NotFound(f"serial {serial} is not with this customer")
    model = batches[0]
    kept = [serial for serial in held if serial not in serials]
    return (
        [Goods(model.item, None, len(serials), serials, model.received)],
        [Goods(model.item, None, len(kept), kept, model.received)],
    )


def _identify(line, quantity, serials):
    if serials is None:
        return cut(line.with_customer, quantity)
    return _split_by_serial(line.with_customer, named_serials(line.item, serials, quantity))


class Returns:
    """Authorises returns, takes the goods back and works out refunds."""

    def __init__(self, house):
        self._house = house
        self._returns = checks.Documents("return", "RM")
        self._window = 30
        self._fee = 0

    def set_policy(self, *, window=30, fee=0):
        """Set the terms for returns of unwanted goods authorised from now on.

        Args:
            window: The days after shipping in which they are accepted.
            fee: The percentage of the refund that is kept.
        """
        self._window, self._fee = checks.whole(window, "window"), checks.percentage(fee, "fee")

    def _returnable(self, line):
        awaited = [
            entry for entry in self._returns if entry.line is line and entry.status == "open"
        ]
        return line.shipped - line.returned - total(awaited)

    def _days_since_shipping(self, line):
        days = [
            shipment.day
            for shipment in self._house.shipping.records()
            if shipment.order is line.order and line.item.sku in shipment.lines
        ]
        return days_between(max(days), self._house.date)

    def authorise(self, order, sku, quantity, reason="unwanted"):
        """Agree to take units back, and return the return's number.

        Args:
            reason: ``unwanted``, ``faulty`` or ``wrong_item``.
        """
        house = self._house
        line = house.orders.get(order).line(house.items.get(sku))
        count = line.item.count(quantity)
        checks.choice(reason, REASONS, "reason")
        if count > self._returnable(line):
            raise InvalidInput("that is more than the customer can return")
        fee = 0
        if reason == "unwanted":
            if self._days_since_shipping(line) > self._window:
                raise WrongState("the return window has closed")
            fee = self._fee
        return self._returns.file(Return(line, count, reason, fee)).number

    def receive(self, number, outcome="restock", bin=None, *, serials=None):
        """Take the goods back and return the refund.

        Args:
            outcome: ``restock``, ``quarantine`` or ``scrap``.
            bin: Where they go; by default they are put away in the order's site.
            serials: Which units came back; by default those shipped first.
        """
        entry = self._returns.get(number)
        entry.require_open()
        checks.choice(outcome, OUTCOMES, "outcome")
        line = entry.line
        back, kept = _identify(line, entry.quantity, serials)
        for goods in back:
            self._house.serials.prepare(line.item, goods.serials or None, goods.quantity)
        cost = money.share(line.cost, entry.quantity, line.shipped - line.returned)
        if outcome == "scrap":
            self._scrap(line.item, back, cost)
        else:
            self._restock(entry, back, cost, bin, outcome == "quarantine")
        self._house.costing.charge("sales", line.item, -cost)
        paid = line.worth(line.returned, entry.quantity)
        line.with_customer = kept
        line.cost -= cost
        line.returned += entry.quantity
        entry.refund = paid - money.percent(paid, entry.fee)
        entry.status = "received"
        return entry.refund

    def _scrap(self, item, batches, cost):
        self._house.costing.charge("scrap", item, cost)
        for goods in batches:
            self._house.serials.mark(goods, "removed")

    def _restock(self, entry, batches, cost, bin_code, quarantine):
        house = self._house
        item = entry.line.item
        steps = house.putaway.plan(
            item, entry.quantity, entry.line.order.site, bin_code, quarantine
        )
        fresh = [
            Goods(item, goods.lot, goods.quantity, goods.serials, house.date) for goods in batches
        ]
        house.costing.receive(item, entry.quantity, cost)
        house.putaway.carry_out(steps, fresh, "return", entry.number)

    def cancel(self, number):
        """Withdraw a return whose goods have not come."""
        entry = self._returns.get(number)
        entry.require_open()
        entry.status = "cancelled"

    def info(self, number):
        """Describe a return."""
        entry = self._returns.get(number)
        return {
            "order": entry.line.order.number,
            "sku": entry.line.item.sku,
            "quantity": entry.quantity,
            "reason": entry.reason,
            "status": entry.status,
            "refund": entry.refund,
        }

    def rate(self, sku):
        """Return the percentage of an item's shipped units that came back, or None."""
        key = self._house.items.get(sku).sku
        lines = [order.lines[key] for order in self._house.orders.records() if key in order.lines]
        shipped = sum(line.shipped for line in lines)
        if shipped == 0:
            return None
        return money.share(100, sum(line.returned for line in lines), shipped)
