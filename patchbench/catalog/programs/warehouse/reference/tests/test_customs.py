import pytest

from warehouse import Warehouse, WrongState


def abroad():
    w = Warehouse("2025-03-03", bins=["B1"])
    w.stock.add(w.items.add("A", price=1000, weight=500), 9)
    w.duties.classify("A", "691200", "cn")
    w.shipping.fulfil(w.desk.order(w.customers.add("C", country="no"), {"A": 4}))
    return w


def test_small_parcel_takes_the_short_form():
    w = abroad()
    w.duties.set_rate("NO", "69", 5, per_kg=30)
    assert w.customs.info(w.customs.declare("SH-1", "DDP")) == {
        "country": "NO",
        "form": "short",
        "value": 4000,
        "duty": 260,
        "payer": "seller",
    }


def test_longest_prefix_sets_the_duty():
    w = abroad()
    w.duties.set_rate("NO", "", 50)
    w.duties.set_rate("NO", "6912", 10)
    assert w.customs.estimate("NO", {"A": 1}, freight=500) == 150


def test_cheap_goods_enter_free():
    w = abroad()
    w.duties.set_rate("NO", rate=10)
    w.duties.set_threshold("NO", 1000)
    assert [w.customs.estimate("NO", {"A": n}) for n in (1, 2)] == [0, 200]


def test_origin_and_bans_matter():
    w = abroad()
    w.duties.set_rate("SE", rate=10, free_origins=["CN"])
    assert w.customs.estimate("SE", {"A": 1}) == 0
    w.duties.set_rate("NO", banned=True)
    with pytest.raises(WrongState):
        w.customs.declare("SH-1")


def test_declaration_is_printed_and_counted():
    w = abroad()
    assert (
        w.customs.paper(w.customs.declare("SH-1"), style="csv").split()[1]
        == "6912.00,CN,4,2000,40.00"
    )
    assert w.customs.statistics() == [("NO", "69", 4000)]
    with pytest.raises(WrongState):
        w.customs.declare("SH-1")
