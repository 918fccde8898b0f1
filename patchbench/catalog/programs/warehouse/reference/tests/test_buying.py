import pytest

from warehouse import InvalidInput, NotFound, Warehouse, WrongState


def shop():
    w = Warehouse("2025-03-03", bins=["B1"], items=["A"])
    w.purchasing.add_supplier("S", tolerance=10)
    w.purchasing.offer("S", "A", 100)
    return w


def test_order_arrives_in_two_deliveries():
    w = shop()
    po = w.purchasing.order("S", {"A": 10})
    assert w.purchasing.info(po)["status"] == "open"
    w.purchasing.receive(po, "A", 4)
    assert w.purchasing.info(po) == {
        "supplier": "S",
        "status": "partial",
        "expected": "2025-03-10",
        "lines": {"A": (10, 4, 100)},
        "total": 1000,
    }
    assert w.stock.levels("A")["on_order"] == 6
    w.purchasing.receive(po, "A", 6)
    assert (w.purchasing.info(po)["status"], w.costing.value()) == ("received", 1000)


def test_supplier_may_deliver_a_little_extra():
    w = shop()
    po = w.purchasing.order("S", {"A": 19})
    w.purchasing.receive(po, "A", 20)
    assert w.stock.on_hand("A") == 20
    with pytest.raises(InvalidInput):
        w.purchasing.receive(po, "A", 1)


def test_minimum_and_multiple_reach_a_price_break():
    w = shop()
    w.purchasing.offer("S", "A", 100, minimum=10, multiple=6, breaks={12: 90, 24: 80})
    assert w.purchasing.info(w.purchasing.order("S", {"A": 1}))["lines"] == {"A": (12, 0, 90)}
    assert w.purchasing.source("A", 19) == ("S", 24, 1920)


def test_cheapest_total_wins_then_the_quickest():
    w = shop()
    w.purchasing.add_supplier("T", lead_days=2)
    w.purchasing.offer("T", "A", 50, minimum=10)
    assert w.purchasing.source("A", 4) == ("S", 4, 400)
    assert w.purchasing.source("A", 5) == ("T", 10, 500)


def test_only_offered_items_can_be_bought():
    w = shop()
    w.items.add("B")
    assert w.purchasing.source("B", 1) is None
    with pytest.raises(NotFound):
        w.purchasing.order("S", {"B": 1})
    with pytest.raises(NotFound):
        w.purchasing.receive(w.purchasing.order("S", {"A": 1}), "B", 1)


def test_discontinued_item_cannot_be_bought():
    w = shop()
    w.items.discontinue("A")
    with pytest.raises(WrongState):
        w.purchasing.order("S", {"A": 1})


def test_closing_an_order_stops_the_wait():
    w = shop()
    w.purchasing.receive(w.purchasing.order("S", {"A": 5}), "A", 2)
    w.purchasing.close("PO-1")
    assert (w.purchasing.info("PO-1")["status"], w.stock.levels("A")["on_order"]) == ("closed", 0)
    with pytest.raises(WrongState):
        w.purchasing.receive("PO-1", "A", 1)


def test_order_closed_before_delivery_is_cancelled():
    w = shop()
    w.purchasing.close(w.purchasing.order("S", {"A": 5}))
    assert w.purchasing.info("PO-1")["status"] == "cancelled"
    with pytest.raises(WrongState):
        w.purchasing.close("PO-1")


def test_inspected_delivery_waits_in_quarantine():
    w = shop()
    w.layout.add_bin("Q", kind="quarantine")
    po = w.purchasing.order("S", {"A": 5})
    assert w.purchasing.receive(po, "A", 5, inspect=True) == [("Q", 5)]
    assert w.journal.events(kind="receipt")[0]["reference"] == "PO-1"


