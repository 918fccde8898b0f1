import pytest

from warehouse import InvalidInput, NotFound, Warehouse, WrongState


def shop():
    w = Warehouse("2025-03-03", bins=["B1", "B2"])
    w.items.add("A", tracking="lot", shelf_life=10)
    return w


def test_new_lot_gets_the_shelf_life():
    w = shop()
    w.stock.add("A", 4, lot="l1")
    assert w.lots.info("A", "L1") == {
        "expires": "2025-03-13",
        "days_left": 10,
        "status": "good",
        "reason": None,
        "on_hand": 4,
    }


def test_lot_is_sold_on_its_last_day_but_not_after():
    w = shop()
    w.stock.add("A", 4, lot="L1")
    w.orders.allocate(w.orders.create({"A": 1}))
    assert w.advance(10) == []
    assert w.stock.available("A") == 3
    assert w.advance() == ["SO-1"]
    assert w.lots.info("A", "L1")["status"] == "expired"


def test_lot_keeps_its_first_expiry_date():
    w = shop()
    w.stock.add("A", 4, lot="L1")
    w.advance(2)
    w.stock.add("A", 1, lot="L1")
    assert w.lots.expiring(8) == [("A", "L1", "2025-03-13", 5)]
    assert w.lots.expiring(7) == []
    with pytest.raises(InvalidInput):
        w.stock.add("A", 1, lot="L1", expires="2025-05-01")


def test_lots_are_only_for_tracked_items():
    w = shop()
    w.items.add("B")
    with pytest.raises(InvalidInput):
        w.stock.add("B", 1, lot="L1")
    with pytest.raises(InvalidInput):
        w.stock.add("A", 1)
    with pytest.raises(NotFound):
        w.lots.info("A", "L1")


def test_lot_without_a_date_is_used_last():
    w = shop()
    w.items.add("B", tracking="lot")
    w.stock.add("B", 2, lot="K")
    w.stock.add("B", 2, lot="L", expires="2030-01-01")
    w.stock.move("B", 3, "B1", "B2")
    assert w.stock.contents("B2") == [("B", "K", 1), ("B", "L", 2)]
    assert w.lots.info("B", "K")["days_left"] is None


def test_quality_hold_pulls_stock_from_orders():
    w = shop()
    w.stock.add("A", 4, lot="L1")
    w.orders.allocate(w.orders.create({"A": 1}))
    assert w.lots.hold("A", "L1", "mould") == ["SO-1"]
    assert (w.lots.info("A", "L1")["status"], w.stock.available("A")) == ("held", 0)
    w.lots.release("A", "L1")
    assert w.stock.available("A") == 4


def test_hold_is_set_and_lifted_once():
    w = shop()
    w.stock.add("A", 4, lot="L1")
    with pytest.raises(WrongState):
        w.lots.release("A", "L1")
    w.lots.hold("A", "L1")
    with pytest.raises(WrongState):
        w.lots.hold("A", "L1")


def test_backdated_lot_is_scrapped():
    w = shop()
    w.stock.add("A", 4, lot="L1", cost=5)
    w.stock.add("A", 2, lot="L2", cost=5)
    w.orders.allocate(w.orders.create({"A": 1}))
    assert w.lots.redate("A", "L1", "2025-03-02") == ["SO-1"]
    assert w.stock.scrap_expired() == [("B1", "A", "L1", 4, 20)]
    assert w.costing.expenses() == {"expiry": 20}


def test_fussy_customer_gets_the_fresher_lot():
    w = shop()
    w.stock.add("A", 4, lot="L1", expires="2025-03-07")
    w.stock.add("A", 4, lot="L2", expires="2025-03-08")
    assert w.stock.available("A", min_life=5) == 4
    w.orders.allocate(w.orders.create({"A": 2}, min_life=5))
    assert w.orders.reserved("SO-1") == [("A", "B1", "L2", 2)]


def test_recall_finds_bins_and_customers():
    w = shop()
    w.stock.add("A", 3, lot="L2", expires="2025-03-05")
    w.stock.add("A", 5, lot="L1")
    w.shipping.fulfil(w.orders.create({"A": 4}))
    assert w.lots.trace("A", "L1") == {"bins": {"B1": 4}, "orders": {"SO-1": 1}}
    assert w.lots.trace("A", "L2") == {"bins": {}, "orders": {"SO-1": 3}}


def test_named_lot_is_removed():
    w = shop()
    w.stock.add("A", 3, lot="L1")
    w.stock.add("A", 3, lot="L2")
    w.stock.remove("A", 2, "B1", lot="L2")
    assert w.stock.where("A") == [("B1", "L1", 3), ("B1", "L2", 1)]


def test_expiry_list_starts_with_the_soonest():
    w = shop()
    w.stock.add("A", 1, lot="L1")
    w.stock.add("A", 2, lot="L2", expires="2025-03-01")
    assert w.lots.expiring(30) == [("A", "L2", "2025-03-01", 2), ("A", "L1", "2025-03-13", 1)]


def test_returned_goods_keep_their_lot():
    w = shop()
    w.stock.add("A", 1, lot="L1")
    w.stock.add("A", 2, lot="L2")
    w.shipping.fulfil(w.orders.create({"A": 3}))
    w.returns.receive(w.returns.authorise("SO-1", "A", 2))
    assert w.stock.where("A") == [("B1", "L1", 1), ("B1", "L2", 1)]


def test_kit_expires_with_its_first_component():
    w = shop()
    w.items.add("K", tracking="lot", shelf_life=90)
    w.kits.define("K", {"A": 2})
    w.stock.add("A", 1, lot="L1")
    w.stock.add("A", 1, lot="L2", expires="2025-03-09")
    w.kits.assemble("K", 1, "B2", lot="K1")
    assert w.lots.info("K", "K1")["expires"] == "2025-03-09"
    with pytest.raises(InvalidInput):
        w.kits.disassemble("K", 1, "B2")
