"""What is added to the price of the goods."""

from .money import percent_of


class Shipping:
    """Delivery prices by weight band."""

    def __init__(self, bands, extra_per_kg=0, free_from=None):
        self._bands = sorted(bands)
        self._extra_per_kg = extra_per_kg
        self._free_from = free_from

    def cost(self, grams, goods):
        """Return the price of sending grams of goods that are worth the given cents."""
        if grams == 0:
            return 0
        if self._free_from is not None and goods >= self._free_from:
            return 0
        for limit, price in self._bands:
            if grams <= limit:
                return price
        limit, price = self._bands[-1]
        started_kilos = (grams - limit + 999) // 1000
        return price + started_kilos * self._extra_per_kg


class TaxTable:
    """A standard tax rate, with other rates for some categories."""

    def __init__(self, standard, reduced=None, on_shipping=True):
        self._standard = standard
        self._reduced = dict(reduced or {})
        self._on_shipping = on_shipping

    def assess(self, lines, shipping):
        """Return {rate: tax} on the lines and shipping, rounded once per rate, without zeros."""
        bases = {}
        if self._on_shipping:
            bases[self._standard] = shipping
        for line in lines:
            rate = self._reduced.get(line.product.category, self._standard)
            bases[rate] = bases.get(rate, 0) + line.payable
        taxes = {rate: percent_of(base, rate) for rate, base in bases.items()}
        return {rate: tax for rate, tax in taxes.items() if tax > 0}
