"""Keeping the busiest items nearest to the depot."""

from itertools import combinations

from .. import checks, routes
from ..common.stats import tally
from ..store import total


class Slotting:
    """Suggests and makes better placements of stock."""

    def __init__(self, house):
        self._house = house

    def _picks(self, site, since):
        events = self._house.journal.select(site=site.code, since=since)
        return [event for event in events if event.kind == "pick"]

    def velocity(self, *, site=None, since=None):
        """Rank items by how often they are picked."""
        picks = self._picks(self._house.layout.site(site), since)
        visits = tally((event.item.sku, 1) for event in picks)
        units = tally((event.item.sku, -event.quantity) for event in picks)
        rows = [(sku, visits[sku], units[sku]) for sku in visits]
        return sorted(rows, key=lambda row: (-row[1], -row[2], row[0]))

    def _distance(self, bin_):
        floor = routes.floor_of(self._house.layout.bins_of(bin_.site))
        return floor.distance(routes.DEPOT, routes.spot(bin_))

    def travel(self, *, site=None, since=None):
        """Total the walking that past picks stand for."""
        picks = self._picks(self._house.layout.site(site), since)
        return sum(2 * self._distance(event.bin) for event in picks)

    def affinity(self, *, minimum=2, site=None):
        """List the pairs of items that are ordered together."""
        checks.positive(minimum, "minimum")
        pairs = []
        for order in self._house.orders.records(self._house.layout.site_filter(site)):
            skus = [sku for sku, line in order.lines.items() if line.cancelled < line.ordered]
            pairs.extend((pair, 1) for pair in combinations(sorted(skus), 2))
        rows = [(*pair, count) for pair, count in tally(pairs).items() if count >= minimum]
        return sorted(rows, key=lambda row: (-row[2], row[0], row[1]))

    def _faces(self, item, site):
        positions = self._house.store.usable(item, site)
        return [position for position in positions if position.bin.kind == "pick" and position.free]

    def _empty_bins(self, site):
        house = self._house
        bins = [
            bin_
            for bin_ in house.layout.bins_of(site)
            if bin_.kind == "pick" and not house.store.in_bin(bin_)
        ]
        return sorted(bins, key=self._distance)

    def _better_bin(self, item, source, count, empty):
        for bin_ in empty:
            nearer = self._distance(bin_) < self._distance(source)
            if nearer and self._house.putaway.fitting(bin_, item, count) == count:
                return bin_
        return None

    def _moves(self, site, since, limit):
        checks.optional(checks.positive, limit, "limit")
        place = self._house.layout.site(site)
        empty = self._empty_bins(place)
        moves = []
        for sku, visits, _ in self.velocity(site=site, since=since):
            item = self._house.items.get(sku)
            faces = self._faces(item, place)
            if not faces:
                continue
            source = min((position.bin for position in faces), key=self._distance)
            chosen = [(position, position.free) for position in faces if position.bin is source]
            target = self._better_bin(item, source, _units(chosen), empty)
            if target is not None:
                empty.remove(target)
                saving = 2 * visits * (self._distance(source) - self._distance(target))
                moves.append(((sku, source.code, target.code, _units(chosen), saving), chosen))
        return moves[:limit]

    def suggest(self, *, site=None, since=None, limit=None):
        """List the moves that would shorten picking."""
        return [row for row, _ in self._moves(site, since, limit)]

    def apply(self, *, site=None, since=None, limit=None):
        """Make the suggested moves and list them."""
        house = self._house
        moves = self._moves(site, since, limit)
        for (sku, _, target, _, _), chosen in moves:
            house.stock.relocate(chosen, house.layout.bin(target))
            house.putaway.set_home(sku, target)
        return [row for row, _ in moves]

    def scattered(self, *, site=None):
        """List the items that take up more than one pick bin."""
        house = self._house
        place = house.layout.site(site)
        rows = []
        for item in house.items.select():
            positions = house.store.positions(item, place)
            held = [position for position in positions if position.bin.kind == "pick"]
            bins = sorted({position.bin.code for position in held})
            if len(bins) > 1:
                rows.append((item.sku, bins, total(held)))
        return rows


def _units(chosen):
    return sum(count for _, count in chosen)
