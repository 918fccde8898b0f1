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


def _refusal(call, *args):
    try:
        call(*args)
    except KeyError:
        return "KeyError"
    except ValueError:
        return "ValueError"
    return None


def _cart(teas=7):
    cart = Cart()
    cart.add(Product("tea", 349, 125, "food"), teas)
    cart.add(Product("pot", 2450, 900))
    cart.add(Product("song", 99, category="media"), 3)
    return cart


def _courier():
    return Shipping([(1000, 449), (3000, 899), (250, 199)], 75, 6000)


def _lines(cart, *promotions):
    return quote(cart, TaxTable(19), _courier(), promotions)["lines"]


def _state(cart):
    return (
        [cart.quantity(sku) for sku in ("tea", "pot", "song", "cup")],
        cart.subtotal(),
        cart.weight(),
    )


def probe_adding():
    cart = _cart()
    cart.add(Product("tea", 349, 125, "food"), 2)
    cart.add(Product("cup", 0, 80))
    return _state(Cart()), _state(cart)


def probe_quantity_limits():
    cart, pot = _cart(), Product("pot", 2450, 900)
    return [(_refusal(cart.add, pot, count), cart.quantity("pot")) for count in (-1, 0, 99, 98, 1)]


def probe_removing():
    cart = _cart()
    steps = [("tea", 8), ("tea", 0), ("tea", 1), ("song", 3), ("song", 1), ("tea",)]
    return [(_refusal(cart.remove, *step), _state(cart)) for step in steps], _lines(cart)


def probe_constructor_limits():
    return (
        [_refusal(Product, "p", *numbers) for numbers in [(-1, 5), (5, -1), (0, 0)]],
        [_refusal(PercentOff, percent) for percent in (-5, 0, 1, 100, 101)],
        [_refusal(MultiBuy, "p", *deal) for deal in [(0, 2), (2, 0), (1, 1)]],
        [_refusal(Voucher, amount) for amount in (-9, 0, 1)],
    )


def probe_percent_off():
    return [
        _lines(_cart(), PercentOff(*offer))
        for offer in [(15,), (50, "food"), (1, "general"), (17, "media"), (30, "toys")]
    ]


def probe_multi_buy():
    return [_lines(_cart(teas), MultiBuy("tea", 2, 1)) for teas in (2, 3, 8)], _lines(
        _cart(13), MultiBuy("tea", 4, 2)
    )


def probe_stacking():
    sale, deal = PercentOff(80), MultiBuy("song", 1, 2)
    return _lines(_cart(), sale, deal), _lines(_cart(), deal, sale), _lines(_cart(), sale, sale)


def probe_allocation():
    return [
        allocate(*case)
        for case in [
            (7, [5, 5, 5, 5]),
            (11, [1, 6, 2]),
            (3, [0, 1]),
            (9, [0, 0, 0]),
            (0, [2, 3]),
            (4, []),
        ]
    ]


def probe_vouchers():
    return [_lines(_cart(), Voucher(amount)) for amount in (1, 1000, 5190, 8000)]


def probe_voucher_minimum():
    return [_lines(_cart(), Voucher(500, minimum)) for minimum in (5190, 5191)], _lines(
        _cart(), Voucher(200), Voucher(500, 5000)
    )


def probe_shipping_bands():
    return [_courier().cost(grams, 10) for grams in (0, 1, 250, 251, 1000, 1001, 3000)]


def probe_heavy_shipping():
    return [_courier().cost(grams, 10) for grams in (3001, 4000, 4001, 9500)], Shipping(
        [(10, 5)]
    ).cost(2500, 99999)


def probe_free_shipping():
    bills = [quote(_cart(10), TaxTable(7), _courier(), [Voucher(amount)]) for amount in (237, 238)]
    return [(bill["shipping"], bill["total"]) for bill in bills]


def probe_tax_rates():
    tables = [TaxTable(19), TaxTable(19, {"food": 7, "media": 7}), TaxTable(21, {"food": 0}, False)]
    return [quote(_cart(), table, _courier())["taxes"] for table in tables]


def probe_tiny_taxes():
    cart = Cart()
    cart.add(Product("clip", 7), 2)
    cart.add(Product("gum", 9, 0, "food"))
    return quote(cart, TaxTable(5, {"food": 3}), _courier())


def probe_whole_bill():
    cart = _cart()
    offers = [MultiBuy("tea", 5, 1), PercentOff(10, "general"), Voucher(300, 4000)]
    return quote(cart, TaxTable(19, {"food": 7}), _courier(), offers), _state(cart)


def probe_emptied_cart():
    cart = _cart()
    for sku in ("tea", "pot", "song"):
        cart.remove(sku)
    return _refusal(_lines, cart)
