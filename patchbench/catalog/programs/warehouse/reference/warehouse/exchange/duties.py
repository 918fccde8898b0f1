"""Commodity codes, and the duty that countries charge on them."""

import re

from .. import money
from ..commerce.customers import country_code
from ..common.tariffs import apply_rate, basis_points
from ..errors import InvalidInput, WrongState


def _digits(text, lengths):
    digits = text.replace(".", "").replace(" ", "")
    if not re.fullmatch(r"[0-9]*", digits) or len(digits) not in lengths:
        raise InvalidInput(f"bad commodity code: {text!r}")
    return digits


def format_commodity(code):
    """Write a commodity code as customs papers show it."""
    digits = _digits(code, (6, 8, 10))
    pairs = [digits[start : start + 2] for start in range(4, len(digits), 2)]
    return ".".join([digits[:4], *pairs])


class Rule:
    """What one country charges on one family of goods."""

    def __init__(self, points, per_kg, free_origins, banned):
        self.points = points
        self.per_kg = per_kg
        self.free_origins = free_origins
        self.banned = banned

    def duty(self, origin, value, weight):
        """Return the duty on some goods."""
        if origin in self.free_origins:
            return 0
        return apply_rate(value, self.points) + money.share(self.per_kg, weight, 1000)


class Duties:
    """Classifies items and keeps each country's duty rates."""

    def __init__(self, house):
        self._house = house
        self._goods = {}
        self._rules = {}
        self._thresholds = {}

    def classify(self, sku, commodity, origin):
        """Record what an item is to customs, and where it was made."""
        item = self._house.items.get(sku)
        self._house.kits.require_stockable(item)
        self._goods[item] = _digits(commodity, (6, 8, 10)), country_code(origin)

    def identity(self, item):
        """Return an item's commodity code and origin."""
        if item not in self._goods:
            raise WrongState(f"{item.sku} has no commodity code")
        return self._goods[item]

    def set_rate(self, country, prefix="", rate=0, *, per_kg=0, free_origins=(), banned=False):
        """Record a country's duty on a family of goods."""
        key = country_code(country), _digits(prefix, (0, 2, 4, 6, 8, 10))
        self._rules[key] = Rule(
            basis_points(rate),
            money.cents(per_kg, "per_kg"),
            [country_code(origin) for origin in free_origins],
            banned,
        )

    def set_threshold(self, country, value):
        """Record the value up to which a country charges no duty."""
        self._thresholds[country_code(country)] = money.cents(value)

    def _rule(self, country, commodity):
        for length in range(len(commodity), -1, -2):
            rule = self._rules.get((country, commodity[:length]))
            if rule is not None:
                return rule
        return Rule(0, 0, [], False)

    def assess(self, country, entries, freight):
        """Work out the duty on each entry of a consignment."""
        rules = [self._rule(country, entry.commodity) for entry in entries]
        if any(rule.banned for rule in rules):
            raise WrongState(f"some of the goods may not enter {country}")
        values = [entry.value for entry in entries]
        if country in self._thresholds and sum(values) <= self._thresholds[country]:
            return [0] * len(entries)
        weights = values if any(values) else [entry.units for entry in entries]
        shares = money.apportion(freight, weights)
        return [
            rule.duty(entry.origin, entry.value + share, entry.weight)
            for rule, entry, share in zip(rules, entries, shares, strict=True)
        ]
