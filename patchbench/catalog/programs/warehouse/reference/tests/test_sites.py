import pytest

from warehouse import InvalidInput, OutOfStock, Warehouse, WrongState


def shop():
    w = Warehouse("2025-03-03", bins=["B1"], items=["A"])
    w.layout.add_site("N")
    w.layout.add_bin("N1", site="N")
    w.stock.add("A", 9, "N1", cost=10)
    return w


def test_transfer_arrives_in_two_loads():
    w = shop()
    tr = w.transfers.send("A", 5, "N", "MAIN")
    assert w.transfers.receive(tr, 2) == [("B1", 2)]
    assert w.transfers.info(tr) == {
        "status": "in_transit",
        "expected": "2025-03-04",
        "in_transit": 3,
        "received": 2,
        "lost": 0,
    }
    w.transfers.receive(tr)
    assert (w.transfers.info(tr)["status"], w.stock.on_hand("A", site="MAIN")) == ("received", 5)


def test_travelling_stock_keeps_its_value():
    w = shop()
    w.transfers.send("A", 5, "N", "MAIN")
    assert (w.stock.on_hand("A"), w.costing.value()) == (4, 90)
    assert [w.planning.position("A"), w.planning.position("A", site="N")] == [5, 4]


def test_lost_load_is_written_off():
    w = shop()
    w.transfers.receive(w.transfers.send("A", 5, "N", "MAIN"), 3)
    assert w.transfers.write_off("TR-1") == 20
    assert (w.transfers.info("TR-1")["status"], w.transfers.info("TR-1")["received"]) == (
        "short",
        3,
    )
    with pytest.raises(WrongState):
        w.transfers.receive("TR-1")


def test_lorry_due_on_saturday_is_expected_on_monday():
    w = shop()
    w.transfers.set_lane("MAIN", "N", 5)
    assert w.transfers.info(w.transfers.send("A", 1, "N", "MAIN"))["expected"] == "2025-03-10"
    assert w.planning.promise("A", 1) == "2025-03-10"


def test_weekend_transfer_leaves_on_monday():
    w = shop()
    w.transfers.set_lane("MAIN", "N", 3, both_ways=False)
    w.advance(5)
    assert w.transfers.info(w.transfers.send("A", 1, "N", "MAIN"))["expected"] == "2025-03-11"


def test_impossible_transfers_are_refused():
    w = shop()
    with pytest.raises(InvalidInput):
        w.transfers.send("A", 1, "N", "N")
    with pytest.raises(OutOfStock):
        w.transfers.send("A", 10, "N", "MAIN")
    with pytest.raises(InvalidInput):
        w.transfers.receive(w.transfers.send("A", 2, "N", "MAIN"), 3)


def test_lot_that_would_expire_on_the_road_stays():
    w = shop()
    w.items.add("B", tracking="lot")
    w.stock.add("B", 1, lot="L1", expires="2025-03-03")
    w.stock.add("B", 1, lot="L2", expires="2025-03-04")
    w.transfers.receive(w.transfers.send("B", 1, "MAIN", "N"))
    assert w.stock.where("B") == [("B1", "L1", 1), ("N1", "L2", 1)]


def test_plain_order_stays_in_its_own_site():
    w = shop()
    assert w.orders.allocate(w.orders.create({"A": 2})) == {"A": 2}
    assert w.orders.allocate(w.orders.create({"A": 2}, site="N")) == {}
    assert w.orders.backorders(site="N") == []


def test_split_order_draws_on_sites_by_rank():
    w = shop()
    w.layout.add_site("Z", rank=0)
    w.stock.add("A", 2, w.layout.add_bin("Z1", site="Z"))
    w.stock.add("A", 1)
    w.orders.allocate(w.orders.create({"A": 6}, split=True))
    assert [row[1::2] for row in w.orders.reserved("SO-1")] == [("B1", 1), ("Z1", 2), ("N1", 3)]


def test_split_order_ships_from_the_second_site():
    w = shop()
    w.stock.add("A", 1)
    w.shipping.fulfil(w.orders.create({"A": 3}, split=True))
    w.waves.complete(w.waves.plan(site="N"))
    info = w.shipping.info(w.shipping.ship("SO-1", site="N"))
    assert (info["site"], info["lines"]) == ("N", {"A": 2})
    assert w.shipping.of_order("SO-1") == ["SH-1", "SH-2"]
    assert w.analysis.sales(site="N")["cost"] == 20


def test_spare_stock_elsewhere_meets_a_need():
    w = shop()
    w.planning.set_rule("A", 1, 6)
    assert w.planning.rebalance("A") == [("N", 6)]
    w.planning.set_rule("A", 1, 4, site="N")
    w.orders.create({"A": 2}, site="N")
    assert w.planning.rebalance("A") == [("N", 3)]
    assert w.planning.rebalance("A", site="N") == []


def test_journal_is_read_site_by_site():
    w = shop()
    w.transfers.receive(w.transfers.send("A", 5, "N", "MAIN"))
    assert [e["kind"] for e in w.journal.events(site="N")] == ["add", "dispatch"]
    assert w.journal.balance("A", w.today, site="MAIN") == 5
