"""The records behind sales orders."""

from . import money
from .errors import NotFound, WrongState
from .store import total


class Line:
    """All units of one item on an order."""

    def __init__(self, order, item):
        self.order = order
        self.item = item
        self.ordered = 0
        self.amount = 0
        self.cancelled = 0
        self.reserved = 0
        self.staged = []
        self.shipped = 0
        self.with_customer = []
        self.cost = 0
        self.returned = 0

    @property
    def picked(self):
        """The units that have left their bins but not the building."""
        return total(goods for _, goods in self.staged)

    @property
    def outstanding(self):
        """The units that the customer still waits for."""
        return self.ordered - self.cancelled - self.shipped

    @property
    def backordered(self):
        """The outstanding units for which no stock has been found."""
        return self.outstanding - self.reserved - self.picked

    def worth(self, before, quantity):
        """Return the part of the line's amount that falls on units after the first few."""
        upto = money.share(self.amount, before + quantity, self.ordered)
        return upto - money.share(self.amount, before, self.ordered)

    def staged_at(self, site):
        """List the picked goods that wait at a site."""
        return [goods for bin_, goods in self.staged if bin_.site is site]

    def view(self):
        """Return the line as plain data."""
        return {
            "ordered": self.ordered,
            "backordered": self.backordered,
            "reserved": self.reserved,
            "picked": self.picked,
            "shipped": self.shipped,
            "cancelled": self.cancelled,
            "returned": self.returned,
            "amount": self.amount,
        }


class Order:
    """A customer's order."""

    def __init__(self, site, created):
        self.site = site
        self.created = created
        self.lines = {}
        self.held = False

    @property
    def urgency(self):
        """A key that sorts the most urgent order first."""
        return self.priority, self.due, self.sequence

    @property
    def live(self):
        """Whether anything is still to be shipped."""
        return any(line.outstanding for line in self.lines.values())

    @property
    def backordered(self):
        """The units of all lines for which no stock has been found."""
        return sum(line.backordered for line in self.lines.values())

    def require_live(self):
        """Refuse to work on an order that is finished."""
        if not self.live:
            raise WrongState(f"{self.number} is finished")

    def line(self, item):
        """Return the line for an item."""
        if item.sku not in self.lines:
            raise NotFound(f"{item.sku} is not on {self.number}")
        return self.lines[item.sku]

    def status(self):
        """Sum up the state of all lines in one word."""
        lines = self.lines.values()
        if not self.live:
            return "shipped" if any(line.shipped for line in lines) else "cancelled"
        if self.held:
            return "held"
        if all(line.picked == line.outstanding for line in lines):
            return "picked"
        if self.backordered == 0:
            return "allocated"
        if any(line.reserved or line.picked or line.shipped for line in lines):
            return "partial"
        return "open"
