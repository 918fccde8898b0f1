"""Direct changes to stock, and questions about how much there is."""

from . import checks, money
from .allocation import arrange
from .errors import InvalidInput
from .serials import named_serials
from .store import Goods, draw_all, total


class Stock:
    """Adds, removes, moves and counts up the units in bins."""

    def __init__(self, house):
        self._house = house

    def incoming(self, item, quantity, lot, expires, serials):
        """Check the identity of goods that arrive today, and return them."""
        house = self._house
        house.kits.require_stockable(item)
        batch = house.lots.prepare(item, lot, expires)
        numbers = house.serials.prepare(item, serials, quantity)
        return Goods(item, batch, quantity, numbers, house.date)

    def add(self, sku, quantity, bin=None, *, cost=None, lot=None, expires=None, serials=None):
        """Bring stock in without a purchase order, and list ``(bin, units)``.

        Args:
            bin: Where it goes; by default it is put away in the home site.
            cost: The cost of one unit; by default the item's current unit cost.
            lot: The lot code, for an item tracked by lot.
            expires: The expiry date of a new lot.
            serials: One serial number for each unit, for an item tracked by them.
        """
        house = self._house
        item = house.items.get(sku)
        count = item.count(quantity)
        unit_cost = house.costing.unit_cost(sku) if cost is None else money.cents(cost, "cost")
        goods = self.incoming(item, count, lot, expires, serials)
        site = house.layout.site() if bin is None else house.layout.bin(bin).site
        steps = house.putaway.plan(item, count, site, bin)
        house.costing.receive(item, count, count * unit_cost)
        return house.putaway.carry_out(steps, [goods], "add", None)

    def _choose(self, item, count, bin_, lot):
        bin_.require_open()
        positions = self._house.store.in_bin(bin_, item)
        if lot is not None:
            batch = self._house.lots.get(item.sku, lot)
            positions = [position for position in positions if position.lot is batch]
        return draw_all(item, arrange(positions, "fefo"), count)

    def remove(self, sku, quantity, bin, *, lot=None, serials=None, reason=None):
        """Write off unreserved units in a bin and return their cost.

        Args:
            lot: Take only from this lot.
            serials: Take exactly these units.
            reason: Text kept as the reference of the journal's events.
        """
        house = self._house
        item = house.items.get(sku)
        count = item.count(quantity)
        numbers = None if serials is None else named_serials(item, serials, count)
        chosen = self._choose(item, count, house.layout.bin(bin), lot)
        house.store.take_each(chosen, "remove", reason, numbers)
        return house.costing.write_off("scrap", item, count)

    def move(self, sku, quantity, source, target, *, lot=None, serials=None):
        """Move unreserved units between two bins of a site.

        Args:
            lot: Take only from this lot.
            serials: Take exactly these units.
        """
        house = self._house
        item = house.items.get(sku)
        count = item.count(quantity)
        origin = house.layout.bin(source)
        destination = house.layout.bin_at(target, origin.site)
        if origin is destination:
            raise InvalidInput("a move needs two different bins")
        numbers = None if serials is None else named_serials(item, serials, count)
        chosen = self._choose(item, count, origin, lot)
        house.putaway.require_room(destination, item, count)
        self.relocate(chosen, destination, numbers)

    def relocate(self, chosen, destination, serials=None):
        """Carry chosen units to a bin whose room has been checked."""
        store = self._house.store
        for position, count in chosen:
            goods = store.take(position, count, "move", None, serials)
            store.put(destination, goods, "move", None)

    def scrap_expired(self, *, site=None):
        """Write off all expired stock, and list ``(bin, sku, lot, units, cost)``."""
        house = self._house
        rows = []
        for position in house.store.positions(site=house.layout.site_filter(site)):
            if position.lot is None or position.lot.lasts(house.date):
                continue
            goods = house.store.take(position, position.quantity, "expire", None)
            cost = house.costing.write_off("expiry", goods.item, goods.quantity)
            rows.append((*position.key, goods.quantity, cost))
        return rows

    def _scope(self, sku, site):
        return self._house.items.get(sku), self._house.layout.site_filter(site)

    def on_hand(self, sku, *, site=None):
        """Return the units of an item that are in bins, whatever their state."""
        return total(self._house.store.positions(*self._scope(sku, site)))

    def available(self, sku, *, site=None, min_life=0):
        """Return the units that could be reserved now.

        Args:
            min_life: Count only lots that are good for this many more days.
        """
        item, place = self._scope(sku, site)
        positions = self._house.store.usable(item, place, checks.whole(min_life, "min_life"))
        return sum(position.free for position in positions)

    def levels(self, sku, *, site=None):
        """Break an item's stock down by state, with what is due in and owed."""
        house = self._house
        item, place = self._scope(sku, site)
        positions = house.store.positions(item, place)
        unusable = [position for position in positions if not position.usable(house.date)]
        return {
            "on_hand": total(positions),
            "reserved": sum(position.reserved for position in positions),
            "unusable": total(unusable),
            "available": self.available(sku, site=site),
            "on_order": sum(count for _, count in house.purchasing.expected(item, place)),
            "in_transit": sum(count for _, count in house.transfers.expected(item, place)),
            "backordered": house.orders.owed(item, place),
        }

    def where(self, sku, *, site=None):
        """List ``(bin, lot, units)`` for an item."""
        positions = self._house.store.positions(*self._scope(sku, site))
        return [(position.bin.code, position.lot_code, position.quantity) for position in positions]

    def contents(self, bin):
        """List ``(sku, lot, units)`` for a bin."""
        positions = self._house.store.in_bin(self._house.layout.bin(bin))
        return [(position.item.sku, position.lot_code, position.quantity) for position in positions]
