"""Declarations for goods that leave the country."""

from .. import checks, money
from ..commerce.customers import country_code
from ..commerce.invoices import shipped_lines
from ..common.periods import Span
from ..common.stats import tally
from ..errors import WrongState
from ..reports import render_table
from .duties import format_commodity

INCOTERMS = ("DAP", "DDP")
_SHORT_FORM_VALUE = 30000
_SHORT_FORM_WEIGHT = 2000


class Entry:
    """The goods of one commodity and origin in a consignment."""

    def __init__(self, commodity, origin):
        self.commodity = commodity
        self.origin = origin
        self.units = 0
        self.weight = 0
        self.value = 0

    def add(self, item, count, worth):
        """Count some goods in."""
        self.units += count
        self.weight += count * item.weight
        self.value += worth or count * item.price


class Declaration:
    """What customs is told about one shipment."""

    def __init__(self, shipment, country, entries, duty, incoterm):
        self.shipment = shipment
        self.country = country
        self.entries = entries
        self.duty = duty
        self.incoterm = incoterm
        self.value = sum(entry.value for entry in entries)

    def form(self):
        """Name the paper that has to go with the goods."""
        cartons = self.shipment.cartons
        gross = sum(carton["weight"] for carton in cartons)
        weight = gross if cartons else sum(entry.weight for entry in self.entries)
        small = self.value <= _SHORT_FORM_VALUE and weight <= _SHORT_FORM_WEIGHT
        hazardous = any(goods.item.hazardous for goods in self.shipment.goods)
        return "short" if small and not hazardous else "full"


class Customs:
    """Declares shipments and estimates duty."""

    def __init__(self, house):
        self._house = house
        self._declarations = checks.Documents("declaration", "CD")

    def _entries(self, rows):
        entries = {}
        for item, count, worth in rows:
            key = self._house.duties.identity(item)
            entries.setdefault(key, Entry(*key)).add(item, count, worth)
        return [entries[key] for key in sorted(entries)]

    def estimate(self, country, lines, *, freight=0):
        """Return the duty that some goods would attract."""
        house = self._house
        rows = [
            (part, units, units * part.price)
            for sku, count in house.items.read_lines(lines).items()
            for part, units in house.kits.unbundle(house.items.get(sku), count)
        ]
        entries = self._entries(rows)
        return sum(house.duties.assess(country_code(country), entries, money.cents(freight)))

    def declare(self, shipment, incoterm="DAP"):
        """Declare a shipment and return the declaration's number."""
        house = self._house
        record = house.shipping.get(shipment)
        checks.choice(incoterm, INCOTERMS, "incoterm")
        country = house.customers.require_owner(record.order).country
        if country is None:
            raise WrongState(f"{record.number} stays in the country")
        if any(entry.shipment is record for entry in self._declarations):
            raise WrongState(f"{record.number} has been declared")
        entries = self._entries(shipped_lines(house, record))
        duty = sum(house.duties.assess(country, entries, record.freight))
        return self._declarations.file(Declaration(record, country, entries, duty, incoterm)).number

    def info(self, number):
        """Describe a declaration."""
        declaration = self._declarations.get(number)
        return {
            "country": declaration.country,
            "form": declaration.form(),
            "value": declaration.value,
            "duty": declaration.duty,
            "payer": "seller" if declaration.incoterm == "DDP" else "buyer",
        }

    def paper(self, number, **options):
        """Tabulate the goods of a declaration."""
        declaration = self._declarations.get(number)
        rows = [
            [
                format_commodity(entry.commodity),
                entry.origin,
                entry.units,
                entry.weight,
                money.format_money(entry.value),
            ]
            for entry in declaration.entries
        ]
        return render_table(["Code", "Origin", ">Units", ">Grams", ">Value"], rows, **options)

    def statistics(self, *, since=None, until=None):
        """Total the exports of a period for the trade statistics."""
        span = Span(since, until)
        totals = tally(
            ((declaration.country, entry.commodity[:2]), entry.value)
            for declaration in self._declarations
            if span.covers(declaration.shipment.day)
            for entry in declaration.entries
        )
        return [(*key, value) for key, value in sorted(totals.items())]
