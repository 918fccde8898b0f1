from billing.invoice import Invoice
from billing.money import allocate, percent_of
from billing.tax import TaxTable

RATES = {"food": 550, "tools": 1900}


def priced(items, *coupons):
    invoice = Invoice(TaxTable(RATES))
    for item in items:
        invoice.add(*item)
    for coupon in coupons:
        invoice.apply_coupon(coupon)
    lines = [(n.name, n.gross, n.discount, n.tax, n.total) for n in invoice.lines()]
    return [lines, invoice.total()]


def probe_largest_fractions_get_the_spare_cents():
    return [allocate(100, [1, 2, 4]), allocate(10, [5, 1, 7, 4])]


def probe_ties_and_zero_weights():
    return [allocate(5, [0, 1, 1, 1]), allocate(1, [3, 3])]


def probe_exact_allocations():
    return [allocate(120, [1, 0, 5]), allocate(0, [2, 9]), allocate(77, [4])]


def probe_percentages():
    return [percent_of(cents, 250) for cents in (0, 19, 20, 21, 999)]


def probe_tax_by_category():
    return [TaxTable(RATES).tax_on(1299, category) for category in RATES]


def probe_unknown_category():
    return TaxTable(RATES).tax_on(100, "toys")


def probe_invoice_without_a_coupon():
    return priced([("rice", 249, 3, "food"), ("saw", 1850, 1, "tools")])


def probe_later_coupon_over_mixed_rates():
    return priced([("tea", 500, 2, "food"), ("drill", 4000, 1, "tools")], 90, 1000)


def probe_coupon_that_splits_unevenly():
    return priced([("oil", 699, 1, "food"), ("nail", 7, 50, "tools"), ("jam", 315, 2, "food")], 250)


def probe_coupon_covers_everything():
    return priced([("file", 820, 2, "tools")], 9999)
