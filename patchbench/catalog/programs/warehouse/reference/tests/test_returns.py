import pytest

from warehouse import InvalidInput, NoRoom, Warehouse, WrongState


def shop():
    w = Warehouse("2025-03-03", bins=["B1"])
    w.stock.add(w.items.add("A", price=100), 4, cost=30)
    w.shipping.fulfil(w.orders.create({"A": 4}))
    return w


def test_returned_goods_go_back_on_sale():
    w = shop()
    assert w.returns.receive(w.returns.authorise("SO-1", "A", 3)) == 300
    assert (w.stock.available("A"), w.costing.value(), w.costing.expenses()) == (
        3,
        90,
        {"sales": 30},
    )
    assert w.returns.info("RM-1") == {
        "order": "SO-1",
        "sku": "A",
        "quantity": 3,
        "reason": "unwanted",
        "status": "received",
        "refund": 300,
    }
    assert w.returns.rate("A") == 75


def test_fee_applies_only_to_unwanted_goods():
    w = shop()
    w.returns.set_policy(fee=15)
    assert w.returns.receive(w.returns.authorise("SO-1", "A", 1)) == 85
    assert w.returns.receive(w.returns.authorise("SO-1", "A", 1, "faulty")) == 100
    assert w.costing.layers("A") == [(1, 30), (1, 30)]


def test_window_closes_after_thirty_days():
    w = shop()
    w.advance(30)
    assert w.returns.authorise("SO-1", "A", 1) == "RM-1"
    w.advance()
    with pytest.raises(WrongState):
        w.returns.authorise("SO-1", "A", 1)
    assert w.returns.authorise("SO-1", "A", 1, "wrong_item") == "RM-2"


def test_open_return_counts_against_the_limit():
    w = shop()
    w.returns.authorise("SO-1", "A", 3)
    with pytest.raises(InvalidInput):
        w.returns.authorise("SO-1", "A", 2)
    w.returns.cancel("RM-1")
    assert w.returns.authorise("SO-1", "A", 4) == "RM-2"
    with pytest.raises(WrongState):
        w.returns.receive("RM-1")


def test_broken_return_is_scrapped():
    w = shop()
    w.returns.receive(w.returns.authorise("SO-1", "A", 1, "faulty"), "scrap")
    assert (w.stock.on_hand("A"), w.costing.expenses()) == (0, {"sales": 90, "scrap": 30})
    assert w.returns.rate(w.items.add("B")) is None


def test_doubtful_return_needs_a_quarantine_bin():
    w = shop()
    rm = w.returns.authorise("SO-1", "A", 2)
    with pytest.raises(NoRoom):
        w.returns.receive(rm, "quarantine")
    w.layout.add_bin("Q", kind="quarantine")
    w.returns.receive(rm, "quarantine")
    assert w.stock.where("A") == [("Q", None, 2)]


def test_odd_cent_is_refunded_exactly_once():
    w = shop()
    w.stock.add(w.items.add("B", price=5), 2)
    w.shipping.fulfil(w.orders.create({"B": 2}, discount=10))
    assert w.returns.receive(w.returns.authorise("SO-2", "B", 1)) == 5
    assert w.returns.receive(w.returns.authorise("SO-2", "B", 1)) == 4
