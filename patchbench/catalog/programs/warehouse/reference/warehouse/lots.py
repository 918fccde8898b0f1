"""Lots, their expiry dates and quality holds."""

from datetime import date

from . import checks
from .calendars import add_days, days_between
from .errors import InvalidInput, NotFound, WrongState


class Lot:
    """A batch of one item that was made together."""

    def __init__(self, item, code, expires):
        self.item = item
        self.code = code
        self.expires = expires
        self.hold = None

    def days_left(self, today):
        """Count the days until expiry, or return None for a lot that keeps."""
        if self.expires is None:
            return None
        return days_between(today, self.expires)

    def lasts(self, today, days=0):
        """Tell whether the lot is still good some days from today."""
        left = self.days_left(today)
        return left is None or left >= days

    def status(self, today):
        """Return ``expired``, ``held`` or ``good``."""
        if not self.lasts(today):
            return "expired"
        return "good" if self.hold is None else "held"


def expiry_key(lot):
    """Return a date that sorts stock with no expiry after all other stock."""
    if lot is None or lot.expires is None:
        return date.max
    return lot.expires


class Lots:
    """Tracks lots from their first receipt on."""

    def __init__(self, house):
        self._house = house
        self._lots = {}

    def prepare(self, item, code, expires):
        """Return the lot that incoming goods belong to, without registering a new one."""
        if item.tracking != "lot":
            if code is not None or expires is not None:
                raise InvalidInput(f"{item.sku} is not tracked by lot")
            return None
        code = checks.code(code, "lot")
        expires = checks.optional(checks.day, expires)
        known = self._lots.get((item.sku, code))
        if known is None:
            return Lot(item, code, expires or self._default_expiry(item))
        if expires is not None and expires != known.expires:
            raise InvalidInput(f"lot {code} has another expiry date")
        return known

    def _default_expiry(self, item):
        if item.shelf_life is None:
            return None
        return add_days(self._house.date, item.shelf_life)

    def register(self, lot):
        """Remember a lot once goods of it are in a bin."""
        self._lots[lot.item.sku, lot.code] = lot

    def get(self, sku, code):
        """Return the live record of a lot."""
        key = (self._house.items.get(sku).sku, checks.code(code, "lot"))
        if key not in self._lots:
            raise NotFound(f"unknown lot: {code}")
        return self._lots[key]

    def _on_hand(self, lot, site=None):
        positions = self._house.store.positions(lot.item, site)
        return sum(position.quantity for position in positions if position.lot is lot)

    def info(self, sku, code):
        """Describe a lot."""
        lot = self.get(sku, code)
        return {
            "expires": checks.iso(lot.expires),
            "days_left": lot.days_left(self._house.date),
            "status": lot.status(self._house.date),
            "reason": lot.hold,
            "on_hand": self._on_hand(lot),
        }

    def hold(self, sku, code, reason="hold"):
        """Stop a lot from being used, and return the orders that lose reserved stock."""
        lot = self.get(sku, code)
        if lot.hold is not None:
            raise WrongState(f"lot {lot.code} is already held")
        lot.hold = reason
        return self._house.reservations.drop_unusable()

    def release(self, sku, code):
        """Lift the hold on a lot."""
        lot = self.get(sku, code)
        if lot.hold is None:
            raise WrongState(f"lot {lot.code} is not held")
        lot.hold = None

    def redate(self, sku, code, expires):
        """Change a lot's expiry date, and return the orders that lose reserved stock."""
        self.get(sku, code).expires = checks.day(expires)
        return self._house.reservations.drop_unusable()

    def expiring(self, days, *, site=None):
        """List ``(sku, lot, expiry, units)`` for stocked lots that expire within some days."""
        horizon = add_days(self._house.date, checks.whole(days, "days"))
        place = self._house.layout.site_filter(site)
        rows = []
        for lot in self._lots.values():
            quantity = self._on_hand(lot, place)
            if quantity and expiry_key(lot) <= horizon:
                rows.append((lot.item.sku, lot.code, checks.iso(lot.expires), quantity))
        return sorted(rows, key=lambda row: (row[2], row[0], row[1]))

    def trace(self, sku, code):
        """Say where a lot is and who has been sent some, as a recall needs."""
        lot = self.get(sku, code)
        bins = {
            position.bin.code: position.quantity
            for position in self._house.store.positions(lot.item)
            if position.lot is lot
        }
        orders = {}
        for shipment in self._house.shipping.records():
            number = shipment.order.number
            for goods in shipment.goods:
                if goods.lot is lot:
                    orders[number] = orders.get(number, 0) + goods.quantity
        return {"bins": bins, "orders": orders}
