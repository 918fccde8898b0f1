"""The people and companies that buy."""

import re

from .. import checks, money
from ..errors import InvalidInput, WrongState
from .terms import PaymentTerms


def country_code(value):
    """Return a country in its canonical form."""
    text = checks.code(value, "country")
    if not re.fullmatch(r"[A-Z]{2}", text):
        raise InvalidInput(f"bad country: {value!r}")
    return text


class Customer:
    """One account."""

    def __init__(self, code, name, terms):
        self.code = code
        self.name = name
        self.terms = terms
        self.stopped = False
        self.orders = []

    def require_trading(self):
        """Refuse new business on a stopped account."""
        if self.stopped:
            raise WrongState(f"{self.code} is on stop")


class Customers:
    """Keeps accounts, and knows whose each order is."""

    def __init__(self, house):
        self._house = house
        self._customers = checks.Registry("customer")
        self._owners = {}

    def add(
        self,
        code,
        name=None,
        *,
        group=None,
        country=None,
        postcode="",
        terms="net 30",
        limit=None,
        exempt=False,
    ):
        """Open an account and return its code."""
        code = self._customers.fresh(code)
        customer = Customer(code, name or code, PaymentTerms(terms))
        customer.group = checks.optional(checks.code, group, "group")
        customer.country = checks.optional(country_code, country)
        customer.postcode = postcode
        customer.limit = checks.optional(money.cents, limit, "limit")
        customer.exempt = exempt
        self._customers.add(code, customer)
        return code

    def get(self, code):
        """Return the live record of a customer."""
        return self._customers.get(code)

    def select(self, code=None):
        """Return the record of one customer, or of all."""
        return self._customers.by_code() if code is None else [self.get(code)]

    def assign(self, order, code):
        """Put an order on an account."""
        record = self._house.orders.get(order)
        customer = self.get(code)
        if record in self._owners:
            raise WrongState(f"{record.number} already has a customer")
        self._owners[record] = customer
        customer.orders.append(record)
        customer.orders.sort(key=lambda entry: entry.sequence)

    def owner(self, order):
        """Return the record of an order's customer, or None."""
        return self._owners.get(order)

    def require_owner(self, order):
        """Return the customer of an order that must have one."""
        customer = self.owner(order)
        if customer is None:
            raise WrongState(f"{order.number} has no customer")
        return customer

    def stop(self, code):
        """Stop trading with a customer, and list the orders that are put on hold."""
        customer = self.get(code)
        customer.require_trading()
        customer.stopped = True
        running = [order.number for order in customer.orders if order.live and not order.held]
        for number in running:
            self._house.orders.hold(number)
        return running

    def reinstate(self, code):
        """Trade with a stopped customer again."""
        customer = self.get(code)
        if not customer.stopped:
            raise WrongState(f"{customer.code} is not on stop")
        customer.stopped = False

    def info(self, code):
        """Describe an account."""
        customer = self.get(code)
        return {
            "name": customer.name,
            "country": customer.country,
            "terms": str(customer.terms),
            "stopped": customer.stopped,
            "orders": [order.number for order in customer.orders],
        }
