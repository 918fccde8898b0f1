import pytest
from checkout import (
    Cart,
    MultiBuy,
    PercentOff,
    Product,
    Shipping,
    TaxTable,
    Voucher,
    allocate,
    quote,
)


def basket(mugs=2, books=1):
    cart = Cart()
    cart.add(Product("mug", 500, 300), mugs)
    cart.add(Product("book", 1005, 400, "books"), books)
    return cart


def post():
    return Shipping([(2000, 700), (500, 300)], extra_per_kg=150, free_from=5000)


def payable(cart, *promotions):
    return quote(cart, TaxTable(0), post(), promotions)["lines"]


def refuses(call, *cases):
    for arguments in cases:
        with pytest.raises(ValueError):
            call(*arguments)


def test_adding_again_raises_the_quantity():
    cart = basket()
    cart.add(Product("mug", 500, 300))
    cart.add(Product("gift", 0))
    assert (cart.quantity("mug"), cart.quantity("hat")) == (3, 0)
    assert (cart.subtotal(), cart.weight()) == (2505, 1300)


def test_quantities_are_bounded():
    cart, mug = basket(), Product("mug", 500)
    refuses(cart.add, (mug, 0), (mug, 98))
    cart.add(mug, 97)
    assert cart.quantity("mug") == 99


def test_units_and_whole_lines_can_be_taken_out():
    cart = basket(mugs=4, books=2)
    cart.remove("mug", 1)
    cart.remove("book")
    assert payable(cart) == {"mug": 1500}
    refuses(cart.remove, ("mug", 4), ("mug", 0))
    with pytest.raises(KeyError):
        cart.remove("book")


def test_nonsensical_offers_are_refused():
    refuses(Product, ("x", -1), ("x", 1, -1))
    refuses(PercentOff, (0,), (101,))
    refuses(MultiBuy, ("x", 0, 1), ("x", 1, 0))
    refuses(Voucher, (0,))


def test_percentages_round_half_up():
    assert payable(basket(), PercentOff(10)) == {"mug": 900, "book": 904}
    assert payable(basket(), PercentOff(1)) == {"mug": 990, "book": 995}
    assert payable(basket(), PercentOff(100, "books")) == {"mug": 1000, "book": 0}


def test_only_complete_groups_earn_free_units():
    assert payable(basket(mugs=9), MultiBuy("mug", 3, 2)) == {"mug": 3500, "book": 1005}
    assert payable(basket(mugs=4, books=2), MultiBuy("mug", 1, 1)) == {"mug": 1000, "book": 2010}


def test_order_of_offers_matters():
    half, deal = PercentOff(60), MultiBuy("mug", 1, 1)
    assert payable(basket(), deal, half)["mug"] == 200
    assert payable(basket(), half, deal)["mug"] == 0


def test_spare_cents_go_to_the_largest_remainders():
    assert allocate(100, [1, 1, 1]) == [34, 33, 33]
    assert allocate(10, [4, 0, 2, 1]) == [6, 0, 3, 1]
    assert allocate(5, [0, 0]) == [0, 0]


def test_voucher_is_spread_over_the_lines():
    assert payable(basket(mugs=6), Voucher(400)) == {"mug": 2700, "book": 905}
    assert payable(basket(), Voucher(9999)) == {"mug": 0, "book": 0}


def test_voucher_minimum_counts_earlier_discounts():
    assert payable(basket(), Voucher(1, minimum=2005)) == {"mug": 1000, "book": 1004}
    assert payable(basket(), PercentOff(50), Voucher(100, minimum=1003)) == {
        "mug": 500,
        "book": 502,
    }


def test_lightest_band_that_fits_is_charged():
    assert [post().cost(grams, 100) for grams in (0, 1, 500, 501, 2000)] == [0, 300, 300, 700, 700]


def test_heavy_parcels_pay_per_started_kilo():
    assert [post().cost(grams, 100) for grams in (2001, 3000, 3001)] == [850, 850, 1000]
    assert Shipping([(100, 50)]).cost(5000, 10**6) == 50


def test_free_delivery_depends_on_the_discounted_price():
    assert (post().cost(900, 5000), post().cost(900, 4999)) == (0, 700)
    assert quote(basket(mugs=8), TaxTable(0), post())["shipping"] == 0
    assert quote(basket(mugs=8), TaxTable(0), post(), [Voucher(6)])["shipping"] == 850


def test_tax_is_rounded_once_per_rate():
    cart = Cart()
    cart.add(Product("a", 4))
    cart.add(Product("b", 4))
    cart.add(Product("c", 900, category="food"))
    assert quote(cart, TaxTable(10, {"food": 0}), post())["taxes"] == {10: 1}


def test_delivery_can_be_exempt_from_tax():
    assert quote(basket(), TaxTable(20, on_shipping=False), post())["taxes"] == {20: 401}


def test_bill_adds_up_and_leaves_the_cart_alone():
    cart = basket()
    assert quote(cart, TaxTable(20, {"books": 5}), post(), [PercentOff(20)]) == {
        "lines": {"mug": 800, "book": 804},
        "subtotal": 2005,
        "discount": 401,
        "shipping": 700,
        "taxes": {20: 300, 5: 40},
        "total": 2644,
    }
    assert cart.subtotal() == 2005


def test_empty_cart_has_no_price():
    refuses(payable, (Cart(),))