def test_expired_delivery_is_turned_away():
    w = shop()
    w.items.add("B", tracking="lot")
    w.purchasing.offer("S", "B", 1)
    po = w.purchasing.order("S", {"B": 5})
    with pytest.raises(InvalidInput):
        w.purchasing.receive(po, "B", 1, lot="L", expires="2025-03-02")
    assert w.purchasing.receive(po, "B", 1, lot="L", expires="2025-03-03") == [("B1", 1)]


def test_late_delivery_lowers_the_score():
    w = shop()
    po = w.purchasing.order("S", {"A": 3})
    w.advance(7)
    assert w.purchasing.late() == []
    w.purchasing.receive(po, "A", 2)
    w.advance()
    assert w.purchasing.late() == ["PO-1"]
    w.purchasing.receive(po, "A", 1)
    assert w.purchasing.scorecard("S") == {"units": 3, "spend": 300, "on_time": 67}


def test_new_supplier_has_no_score():
    w = shop()
    w.purchasing.receive(w.purchasing.order("S", {"A": 3}), "A", 3)
    w.purchasing.add_supplier("T")
    assert w.purchasing.scorecard("T") == {"units": 0, "spend": 0, "on_time": None}


def test_freight_on_sold_units_is_expensed():
    w = shop()
    w.purchasing.receive(w.purchasing.order("S", {"A": 4}), "A", 4)
    w.shipping.fulfil(w.orders.create({"A": 1}))
    assert w.purchasing.add_landed_cost("PO-1", "2.00") == {"stock": 150, "expensed": 50}
    assert w.costing.layers("A") == [(3, 450)]
    assert w.costing.expenses() == {"landed": 50, "sales": 100}


def test_duty_follows_value_and_freight_follows_weight():
    w = shop()
    w.items.add("B", weight=5)
    w.purchasing.offer("S", "B", 300)
    w.purchasing.receive(w.purchasing.order("S", {"A": 1, "B": 1}), "A", 1)
    w.purchasing.receive("PO-1", "B", 1)
    w.purchasing.add_landed_cost("PO-1", 40)
    w.purchasing.add_landed_cost("PO-1", 7, "weight")
    assert [w.costing.value("A"), w.costing.value("B")] == [110, 337]


def test_freight_needs_a_delivery():
    w = shop()
    po = w.purchasing.order("S", {"A": 4})
    with pytest.raises(WrongState):
        w.purchasing.add_landed_cost(po, 10)


def test_freight_joins_the_average_cost():
    w = shop()
    w.items.add("B", costing="average")
    w.purchasing.offer("S", "B", 10)
    w.stock.add("B", 8, cost=10)
    w.purchasing.receive(w.purchasing.order("S", {"B": 2}), "B", 2)
    w.purchasing.add_landed_cost("PO-1", 30, "quantity")
    assert w.costing.unit_cost("B") == 13


def test_low_stock_is_reordered_once():
    w = shop()
    w.stock.add("A", 4)
    w.planning.set_rule("A", 3, 10)
    assert w.planning.suggestions() == []
    w.orders.create({"A": 1})
    assert w.planning.suggestions() == [("A", 7, "S")]
    assert w.planning.reorder() == ["PO-1"]
    assert (w.planning.position("A"), w.planning.reorder()) == (10, [])


def test_item_without_a_supplier_is_only_suggested():
    w = shop()
    w.items.add("B")
    w.planning.set_rule("B", 0, 4)
    assert w.planning.suggestions() == [("B", 4, None)]
    assert w.planning.reorder() == []
    w.items.discontinue("B")
    assert w.planning.suggestions() == []


def test_promise_waits_for_the_next_delivery():
    w = shop()
    w.stock.add("A", 3)
    w.orders.create({"A": 1})
    w.purchasing.order("S", {"A": 5})
    assert [w.planning.promise("A", n) for n in (2, 7, 8)] == ["2025-03-03", "2025-03-10", None]
    w.advance("2025-03-15")
    assert w.planning.promise("A", 7) == "2025-03-17"
