"""Choosing boxes for goods."""

from . import checks, money, units
from .errors import NoRoom


class Box:
    """A kind of shipping box."""

    def __init__(self, code, size, max_weight, tare, fill, cost):
        self.code = code
        self.size = size
        self.max_weight = max_weight
        self.tare = tare
        self.volume = units.volume_of(size)
        self.usable = self.volume * fill // 100
        self.cost = cost

    def holds(self, contents):
        """Tell whether ``{item: units}`` can go in one box of this kind."""
        for item in contents:
            if item.size is not None and not units.fits_inside(item.size, self.size):
                return False
        if self.max_weight is not None and self.tare + _weight(contents) > self.max_weight:
            return False
        return _volume(contents) <= self.usable


def _weight(contents):
    return sum(item.weight * count for item, count in contents.items())


def _volume(contents):
    return sum(item.volume * count for item, count in contents.items())


def _family(item):
    return item.climate, bool(item.hazardous)


class Carton:
    """One box with what has been put in it."""

    def __init__(self, box, item):
        self.box = box
        self.family = _family(item)
        self.contents = {item: 1}

    def try_add(self, item):
        """Add one unit if it belongs and fits, and tell whether it did."""
        if _family(item) != self.family:
            return False
        trial = dict(self.contents)
        trial[item] = trial.get(item, 0) + 1
        if not self.box.holds(trial):
            return False
        self.contents = trial
        return True

    def view(self):
        """Return the carton as plain data that carriers can quote for."""
        return {
            "box": self.box.code,
            "contents": {item.sku: count for item, count in self.contents.items()},
            "weight": self.box.tare + _weight(self.contents),
            "size": self.box.size,
            "hazardous": self.family[1],
            "cost": self.box.cost,
        }


class Packing:
    """Knows the boxes in use and fills them."""

    def __init__(self, house):
        self._house = house
        self._boxes = checks.Registry("box")

    def add_box(self, code, size, *, max_weight=None, tare=0, fill=100, cost=0):
        """Define a kind of box and return its code.

        Args:
            max_weight: The most that it may weigh when packed, its own weight included.
            tare: What it weighs empty.
            fill: The percentage of its volume that goods may take up.
            cost: What one box costs.
        """
        code = self._boxes.fresh(code)
        box = Box(
            code,
            units.dimensions(size),
            checks.optional(units.grams, max_weight),
            units.grams(tare),
            checks.whole(fill, "fill", 1, 100),
            money.cents(cost, "cost"),
        )
        self._boxes.add(code, box)
        return code

    def _suitable(self, contents):
        boxes = [box for box in self._boxes.by_code() if box.holds(contents)]
        return sorted(boxes, key=lambda box: (box.volume, box.cost))

    def _open_carton(self, item):
        boxes = self._suitable({item: 1})
        if not boxes:
            raise NoRoom(f"no box takes {item.sku}")
        return Carton(max(boxes, key=lambda box: box.volume), item)

    def cartonise(self, counts):
        """Pack ``{item: units}`` and describe the cartons."""
        cartons = []
        for item in sorted(counts, key=lambda item: (-item.volume, -item.weight, item.sku)):
            for _ in range(counts[item]):
                if not any(carton.try_add(item) for carton in cartons):
                    cartons.append(self._open_carton(item))
        for carton in cartons:
            carton.box = self._suitable(carton.contents)[0]
        return [carton.view() for carton in cartons]

    def pack(self, lines):
        """Describe the cartons that ``{sku: quantity}`` would be packed in."""
        house = self._house
        counts = {}
        for sku, quantity in house.items.read_lines(lines).items():
            for item, count in house.kits.unbundle(house.items.get(sku), quantity):
                counts[item] = counts.get(item, 0) + count
        return self.cartonise(counts)
