import pytest

from warehouse import Calendar, InvalidInput, NoService, Warehouse


def shop():
    w = Warehouse("2025-03-03")
    w.carriers.add_service("P", cutoff="16:00")
    w.carriers.add_rate("P", {"5 kg": 800, "1 kg": 300}, days=3)
    return w


def test_each_parcel_pays_its_weight_band():
    w = shop()
    assert w.carriers.quotes([1000, 1001]) == [
        {"service": "P", "price": 1100, "collected": "2025-03-03", "delivered": "2025-03-06"}
    ]
    assert w.carriers.quotes([100, 5001]) == []


def test_heavy_parcel_pays_for_each_started_kilo():
    w = shop()
    w.carriers.add_rate("P", {500: 100, 2000: 400}, extra_kg=50)
    assert [w.carriers.choose([g])["price"] for g in (3000, 3001)] == [450, 500]


def test_longest_postcode_prefix_sets_the_price():
    w = shop()
    w.carriers.add_rate("P", {1000: 500}, prefix="iv")
    w.carriers.add_rate("P", {1000: 900}, prefix="IV4 1")
    assert [w.carriers.choose([1], code)["price"] for code in ("N1", "IV2", "iv41 8")] == [
        300,
        500,
        900,
    ]


def test_local_courier_does_not_quote_elsewhere():
    w = shop()
    w.carriers.add_rate(w.carriers.add_service("C"), {1000: 100}, prefix="N")
    assert [q["service"] for q in w.carriers.quotes([1], "N1")] == ["C", "P"]
    with pytest.raises(NoService):
        w.carriers.choose([1], "S1", service="c")


def test_missing_the_cutoff_costs_a_day():
    w = shop()
    w.advance(4)
    assert w.carriers.choose([1], time="16:00")["collected"] == "2025-03-07"
    assert w.carriers.choose([1], time="16:01")["delivered"] == "2025-03-13"


def test_deadline_forces_the_express_service():
    w = shop()
    w.carriers.add_rate(w.carriers.add_service("X"), {1000: 999})
    assert w.carriers.choose([1], service="fastest")["service"] == "X"
    assert w.carriers.choose([1], deliver_by="2025-03-05")["service"] == "X"
    assert w.carriers.choose([1], deliver_by="2025-03-06")["service"] == "P"


def test_bulky_parcel_is_billed_by_volume():
    w = shop()
    w.carriers.add_rate(w.carriers.add_service("V", divisor=5000), {1000: 10, 2000: 20})
    assert w.carriers.choose([{"weight": 1, "size": (500, 100, 100)}])["price"] == 10
    assert w.carriers.choose([{"weight": 1, "size": (501, 100, 100)}])["price"] == 20


def test_fuel_is_not_charged_on_the_hazard_fee():
    w = shop()
    w.carriers.add_rate(w.carriers.add_service("H", fuel=10, hazard_fee=500), {1000: 205})
    assert [q["price"] for q in w.carriers.quotes([{"weight": 1, "hazardous": True}, 1])] == [951]


def test_overlong_parcel_is_refused():
    w = shop()
    w.carriers.add_rate(w.carriers.add_service("L", max_length="1 m"), {1000: 10})
    assert w.carriers.choose([{"weight": 1, "size": (5, 1000, 5)}])["service"] == "L"
    assert w.carriers.choose([{"weight": 1, "size": (5, 1001, 5)}])["service"] == "P"


def test_collection_needs_both_to_be_open():
    w = shop()
    w.layout.add_site("N", calendar=Calendar("thu-sun"))
    w.layout.add_site("S", calendar=Calendar("sun"))
    assert w.carriers.choose([1], site="N")["collected"] == "2025-03-06"
    assert w.carriers.quotes([1], site="S") == []


def test_bad_requests_get_no_quote():
    w = shop()
    with pytest.raises(InvalidInput):
        w.carriers.quotes([])
    with pytest.raises(InvalidInput):
        w.carriers.quotes([1], time="24:00")
    with pytest.raises(InvalidInput):
        w.carriers.quotes([1], time="noon")
    with pytest.raises(InvalidInput):
        w.carriers.add_rate("P", {})
