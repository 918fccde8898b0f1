import pytest

from warehouse import InvalidInput, NotFound, Warehouse, WrongState


def shop():
    return Warehouse("2025-03-03", bins=["B1", "B2", "B3"], items=["A", "B"])


def test_order_goes_from_open_to_shipped():
    w = shop()
    w.stock.add("A", 5)
    assert w.orders.status(w.orders.create({"A": 2})) == "open"
    w.orders.allocate("SO-1")
    assert w.orders.status("SO-1") == "allocated"
    w.waves.complete(w.waves.plan())
    assert w.orders.status("SO-1") == "picked"
    w.shipping.ship("SO-1")
    assert w.orders.status("SO-1") == "shipped"


def test_backorder_is_filled_by_new_stock():
    w = shop()
    w.stock.add("A", 2)
    assert w.orders.allocate(w.orders.create({"A": 3, "a": 2})) == {"A": 3}
    assert w.orders.status("SO-1") == "partial"
    w.stock.add("A", 9)
    assert w.orders.allocate_all() == {"SO-1": 3}
    assert w.stock.levels("A")["reserved"] == 5


def test_all_or_nothing_order_waits():
    w = shop()
    w.stock.add("A", 2)
    assert w.orders.allocate(w.orders.create({"A": 2, "B": 1}, partial=False)) == {"A": 2, "B": 1}
    w.stock.add("B", 1)
    assert w.orders.allocate("SO-1") == {}


def test_scarce_stock_goes_by_priority_then_due_date():
    w = shop()
    w.stock.add("A", 3)
    w.orders.create({"A": 2})
    w.orders.create({"A": 2}, due="2025-03-09")
    w.orders.create({"A": 2}, priority=4)
    assert w.orders.allocate_all() == {"SO-3": 2, "SO-2": 1}
    assert w.orders.backorders("A") == [("SO-2", "A", 1), ("SO-1", "A", 2)]


def test_oldest_or_newest_stock_is_chosen():
    w = shop()
    w.stock.add("A", 5, "B2")
    w.advance()
    w.stock.add("A", 5, "B3")
    w.orders.allocate(w.orders.create({"A": 1}), "fifo")
    w.orders.allocate(w.orders.create({"A": 1}), "lifo")
    assert [w.orders.reserved(n)[0][1] for n in ("SO-1", "SO-2")] == ["B2", "B3"]


def test_smallest_holdings_are_cleared_first():
    w = shop()
    w.stock.add("A", 5, "B1")
    w.stock.add("A", 2, "B2")
    w.orders.allocate(w.orders.create({"A": 3}), "smallest")
    assert w.orders.reserved("SO-1") == [("A", "B2", None, 2), ("A", "B1", None, 1)]


def test_large_order_visits_the_fewest_bins():
    w = shop()
    w.stock.add("A", 5, "B1")
    w.stock.add("A", 2, "B2")
    w.stock.add("A", 8, "B3")
    w.orders.allocate(w.orders.create({"A": 10}), "fewest")
    assert w.orders.reserved("SO-1") == [("A", "B3", None, 8), ("A", "B2", None, 2)]


def test_pick_bin_is_used_before_bulk():
    w = shop()
    w.stock.add("A", 5, w.layout.add_bin("A1", kind="bulk"))
    w.stock.add("A", 5, "B2")
    w.orders.allocate(w.orders.create({"A": 1}))
    assert w.orders.reserved("SO-1") == [("A", "B2", None, 1)]


def test_bad_orders_are_refused():
    w = shop()
    with pytest.raises(InvalidInput):
        w.orders.create({})
    with pytest.raises(InvalidInput):
        w.orders.create({"A": 1}, priority=10)
    with pytest.raises(InvalidInput):
        w.orders.create({"A": 1}, due="2025-03-02")
    assert w.orders.create({"A": 1}, priority=9, due="2025-03-03") == "SO-1"


def test_discount_and_price_are_fixed_at_entry():
    w = shop()
    w.items.set_price("A", 105)
    w.orders.create({"A": 3}, discount=10)
    w.items.set_price("A", 999)
    assert w.orders.total("SO-1") == 283
    w.orders.reduce("SO-1", "A", 1)
    assert w.orders.total("SO-1") == 189


def test_held_order_is_passed_over():
    w = shop()
    w.stock.add("A", 5)
    w.orders.hold(w.orders.create({"A": 2}))
    assert (w.orders.status("SO-1"), w.orders.allocate_all()) == ("held", {})
    with pytest.raises(WrongState):
        w.orders.allocate("SO-1")
    w.orders.resume("SO-1")
    assert w.orders.allocate_all() == {"SO-1": 2}
    with pytest.raises(WrongState):
        w.orders.resume("SO-1")


def test_smaller_order_gives_up_backorders_first():
    w = shop()
    w.stock.add("A", 2, "B1")
    w.stock.add("A", 2, "B2")
    w.orders.allocate(w.orders.create({"A": 6}))
    w.orders.reduce("SO-1", "A", 3)
    assert w.orders.reserved("SO-1") == [("A", "B1", None, 2), ("A", "B2", None, 1)]
    with pytest.raises(WrongState):
        w.orders.reduce("SO-1", "A", 4)
    with pytest.raises(NotFound):
        w.orders.reduce("SO-1", "B", 1)


def test_cancelled_order_puts_picked_goods_back():
    w = shop()
    w.stock.add("A", 5, "B2")
    w.orders.allocate(w.orders.create({"A": 2}))
    w.waves.complete(w.waves.plan())
    w.orders.cancel("SO-1")
    assert (w.orders.status("SO-1"), w.stock.where("A")) == ("cancelled", [("B2", None, 5)])
    with pytest.raises(WrongState):
        w.orders.cancel("SO-1")


def test_cancelling_the_rest_finishes_an_order():
    w = shop()
    w.stock.add("A", 2)
    w.shipping.fulfil(w.orders.create({"A": 5}))
    w.orders.cancel("SO-1")
    assert w.orders.status("SO-1") == "shipped"
    assert w.orders.lines("SO-1")["A"] == {
        "ordered": 5,
        "backordered": 0,
        "reserved": 0,
        "picked": 0,
        "shipped": 2,
        "cancelled": 3,
        "returned": 0,
        "amount": 0,
    }


def test_release_leaves_stock_that_is_in_a_wave():
    w = shop()
    w.stock.add("A", 2)
    w.orders.allocate(w.orders.create({"A": 5}))
    w.waves.plan()
    w.stock.add("A", 3)
    w.orders.allocate("SO-1")
    assert w.orders.release("SO-1") == 3
    assert w.stock.available("A") == 3


def test_lateness_is_counted_in_working_days():
    w = shop()
    w.orders.create({"A": 1}, due="2025-03-06")
    w.orders.create({"A": 1}, due="2025-03-10")
    w.advance(7)
    assert w.orders.overdue() == [("SO-1", 2)]
