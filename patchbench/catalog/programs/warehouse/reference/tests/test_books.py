import pytest

from warehouse import InvalidInput, Warehouse, WrongState


def shop():
    return Warehouse("2025-03-03", bins=["B1", "B2"], items=["A", "B"])


def test_oldest_cost_leaves_first():
    w = shop()
    w.stock.add("A", 2, cost=100)
    w.stock.add("A", 3, cost=130)
    assert w.stock.remove("A", 3, "B1") == 330
    assert w.costing.layers("A") == [(2, 260)]
    assert w.costing.expenses() == {"scrap": 330}


def test_average_cost_blends_deliveries():
    w = shop()
    w.items.add("C", costing="average")
    w.stock.add("C", 2, cost=100)
    w.stock.add("C", 1, cost=102)
    assert w.stock.remove("C", 1, "B1") == 101
    assert w.costing.valuation() == [("C", 2, 101, 201)]


def test_sold_out_item_remembers_its_cost():
    w = shop()
    w.stock.add("A", 2, cost=70)
    w.stock.remove("A", 2, "B1")
    w.stock.add("A", 3)
    w.stock.add("B", 1, cost=5)
    assert [w.costing.value("A"), w.costing.value()] == [210, 215]


def test_expenses_are_split_by_period_and_item():
    w = shop()
    w.stock.add("A", 5, cost=10)
    w.stock.remove("A", 1, "B1")
    w.advance()
    w.stock.remove("A", 2, "B1")
    assert w.costing.expenses(until="2025-03-03") == {"scrap": 10}
    assert w.costing.expenses(since="2025-03-04") == {"scrap": 20}
    assert w.costing.expenses("B") == {}


def test_breakage_is_journalled_with_its_reason():
    w = shop()
    w.stock.add("A", 5)
    w.stock.remove("A", 1, "B1", reason="broken")
    assert w.journal.events(reference="broken") == [
        {
            "sequence": 2,
            "date": "2025-03-03",
            "kind": "remove",
            "sku": "A",
            "bin": "B1",
            "lot": None,
            "quantity": -1,
            "reference": "broken",
        }
    ]


def test_move_is_journalled_out_then_in():
    w = shop()
    w.stock.add("A", 5)
    w.stock.move("A", 2, "B1", "B2")
    w.stock.add("B", 1)
    assert [e["quantity"] for e in w.journal.events(kind="move")] == [-2, 2]
    assert [e["sequence"] for e in w.journal.events("A", last=2)] == [2, 3]


def test_auditor_looks_at_an_earlier_day():
    w = shop()
    w.stock.add("A", 5)
    w.advance()
    w.stock.move("A", 5, "B1", "B2")
    w.stock.remove("A", 1, "B2")
    assert w.journal.balance("A", "2025-03-03") == 5
    assert w.journal.snapshot("2025-03-03") == {"B1": {"A": 5}}
    assert w.journal.snapshot(w.today) == {"B2": {"A": 4}}


def test_period_summary_ignores_moves():
    w = shop()
    w.stock.add("A", 5)
    w.advance()
    w.stock.move("A", 2, "B1", "B2")
    w.stock.add("A", 1)
    w.stock.remove("A", 3, "B1")
    assert w.journal.summary("A", since=w.today) == {"opening": 5, "in": 1, "out": 3, "closing": 3}


def test_count_corrects_gains_and_losses():
    w = shop()
    w.stock.add("A", 5, cost=10)
    w.stock.add("B", 2, "B1", cost=7)
    w.counts.start(["B1"])
    assert w.counts.record("CC-1", "B1", "A", 3) == -2
    w.counts.record("CC-1", "B1", "B", 3)
    assert w.counts.post("CC-1") == [("B1", "A", None, -2, -20), ("B1", "B", None, 1, 7)]
    assert w.costing.expenses() == {"shrinkage": 13}


def test_large_variance_needs_a_second_count():
    w = shop()
    w.stock.add("A", 10)
    w.counts.start(["B1"], tolerance=10)
    w.counts.record("CC-1", "B1", "A", 8)
    assert w.counts.pending("CC-1") == [("B1", "A", None)]
    with pytest.raises(WrongState):
        w.counts.post("CC-1")
    w.counts.record("CC-1", "B1", "A", 8)
    assert w.counts.pending("CC-1") == []


def test_variance_at_the_tolerance_is_believed():
    w = shop()
    w.stock.add("A", 10)
    w.counts.start(["B1"], tolerance=10)
    assert w.counts.pending("CC-1") == [("B1", "A", None)]
    w.counts.record("CC-1", "B1", "A", 11)
    assert w.counts.pending("CC-1") == []


def test_count_loss_hits_the_least_urgent_order():
    w = shop()
    w.stock.add("A", 7)
    w.orders.allocate(w.orders.create({"A": 3}))
    w.orders.allocate(w.orders.create({"A": 3}, priority=1))
    w.counts.record(w.counts.start(["B1"]), "B1", "A", 4)
    w.counts.post("CC-1")
    assert w.orders.backorders() == [("SO-1", "A", 2)]


def test_sale_between_count_and_posting_is_kept():
    w = shop()
    w.stock.add("A", 5)
    w.counts.record(w.counts.start(["B1"]), "B1", "A", 2)
    w.shipping.fulfil(w.orders.create({"A": 4}))
    assert w.counts.post("CC-1") == [("B1", "A", None, -1, 0)]


def test_stray_item_lowers_count_accuracy():
    w = shop()
    w.stock.add("A", 5)
    assert w.counts.accuracy(w.counts.start(["B1"])) is None
    w.counts.record("CC-1", "B1", "A", 5)
    w.counts.record("CC-1", "B1", "B", 2)
    assert w.counts.accuracy("CC-1") == 50
    assert w.counts.post("CC-1") == [("B1", "B", None, 2, 0)]


def test_bin_is_in_one_count_at_a_time():
    w = shop()
    w.counts.start(["B1"])
    with pytest.raises(WrongState):
        w.counts.start(["B2", "B1"])
    w.counts.abandon("CC-1")
    assert w.counts.start(["B1"]) == "CC-2"
    with pytest.raises(WrongState):
        w.counts.post("CC-1")


def test_count_covers_only_its_own_bins():
    w = shop()
    with pytest.raises(InvalidInput):
        w.counts.start([])
    w.counts.start(["B1"])
    with pytest.raises(InvalidInput):
        w.counts.record("CC-1", "B2", "A", 1)


def test_lots_are_counted_separately():
    w = shop()
    w.items.add("C", tracking="lot")
    w.stock.add("C", 2, lot="L1")
    w.stock.add("C", 2, lot="L2")
    w.counts.record(w.counts.start(["B1"]), "B1", "C", 0, lot="L1")
    assert w.counts.pending("CC-1") == [("B1", "C", "L2")]


def test_best_seller_is_counted_every_thirty_days():
    w = shop()
    w.stock.add("A", 5, cost=10)
    w.shipping.fulfil(w.orders.create({"A": 1}))
    assert w.counts.due() == ["B1"]
    w.counts.record(w.counts.start(["B1"]), "B1", "A", 4)
    w.counts.post("CC-1")
    w.advance(29)
    assert w.counts.due() == []
    w.advance()
    assert w.counts.due() == ["B1"]
