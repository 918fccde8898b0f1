"""Suppliers, purchase orders, receiving and landed costs."""

from . import checks, money
from .errors import InvalidInput, NotFound, WrongState
from .suppliers import Supplier, best_offer

BASES = ("value", "quantity", "weight", "volume")


class PurchaseLine:
    """One item on a purchase order."""

    def __init__(self, item, ordered, cost):
        self.item = item
        self.ordered = ordered
        self.cost = cost
        self.received = 0

    @property
    def due(self):
        """The units that have still to come."""
        return max(self.ordered - self.received, 0)

    def ceiling(self, tolerance):
        """Return the most units that may be received in all."""
        return self.ordered * (100 + tolerance) // 100


class Receipt:
    """One delivery against a line."""

    def __init__(self, line, quantity, layer, day):
        self.line = line
        self.quantity = quantity
        self.layer = layer
        self.day = day

    def measure(self, basis):
        """Return this delivery's weight in the spreading of a landed cost."""
        item = self.line.item
        per_unit = {
            "value": self.line.cost,
            "quantity": 1,
            "weight": item.weight,
            "volume": item.volume,
        }
        return self.quantity * per_unit[basis]


class Purchase:
    """An order placed with a supplier."""

    def __init__(self, supplier, site, expected, lines):
        self.supplier = supplier
        self.site = site
        self.expected = expected
        self.lines = lines
        self.receipts = []
        self.closed = False

    @property
    def live(self):
        """Whether goods are still awaited."""
        return not self.closed and any(line.due for line in self.lines.values())

    def status(self):
        """Sum up the order in one word."""
        if self.closed:
            return "closed" if self.receipts else "cancelled"
        if not self.live:
            return "received"
        return "partial" if self.receipts else "open"

    def line_taking(self, item, quantity):
        """Return the line that a delivery belongs to, if it may be accepted."""
        if self.closed:
            raise WrongState(f"{self.number} is closed")
        if item.sku not in self.lines:
            raise NotFound(f"{item.sku} is not on {self.number}")
        line = self.lines[item.sku]
        if line.received + quantity > line.ceiling(self.supplier.tolerance):
            raise InvalidInput(f"more {item.sku} than was ordered")
        return line


class Purchasing:
    """Buys goods and books them in."""

    def __init__(self, house):
        self._house = house
        self._suppliers = checks.Registry("supplier")
        self._purchases = checks.Documents("purchase order", "PO")

    def add_supplier(self, code, *, lead_days=5, tolerance=0):
        """Define a supplier and return its code.

        Args:
            lead_days: The receiving site's working days from order to delivery.
            tolerance: The percentage by which it may deliver too much.
        """
        code = self._suppliers.fresh(code)
        self._suppliers.add(code, Supplier(code, lead_days, tolerance))
        return code

    def offer(self, supplier, sku, cost, *, minimum=1, multiple=1, breaks=None):
        """Record a supplier's terms for an item, in place of any earlier ones.

        Args:
            minimum: The least that it sells.
            multiple: The step in which it sells.
            breaks: Other unit costs, keyed by the quantity from which they apply.
        """
        item = self._house.items.get(sku)
        self._house.kits.require_stockable(item)
        self._suppliers.get(supplier).offer(item, cost, minimum, multiple, breaks or {})

    def source(self, sku, quantity):
        """Return ``(supplier, units, total cost)`` for the cheapest way to buy, or None."""
        item = self._house.items.get(sku)
        return best_offer(self._suppliers, item, item.count(quantity))

    def order(self, supplier, lines, *, site=None):
        """Order ``{sku: quantity}`` on the supplier's terms and return the number."""
        house = self._house
        seller = self._suppliers.get(supplier)
        place = house.layout.site(site)
        bought = {}
        for sku, count in house.items.read_lines(lines).items():
            item = house.items.get(sku)
            item.require_active()
            terms = seller.terms(item)
            count = terms.round_up(count)
            bought[sku] = PurchaseLine(item, count, terms.unit_cost(count))
        expected = place.calendar.shift(house.date, seller.lead_days)
        return self._purchases.file(Purchase(seller, place, expected, bought)).number

    def receive(
        self,
        number,
        sku,
        quantity,
        bin=None,
        *,
        lot=None,
        expires=None,
        serials=None,
        inspect=False,
    ):
        """Book a delivery in, and list ``(bin, units)`` for where it went.

        Args:
            bin: Where it goes; by default it is put away in the order's site.
            inspect: Put it away in quarantine bins.
        """
        house = self._house
        purchase = self._purchases.get(number)
        item = house.items.get(sku)
        count = item.count(quantity)
        line = purchase.line_taking(item, count)
        goods = house.stock.incoming(item, count, lot, expires, serials)
        if goods.lot is not None and not goods.lot.lasts(house.date):
            raise InvalidInput(f"lot {goods.lot.code} has expired")
        steps = house.putaway.plan(item, count, purchase.site, bin, inspect)
        layer = house.costing.receive(item, count, count * line.cost)
        line.received += count
        purchase.receipts.append(Receipt(line, count, layer, house.date))
        return house.putaway.carry_out(steps, [goods], "receipt", purchase.number)

    def get(self, number):
        """Return the live record of a purchase order."""
        return self._purchases.get(number)

    def close(self, number):
        """Stop waiting for the rest of an order."""
        purchase = self._purchases.get(number)
        if not purchase.live:
            raise WrongState(f"nothing is awaited on {purchase.number}")
        purchase.closed = True

    def add_landed_cost(self, number, amount, basis="value"):
        """Spread freight or duty over an order's receipts so far.

        Args:
            basis: ``value``, ``quantity``, ``weight`` or ``volume``.
        """
        receipts = self._purchases.get(number).receipts
        amount = money.cents(amount)
        checks.choice(basis, BASES, "basis")
        if not receipts:
            raise WrongState("nothing has been received yet")
        portions = money.apportion(amount, [receipt.measure(basis) for receipt in receipts])
        added = 0
        for receipt, portion in zip(receipts, portions, strict=True):
            added += self._house.costing.capitalise(
                receipt.line.item, receipt.layer, receipt.quantity, portion
            )
        return {"stock": added, "expensed": amount - added}

    def info(self, number):
        """Describe a purchase order."""
        purchase = self._purchases.get(number)
        lines = purchase.lines.values()
        return {
            "supplier": purchase.supplier.code,
            "status": purchase.status(),
            "expected": checks.iso(purchase.expected),
            "lines": {line.item.sku: (line.ordered, line.received, line.cost) for line in lines},
            "total": sum(line.ordered * line.cost for line in lines),
        }

    def expected(self, item, site):
        """List ``(date, units)`` for what is awaited of an item."""
        return [
            (purchase.expected, purchase.lines[item.sku].due)
            for purchase in self._purchases
            if purchase.live and item.sku in purchase.lines and site in (None, purchase.site)
        ]

    def late(self):
        """List the orders that are still awaited after their expected date."""
        today = self._house.date
        return [
            purchase.number
            for purchase in self._purchases
            if purchase.live and purchase.expected < today
        ]

    def scorecard(self, supplier):
        """Rate a supplier by the units that it has delivered."""
        seller = self._suppliers.get(supplier)
        units = punctual = spend = 0
        for purchase in self._purchases:
            if purchase.supplier is not seller:
                continue
            for receipt in purchase.receipts:
                units += receipt.quantity
                spend += receipt.measure("value")
                if receipt.day <= purchase.expected:
                    punctual += receipt.quantity
        on_time = money.share(100, punctual, units) if units else None
        return {"units": units, "spend": spend, "on_time": on_time}
