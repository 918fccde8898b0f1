"""One side of the book: queues of resting orders by price."""

from .orders import BUY


class Ladder:
    """Resting orders in price-time priority."""

    def __init__(self, side):
        self._side = side
        self._queues = {}

    def _prices(self):
        return sorted(self._queues, reverse=self._side == BUY)

    def add(self, order):
        """Put an order at the back of its price's queue."""
        self._queues.setdefault(order.price, []).append(order)

    def remove(self, order):
        """Take an order out, and its price too if nothing else rests there."""
        queue = self._queues[order.price]
        queue.remove(order)
        if not queue:
            del self._queues[order.price]

    def best(self):
        """Return the best price, or None if the side is empty."""
        prices = self._prices()
        return prices[0] if prices else None

    def within_reach(self, taker):
        """List the orders whose price the taker accepts, in priority order."""
        orders = []
        for price in self._prices():
            if not taker.accepts(price):
                break
            orders.extend(self._queues[price])
        return orders

    def can_fill(self, taker):
        """Tell whether other owners offer all that the taker wants."""
        makers = [maker for maker in self.within_reach(taker) if not maker.shares_owner(taker)]
        return sum(maker.unfilled for maker in makers) >= taker.unfilled

    def depth(self, levels):
        """List (price, total quantity) for the best levels."""
        return [
            (price, sum(order.unfilled for order in self._queues[price]))
            for price in self._prices()[:levels]
        ]
