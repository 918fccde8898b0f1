"""Accepts orders and matches them against the book."""

from .ladder import Ladder
from .orders import BUY, SELL, Order, check_side, check_terms, opposite
from .tape import Tape


class Exchange:
    """The market in one instrument."""

    def __init__(self, tick=1):
        if tick < 1:
            raise ValueError("the tick must be at least 1")
        self._tick = tick
        self._ladders = {BUY: Ladder(BUY), SELL: Ladder(SELL)}
        self._orders = {}
        self._tape = Tape()

    def submit(self, order_id, side, quantity, price=None, tif="gtc", owner=None):
        """Match a new order, rest or cancel what is left, and return its trades."""
        check_side(side)
        check_terms(quantity, price, self._tick)
        if tif not in ("gtc", "ioc", "fok"):
            raise ValueError(f"unknown time in force {tif!r}")
        if order_id in self._orders:
            raise ValueError(f"order id {order_id!r} has been used")
        order = Order(order_id, side, quantity, price, owner)
        self._orders[order_id] = order
        if tif == "fok" and not self._ladders[opposite(side)].can_fill(order):
            order.state = "cancelled"
            return []
        return self._enter(order, may_rest=tif == "gtc" and price is not None)

    def _enter(self, order, may_rest):
        trades = self._match(order)
        if order.unfilled > 0:
            if may_rest:
                self._ladders[order.side].add(order)
            else:
                order.state = "cancelled"
        return trades

    def _match(self, taker):
        ladder = self._ladders[opposite(taker.side)]
        trades = []
        for maker in ladder.within_reach(taker):
            if taker.unfilled == 0:
                break
            if maker.shares_owner(taker):
                self.cancel(maker.id)
                continue
            quantity = min(maker.unfilled, taker.unfilled)
            maker.fill(quantity)
            taker.fill(quantity)
            trades.append(self._tape.record(maker, taker, quantity))
            if maker.unfilled == 0:
                ladder.remove(maker)
        return trades

    def _resting(self, order_id):
        order = self._orders[order_id]
        if order.state != "open":
            raise KeyError(order_id)
        return order

    def cancel(self, order_id):
        """Remove a resting order and return its unfilled quantity; KeyError if not resting."""
        order = self._resting(order_id)
        self._ladders[order.side].remove(order)
        order.state = "cancelled"
        return order.unfilled

    def amend(self, order_id, quantity, price=None):
        """Change a resting order and return any trades; growing or repricing loses its place."""
        order = self._resting(order_id)
        check_terms(quantity, price, self._tick)
        if price is None:
            price = order.price
        keeps_place = price == order.price and quantity <= order.unfilled
        order.unfilled = quantity
        if keeps_place:
            return []
        self._ladders[order.side].remove(order)
        order.price = price
        return self._enter(order, may_rest=True)

    def status(self, order_id):
        """Return (state, filled, unfilled); KeyError for an unknown id."""
        order = self._orders[order_id]
        return order.state, order.filled, order.unfilled

    def depth(self, side, levels=5):
        """List (price, total quantity) for a side's best levels, best first."""
        check_side(side)
        return self._ladders[side].depth(levels)

    def quote(self):
        """Return (best bid, best ask), with None for an empty side."""
        return self._ladders[BUY].best(), self._ladders[SELL].best()

    def spread(self):
        """Return the best ask less the best bid, or None if either is missing."""
        bid, ask = self.quote()
        return None if bid is None or ask is None else ask - bid

    def summary(self):
        """Return open, high, low, close, volume and vwap, or None before any trade."""
        return self._tape.summary()

    def position(self, owner):
        """Return the (units, cash) that an owner has gained by trading."""
        return self._tape.position(owner)
