import pytest

from warehouse import Duplicate, InvalidInput, NotFound, Warehouse, WrongState


def shop(**account):
    w = Warehouse("2025-03-03", bins=["B1"])
    w.items.add("A", price=1000)
    w.items.add("B", price=300)
    w.stock.add("A", 50, cost=400)
    w.customers.add("C", **account)
    return w


def test_subscription_catches_up():
    w = shop()
    w.subscriptions.start("C", {"A": 1}, "weekly", times=2)
    w.advance(30)
    assert w.subscriptions.run() == ["SO-1", "SO-2"]
    assert w.subscriptions.info("SB-1")["status"] == "finished"


def test_paused_deliveries_are_dropped():
    w = shop()
    w.subscriptions.pause(w.subscriptions.start("C", {"A": 1}, "weekly"))
    w.advance(8)
    assert w.subscriptions.run() == []
    w.subscriptions.resume("SB-1")
    assert w.subscriptions.info("SB-1")["next"] == "2025-03-17"


def test_changed_subscription_sets_demand():
    w = shop()
    w.subscriptions.skip(w.subscriptions.start("C", {"A": 1}, "weekly"))
    w.subscriptions.change("SB-1", {"B": 2})
    assert w.subscriptions.demand("2025-03-17") == {"B": 4}


def test_cancelled_subscription_stays_so():
    w = shop()
    w.subscriptions.cancel(w.subscriptions.start("C", {"A": 1}, "daily"))
    with pytest.raises(WrongState):
        w.subscriptions.resume("SB-1")


def test_stopped_customer_misses_a_delivery():
    w = shop()
    w.subscriptions.start("C", {"A": 1}, "monthly")
    w.customers.stop("C")
    assert w.subscriptions.run() == []
    assert w.subscriptions.info("SB-1")["next"] == "2025-04-03"


def test_client_usage_is_metered():
    w = shop()
    w.storage.sign("C", ["A"], {})
    w.advance()
    w.shipping.fulfil(w.orders.create({"A": 5}))
    assert w.storage.usage("C", "2025-03-03", "2025-03-04") == {
        "storage": 95,
        "inbound": 50,
        "outbound": 5,
        "orders": 1,
        "returns": 0,
    }


def test_storage_is_billed_by_month():
    w = shop()
    w.storage.sign("C", ["A"], {"storage": 2}, method="peak")
    w.advance("2025-04-03")
    assert w.invoices.info(w.storage.bill("C"))["lines"] == [("storage", 50, 100)] * 2
    with pytest.raises(WrongState):
        w.storage.bill("C")


def test_minimum_is_shared_by_days():
    w = shop()
    w.storage.sign("C", ["A"], {"storage": 30}, measure="bins", minimum=3100)
    assert w.storage.estimate("C", "2025-03-03", "2025-03-04") == [
        ("storage", 2, 60),
        ("minimum", 1, 140),
    ]


def test_started_pallets_count():
    w = shop()
    w.stock.add(w.items.add("P", packs={"pallet": 10}), 21)
    w.storage.sign("C", ["A", "P"], {}, measure="pallets", method="closing")
    assert w.storage.usage("C", "2025-03-01", w.today)["storage"] == 4


def test_weight_is_averaged():
    w = shop()
    w.stock.add(w.items.add("P", weight=700), 5)
    w.storage.sign("C", ["P"], {}, measure="kilos", method="average")
    assert w.storage.usage("C", "2025-03-02", w.today)["storage"] == 2


def test_today_cannot_be_billed():
    w = shop()
    w.storage.sign("C", ["B"], {"storage": 5})
    with pytest.raises(InvalidInput):
        w.storage.bill("C", w.today)
    w.advance()
    assert w.storage.bill("C") == None


def test_subscription_cannot_start_in_the_past():
    w = shop()
    with pytest.raises(InvalidInput):
        w.subscriptions.start("C", {"A": 1}, "daily", first="2025-03-02")


def test_item_has_one_client():
    w = shop()
    w.storage.sign("C", ["A"], {})
    with pytest.raises(Duplicate):
        w.storage.sign(w.customers.add("D"), ["A"], {})
    with pytest.raises(NotFound):
        w.storage.bill("D")


def test_split_delivery_is_not_perfect():
    w = shop()
    w.shipping.fulfil(w.orders.create({"A": 1, "B": 1}))
    w.stock.add("B", 1)
    w.shipping.fulfil("SO-1")
    assert w.metrics.scores() == {
        "orders": 1,
        "on_time": 100,
        "in_full": 100,
        "otif": 100,
        "perfect": 0,
    }


def test_late_order_breaks_the_agreement():
    w = shop()
    w.metrics.agree("C", {"otif": 90}, penalty=10)
    w.desk.order("C", {"A": 1}, due=w.today)
    assert w.metrics.breaches("C") == []
    w.advance()
    assert w.metrics.breaches("C") == [("otif", 90, 900)]


def test_cycle_time_skips_the_weekend():
    w = shop()
    w.orders.create({"A": 1})
    w.advance(7)
    w.shipping.fulfil("SO-1")
    assert w.metrics.cycle_time()["max"] == 5
    assert w.metrics.trend("otif", "2025-03-03", w.today) == [
        ("2025-03-03", 100),
        ("2025-03-10", None),
    ]


def test_sold_out_day_lowers_availability():
    w = shop()
    w.advance()
    w.shipping.fulfil(w.orders.create({"A": 50}))
    assert w.metrics.availability("A", "2025-03-02", w.today) == {
        "in_stock": 50,
        "average": 25,
        "turnover": 200,
    }
