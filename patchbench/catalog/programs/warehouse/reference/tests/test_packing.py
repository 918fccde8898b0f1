import pytest

from warehouse import NoRoom, NoService, Warehouse


def shop():
    w = Warehouse("2025-03-03", bins=["B1"])
    w.items.add("A", weight=400, size=(100, 100, 100))
    w.packing.add_box("L", (300, 200, 100), tare=50, cost=30)
    return w


def test_last_carton_shrinks_to_a_small_box():
    w = shop()
    w.packing.add_box("S", (200, 100, 100))
    assert [(c["box"], c["contents"], c["weight"]) for c in w.packing.pack({"A": 8})] == [
        ("L", {"A": 6}, 2450),
        ("S", {"A": 2}, 800),
    ]


def test_box_weight_limit_includes_the_box():
    w = shop()
    w.packing.add_box("XL", (400, 400, 400), max_weight=1300, tare=100)
    assert [c["contents"]["A"] for c in w.packing.pack({"A": 4})] == [3, 1]


def test_padding_takes_up_part_of_a_box():
    w = shop()
    w.packing.add_box("XL", (400, 200, 100), fill=50)
    assert [c["contents"]["A"] for c in w.packing.pack({"A": 5})] == [4, 1]


def test_small_goods_fill_the_gaps():
    w = shop()
    w.items.add("B", size=(300, 200, 70))
    assert [c["contents"] for c in w.packing.pack({"A": 1, "B": 2})] == [{"B": 1, "A": 1}, {"B": 1}]


def test_long_item_fits_no_box():
    w = shop()
    w.items.add("ROD", size=(301, 5, 5))
    with pytest.raises(NoRoom):
        w.packing.pack({"ROD": 1})


def test_hazardous_goods_travel_alone():
    w = shop()
    w.items.add("GAS", hazardous=True)
    assert [c["hazardous"] for c in w.packing.pack({"GAS": 2, "A": 1})] == [False, True]


def test_bundle_is_packed_as_its_parts():
    w = shop()
    w.kits.define(w.items.add("K"), {"A": 2}, bundle=True)
    assert w.packing.pack({"K": 2, "A": 1})[0]["contents"] == {"A": 5}


def test_margin_pays_for_carrier_and_box():
    w = shop()
    w.items.set_price("A", 900)
    w.stock.add("A", 2, cost=200)
    w.carriers.add_rate(w.carriers.add_service("P"), {"1 kg": 350}, days=2)
    info = w.shipping.info(w.shipping.fulfil(w.orders.create({"A": 2}), service="cheapest"))
    assert (info["boxes"], info["service"], info["delivered"]) == (["L"], "P", "2025-03-05")
    assert w.analysis.sales() == {"revenue": 1800, "cost": 400, "freight": 380, "margin": 1020}
    assert info["margin"] == 1020


def test_goods_stay_picked_without_a_carrier():
    w = shop()
    w.stock.add("A", 2)
    with pytest.raises(NoService):
        w.shipping.fulfil(w.orders.create({"A": 2}), service="fastest")
    assert w.orders.status("SO-1") == "picked"
