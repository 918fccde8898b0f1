"""A basket of priced goods, and the kinds of offer that make it cheaper."""

from .. import checks, money
from ..errors import InvalidInput


class BasketLine:
    """The units of one item that a customer asks for."""

    def __init__(self, item, quantity, price):
        self.item = item
        self.quantity = quantity
        self.price = price
        self.discount = 0

    @property
    def net(self):
        """What the line costs after the offers so far."""
        return self.quantity * self.price - self.discount

    def take_off(self, amount):
        """Lower the line and return the saving."""
        saving = min(amount, self.net)
        self.discount += saving
        return saving


def net_of(lines):
    """Add up what some lines cost."""
    return sum(line.net for line in lines)


def _spread_saving(lines, amount):
    saving = min(amount, net_of(lines))
    if saving == 0:
        return 0
    parts = money.apportion(saving, [line.net for line in lines])
    return sum(line.take_off(part) for line, part in zip(lines, parts, strict=True))


class PercentOff:
    """A share off each line."""

    def __init__(self, value):
        self._rate = checks.whole(value, "percent", 1, 100)

    def apply(self, lines):
        """Lower the lines and return the saving."""
        return sum(line.take_off(money.percent(line.net, self._rate)) for line in lines)


class AmountOff:
    """A fixed sum off the lines together."""

    def __init__(self, value):
        self._amount = checks.positive(money.cents(value), "amount")

    def apply(self, lines):
        """Lower the lines and return the saving."""
        return _spread_saving(lines, self._amount)


def _pair(value):
    if not isinstance(value, (tuple, list)) or len(value) != 2:
        raise InvalidInput("this offer takes two values")
    return checks.whole(value[0], "group size", 2), value[1]


class Multibuy:
    """Several units for the price of fewer."""

    def __init__(self, value):
        self._size, paid = _pair(value)
        self._free = self._size - checks.whole(paid, "units paid for", 1, self._size - 1)

    def apply(self, lines):
        """Lower the lines and return the saving."""
        free = sum(line.quantity for line in lines) // self._size * self._free
        saving = 0
        for line in sorted(lines, key=lambda line: (line.price, line.item.sku)):
            given = min(free, line.quantity)
            saving += line.take_off(given * line.price)
            free -= given
        return saving


class GroupPrice:
    """Several units of one item for a set price."""

    def __init__(self, value):
        self._size, price = _pair(value)
        self._price = money.cents(price, "price")

    def apply(self, lines):
        """Lower the lines and return the saving."""
        saving = 0
        for line in lines:
            each = max(self._size * line.price - self._price, 0)
            saving += line.take_off(line.quantity // self._size * each)
        return saving


_KINDS = {"percent": PercentOff, "amount": AmountOff, "multibuy": Multibuy, "group": GroupPrice}


def make_offer(kind, value):
    """Build the offer of a named kind."""
    return _KINDS[checks.choice(kind, tuple(_KINDS), "kind of offer")](value)
