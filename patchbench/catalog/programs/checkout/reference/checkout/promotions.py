"""Promotions, each of which lowers what is payable on a list of lines."""

from .cart import total_payable
from .money import allocate, percent_of


class PercentOff:
    """A percentage off everything, or off one category."""

    def __init__(self, percent, category=None):
        if not 1 <= percent <= 100:
            raise ValueError("percent must be from 1 to 100")
        self._percent = percent
        self._category = category

    def apply(self, lines):
        """Discount each eligible line by its rounded share of what is still payable."""
        for line in lines:
            if self._category is None or line.product.category == self._category:
                line.discount(percent_of(line.payable, self._percent))


class MultiBuy:
    """Buy some units of a product and get more of it free."""

    def __init__(self, sku, buy, free):
        if buy < 1 or free < 1:
            raise ValueError("buy and free must be at least 1")
        self._sku = sku
        self._group = buy + free
        self._free = free

    def apply(self, lines):
        """Take off the list price of the free units in each complete group."""
        for line in lines:
            if line.product.sku == self._sku:
                groups = line.quantity // self._group
                line.discount(groups * self._free * line.product.price)


class Voucher:
    """A fixed amount off an order of at least a minimum value."""

    def __init__(self, amount, minimum=0):
        if amount < 1:
            raise ValueError("amount must be at least 1")
        self._amount = amount
        self._minimum = minimum

    def apply(self, lines):
        """Spread the amount over the lines by what is payable, if the minimum is reached."""
        payable = total_payable(lines)
        if payable < self._minimum:
            return
        shares = allocate(min(self._amount, payable), [line.payable for line in lines])
        for line, share in zip(lines, shares):
            line.discount(share)
