"""Campaigns and coupons."""

from .. import checks, money
from ..common.periods import Span
from ..errors import WrongState
from .offers import make_offer, net_of


class Promotion:
    """An offer, with the conditions on which it is given."""

    def __init__(self, code, offer, span):
        self.code = code
        self.offer = offer
        self.span = span
        self.ended = False
        self.redemptions = []

    def uses(self):
        """List the redemptions that still count."""
        return [entry for entry in self.redemptions if entry[0].status() != "cancelled"]

    def open_to(self, customer, day):
        """Tell whether a customer can have the offer."""
        if self.ended or not self.span.covers(day):
            return False
        uses = self.uses()
        if self.limit is not None and len(uses) >= self.limit:
            return False
        return not (self.once and any(user is customer for _, user, _ in uses))

    def apply(self, basket):
        """Lower a basket that qualifies, and return the saving."""
        lines = [line for line in basket if self.items is None or line.item in self.items]
        if net_of(lines) < self.spend:
            return 0
        return self.offer.apply(lines)


class Promotions:
    """Defines promotions and counts their use."""

    def __init__(self, house):
        self._house = house
        self._promotions = checks.Registry("promotion")

    def add(
        self,
        code,
        kind,
        value,
        *,
        skus=None,
        spend=0,
        since=None,
        until=None,
        coupon=False,
        exclusive=False,
        limit=None,
        once=False,
    ):
        """Define a promotion and return its code."""
        code = self._promotions.fresh(code)
        promotion = Promotion(code, make_offer(kind, value), Span(since, until))
        promotion.items = None if skus is None else [self._house.items.get(sku) for sku in skus]
        promotion.spend = money.cents(spend, "spend")
        promotion.coupon = coupon
        promotion.exclusive = exclusive
        promotion.limit = checks.optional(checks.positive, limit, "limit")
        promotion.once = once
        self._promotions.add(code, promotion)
        return code

    def end(self, code):
        """Withdraw a promotion."""
        promotion = self._promotions.get(code)
        if promotion.ended:
            raise WrongState(f"{promotion.code} has ended")
        promotion.ended = True

    def _running(self, customer, coupons):
        named = [self._promotions.get(code) for code in coupons]
        running = [entry for entry in self._promotions if entry.open_to(customer, self._house.date)]
        for promotion in named:
            if promotion not in running:
                raise WrongState(f"{promotion.code} cannot be used")
        return [entry for entry in running if not entry.coupon or entry in named]

    def apply(self, customer, basket, coupons):
        """Give a basket its offers, and return the saving from each."""
        savings = {}
        for promotion in self._running(customer, coupons):
            if promotion.exclusive and savings:
                continue
            saving = promotion.apply(basket)
            if saving:
                savings[promotion.code] = saving
                if promotion.exclusive:
                    break
        return savings

    def redeem(self, order, customer, savings):
        """Note the promotions that an order has had."""
        for code, saving in savings.items():
            self._promotions.get(code).redemptions.append((order, customer, saving))

    def usage(self, code):
        """Say how much a promotion has been used."""
        promotion = self._promotions.get(code)
        uses = promotion.uses()
        return {
            "orders": [order.number for order, _, _ in uses],
            "saved": sum(saving for _, _, saving in uses),
            "left": None if promotion.limit is None else promotion.limit - len(uses),
        }
