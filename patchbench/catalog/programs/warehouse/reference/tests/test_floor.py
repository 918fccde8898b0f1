import pytest

from warehouse import InvalidInput, NoRoom, NotFound, Warehouse, WrongState, read_advice


def floor():
    w = Warehouse("2025-03-03", bins=["B1"], items=["A", "B"])
    w.layout.add_bin("B9", at=(1, 9))
    w.stock.add("A", 20, "B9")
    return w


def test_lorries_keep_their_gap():
    w = floor()
    w.docks.add_door("D", gap=10)
    w.docks.book(w.today, 60)
    assert w.docks.info(w.docks.book(w.today, 30))["time"] == "09:15-09:45"
    assert w.docks.free("D", w.today) == ["09:55-16:00"]


def test_one_way_door_is_used_first():
    w = floor()
    w.docks.add_door("D")
    w.docks.add_door("E", direction="in")
    assert w.docks.info(w.docks.book(w.today, 96))["door"] == "E"
    assert w.docks.load(w.today) == {"minutes": 96, "percent": 10, "peak": 1}


def test_cancelled_booking_frees_the_door():
    w = floor()
    w.docks.add_door("D")
    w.docks.cancel(w.docks.book(w.today, 480))
    assert w.docks.book(w.today, 480) == "AP-2"
    with pytest.raises(NoRoom):
        w.docks.book("2025-03-08", 5)


def test_saturday_shift_is_overtime():
    w = floor()
    w.roster.hire("W", "8:00-16:30", wage=1000)
    w.roster.add_shift("W", "2025-03-08", "8:00-10:00")
    assert w.roster.pay("W", "2025-03-09") == {"minutes": 2520, "overtime": 120, "pay": 43000}


def test_absent_worker_is_off_duty():
    w = floor()
    assert w.roster.absent(w.roster.hire("W"), "2025-03-07", "2025-03-10") == 900
    assert w.roster.on_duty("2025-03-10") == {}
    with pytest.raises(WrongState):
        w.roster.add_shift("W", "2025-03-08", "8:00-9:00")


def test_order_rows_must_agree():
    w = floor()
    assert w.imports.orders("ref,sku,quantity,priority\nX,A,1,1\nX,B,1,2")["rejected"] == [
        (2, "InvalidInput")
    ]
    with pytest.raises(NotFound):
        w.imports.order_for("X")


def test_booking_is_cancelled_once():
    w = floor()
    w.docks.add_door("D")
    w.docks.cancel(w.docks.book(w.today, 5))
    with pytest.raises(WrongState):
        w.docks.cancel("AP-1")


def test_evening_has_no_picker():
    w = floor()
    w.roster.hire("W")
    assert w.roster.uncovered(w.today, "9:00-18:00", "pick") == ["16:00-18:00"]


def test_due_order_makes_work():
    w = floor()
    w.orders.create({"A": 18}, due=w.today)
    assert w.labour.workload(w.today) == {"receive": 0, "pick": 2, "pack": 5}


def test_nobody_can_pack():
    w = floor()
    w.orders.create({"A": 18}, due=w.today)
    w.roster.hire("W", skills=["pick"], wage=600)
    assert w.labour.plan(w.today) == {
        "jobs": [("W", "pick", 2)],
        "short": {"pack": 5},
        "idle": 448,
        "cost": 20,
    }


def test_wave_time_includes_walking():
    w = floor()
    w.labour.set_standard("pick", 60, 30)
    w.orders.allocate(w.orders.create({"A": 2}))
    assert w.labour.wave_minutes(w.waves.plan(), pace=10) == 5


def test_shipping_earns_minutes():
    w = floor()
    w.roster.hire("W", "8:00-8:10")
    w.shipping.fulfil(w.orders.create({"A": 10}))
    assert w.labour.productivity(w.today) == {"earned": 5, "paid": 10, "percent": 50, "shipped": 10}


def test_busy_item_moves_to_the_front():
    w = floor()
    w.shipping.fulfil(w.orders.create({"A": 2}))
    assert w.slotting.travel() == 18
    assert w.slotting.apply() == [("A", "B9", "B1", 18, 16)]
    assert w.stock.where("A") == [("B1", None, 18)]
    assert w.slotting.suggest() == []


def test_items_are_ordered_together():
    w = floor()
    w.orders.create({"B": 1, "A": 1})
    assert w.slotting.affinity() == []
    assert w.slotting.affinity(minimum=1) == [("A", "B", 1)]


def test_item_is_in_two_pick_bins():
    w = floor()
    w.stock.add("A", 1, "B1")
    assert w.slotting.scattered() == [("A", ["B1", "B9"], 21)]


def test_file_rows_make_one_order():
    w = floor()
    assert w.imports.orders("ref,sku,quantity,priority,partial\nx,A,2,1,No\nX,a,3") == {
        "created": {"X": "SO-1"},
        "rejected": [],
    }
    assert w.exports.orders().split()[1] == "X,,1,A,5"
    assert w.imports.order_for("x") == "SO-1"


def test_bad_order_is_rejected_whole():
    w = floor()
    assert w.imports.orders("ref,sku,quantity\nX,A,2\nY,A,1\nX,Z,1")["rejected"] == [
        (2, "NotFound")
    ]
    assert w.imports.orders("ref,sku,quantity\nY,A,1")["rejected"] == [(2, "Duplicate")]


def test_imported_prices_reach_imported_orders():
    w = floor()
    assert w.imports.prices(w.pricing.add_list("L"), "sku;price\nA;2.5")["loaded"] == 1
    w.customers.add("C")
    w.imports.orders("ref,sku,quantity,customer\nX,A,2,c")
    assert w.orders.total("SO-1") == 500


def test_opening_stock_is_loaded():
    w = floor()
    assert w.imports.stock("sku,quantity,cost\nB,3,1\nB,0") == {
        "loaded": 1,
        "rejected": [(3, "InvalidInput")],
    }
    assert w.costing.value("B") == 300
    with pytest.raises(InvalidInput):
        w.imports.stock("sku\nB")


def test_advice_reads_back():
    w = floor()
    text = w.exports.advice(w.shipping.fulfil(w.orders.create({"A": 25})))
    assert read_advice(text)["lines"] == [("A", None, 20)]
    assert read_advice(text)["complete"] is False
    with pytest.raises(InvalidInput):
        read_advice(text.replace("T0001", "T0002"))


def test_feed_sends_changes_only():
    w = floor()
    assert w.exports.feed("web", buffer=2) == "sku,quantity\nA,18\n"
    w.orders.create({"A": 2})
    assert w.exports.feed("web") == "sku,quantity\n"


def test_collected_parcel_is_labelled():
    w = floor()
    w.labels.set_prefix("123456")
    code = w.labels.codes(w.shipping.fulfil(w.orders.create({"A": 1})))[0]
    assert w.labels.find(code) == ("SH-1", 1)
    assert w.labels.parcel(code, width=7).split("\n")[3] == "|COLLECT|"


def test_posted_parcel_names_its_carrier():
    w = floor()
    w.labels.set_prefix("123456")
    w.packing.add_box("X", (9, 9, 9), tare=1001)
    w.carriers.add_rate(w.carriers.add_service("P"), {2000: 5})
    w.shipping.fulfil(w.orders.create({"A": 1}), service="P")
    assert w.labels.parcel(w.labels.codes("SH-1")[0], width=10).split("\n")[3] == "|P 1/1 2 kg|"


def test_bin_label_has_a_check():
    w = floor()
    assert w.labels.bin("B9", width=10).split("\n")[1:3] == ["|MAIN 01/09|", "|*B9K*     |"]
