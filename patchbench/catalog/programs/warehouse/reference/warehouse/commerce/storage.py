"""Contracts for keeping other people's goods."""

from .. import checks, money
from ..calendars import add_days
from ..common.periods import Span, closed_span, month_end
from ..common.tariffs import as_tariff
from ..errors import Duplicate, InvalidInput, NotFound, WrongState
from .metering import MEASURES, METHODS, Meter
from .taxes import Charge

SERVICES = ("storage", "inbound", "outbound", "orders", "returns")


class Contract:
    """What one client pays for."""

    def __init__(self, customer, items, tariffs, start):
        self.customer = customer
        self.items = items
        self.tariffs = tariffs
        self.unbilled_from = start

    def floor(self, span):
        """Return the least that a period costs."""
        return sum(
            money.share(self.minimum, len(month), month_end(month.first).day)
            for month in span.split("month")
        )

    def rows(self, readings, span):
        """Price the readings of a period."""
        rows = []
        for service, usage in readings.items():
            amount = self.tariffs[service].charge(usage) if service in self.tariffs else 0
            if amount:
                rows.append((service, usage, amount))
        shortfall = self.floor(span) - sum(amount for _, _, amount in rows)
        if shortfall > 0:
            rows.append(("minimum", 1, shortfall))
        return rows


class Storage:
    """Bills clients for space and handling."""

    def __init__(self, house):
        self._house = house
        self._contracts = {}

    def _unclaimed(self, skus):
        items = list(dict.fromkeys(self._house.items.get(sku) for sku in skus))
        if not items:
            raise InvalidInput("a contract needs at least one item")
        for item in items:
            self._house.kits.require_stockable(item)
            if any(item in contract.items for contract in self._contracts.values()):
                raise Duplicate(f"{item.sku} belongs to another client")
        return items

    def sign(self, customer, skus, rates, *, measure="units", method="daily", minimum=0):
        """Agree to keep a client's goods."""
        account = self._house.customers.get(customer)
        if account in self._contracts:
            raise Duplicate(f"{account.code} has a contract")
        tariffs = {
            checks.choice(service, SERVICES, "service"): as_tariff(rate)
            for service, rate in rates.items()
        }
        contract = Contract(account, self._unclaimed(skus), tariffs, self._house.date)
        contract.measure = checks.choice(measure, MEASURES, "measure")
        contract.method = checks.choice(method, METHODS, "method")
        contract.minimum = money.cents(minimum, "minimum")
        self._contracts[account] = contract

    def _contract(self, customer):
        account = self._house.customers.get(customer)
        if account not in self._contracts:
            raise NotFound(f"{account.code} has no contract")
        return self._contracts[account]

    def _readings(self, contract, span):
        meter = Meter(self._house, contract.items)
        return meter.readings(contract.measure, contract.method, span)

    def usage(self, customer, since, until):
        """Say what a client has used in a period."""
        return self._readings(self._contract(customer), closed_span(since, until))

    def estimate(self, customer, since, until):
        """List what a period would cost a client."""
        contract = self._contract(customer)
        span = closed_span(since, until)
        return contract.rows(self._readings(contract, span), span)

    def bill(self, customer, until=None):
        """Invoice a client, and return the invoice's number or None."""
        house = self._house
        contract = self._contract(customer)
        last = add_days(house.date, -1) if until is None else checks.day(until)
        if last >= house.date:
            raise InvalidInput("only days that have ended can be billed")
        if last < contract.unbilled_from:
            raise WrongState("there are no days to bill")
        points = house.taxes.points(contract.customer, None, last)
        charges = [
            Charge(*row, points)
            for month in Span(contract.unbilled_from, last).split("month")
            for row in contract.rows(self._readings(contract, month), month)
        ]
        contract.unbilled_from = add_days(last, 1)
        if not charges:
            return None
        return house.invoices.raise_for(contract.customer, charges).number
