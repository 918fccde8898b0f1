"""Measuring service against promises."""

from datetime import date

from .. import checks, money
from ..common.periods import Span, closed_span
from ..common.stats import mean, rate, summarise
from ..common.tariffs import as_tariff
from ..errors import InvalidInput, NotFound

MEASURES = ("on_time", "in_full", "otif", "perfect")


class Outcome:
    """How one order went."""

    def __init__(self, order, shipments):
        self.order = order
        lines = order.lines.values()
        last = max((shipment.day for shipment in shipments), default=date.max)
        self.on_time = not order.live and last <= order.due
        self.in_full = all(line.shipped == line.ordered for line in lines)
        self.otif = self.on_time and self.in_full
        self.perfect = (
            self.otif and len(shipments) == 1 and not any(line.returned for line in lines)
        )
        self.days = None if order.live else order.site.calendar.between(order.created, last)


class Metrics:
    """Scores orders and checks service agreements."""

    def __init__(self, house):
        self._house = house
        self._agreements = {}

    def _decided(self, order):
        if order.live:
            return order.due < self._house.date
        return order.status() == "shipped"

    def _outcomes(self, customer, site, span):
        house = self._house
        account = checks.optional(house.customers.get, customer)
        return [
            Outcome(order, [house.shipping.get(n) for n in house.shipping.of_order(order.number)])
            for order in house.orders.records(house.layout.site_filter(site))
            if span.covers(order.created)
            and account in (None, house.customers.owner(order))
            and self._decided(order)
        ]

    def scores(self, *, customer=None, site=None, since=None, until=None):
        """Rate the orders of a period."""
        outcomes = self._outcomes(customer, site, Span(since, until))
        return {"orders": len(outcomes), **{name: _score(outcomes, name) for name in MEASURES}}

    def cycle_time(self, *, customer=None, site=None, since=None, until=None):
        """Describe how long orders take, or return None."""
        outcomes = self._outcomes(customer, site, Span(since, until))
        days = [outcome.days for outcome in outcomes if outcome.days is not None]
        return summarise(days) if days else None

    def trend(self, measure, since, until, *, by="week", customer=None, site=None):
        """Follow one measure over time."""
        checks.choice(measure, MEASURES, "measure")
        return [
            (checks.iso(part.first), _score(self._outcomes(customer, site, part), measure))
            for part in closed_span(since, until).split(by)
        ]

    def agree(self, customer, targets, *, penalty=0):
        """Promise a customer a level of service."""
        account = self._house.customers.get(customer)
        if not targets:
            raise InvalidInput("an agreement needs a target")
        levels = {
            checks.choice(name, MEASURES, "measure"): checks.percentage(level, "target")
            for name, level in targets.items()
        }
        self._agreements[account] = levels, as_tariff(penalty)

    def breaches(self, customer, *, since=None, until=None):
        """List the promises to a customer that were not kept."""
        account = self._house.customers.get(customer)
        if account not in self._agreements:
            raise NotFound(f"{account.code} has no agreement")
        levels, tariff = self._agreements[account]
        scores = self.scores(customer=customer, since=since, until=until)
        rows = []
        for name, target in sorted(levels.items()):
            if scores[name] is not None and scores[name] < target:
                gap = target - scores[name]
                rows.append((name, gap, tariff.charge(gap)))
        return rows

    def availability(self, sku, since, until, *, site=None):
        """Say how well an item was kept in stock."""
        house = self._house
        span, place = closed_span(since, until), house.layout.site(site)
        days = [day for day in span.days() if place.calendar.is_open(day)]
        levels = [house.journal.balance(sku, day, site=place.code) for day in days]
        shipments = house.shipping.records(place, span.first, span.last)
        key = house.items.get(sku).sku
        shipped = sum(shipment.lines.get(key, 0) for shipment in shipments)
        held = sum(levels)
        return {
            "in_stock": rate(sum(level > 0 for level in levels), len(levels)),
            "average": mean(levels),
            "turnover": money.share(100 * shipped, len(levels), held) if held else None,
        }


def _score(outcomes, measure):
    return rate(sum(getattr(outcome, measure) for outcome in outcomes), len(outcomes))
