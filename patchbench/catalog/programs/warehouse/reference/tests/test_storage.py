import pytest

from warehouse import Duplicate, InvalidInput, NoRoom, OutOfStock, Warehouse, WrongState


def shop():
    return Warehouse("2025-03-03", items=["A", "B"])


def test_rack_is_numbered_aisle_by_aisle():
    w = shop()
    assert w.layout.add_rack("R", 2, 2) == ["R-01-01", "R-01-02", "R-02-01", "R-02-02"]
    with pytest.raises(Duplicate):
        w.layout.add_rack("R", 3, 3)
    with pytest.raises(InvalidInput):
        w.layout.add_bin("X", at=(1,))


def test_bins_are_listed_by_zone_and_kind():
    w = shop()
    w.layout.add_zone("COLD", climate="chilled")
    w.layout.add_bin("C", zone="COLD")
    w.layout.add_bin("B", kind="bulk")
    assert w.layout.bins() == ["B", "C"]
    assert w.layout.bins(zone="cold") == ["C"]
    assert w.layout.bins(kind="bulk") == ["B"]


def test_delivery_overflows_from_pick_to_bulk():
    w = shop()
    w.layout.add_bin("K", kind="bulk")
    w.layout.add_bin("P", max_units=4)
    assert w.stock.add("A", 10) == [("P", 4), ("K", 6)]
    assert w.stock.where("A") == [("K", None, 6), ("P", None, 4)]


def test_putaway_prefers_home_then_same_item_then_empty():
    w = shop()
    w.layout.add_rack("R", 1, 4, max_units=3)
    w.stock.add("B", 1, "R-01-01")
    w.stock.add("A", 1, "R-01-03")
    w.putaway.set_home("A", "R-01-04")
    assert w.putaway.suggest("A", 9) == [
        ("R-01-04", 3),
        ("R-01-03", 2),
        ("R-01-02", 3),
        ("R-01-01", 1),
    ]


def test_too_large_a_delivery_changes_nothing():
    w = shop()
    w.layout.add_bin("P", max_units=4)
    with pytest.raises(NoRoom):
        w.stock.add("A", 5, cost=10)
    with pytest.raises(NoRoom):
        w.stock.add("A", 5, "P")
    assert (w.stock.on_hand("A"), w.costing.value()) == (0, 0)


def test_tightest_limit_decides_the_room():
    w = shop()
    w.items.add("C", weight=300, size=(100, 100, 100))
    w.layout.add_bin("P", max_weight="2 kg", max_volume="10 l")
    w.stock.add("C", 2)
    assert [w.putaway.room("P", "C"), w.putaway.room("P", "A")] == [4, None]
    assert w.putaway.usage("P") == {"units": 2, "weight": 600, "volume": 2000, "percent": 30}


def test_unmixed_bin_is_free_again_once_empty():
    w = shop()
    w.layout.add_bin("P", mixed=False)
    w.stock.add("A", 1)
    assert [w.putaway.room("P", "A"), w.putaway.room("P", "B")] == [None, 0]
    w.stock.remove("A", 1, "P")
    assert w.stock.add("B", 2) == [("P", 2)]


def test_frozen_goods_go_to_the_freezer():
    w = shop()
    w.items.add("ICE", climate="frozen")
    w.layout.add_zone("F", climate="frozen")
    w.layout.add_bin("P")
    w.layout.add_bin("Z", zone="F")
    assert w.stock.add("ICE", 3) == [("Z", 3)]
    with pytest.raises(NoRoom):
        w.putaway.set_home("ICE", "P")


def test_hazardous_goods_need_the_cage():
    w = shop()
    w.items.add("GAS", hazardous=True)
    w.layout.add_zone("CAGE", hazardous=True)
    w.layout.add_bin("P")
    w.layout.add_bin("Z", zone="CAGE")
    assert w.stock.add("GAS", 1) == [("Z", 1)]
    assert w.putaway.room("Z", "A") is None


def test_quarantined_stock_is_not_for_sale():
    w = shop()
    w.layout.add_bin("Q", kind="quarantine")
    w.layout.add_bin("R")
    w.stock.add("A", 5, "Q")
    w.stock.move("A", 2, "Q", "R")
    levels = w.stock.levels("A")
    assert (levels["on_hand"], levels["unusable"], levels["available"]) == (5, 3, 2)
    assert w.putaway.suggest("A", 1, quarantine=True) == [("Q", 1)]


def test_blocking_a_bin_takes_stock_from_orders():
    w = shop()
    w.layout.add_bin("P")
    w.stock.add("A", 5)
    w.orders.allocate(w.orders.create({"A": 2}))
    assert w.layout.block("P") == ["SO-1"]
    assert (w.stock.available("A"), w.orders.status("SO-1")) == (0, "open")
    w.layout.unblock("P")
    assert w.stock.available("A") == 5


def test_blocked_bin_cannot_be_used():
    w = shop()
    w.layout.add_bin("P")
    with pytest.raises(WrongState):
        w.layout.unblock("P")
    w.layout.block("P")
    assert w.putaway.room("P", "A") == 0
    with pytest.raises(WrongState):
        w.stock.add("A", 1, "P")


def test_moves_stay_within_a_site():
    w = shop()
    w.layout.add_site("N")
    w.layout.add_bin("P")
    w.layout.add_bin("N1", site="N")
    w.stock.add("A", 2, "N1")
    assert [w.stock.on_hand("A", site="MAIN"), w.stock.on_hand("A")] == [0, 2]
    with pytest.raises(InvalidInput):
        w.stock.move("A", 1, "N1", "P")
    with pytest.raises(InvalidInput):
        w.stock.move("A", 1, "N1", "N1")


def test_reserved_units_cannot_be_removed():
    w = shop()
    w.layout.add_bin("P")
    w.stock.add("A", 5, cost=10)
    w.orders.allocate(w.orders.create({"A": 3}))
    with pytest.raises(OutOfStock):
        w.stock.remove("A", 3, "P")
    assert w.stock.remove("A", 2, "P") == 20


def test_move_into_a_full_bin_is_refused():
    w = shop()
    w.layout.add_bin("P")
    w.layout.add_bin("S", max_units=1)
    w.stock.add("A", 5, "P")
    with pytest.raises(NoRoom):
        w.stock.move("A", 2, "P", "S")
    assert w.stock.where("A") == [("P", None, 5)]
