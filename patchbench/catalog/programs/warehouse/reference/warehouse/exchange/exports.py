"""Writing files for other systems."""

from .. import checks
from ..common.periods import Span
from ..common.stats import tally
from ..errors import InvalidInput
from ..money import format_money
from .delimited import write_delimited
from .fixedwidth import RecordLayout


def _layouts():
    return (
        RecordLayout("shipment:A8 order:A24 date:D complete:F", "H"),
        RecordLayout("sku:A24 lot:A24 units:N6", "L"),
        RecordLayout("lines:N4 units:N8", "T"),
    )


def read_advice(text):
    """Read and verify a dispatch advice."""
    header, detail, trailer = _layouts()
    rows = [row for row in text.splitlines() if row.strip()]
    if len(rows) < 3:
        raise InvalidInput("the advice is incomplete")
    lines = [detail.parse(row) for row in rows[1:-1]]
    if any(line["sku"] is None or line["units"] is None for line in lines):
        raise InvalidInput("a line lacks its item or its units")
    if trailer.parse(rows[-1]) != _control(lines):
        raise InvalidInput("the totals do not agree with the lines")
    advice = header.parse(rows[0])
    advice["lines"] = [(line["sku"], line["lot"], line["units"]) for line in lines]
    return advice


def _control(lines):
    return {"lines": len(lines), "units": sum(line["units"] for line in lines)}


def _plain_money(amount):
    text = format_money(abs(amount)).replace(",", "")
    return "-" + text if amount < 0 else text


class Exports:
    """Writes orders, shipments, stock and invoices as files."""

    def __init__(self, house):
        self._house = house
        self._sent = {}

    def _reference(self, order):
        return self._house.imports.reference_of(order) or order.number

    def orders(self, *, site=None, separator=","):
        """Write what is still to be shipped."""
        house = self._house
        records = []
        for order in house.orders.records(house.layout.site_filter(site)):
            customer = house.customers.owner(order)
            shared = {
                "ref": self._reference(order),
                "customer": None if customer is None else customer.code,
                "priority": order.priority,
            }
            for sku, line in order.lines.items():
                if line.outstanding:
                    records.append({**shared, "sku": sku, "quantity": line.outstanding})
        columns = ["ref", "customer", "priority", "sku", "quantity"]
        return write_delimited(records, columns, separator)

    def advice(self, shipment):
        """Write the dispatch advice for a shipment."""
        record = self._house.shipping.get(shipment)
        header, detail, trailer = _layouts()
        totals = tally(((goods.item.sku, goods.lot), goods.quantity) for goods in record.goods)
        lines = [
            {"sku": sku, "lot": None if lot is None else lot.code, "units": units}
            for (sku, lot), units in totals.items()
        ]
        head = {
            "shipment": record.number,
            "order": self._reference(record.order),
            "date": record.day,
            "complete": not record.order.live,
        }
        rows = [header.format(head), *map(detail.format, lines), trailer.format(_control(lines))]
        return "".join(row + "\n" for row in rows)

    def feed(self, channel, *, site=None, buffer=0):
        """Write the changes in sellable stock that a sales channel has not yet heard of."""
        house = self._house
        checks.whole(buffer, "buffer")
        house.layout.site_filter(site)
        known = self._sent.setdefault(checks.code(channel, "channel"), {})
        records = []
        for item in house.items.select():
            levels = house.stock.levels(item.sku, site=site)
            sellable = max(levels["available"] - levels["backordered"] - buffer, 0)
            if known.get(item.sku, 0) != sellable:
                known[item.sku] = sellable
                records.append({"sku": item.sku, "quantity": sellable})
        return write_delimited(records, ["sku", "quantity"])

    def ledger(self, *, since=None, until=None, separator=","):
        """Write invoices and credit notes for the accountant."""
        house = self._house
        span = Span(since, until)
        documents = [(entry, entry.customer, 1) for entry in house.invoices.records()]
        documents += [(note, note.invoice.customer, -1) for note in house.credits.records()]
        records = [
            {
                "date": checks.iso(document.day),
                "number": document.number,
                "customer": customer.code,
                "net": _plain_money(sign * document.net),
                "tax": _plain_money(sign * (document.total - document.net)),
            }
            for document, customer, sign in sorted(documents, key=lambda entry: entry[0].day)
            if span.covers(document.day)
        ]
        return write_delimited(records, ["date", "number", "customer", "net", "tax"], separator)
