"""Taking orders, prices and counts from files."""

from .. import checks
from ..errors import Duplicate, InvalidInput, NotFound, WarehouseError
from .delimited import numbered_records

_FLAGS = {"yes": True, "y": True, "1": True, "no": False, "n": False, "0": False}


def _integer(text):
    if not text.isdecimal():
        raise InvalidInput(f"bad number: {text!r}")
    return int(text)


def _flag(text):
    return _FLAGS[checks.choice(text.lower(), _FLAGS, "flag")]


_OPTIONS = {
    "customer": checks.code,
    "site": checks.code,
    "due": checks.day,
    "priority": _integer,
    "partial": _flag,
    "postcode": str,
}


def _records(text, *required):
    records = numbered_records(text)
    for _, record in records:
        for name in required:
            if name not in record:
                raise InvalidInput(f"the file has no {name} column")
    return records


def _order_options(rows):
    options = {}
    for _, record in rows:
        for name, read in _OPTIONS.items():
            if record.get(name):
                value = read(record[name])
                if options.setdefault(name, value) != value:
                    raise InvalidInput(f"the lines disagree about {name}")
    return options


class Imports:
    """Reads files that other systems have written."""

    def __init__(self, house):
        self._house = house
        self._orders = {}

    def _counts(self, rows):
        counts = {}
        for _, record in rows:
            item = self._house.items.get(record["sku"])
            counts[item.sku] = counts.get(item.sku, 0) + item.count(record["quantity"])
        return counts

    def _place(self, reference, rows):
        if checks.code(reference, "reference") in self._orders:
            raise Duplicate(f"order {reference} has been imported")
        counts, options = self._counts(rows), _order_options(rows)
        customer = options.pop("customer", None)
        if customer is None:
            return self._house.orders.create(counts, **options)
        return self._house.desk.order(customer, counts, **options)

    def orders(self, text):
        """Take the orders in a file."""
        groups = {}
        for line, record in _records(text, "ref", "sku", "quantity"):
            groups.setdefault(record["ref"].strip().upper(), []).append((line, record))
        created, rejected = {}, []
        for reference, rows in groups.items():
            try:
                created[reference] = self._orders[reference] = self._place(reference, rows)
            except WarehouseError as error:
                rejected.append((rows[0][0], type(error).__name__))
        return {"created": created, "rejected": rejected}

    def order_for(self, reference):
        """Return the number of an imported order."""
        key = checks.code(reference, "reference")
        if key not in self._orders:
            raise NotFound(f"unknown reference: {key}")
        return self._orders[key]

    def reference_of(self, order):
        """Return the reference that an order was imported under, or None."""
        return next((key for key, number in self._orders.items() if number == order.number), None)

    def prices(self, code, text):
        """Fill a price list from a file."""

        def load(record):
            minimum = record.get("minimum") or 1
            self._house.pricing.set_price(code, record["sku"], record["price"], minimum)

        return _each(_records(text, "sku", "price"), load)

    def stock(self, text):
        """Add the stock that a file lists."""

        def load(record):
            names = ("bin", "cost", "lot", "expires", "serials")
            options = {name: record[name] for name in names if record.get(name)}
            self._house.stock.add(record["sku"], record["quantity"], **options)

        return _each(_records(text, "sku", "quantity"), load)


def _each(records, load):
    rejected = []
    for line, record in records:
        try:
            load(record)
        except WarehouseError as error:
            rejected.append((line, type(error).__name__))
    return {"loaded": len(records) - len(rejected), "rejected": rejected}
