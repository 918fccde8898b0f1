"""Orders that repeat."""

from .. import checks
from ..common.periods import Recurrence
from ..common.stats import tally
from ..errors import InvalidInput, WrongState


class Subscription:
    """A standing order."""

    def __init__(self, customer, counts, recurrence, site):
        self.customer = customer
        self.counts = counts
        self.recurrence = recurrence
        self.site = site
        self.index = 0
        self.state = "active"
        self.orders = []

    @property
    def status(self):
        """One word for where the subscription stands."""
        return "finished" if len(self.orders) == self.times else self.state

    def require(self, *states):
        """Refuse a call that the subscription's state does not allow."""
        if self.status not in states:
            raise WrongState(f"{self.number} is {self.status}")

    def pending(self, last):
        """List the deliveries that are to come by a date."""
        if self.status != "active":
            return []
        days = []
        while (day := self.recurrence.nth(self.index + len(days))) <= last:
            days.append(day)
        return days if self.times is None else days[: self.times - len(self.orders)]


class Subscriptions:
    """Keeps standing orders and places them when they fall due."""

    def __init__(self, house):
        self._house = house
        self._subscriptions = checks.Documents("subscription", "SB")

    def start(self, customer, lines, rule, *, first=None, times=None, site=None):
        """Set up a standing order and return its number."""
        house = self._house
        account = house.customers.get(customer)
        account.require_trading()
        day = house.date if first is None else checks.day(first)
        if day < house.date:
            raise InvalidInput("the first delivery has passed")
        entry = Subscription(
            account, house.items.read_lines(lines), Recurrence(rule, day), house.layout.site(site)
        )
        entry.times = checks.optional(checks.positive, times, "times")
        return self._subscriptions.file(entry).number

    def _get(self, number, *states):
        entry = self._subscriptions.get(number)
        entry.require(*states)
        return entry

    def change(self, number, lines):
        """Replace what is delivered."""
        self._get(number, "active", "paused").counts = self._house.items.read_lines(lines)

    def skip(self, number):
        """Leave out the next delivery."""
        self._get(number, "active").index += 1

    def pause(self, number):
        """Stop deliveries for now."""
        self._get(number, "active").state = "paused"

    def resume(self, number):
        """Start deliveries again."""
        entry = self._get(number, "paused")
        entry.state = "active"
        entry.index = max(entry.index, entry.recurrence.index_from(self._house.date))

    def cancel(self, number):
        """Stop deliveries for good."""
        self._get(number, "active", "paused").state = "cancelled"

    def run(self):
        """Place the orders that have fallen due, and list them."""
        house = self._house
        due = [(day, entry) for entry in self._subscriptions for day in entry.pending(house.date)]
        placed = []
        for _, entry in sorted(due, key=lambda pair: pair[0]):
            entry.index += 1
            if entry.customer.stopped:
                continue
            number = house.desk.order(
                entry.customer.code,
                entry.counts,
                site=entry.site.code,
                due=entry.site.calendar.roll(house.date),
            )
            entry.orders.append(number)
            placed.append(number)
        return placed

    def demand(self, until, *, site=None):
        """Total the goods that standing orders are going to need."""
        house = self._house
        last = checks.day(until)
        place = house.layout.site_filter(site)
        needs = []
        for entry in self._subscriptions:
            deliveries = len(entry.pending(last))
            if deliveries and place in (None, entry.site):
                for sku, count in entry.counts.items():
                    needs.extend(house.kits.unbundle(house.items.get(sku), count * deliveries))
        return tally(sorted((item.sku, count) for item, count in needs))

    def info(self, number):
        """Describe a subscription."""
        entry = self._subscriptions.get(number)
        upcoming = entry.recurrence.nth(entry.index) if entry.status == "active" else None
        return {"status": entry.status, "next": checks.iso(upcoming), "orders": list(entry.orders)}
