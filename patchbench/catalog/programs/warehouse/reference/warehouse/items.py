"""The catalogue of things that can be stocked and sold."""

from . import checks, money, units
from .errors import Duplicate, InvalidInput, NotFound, WrongState

CLIMATES = ("ambient", "chilled", "frozen")
TRACKING = ("none", "lot", "serial")
COSTING = ("fifo", "average")


class Item:
    """One stock-keeping unit."""

    def __init__(self, sku, name, packaging):
        self.sku = sku
        self.name = name
        self.packaging = packaging
        self.active = True

    @property
    def volume(self):
        """The volume of one unit in millilitres; an item with no size takes no room."""
        return 0 if self.size is None else units.volume_of(self.size)

    def count(self, quantity, low=1):
        """Turn a quantity of this item into base units."""
        return self.packaging.count(quantity, low)

    def require_active(self):
        """Refuse new business in an item that is discontinued."""
        if not self.active:
            raise WrongState(f"{self.sku} is discontinued")


def check_digit(digits):
    """Return the digit that completes a GTIN barcode."""
    total = 0
    for index, digit in enumerate(reversed(digits)):
        total += int(digit) * (3 if index % 2 == 0 else 1)
    return (10 - total % 10) % 10


def _barcode(text):
    digits = text.replace(" ", "").replace("-", "")
    if not digits.isdecimal() or len(digits) not in (8, 12, 13, 14):
        raise InvalidInput(f"bad barcode: {text!r}")
    if check_digit(digits[:-1]) != int(digits[-1]):
        raise InvalidInput(f"wrong check digit in {text!r}")
    return digits.zfill(14)


def _shelf_life(days, tracking):
    if days is None:
        return None
    if tracking != "lot":
        raise InvalidInput("only lot-tracked items have a shelf life")
    return checks.positive(days, "shelf life")


class Items:
    """Defines items and answers questions about them."""

    def __init__(self):
        self._items = checks.Registry("item")
        self._barcodes = {}

    def add(
        self,
        sku,
        name=None,
        *,
        price=0,
        weight=0,
        size=None,
        packs=None,
        tracking="none",
        shelf_life=None,
        climate="ambient",
        hazardous=False,
        costing="fifo",
    ):
        """Define an item and return its SKU.

        Args:
            name: What reports call it; the SKU by default.
            price: The selling price of one unit.
            weight: The weight of one unit.
            size: The three sides of one unit.
            packs: Pack names with their sizes, such as ``{"case": 12}``.
            tracking: ``none``, ``lot`` or ``serial``.
            shelf_life: Days that a new lot lasts when no expiry date is given.
            climate: The kind of zone that it must be kept in.
            hazardous: Whether it needs a zone and a carrier that take hazardous goods.
            costing: ``fifo`` or ``average``.
        """
        sku = self._items.fresh(sku)
        item = Item(sku, name or sku, units.Packaging(packs or {}))
        item.price = money.cents(price, "price")
        item.weight = units.grams(weight)
        item.size = checks.optional(units.dimensions, size)
        item.tracking = checks.choice(tracking, TRACKING, "tracking")
        item.shelf_life = _shelf_life(shelf_life, tracking)
        item.climate = checks.choice(climate, CLIMATES, "climate")
        item.hazardous = hazardous
        item.costing = checks.choice(costing, COSTING, "costing method")
        self._items.add(sku, item)
        return sku

    def get(self, sku):
        """Return the live record of an item."""
        return self._items.get(sku)

    def select(self, sku=None):
        """Return the record of one item, or of all of them in SKU order."""
        if sku is None:
            return self._items.by_code()
        return [self.get(sku)]

    def read_lines(self, lines):
        """Turn a mapping of SKUs to quantities into base units by canonical SKU."""
        if not lines:
            raise InvalidInput("at least one line is needed")
        counts = {}
        for sku, quantity in lines.items():
            item = self.get(sku)
            counts[item.sku] = counts.get(item.sku, 0) + item.count(quantity)
        return counts

    def info(self, sku):
        """Describe an item."""
        item = self.get(sku)
        return {
            "sku": item.sku,
            "name": item.name,
            "price": item.price,
            "weight": item.weight,
            "size": item.size,
            "volume": item.volume,
            "packs": item.packaging.sizes(),
            "tracking": item.tracking,
            "active": item.active,
        }

    def set_price(self, sku, price):
        """Change the selling price for orders taken from now on."""
        self.get(sku).price = money.cents(price, "price")

    def discontinue(self, sku):
        """Stop buying an item; what is in stock can still be sold."""
        item = self.get(sku)
        item.require_active()
        item.active = False

    def count(self, sku, quantity):
        """Return a quantity in base units."""
        return self.get(sku).count(quantity, 0)

    def describe(self, sku, quantity):
        """Write a quantity in the largest packs that make it up."""
        item = self.get(sku)
        return item.packaging.describe(item.count(quantity, 0))

    def search(self, text="", *, discontinued=False):
        """List the SKUs of items whose SKU or name holds every word of the text.

        Args:
            discontinued: Whether discontinued items are listed too.
        """
        words = text.lower().split()
        found = []
        for item in self.select():
            haystack = f"{item.sku} {item.name}".lower()
            if (item.active or discontinued) and all(word in haystack for word in words):
                found.append(item.sku)
        return found

    def add_barcode(self, sku, barcode, pack=units.BASE_UNIT):
        """Attach a GTIN barcode to one pack of an item."""
        item = self.get(sku)
        key = _barcode(barcode)
        if key in self._barcodes:
            raise Duplicate(f"barcode {barcode} is taken")
        self._barcodes[key] = (item.sku, item.packaging.size_of(pack))

    def scan(self, barcodes):
        """Total a list of scanned barcodes as base units by SKU."""
        counts = {}
        for barcode in barcodes:
            key = _barcode(barcode)
            if key not in self._barcodes:
                raise NotFound(f"unknown barcode: {barcode}")
            sku, count = self._barcodes[key]
            counts[sku] = counts.get(sku, 0) + count
        return counts
