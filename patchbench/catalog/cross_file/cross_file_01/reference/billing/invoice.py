"""An invoice and its priced lines."""

from collections import namedtuple

from billing.money import allocate

Line = namedtuple("Line", "name gross discount tax total")
_Item = namedtuple("_Item", "name gross category")


class Invoice:
    def __init__(self, taxes):
        self._taxes = taxes
        self._items = []
        self._coupon = 0

    def add(self, name, unit_price, quantity, category):
        """Add a line for some quantity of one product."""
        if unit_price < 0 or quantity < 1:
            raise ValueError("a line needs a price of 0 or more and a quantity of 1 or more")
        self._items.append(_Item(name, unit_price * quantity, category))

    def apply_coupon(self, cents):
        """Take an amount off the invoice, in place of any earlier coupon."""
        if cents < 0:
            raise ValueError("a coupon must not be negative")
        self._coupon = cents

    def subtotal(self):
        """Return the sum of the lines before discount and tax."""
        return sum(item.gross for item in self._items)

    def lines(self):
        """Return the priced lines, in the order they were added."""
        lines = []
        for item, discount in zip(self._items, self._discounts()):
            net = item.gross - discount
            tax = self._taxes.tax_on(net, item.category)
            lines.append(Line(item.name, item.gross, discount, tax, net + tax))
        return lines

    def total(self):
        """Return the amount to pay."""
        return sum(line.total for line in self.lines())

    def _discounts(self):
        amount = min(self._coupon, self.subtotal())
        if amount == 0:
            return [0] * len(self._items)
        return allocate(amount, [item.gross for item in self._items])
