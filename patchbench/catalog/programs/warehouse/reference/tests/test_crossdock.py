import pytest

from warehouse import Warehouse, WrongState


def buying():
    w = Warehouse("2025-03-03", bins=["B1", "X"])
    w.items.add("T", tracking="lot")
    w.purchasing.offer(w.purchasing.add_supplier("S"), "T", 10)
    w.purchasing.order("S", {"T": 9})
    return w


def test_delivery_goes_to_urgent_order():
    w = buying()
    w.crossdock.set_lane("X")
    w.orders.create({"T": 5})
    w.orders.create({"T": 4}, priority=1)
    assert w.crossdock.receive("PO-1", "T", 6, lot="L") == {"SO-2": 4, "SO-1": 2}
    assert w.orders.status("SO-2") == "allocated"


def test_whole_order_waits_for_enough():
    w = buying()
    w.orders.create({"T": 10}, partial=False)
    w.orders.create({"T": 3}, partial=False)
    assert w.crossdock.preview("PO-1") == [("SO-2", "T", 3)]


def test_leftovers_leave_the_lane():
    w = buying()
    w.crossdock.set_lane("X")
    w.orders.create({"T": 2})
    w.crossdock.receive("PO-1", "T", 8, lot="L")
    assert w.crossdock.clear("B1") == [("T", "L", 6)]
    assert w.crossdock.summary() == {"received": 8, "passed": 2, "percent": 25}


def test_held_lot_is_not_passed_on():
    w = buying()
    w.crossdock.set_lane("X")
    w.stock.add("T", 1, lot="L")
    w.lots.hold("T", "L")
    w.orders.create({"T": 2})
    assert w.crossdock.receive("PO-1", "T", 9, lot="L") == {}


def test_site_needs_a_lane():
    w = buying()
    with pytest.raises(WrongState):
        w.crossdock.receive("PO-1", "T", 1, lot="L")


def test_scanned_goods_are_received():
    w = buying()
    w.items.add_barcode("T", "96385074")
    assert w.labels.receive("PO-1", "(01)00000096385074(17)250400(10)L(37)3") == [("B1", 3)]
    assert w.labels.lot("96385074", "l") == "(01)00000096385074(17)250430(10)L"
