"""The record of trades and of the positions that they leave."""

from .orders import BUY


class Tape:
    """Every trade so far, oldest first."""

    def __init__(self):
        self._trades = []
        self._positions = {}

    def record(self, maker, taker, quantity):
        """Book a trade at the maker's price; return (maker id, taker id, price, quantity)."""
        self._trades.append((maker.price, quantity))
        for order in (maker, taker):
            bought = quantity if order.side == BUY else -quantity
            units, cash = self.position(order.owner)
            self._positions[order.owner] = (units + bought, cash - bought * maker.price)
        return maker.id, taker.id, maker.price, quantity

    def position(self, owner):
        """Return the (units, cash) that an owner has gained."""
        return self._positions.get(owner, (0, 0))

    def summary(self):
        """Return open, high, low, close, volume and vwap, or None without trades."""
        if not self._trades:
            return None
        prices = [price for price, _ in self._trades]
        volume = sum(quantity for _, quantity in self._trades)
        turnover = sum(price * quantity for price, quantity in self._trades)
        return {
            "open": prices[0],
            "high": max(prices),
            "low": min(prices),
            "close": prices[-1],
            "volume": volume,
            "vwap": turnover / volume,
        }
