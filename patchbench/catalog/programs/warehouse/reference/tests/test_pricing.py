import pytest

from warehouse import InvalidInput, NotFound, Warehouse, WrongState


def shop(**account):
    w = Warehouse("2025-03-03", bins=["B1"])
    w.items.add("A", price=1000)
    w.items.add("B", price=300)
    w.stock.add("A", 50, cost=400)
    w.customers.add("C", **account)
    return w


def test_account_is_described():
    w = shop(country="de", terms="EOM")
    w.desk.order("C", {"A": 1})
    assert w.customers.info("c") == {
        "name": "C",
        "country": "DE",
        "terms": "eom 0",
        "stopped": False,
        "orders": ["SO-1"],
    }
    with pytest.raises(WrongState):
        w.customers.assign("SO-1", "C")


def test_stopped_customer_cannot_order():
    w = shop()
    w.desk.order("C", {"A": 1})
    assert w.customers.stop("C") == ["SO-1"]
    with pytest.raises(WrongState):
        w.desk.order("C", {"A": 1})
    w.customers.reinstate("C")
    with pytest.raises(WrongState):
        w.customers.reinstate("C")


def test_bulk_buyer_reaches_a_break():
    w = shop()
    w.pricing.set_price(w.pricing.add_list("L"), "A", 900, 10)
    assert w.pricing.price("C", "A", 9) == (1000, None)
    assert w.pricing.price("C", "A", 10) == (900, "L")


def test_own_list_beats_cheaper_group_list():
    w = shop(group="trade")
    w.pricing.add_list("G", group="TRADE", discount=20)
    w.pricing.add_list("O", customer="C", discount=5, until="2025-03-03")
    assert w.pricing.price("C", "A") == (950, "O")
    w.advance()
    assert w.pricing.price("C", "A") == (800, "G")


def test_markup_ends_in_99():
    w = shop()
    assert w.pricing.set_markup(w.pricing.add_list("L", ending=99), "A", 60) == 599
    w.pricing.remove("L", "A")
    with pytest.raises(NotFound):
        w.pricing.remove("L", "A")


def test_loss_making_price_is_found():
    w = shop()
    w.pricing.set_price(w.pricing.add_list("L"), "A", 390, 5)
    w.pricing.set_price("L", "A", 400)
    assert w.pricing.below_cost("L") == [("A", 5, 10)]


def test_offers_stack_in_order():
    w = shop()
    w.promotions.add("P", "percent", 10)
    w.promotions.add("Q", "amount", 130)
    assert w.desk.price("C", {"A": 1, "B": 1})["lines"] == {"A": (1, 1000, 800), "B": (1, 300, 240)}


def test_cheapest_unit_is_free():
    w = shop()
    w.promotions.add("P", "multibuy", (3, 2))
    assert w.desk.price("C", {"A": 5, "B": 1})["savings"] == {"P": 1300}


def test_four_for_ten():
    w = shop()
    w.promotions.add("P", "group", (4, "10"), skus=["B"])
    assert w.orders.total(w.desk.order("C", {"A": 4, "B": 9})) == 6300


def test_spend_must_be_reached():
    w = shop()
    w.promotions.add("P", "amount", 50, spend=1000)
    assert w.desk.price("C", {"B": 3})["net"] == 900
    assert w.desk.price("C", {"A": 1})["net"] == 950


def test_exclusive_offer_stands_alone():
    w = shop()
    w.promotions.add("P", "percent", 10, exclusive=True)
    w.promotions.add("Q", "amount", 5)
    w.promotions.add("R", "amount", 7, exclusive=True)
    assert w.desk.price("C", {"A": 1})["savings"] == {"P": 100}
    w.promotions.end("P")
    assert w.desk.price("C", {"A": 1})["savings"] == {"Q": 5}


def test_cancelled_order_frees_its_coupon():
    w = shop()
    w.promotions.add("P", "amount", 50, coupon=True, limit=1)
    w.desk.order("C", {"A": 1}, coupons=["p"])
    with pytest.raises(WrongState):
        w.desk.price("C", {"A": 1}, coupons=["P"])
    w.orders.cancel("SO-1")
    assert w.promotions.usage("P") == {"orders": [], "saved": 0, "left": 1}


def test_welcome_offer_is_given_once():
    w = shop()
    w.promotions.add("P", "percent", 50, once=True)
    assert w.orders.total(w.desk.order("C", {"A": 1})) == 500
    assert w.orders.total(w.desk.order("C", {"A": 1})) == 1000


def test_bundle_is_taxed_by_component():
    w = shop()
    w.kits.define(w.items.add("K", price=650), {"A": 1, "B": 1}, bundle=True)
    w.taxes.set_rate(20)
    w.taxes.set_rate(0, tax_class="food")
    w.taxes.classify("B", "food")
    assert w.desk.price("C", {"K": 1})["tax"] == 100


def test_tax_rises_on_a_date():
    w = shop()
    w.taxes.set_rate("7.5%", since="2025-04-01")
    assert w.taxes.rate("C", "A") == "0%"
    assert w.taxes.rate("C", on="2025-04-01") == "7.5%"


def test_tax_is_rounded_by_line():
    w = shop()
    w.taxes.set_rate("0.25")
    assert w.desk.price("C", {"A": 1, "B": 1})["tax"] == 3
    w.taxes.set_rounding("line")
    assert w.desk.price("C", {"A": 1, "B": 1})["tax"] == 4


def test_order_over_the_limit_is_held():
    w = shop(limit=3000)
    assert w.orders.status(w.desk.order("C", {"A": 3})) == "open"
    assert w.orders.status(w.desk.order("C", {"B": 1})) == "held"
    assert w.receivables.headroom("C") == -300


def test_quotation_keeps_its_price():
    w = shop()
    w.desk.quote("C", {"A": 2}, valid=1)
    w.items.set_price("A", 1)
    w.advance()
    assert w.orders.total(w.desk.accept("QT-1")) == 2000
    with pytest.raises(WrongState):
        w.desk.accept("QT-1")


def test_list_has_one_audience():
    w = shop()
    with pytest.raises(InvalidInput):
        w.pricing.add_list("L", customer="C", group="G")
    with pytest.raises(InvalidInput):
        w.customers.add("D", country="USA")


def test_quotation_expires():
    w = shop()
    w.desk.quote("C", {"A": 2})
    w.advance(15)
    assert w.desk.info("QT-1") == {
        "status": "expired",
        "expires": "2025-03-17",
        "net": 2000,
        "order": None,
    }
