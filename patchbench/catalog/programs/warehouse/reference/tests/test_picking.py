import pytest

from warehouse import Floor, InvalidInput, NotFound, Warehouse, WrongState


def shop():
    w = Warehouse("2025-03-03", bins=["B1"], items=["A", "B"])
    w.stock.add("A", 20, cost=10)
    return w


def test_wave_merges_orders_into_one_task():
    w = shop()
    w.orders.create({"A": 2})
    w.orders.create({"A": 3})
    w.orders.allocate_all()
    assert w.waves.tasks(w.waves.plan()) == [(1, "B1", "A", None, 5)]
    assert w.waves.plan() is None
    assert w.waves.pick("WV-1", 1) == {"SO-1": 2, "SO-2": 3}
    assert w.waves.info("WV-1") == {
        "status": "done",
        "orders": ["SO-1", "SO-2"],
        "distance": 2,
        "picked": 5,
        "short": 0,
    }


def test_short_pick_serves_the_urgent_order():
    w = shop()
    w.orders.allocate(w.orders.create({"A": 2}))
    w.orders.allocate(w.orders.create({"A": 3}, priority=1))
    assert w.waves.pick(w.waves.plan(), 1, 2) == {"SO-2": 2}
    assert w.orders.backorders() == [("SO-2", "A", 1), ("SO-1", "A", 2)]
    assert (w.stock.on_hand("A"), w.costing.expenses()) == (15, {"shrinkage": 30})
    assert w.waves.info("WV-1")["short"] == 3


def test_trolley_limit_skips_a_large_order():
    w = shop()
    w.orders.create({"A": 3})
    w.orders.create({"A": 4})
    w.orders.create({"A": 2})
    w.orders.allocate_all()
    assert w.waves.info(w.waves.plan(max_units=5))["orders"] == ["SO-1", "SO-3"]
    assert w.waves.info(w.waves.plan(max_units=1))["orders"] == ["SO-2"]


def test_wave_is_limited_by_orders_or_due_date():
    w = shop()
    w.orders.create({"A": 1})
    w.orders.create({"A": 1})
    w.orders.create({"A": 1}, due="2025-03-05")
    w.orders.allocate_all()
    assert w.waves.info(w.waves.plan(due_by="2025-03-05"))["orders"] == ["SO-3"]
    assert w.waves.info(w.waves.plan(max_orders=1))["orders"] == ["SO-1"]


def test_heavy_orders_need_two_waves():
    w = shop()
    w.stock.add(w.items.add("C", weight=400), 9)
    w.orders.create({"C": 2})
    w.orders.create({"C": 1})
    w.orders.allocate_all()
    assert w.waves.complete(w.waves.plan(max_weight="1 kg")) == 2


def test_held_order_stays_out_of_waves():
    w = shop()
    w.orders.allocate(w.orders.create({"A": 2}))
    w.orders.hold("SO-1")
    assert w.waves.plan() is None


def test_picker_walks_the_second_aisle_backwards():
    w = shop()
    w.stock.add("B", 1, w.layout.add_bin("X", at=(3, 1)))
    w.stock.add("B", 1, w.layout.add_bin("Y", at=(3, 4)))
    w.orders.allocate(w.orders.create({"B": 2, "A": 1}))
    assert [task[1] for task in w.waves.tasks(w.waves.plan())] == ["B1", "Y", "X"]
    assert w.waves.info("WV-1")["distance"] == 22


def test_abandoned_wave_is_planned_again():
    w = shop()
    w.stock.add("B", 1)
    w.orders.allocate(w.orders.create({"A": 2, "B": 1}))
    assert w.waves.info(w.waves.plan())["status"] == "planned"
    w.waves.pick("WV-1", 1)
    assert w.waves.info("WV-1")["status"] == "picking"
    w.waves.cancel("WV-1")
    assert w.waves.info("WV-1")["status"] == "cancelled"
    assert w.waves.tasks(w.waves.plan()) == [(1, "B1", "B", None, 1)]


def test_picker_mistakes_are_refused():
    w = shop()
    w.orders.allocate(w.orders.create({"A": 2}))
    with pytest.raises(InvalidInput):
        w.waves.pick(w.waves.plan(), 1, 3)
    with pytest.raises(NotFound):
        w.waves.pick("WV-1", 2)
    assert w.waves.pick("WV-1", 1, 0) == {}
    with pytest.raises(WrongState):
        w.waves.pick("WV-1", 1)


def test_cancelled_order_leaves_its_wave():
    w = shop()
    w.orders.allocate(w.orders.create({"A": 2}))
    w.waves.plan()
    w.orders.cancel("SO-1")
    assert (w.waves.tasks("WV-1"), w.stock.available("A")) == ([], 20)
    with pytest.raises(WrongState):
        w.waves.cancel("WV-1")


def test_walk_goes_round_the_nearer_end():
    floor = Floor(10)
    assert floor.distance((1, 9), (2, 8)) == 8
    assert floor.distance((3, 2), (1, 1)) == 9
    assert floor.length([(1, 4), (1, 2)]) == 8


def test_three_routes_through_the_same_stops():
    stops = [(2, 9), (1, 9), (2, 1), (1, 1), (1, 9)]
    assert Floor(9).route(stops) == [(1, 1), (1, 9), (2, 9), (2, 1)]
    assert Floor(9).route(stops, "return") == [(1, 1), (1, 9), (2, 1), (2, 9)]
    assert Floor(9).route(stops, "nearest") == [(1, 1), (2, 1), (2, 9), (1, 9)]
    with pytest.raises(InvalidInput):
        Floor(8).route(stops)


def test_only_picked_goods_can_ship():
    w = shop()
    w.orders.allocate(w.orders.create({"A": 2}))
    with pytest.raises(WrongState):
        w.shipping.ship("SO-1")
    w.waves.complete(w.waves.plan())
    w.orders.hold("SO-1")
    with pytest.raises(WrongState):
        w.shipping.ship("SO-1")


def test_complete_order_waits_after_a_short_pick():
    w = shop()
    w.orders.allocate(w.orders.create({"A": 3}, partial=False))
    w.waves.pick(w.waves.plan(), 1, 2)
    with pytest.raises(WrongState):
        w.shipping.ship("SO-1")
    assert w.shipping.info(w.shipping.fulfil("SO-1"))["lines"] == {"A": 3}


def test_pick_face_is_refilled_from_bulk():
    w = shop()
    w.stock.add("B", 9, w.layout.add_bin("K", kind="bulk"))
    w.stock.add("B", 2, "B1")
    w.planning.set_face("B", "B1", 2, 6)
    assert w.planning.top_up() == [("B", "K", "B1", 4)]
    assert w.planning.top_up() == []
    with pytest.raises(InvalidInput):
        w.planning.set_face("B", "K", 2, 6)


def test_refill_stops_when_the_bin_is_full():
    w = shop()
    w.stock.add("A", 9, w.layout.add_bin("K", kind="bulk"))
    w.planning.set_face("A", w.layout.add_bin("P", max_units=3), 0, 6)
    assert w.planning.top_up(site=w.layout.add_site("N")) == []
    assert w.planning.top_up() == [("A", "K", "P", 3)]
    with pytest.raises(InvalidInput):
        w.planning.set_face("A", "P", 6, 6)
