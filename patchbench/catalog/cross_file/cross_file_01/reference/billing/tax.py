"""Sales tax by product category."""

from billing.money import percent_of


class TaxTable:
    """Rates in basis points, by category."""

    def __init__(self, rates):
        if any(rate < 0 for rate in rates.values()):
            raise ValueError("rates must not be negative")
        self._rates = dict(rates)

    def tax_on(self, cents, category):
        """Return the tax due on an amount."""
        return percent_of(cents, self._rates[category])
