"""Orders and the terms on which they trade."""

BUY = "buy"
SELL = "sell"


def opposite(side):
    """Return the side that this one trades with."""
    return SELL if side == BUY else BUY


def check_side(side):
    """Raise ValueError unless the side is buy or sell."""
    if side not in (BUY, SELL):
        raise ValueError(f"unknown side {side!r}")


def check_terms(quantity, price, tick):
    """Raise ValueError unless the quantity is positive and any price is on a positive tick."""
    if quantity < 1:
        raise ValueError("the quantity must be at least 1")
    if price is not None and (price <= 0 or price % tick != 0):
        raise ValueError(f"the price must be a positive multiple of {tick}")


class Order:
    """An order and how much of it has traded."""

    def __init__(self, order_id, side, quantity, price, owner):
        self.id = order_id
        self.side = side
        self.unfilled = quantity
        self.price = price
        self.owner = owner
        self.filled = 0
        self.state = "open"

    def accepts(self, price):
        """Tell whether the price is at this order's limit or better."""
        if self.price is None:
            return True
        return price <= self.price if self.side == BUY else price >= self.price

    def shares_owner(self, other):
        """Tell whether both orders belong to the same named owner."""
        return self.owner is not None and self.owner == other.owner

    def fill(self, quantity):
        """Note a trade, closing the order once nothing is left."""
        self.filled += quantity
        self.unfilled -= quantity
        if self.unfilled == 0:
            self.state = "filled"
