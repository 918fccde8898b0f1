"""Quoting prices to customers and taking their orders."""

from .. import checks
from ..calendars import add_days
from ..errors import WrongState
from ..orders import physical_amounts
from .offers import BasketLine, net_of
from .taxes import Charge


class Deal:
    """A basket that has been priced for one customer."""

    def __init__(self, customer, basket, savings, amounts, tax):
        self.customer = customer
        self.basket = basket
        self.savings = savings
        self.amounts = amounts
        self.tax = tax

    def view(self):
        """Return the deal as plain data."""
        net = net_of(self.basket)
        return {
            "lines": {line.item.sku: (line.quantity, line.price, line.net) for line in self.basket},
            "savings": dict(self.savings),
            "net": net,
            "tax": self.tax,
            "total": net + self.tax,
        }


class Desk:
    """Sells to customers at their own prices."""

    def __init__(self, house):
        self._house = house
        self._quotes = checks.Documents("quotation", "QT")

    def _basket(self, customer, lines):
        basket = []
        for sku, count in self._house.items.read_lines(lines).items():
            item = self._house.items.get(sku)
            price, _ = self._house.pricing.best(customer, item, count)
            basket.append(BasketLine(item, count, price))
        return basket

    def _deal(self, code, lines, coupons):
        house = self._house
        customer = house.customers.get(code)
        basket = self._basket(customer, lines)
        savings = house.promotions.apply(customer, basket, coupons)
        amounts = physical_amounts(house, [(line.item, line.quantity, line.net) for line in basket])
        charges = [
            Charge(item.sku, None, amount, house.taxes.points(customer, item, house.date))
            for item, amount in amounts.items()
        ]
        return Deal(customer, basket, savings, amounts, house.taxes.due_on(charges))

    def price(self, customer, lines, *, coupons=()):
        """Say what a basket would cost today."""
        return self._deal(customer, lines, coupons).view()

    def _book(self, deal, options):
        house = self._house
        customer = deal.customer
        customer.require_trading()
        headroom = house.receivables.headroom(customer.code)
        counts = {line.item.sku: line.quantity for line in deal.basket}
        number = house.orders.create(counts, **{"postcode": customer.postcode, **options})
        order = house.orders.get(number)
        for item, amount in deal.amounts.items():
            order.line(item).amount = amount
        house.customers.assign(number, customer.code)
        house.promotions.redeem(order, customer, deal.savings)
        if headroom is not None and net_of(deal.basket) > headroom:
            house.orders.hold(number)
        return number

    def order(self, customer, lines, *, coupons=(), **options):
        """Take a customer's order and return its number."""
        return self._book(self._deal(customer, lines, coupons), options)

    def quote(self, customer, lines, *, valid=14):
        """Promise today's prices for a while, and return the quotation's number."""
        customer = self._house.customers.get(customer)
        customer.require_trading()
        basket = self._basket(customer, lines)
        rows = [(line.item, line.quantity, line.net) for line in basket]
        deal = Deal(customer, basket, {}, physical_amounts(self._house, rows), 0)
        deal.expires = add_days(self._house.date, checks.whole(valid, "valid"))
        deal.order = None
        return self._quotes.file(deal).number

    def _status(self, deal):
        if deal.order is not None:
            return "accepted"
        return "expired" if deal.expires < self._house.date else "open"

    def accept(self, number, **options):
        """Turn a quotation into an order and return the order's number."""
        deal = self._quotes.get(number)
        if self._status(deal) != "open":
            raise WrongState(f"{deal.number} is no longer open")
        deal.order = self._book(deal, options)
        return deal.order

    def info(self, number):
        """Describe a quotation."""
        deal = self._quotes.get(number)
        return {
            "status": self._status(deal),
            "expires": checks.iso(deal.expires),
            "net": net_of(deal.basket),
            "order": deal.order,
        }
