import pytest

from warehouse import Warehouse, WrongState


def recalled():
    w = Warehouse("2025-03-03", bins=["B1"])
    w.stock.add(w.items.add("T", tracking="lot"), 9, lot="L", cost=10)
    w.shipping.fulfil(w.orders.create({"T": 4}))
    w.recalls.start("T", ["L"])
    return w


def test_recall_finds_the_buyers():
    w = recalled()
    assert w.recalls.notices("RC-1") == [("SO-1", None, 4)]
    assert w.stock.available("T") == 0
    with pytest.raises(WrongState):
        w.recalls.start("T", ["L"])


def test_recovered_goods_are_replaced():
    w = recalled()
    w.customers.assign("SO-1", w.customers.add("C"))
    assert w.recalls.recover("RC-1", "SO-1", 1, replace=True) == "SO-2"
    assert w.recalls.info("RC-1")["percent"] == 25
    assert w.customers.info("C")["orders"] == ["SO-1", "SO-2"]


def test_stock_is_destroyed_before_closing():
    w = recalled()
    with pytest.raises(WrongState):
        w.recalls.close("RC-1")
    assert w.recalls.destroy("RC-1") == 50
    w.recalls.close("RC-1")
    with pytest.raises(WrongState):
        w.recalls.destroy("RC-1")


def test_false_alarm_frees_the_lot():
    w = recalled()
    w.recalls.close("RC-1", cleared=True)
    assert w.stock.available("T") == 5
