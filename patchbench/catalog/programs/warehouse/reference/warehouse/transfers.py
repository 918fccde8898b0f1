"""Stock on its way from one site to another."""

from . import checks
from .allocation import arrange
from .calendars import add_days
from .errors import InvalidInput, WrongState
from .store import cut, draw_all, total


class Transfer:
    """One consignment of one item."""

    def __init__(self, item, target, quantity, expected):
        self.item = item
        self.target = target
        self.quantity = quantity
        self.expected = expected
        self.moving = []
        self.lost = 0

    def require_moving(self):
        """Refuse to work on a transfer that has ended."""
        if not self.moving:
            raise WrongState(f"nothing is in transit on {self.number}")

    def status(self):
        """Sum up the transfer in one word."""
        if self.moving:
            return "in_transit"
        return "short" if self.lost else "received"


class Transfers:
    """Sends stock between sites."""

    def __init__(self, house):
        self._house = house
        self._transfers = checks.Documents("transfer", "TR")
        self._lanes = {}

    def _ends(self, source, target):
        origin = self._house.layout.site(source)
        destination = self._house.layout.site(target)
        if origin is destination:
            raise InvalidInput("a transfer needs two different sites")
        return origin, destination

    def set_lane(self, source, target, days, *, both_ways=True):
        """Set the calendar days on the road between two sites.

        Args:
            both_ways: Whether the way back takes as long.
        """
        origin, destination = self._ends(source, target)
        self._lanes[origin.code, destination.code] = checks.whole(days, "days")
        if both_ways:
            self._lanes[destination.code, origin.code] = days

    def _arrival(self, origin, destination):
        leaves = origin.calendar.roll(self._house.date)
        days = self._lanes.get((origin.code, destination.code), 1)
        return destination.calendar.roll(add_days(leaves, days))

    def send(self, sku, quantity, source, target):
        """Dispatch available stock that will last the journey, and return the number."""
        house = self._house
        item = house.items.get(sku)
        count = item.count(quantity)
        origin, destination = self._ends(source, target)
        expected = self._arrival(origin, destination)
        positions = house.store.usable(item, origin, (expected - house.date).days)
        chosen = draw_all(item, arrange(positions, "fefo"), count)
        transfer = self._transfers.file(Transfer(item, destination, count, expected))
        transfer.moving = house.store.take_each(chosen, "dispatch", transfer.number)
        return transfer.number

    def receive(self, number, quantity=None, bin=None):
        """Book in some units, by default all that are left, and list ``(bin, units)``."""
        transfer = self._transfers.get(number)
        transfer.require_moving()
        left = total(transfer.moving)
        count = left if quantity is None else transfer.item.count(quantity)
        if count > left:
            raise InvalidInput(f"only {left} units are in transit")
        putaway = self._house.putaway
        steps = putaway.plan(transfer.item, count, transfer.target, bin)
        arrived, transfer.moving = cut(transfer.moving, count)
        return putaway.carry_out(steps, arrived, "arrival", transfer.number)

    def write_off(self, number):
        """Give up what is still in transit as lost, and return its cost."""
        transfer = self._transfers.get(number)
        transfer.require_moving()
        for goods in transfer.moving:
            self._house.serials.mark(goods, "removed")
        transfer.lost = total(transfer.moving)
        transfer.moving = []
        return self._house.costing.write_off("shrinkage", transfer.item, transfer.lost)

    def expected(self, item, site):
        """List ``(date, units)`` for what is on its way to a site."""
        return [
            (transfer.expected, total(transfer.moving))
            for transfer in self._transfers
            if transfer.item is item and site in (None, transfer.target)
        ]

    def info(self, number):
        """Describe a transfer."""
        transfer = self._transfers.get(number)
        moving = total(transfer.moving)
        return {
            "status": transfer.status(),
            "expected": checks.iso(transfer.expected),
            "in_transit": moving,
            "received": transfer.quantity - moving - transfer.lost,
            "lost": transfer.lost,
        }
