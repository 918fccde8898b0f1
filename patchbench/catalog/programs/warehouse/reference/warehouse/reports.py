"""Plain-text reports."""

from . import checks
from .errors import InvalidInput
from .money import format_money

STYLES = ("text", "csv")


def _cell(value):
    return "" if value is None else str(value)


def _clip(text, width):
    if width is None or len(text) <= width:
        return text
    return text[: width - 1] + "~"


def _quote(text):
    if any(mark in text for mark in ',"\n'):
        return '"' + text.replace('"', '""') + '"'
    return text


def _text_line(cells, widths, right):
    padded = [
        cell.rjust(width) if flush else cell.ljust(width)
        for cell, width, flush in zip(cells, widths, right, strict=True)
    ]
    return "  ".join(padded).rstrip()


def render_table(headings, rows, *, footer=None, style="text", max_width=None):
    """Lay rows out under headings; a heading that starts with ``>`` aligns right.

    Args:
        footer: A last row, set off by a rule.
        style: ``text`` or ``csv``.
        max_width: The most characters in a cell of a text table.
    """
    checks.choice(style, STYLES, "style")
    checks.optional(checks.positive, max_width, "max_width")
    right = [heading.startswith(">") for heading in headings]
    table = [[heading.removeprefix(">") for heading in headings]]
    for row in rows if footer is None else [*rows, footer]:
        if len(row) != len(headings):
            raise InvalidInput("a row does not match the headings")
        table.append([_cell(value) for value in row])
    if style == "csv":
        return "\n".join(",".join(_quote(cell) for cell in row) for row in table)
    table = [[_clip(cell, max_width) for cell in row] for row in table]
    return _text_table(table, right, footer is not None)


def _text_table(table, right, has_footer):
    widths = [max(len(cell) for cell in column) for column in zip(*table, strict=True)]
    rule = "  ".join("-" * width for width in widths)
    lines = [_text_line(row, widths, right) for row in table]
    if has_footer:
        lines.insert(-1, rule)
    lines.insert(1, rule)
    return "\n".join(lines)


class Reports:
    """Prints the state of the warehouse. Each report takes the table's style and max_width."""

    def __init__(self, house):
        self._house = house

    def stock(self, *, site=None, **options):
        """Tabulate the levels of every item that is on hand or owed."""
        rows = []
        for item in self._house.items.select():
            levels = self._house.stock.levels(item.sku, site=site)
            figures = [levels[key] for key in ("on_hand", "reserved", "available", "backordered")]
            if any(figures):
                rows.append([item.sku, item.name, *figures])
        headings = ["SKU", "Name", ">On hand", ">Reserved", ">Available", ">Owed"]
        return render_table(headings, rows, **options)

    def valuation(self, **options):
        """Tabulate what the stock is worth."""
        costing = self._house.costing
        rows = [
            [sku, quantity, format_money(unit_cost), format_money(value)]
            for sku, quantity, unit_cost, value in costing.valuation()
        ]
        footer = ["Total", None, None, format_money(costing.value())]
        return render_table(["SKU", ">Units", ">Cost", ">Value"], rows, footer=footer, **options)

    def pick_list(self, wave, **options):
        """Tabulate a wave's remaining tasks, with quantities in packs."""
        house = self._house
        rows = [
            [task, bin_code, sku, lot, house.items.describe(sku, quantity)]
            for task, bin_code, sku, lot, quantity in house.waves.tasks(wave)
        ]
        return render_table([">Task", "Bin", "SKU", "Lot", "Take"], rows, **options)

    def packing_slip(self, shipment, **options):
        """Tabulate what a shipment holds and what its order still waits for."""
        record = self._house.shipping.get(shipment)
        rows = [
            [sku, line.item.name, record.lines.get(sku, 0), line.outstanding]
            for sku, line in record.order.lines.items()
            if sku in record.lines or line.outstanding
        ]
        return render_table(["SKU", "Name", ">Sent", ">To follow"], rows, **options)

    def stock_card(self, sku, *, site=None, since=None, until=None, **options):
        """Tabulate an item's movements with a running balance."""
        journal = self._house.journal
        balance = journal.summary(sku, site=site, since=since, until=until)["opening"]
        rows = []
        for event in journal.events(sku, site=site, since=since, until=until):
            balance += event["quantity"]
            rows.append(
                [event["date"], event["kind"], event["bin"], f"{event['quantity']:+d}", balance]
            )
        return render_table(["Date", "Kind", "Bin", ">Change", ">Balance"], rows, **options)

    def bins(self, *, site=None, **options):
        """Tabulate how full a site's bins are."""
        house = self._house
        rows = []
        for bin_ in house.layout.bins_of(house.layout.site(site)):
            usage = house.putaway.usage(bin_.code)
            full = None if usage["percent"] is None else f"{usage['percent']}%"
            rows.append([bin_.code, "blocked" if bin_.blocked else bin_.kind, usage["units"], full])
        return render_table(["Bin", "Kind", ">Units", ">Full"], rows, **options)

    def expenses(self, *, since=None, until=None, **options):
        """Tabulate the expenses of a period."""
        totals = self._house.costing.expenses(since=since, until=until)
        rows = [[heading, format_money(amount)] for heading, amount in totals.items()]
        footer = ["Total", format_money(sum(totals.values()))]
        return render_table(["Heading", ">Amount"], rows, footer=footer, **options)
