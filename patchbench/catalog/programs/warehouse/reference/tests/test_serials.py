import pytest

from warehouse import Duplicate, InvalidInput, NotFound, Warehouse


def shop():
    w = Warehouse("2025-03-03", bins=["B1", "B2"])
    w.items.add("A", tracking="serial")
    w.stock.add("A", 3, serials="S1..S3")
    return w


def test_unit_is_followed_to_the_customer():
    w = shop()
    w.stock.move("A", 1, "B1", "B2", serials="S2")
    w.shipping.fulfil(w.orders.create({"A": 3}))
    assert w.shipping.info("SH-1")["serials"] == ["S1", "S3", "S2"]
    assert [step[1:] for step in w.serials.history("A", "S2")] == [
        ("in_stock", "B1"),
        ("in_stock", "B2"),
        ("picked", None),
        ("shipped", None),
    ]


def test_each_unit_needs_its_own_number():
    w = shop()
    with pytest.raises(InvalidInput):
        w.stock.add("A", 2, serials="S9")
    with pytest.raises(InvalidInput):
        w.stock.add("A", 1)
    with pytest.raises(Duplicate):
        w.stock.add("A", 1, serials="S3")


def test_removed_number_can_come_back():
    w = shop()
    w.stock.remove("A", 1, "B1", serials=["s2"])
    assert w.serials.where("A", "S2") == ("removed", None)
    assert w.serials.in_stock("A") == ["S1", "S3"]
    w.stock.add("A", 1, "B2", serials="S2")
    assert w.serials.where("A", "S2") == ("in_stock", "B2")


def test_unknown_numbers_are_refused():
    w = shop()
    w.items.add("B")
    with pytest.raises(NotFound):
        w.stock.remove("A", 1, "B1", serials="S9")
    with pytest.raises(NotFound):
        w.serials.where("A", "S9")
    with pytest.raises(InvalidInput):
        w.stock.add("B", 1, serials="S9")


def test_customer_returns_a_named_unit():
    w = shop()
    w.shipping.fulfil(w.orders.create({"A": 3}))
    w.returns.receive(w.returns.authorise("SO-1", "A", 1), serials="S2")
    w.returns.authorise("SO-1", "A", 1)
    with pytest.raises(NotFound):
        w.returns.receive("RM-2", serials="S2")
    w.returns.receive("RM-2", "scrap")
    assert w.serials.in_stock("A") == ["S2"]
    assert w.serials.where("A", "S1") == ("removed", None)


def test_unit_lost_on_the_road_is_removed():
    w = shop()
    w.layout.add_site("N")
    w.layout.add_bin("N1", site="N")
    w.transfers.receive(w.transfers.send("A", 2, "MAIN", "N"), 1)
    assert w.serials.in_stock("A", site="N") == ["S1"]
    assert w.serials.where("A", "S2") == ("in_transit", None)
    w.transfers.write_off("TR-1")
    assert w.serials.where("A", "S2") == ("removed", None)


def test_count_cannot_invent_numbered_units():
    w = shop()
    w.counts.start(["B1"])
    with pytest.raises(InvalidInput):
        w.counts.record("CC-1", "B1", "A", 4)
    assert w.counts.record("CC-1", "B1", "A", 3) == 0
