import pytest

from billing import Invoice, TaxTable, allocate, format_cents, percent_of, receipt


def invoice_of(*prices, category="standard", coupon=0):
    invoice = Invoice(TaxTable({"standard": 2000, "exempt": 0}))
    for price in prices:
        invoice.add("item", price, 1, category)
    invoice.apply_coupon(coupon)
    return invoice


def test_half_a_cent_rounds_up():
    assert percent_of(25, 1000) == 3


def test_amounts_are_formatted():
    assert format_cents(123405) == "1,234.05"


def test_even_split():
    assert allocate(900, [1, 2]) == [300, 600]


def test_zero_weights_are_refused():
    with pytest.raises(ValueError):
        allocate(100, [0, 0])


def test_total_without_a_coupon():
    assert invoice_of(1000, 500).total() == 1800


def test_line_discounts_add_up_to_the_coupon():
    lines = invoice_of(500, 500, 500, category="exempt", coupon=100).lines()
    assert [line.discount for line in lines] == [34, 33, 33]


def test_total_with_a_coupon():
    assert invoice_of(3000, 1000, coupon=400).total() == 4320


def test_coupon_is_worth_at_most_the_subtotal():
    assert invoice_of(700, category="exempt", coupon=5000).total() == 0


def test_receipt_shows_the_coupon():
    rows = receipt(invoice_of(950, category="exempt", coupon=200))
    assert rows == [("item", "9.50"), ("Coupon", "-2.00"), ("Tax", "0.00"), ("Total", "7.50")]


def test_empty_invoice_costs_nothing():
    assert invoice_of(coupon=300).total() == 0
