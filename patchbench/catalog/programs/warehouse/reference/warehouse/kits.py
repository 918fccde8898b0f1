"""Bills of materials: kits that are built, and bundles that exist only on orders."""

from . import checks, money
from .allocation import arrange
from .errors import Duplicate, InvalidInput, NotFound, WrongState
from .lots import expiry_key
from .store import Goods, draw_all


class Recipe:
    """What one kit is made of."""

    def __init__(self, parts, bundle, waste, labour):
        self.parts = parts
        self.bundle = bundle
        self.waste = waste
        self.labour = labour

    def needs(self, quantity):
        """List ``(item, units)`` for building some kits, waste included."""
        return [
            (part, money.divide_up(count * quantity * (100 + self.waste), 100))
            for part, count in self.parts
        ]

    def most_from(self, count, available):
        """Return how many kits the available units of one component are enough for."""
        return available * 100 // (count * (100 + self.waste))


def _earliest_expiry(plans):
    lots = [position.lot for _, _, chosen in plans for position, _ in chosen]
    first = min(lots, key=expiry_key)
    return None if first is None else first.expires


class Kits:
    """Defines, explodes, builds and takes apart kits."""

    def __init__(self, house):
        self._house = house
        self._recipes = {}

    def define(self, sku, components, *, bundle=False, waste=0, labour=0):
        """Say that an item is made of ``{sku: quantity}``.

        Args:
            bundle: The item is never stocked; orders for it take its components.
            waste: The percentage of extra components that building uses up.
            labour: The cost of building one kit.
        """
        house = self._house
        kit = house.items.get(sku)
        if kit.sku in self._recipes:
            raise Duplicate(f"{kit.sku} already has components")
        counts = house.items.read_lines(components)
        parts = [(house.items.get(part), count) for part, count in counts.items()]
        if any(self._contains(part, kit) for part, _ in parts):
            raise InvalidInput(f"{kit.sku} would contain itself")
        if bundle and house.journal.select(kit.sku):
            raise WrongState(f"{kit.sku} has been stocked")
        self._recipes[kit.sku] = Recipe(
            parts, bundle, checks.percentage(waste, "waste"), money.cents(labour, "labour")
        )

    def _contains(self, item, wanted):
        if item is wanted:
            return True
        recipe = self._recipes.get(item.sku)
        return recipe is not None and any(self._contains(part, wanted) for part, _ in recipe.parts)

    def _recipe(self, item):
        if item.sku not in self._recipes:
            raise NotFound(f"{item.sku} has no components")
        return self._recipes[item.sku]

    def _is_bundle(self, item):
        return item.sku in self._recipes and self._recipes[item.sku].bundle

    def require_stockable(self, item):
        """Refuse to treat a bundle as physical goods."""
        if self._is_bundle(item):
            raise InvalidInput(f"{item.sku} is a bundle")

    def unbundle(self, item, quantity):
        """List the physical ``(item, units)`` that a quantity of an item stands for."""
        if not self._is_bundle(item):
            return [(item, quantity)]
        return self._physical(self._recipe(item), quantity)

    def _physical(self, recipe, quantity):
        totals = {}
        for part, count in recipe.parts:
            for piece, units in self.unbundle(part, count * quantity):
                totals[piece] = totals.get(piece, 0) + units
        return list(totals.items())

    def _flat(self, item):
        recipe = self._recipe(item)
        waste = 0 if recipe.bundle else recipe.waste
        return Recipe(self._physical(recipe, 1), recipe.bundle, waste, recipe.labour)

    def explode(self, sku, quantity=1):
        """Return the bought-in components of some kits through all levels, waste included."""
        kit = self._house.items.get(sku)
        totals = {}
        self._explode(kit, kit.count(quantity), totals)
        return dict(sorted(totals.items()))

    def _explode(self, kit, quantity, totals):
        for part, count in self._flat(kit).needs(quantity):
            if part.sku in self._recipes:
                self._explode(part, count, totals)
            else:
                totals[part.sku] = totals.get(part.sku, 0) + count

    def where_used(self, sku):
        """List the kits and bundles that contain an item at any level."""
        items = self._house.items
        part = items.get(sku)
        return [kit.sku for kit in items.select() if kit is not part and self._contains(kit, part)]

    def buildable(self, sku, *, site=None):
        """Return how many kits a site's available components are enough for."""
        house = self._house
        recipe = self._flat(house.items.get(sku))
        place = house.layout.site(site)
        return min(
            recipe.most_from(count, house.stock.available(part.sku, site=place.code))
            for part, count in recipe.parts
        )

    def _gather(self, item, quantity, site):
        positions = arrange(self._house.store.usable(item, site), "fefo")
        return draw_all(item, positions, quantity)

    def assemble(self, sku, quantity, bin, *, lot=None, serials=None):
        """Build kits into a bin from its site's stock, and return their total cost."""
        house = self._house
        kit = house.items.get(sku)
        recipe = self._flat(kit)
        count = kit.count(quantity)
        target = house.layout.bin(bin)
        goods = house.stock.incoming(kit, count, lot, None, serials)
        plans = [
            (part, needed, self._gather(part, needed, target.site))
            for part, needed in recipe.needs(count)
        ]
        house.putaway.require_room(target, kit, count)
        if goods.lot is not None:
            self._inherit_expiry(goods.lot, _earliest_expiry(plans))
        cost = count * recipe.labour
        for part, needed, chosen in plans:
            house.store.take_each(chosen, "assemble", kit.sku)
            cost += house.costing.issue(part, needed)
        house.costing.receive(kit, count, cost)
        house.store.put(target, goods, "assemble", kit.sku)
        return cost

    @staticmethod
    def _inherit_expiry(lot, expires):
        if expires is not None and expires < expiry_key(lot):
            lot.expires = expires

    def disassemble(self, sku, quantity, bin):
        """Take kits apart where they lie, and return the value given to each component."""
        house = self._house
        kit = house.items.get(sku)
        count = kit.count(quantity)
        parts = self._physical(self._recipe(kit), count)
        source = house.layout.bin(bin)
        source.require_open()
        for part, _ in parts:
            if part.tracking != "none":
                raise InvalidInput(f"tracked component {part.sku} cannot be recovered")
        chosen = draw_all(kit, arrange(house.store.in_bin(source, kit), "fefo"), count)
        house.store.take_each(chosen, "disassemble", kit.sku)
        values = money.apportion(house.costing.issue(kit, count), self._weights(parts))
        recovered = {}
        for (part, units), value in zip(parts, values, strict=True):
            house.costing.receive(part, units, value)
            house.store.put(
                source, Goods(part, None, units, [], house.date), "disassemble", kit.sku
            )
            recovered[part.sku] = value
        return recovered

    def _weights(self, parts):
        weights = [units * self._house.costing.unit_cost(part.sku) for part, units in parts]
        return weights if any(weights) else [units for _, units in parts]
