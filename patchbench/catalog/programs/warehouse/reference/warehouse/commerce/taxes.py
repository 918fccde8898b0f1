"""Sales tax by country and class of goods."""

from datetime import date

from .. import checks, money
from ..common.periods import Span
from ..common.stats import tally
from ..common.tariffs import History, apply_rate, basis_points, format_rate
from .customers import country_code

STANDARD = "STANDARD"
ROUNDINGS = ("total", "line")


class Charge:
    """One taxable amount on a document."""

    def __init__(self, label, quantity, net, points):
        self.label = label
        self.quantity = quantity
        self.net = net
        self.points = points


def split_gross(gross, rate):
    """Divide an amount that includes tax into its net and its tax."""
    gross = money.cents(gross)
    net = money.share(gross, 10000, 10000 + basis_points(rate))
    return net, gross - net


class Taxes:
    """Keeps tax rates and applies them."""

    def __init__(self, house):
        self._house = house
        self._rates = {}
        self._classes = {}
        self._rounding = "total"

    def set_rate(self, rate, *, tax_class=STANDARD, country=None, since=None):
        """Record a tax rate."""
        key = checks.optional(country_code, country), checks.code(tax_class, "tax class")
        start = date.min if since is None else checks.day(since)
        points = basis_points(rate)
        self._rates.setdefault(key, History()).set(start, points)

    def classify(self, sku, tax_class):
        """Put an item in a tax class."""
        self._classes[self._house.items.get(sku)] = checks.code(tax_class, "tax class")

    def set_rounding(self, rounding):
        """Choose where tax is rounded."""
        self._rounding = checks.choice(rounding, ROUNDINGS, "rounding")

    def points(self, customer, item, day):
        """Find the rate for goods, or without an item for a service."""
        if customer.exempt:
            return 0
        for tax_class in (self._classes.get(item, STANDARD), STANDARD):
            history = self._rates.get((customer.country, tax_class))
            points = None if history is None else history.on(day)
            if points is not None:
                return points
        return 0

    def rate(self, customer, sku=None, *, on=None):
        """Say what rate a customer pays."""
        house = self._house
        day = house.date if on is None else checks.day(on)
        item = checks.optional(house.items.get, sku)
        return format_rate(self.points(house.customers.get(customer), item, day))

    def assess(self, charges):
        """Work out the tax on some charges, rate by rate."""
        nets = tally((charge.points, charge.net) for charge in charges)
        if self._rounding == "line":
            taxes = tally(
                (charge.points, apply_rate(charge.net, charge.points)) for charge in charges
            )
        else:
            taxes = {points: apply_rate(net, points) for points, net in nets.items()}
        return [(points, nets[points], taxes[points]) for points in sorted(nets)]

    def due_on(self, charges):
        """Total the tax on some charges."""
        return sum(tax for _, _, tax in self.assess(charges))

    def report(self, *, since=None, until=None):
        """Total the tax of a period for a tax return."""
        span = Span(since, until)
        signed = [(1, entry) for entry in self._house.invoices.records()]
        signed += [(-1, entry) for entry in self._house.credits.records()]
        totals = {}
        for sign, document in signed:
            if not span.covers(document.day):
                continue
            for points, net, tax in document.bands:
                net_so_far, tax_so_far = totals.get(points, (0, 0))
                totals[points] = net_so_far + sign * net, tax_so_far + sign * tax
        return [(format_rate(points), *totals[points]) for points in sorted(totals)]
