"""An invoice as the customer sees it."""

from billing.money import format_cents


def receipt(invoice):
    """Return the rows of a receipt as (label, formatted amount) pairs."""
    lines = invoice.lines()
    rows = [(line.name, format_cents(line.gross)) for line in lines]
    discount = sum(line.discount for line in lines)
    if discount:
        rows.append(("Coupon", "-" + format_cents(discount)))
    rows.append(("Tax", format_cents(sum(line.tax for line in lines))))
    rows.append(("Total", format_cents(invoice.total())))
    return rows
