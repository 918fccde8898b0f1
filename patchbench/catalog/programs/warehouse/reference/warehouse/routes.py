"""The order in which a picker visits places, and how far that is to walk.

Aisles run side by side from a front cross-aisle, and the depot is at the front of the first.
"""

from . import checks

METHODS = ("serpentine", "return", "nearest")
DEPOT = (1, 0)


class Floor:
    """The walking distances of a site, in bays.

    Args:
        depth: The number of bays in an aisle; the back cross-aisle lies one step beyond.
        spacing: The distance between neighbouring aisles.
    """

    def __init__(self, depth, spacing=3):
        self._depth = checks.positive(depth, "depth")
        self._spacing = checks.positive(spacing, "spacing")

    def distance(self, start, end):
        """Return the shortest walk between two ``(aisle, bay)`` places."""
        (start_aisle, start_bay), (end_aisle, end_bay) = start, end
        if start_aisle == end_aisle:
            return abs(start_bay - end_bay)
        by_front = start_bay + end_bay
        by_back = 2 * (self._depth + 1) - by_front
        return abs(start_aisle - end_aisle) * self._spacing + min(by_front, by_back)

    def length(self, stops):
        """Return the walk from the depot through the stops and back."""
        walked = 0
        here = DEPOT
        for stop in [*stops, DEPOT]:
            walked += self.distance(here, stop)
            here = stop
        return walked

    def route(self, stops, method="serpentine"):
        """Put ``(aisle, bay)`` places in visiting order; each is visited once."""
        checks.choice(method, METHODS, "route")
        places = sorted({self._place(stop) for stop in stops})
        if method == "serpentine":
            return _serpentine(places)
        if method == "nearest":
            return self._nearest(places)
        return places

    def _place(self, stop):
        aisle, bay = stop
        return checks.positive(aisle, "aisle"), checks.whole(bay, "bay", 1, self._depth)

    def _nearest(self, places):
        route = []
        here = DEPOT
        while places:
            distances = [self.distance(here, place) for place in places]
            here = places.pop(distances.index(min(distances)))
            route.append(here)
        return route


def _serpentine(places):
    aisles = {}
    for aisle, bay in places:
        aisles.setdefault(aisle, []).append((aisle, bay))
    route = []
    for index, stops in enumerate(aisles.values()):
        route.extend(reversed(stops) if index % 2 else stops)
    return route


def floor_of(bins):
    """Return the floor that some bins span."""
    return Floor(max(bin_.bay for bin_ in bins))


def spot(bin_):
    """Return a bin's place on the floor."""
    return bin_.aisle, bin_.bay
