import pytest

from warehouse import Duplicate, InvalidInput, NotFound, OutOfStock, Warehouse, WrongState


def shop():
    return Warehouse("2025-03-03", bins=["B1"], items=["A", "B", "K"])


def test_built_kit_costs_its_parts_and_labour():
    w = shop()
    w.kits.define("K", {"A": 2, "B": 1}, labour=5)
    w.stock.add("A", 7, cost=10)
    w.stock.add("B", 9, cost=3)
    assert w.kits.buildable("K") == 3
    assert w.kits.assemble("K", 2, "B1") == 56
    assert w.stock.contents("B1") == [("A", None, 3), ("B", None, 7), ("K", None, 2)]
    assert w.costing.layers("K") == [(2, 56)]


def test_waste_uses_up_extra_parts():
    w = shop()
    w.kits.define("K", {"A": 3}, waste=10)
    w.stock.add("A", 12)
    assert w.kits.buildable("K") == 3
    w.kits.assemble("K", 3, "B1")
    assert w.stock.on_hand("A") == 2


def test_missing_part_stops_the_whole_build():
    w = shop()
    w.kits.define("K", {"A": 1, "B": 1})
    w.stock.add("A", 5)
    with pytest.raises(OutOfStock):
        w.kits.assemble("K", 1, "B1")
    assert w.stock.on_hand("A") == 5


def test_nested_kits_explode_to_bought_parts():
    w = shop()
    w.kits.define("B", {"A": 2}, waste=25)
    w.kits.define("K", {"B": 3, "A": 1})
    assert w.kits.explode("K") == {"A": 9}
    assert w.kits.explode("K", 2) == {"A": 17}
    assert w.kits.where_used("A") == ["B", "K"]


def test_kit_cannot_contain_itself():
    w = shop()
    w.kits.define("K", {"B": 1})
    with pytest.raises(InvalidInput):
        w.kits.define("B", {"A": 1, "K": 1})
    with pytest.raises(Duplicate):
        w.kits.define("K", {"A": 1})
    with pytest.raises(NotFound):
        w.kits.explode("B")


def test_bundle_price_is_spread_over_its_parts():
    w = shop()
    w.items.set_price("A", 30)
    w.items.set_price("B", 20)
    w.items.set_price("K", 60)
    w.kits.define("K", {"A": 2, "B": 1}, bundle=True)
    lines = w.orders.lines(w.orders.create({"K": 2, "B": 1}))
    assert [(line["ordered"], line["amount"]) for line in lines.values()] == [(4, 90), (3, 50)]


def test_bundle_is_never_stocked():
    w = shop()
    w.kits.define("K", {"A": 1}, bundle=True)
    with pytest.raises(InvalidInput):
        w.stock.add("K", 1)
    w.stock.add("B", 1)
    with pytest.raises(WrongState):
        w.kits.define("B", {"A": 1}, bundle=True)


def test_bundle_inside_a_kit_stands_for_its_parts():
    w = shop()
    w.kits.define("B", {"A": 2}, bundle=True, waste=50)
    w.kits.define("K", {"B": 2, "A": 1})
    w.stock.add("A", 10)
    assert [w.kits.buildable("K"), w.kits.buildable("B")] == [2, 5]


def test_kit_taken_apart_shares_out_its_cost():
    w = shop()
    w.kits.define("K", {"A": 2, "B": 1})
    w.stock.add("A", 1, cost=10)
    w.stock.add("B", 1, cost=30)
    w.stock.add("K", 3, cost=100)
    assert w.kits.disassemble("K", 2, "B1") == {"A": 80, "B": 120}
    assert w.stock.contents("B1") == [("A", None, 5), ("B", None, 3), ("K", None, 1)]


def test_parts_never_bought_are_valued_by_units():
    w = shop()
    w.kits.define("K", {"A": 3, "B": 1})
    w.stock.add("K", 1, cost=100)
    assert w.kits.disassemble("K", 1, "B1") == {"A": 75, "B": 25}
    assert w.costing.value() == 100
