from warehouse import (
    Calendar,
    Floor,
    OutOfStock,
    PaymentTerms,
    RecordLayout,
    Recurrence,
    SamplingPlan,
    Tariff,
    Warehouse,
    WarehouseError,
    add_check,
    apportion,
    backtest,
    cents,
    check_digit,
    decode_elements,
    economic_quantity,
    encode_elements,
    expand_serials,
    forecast,
    format_commodity,
    format_money,
    free_hours,
    grams,
    histogram,
    inspection_level,
    is_valid,
    millilitres,
    millimetres,
    outliers,
    pareto,
    percentile,
    read_advice,
    read_delimited,
    render_label,
    render_table,
    safety_stock,
    split_gross,
    split_period,
    sscc,
    summarise,
    write_delimited,
)


def _try(call, *args, **kwargs):
    try:
        return call(*args, **kwargs)
    except OutOfStock as error:
        return "OutOfStock", error.sku, error.missing
    except WarehouseError as error:
        return type(error).__name__


def _empty():
    w = Warehouse("2024-02-22", site="hub", calendar=Calendar(holidays=["02-27"]))
    w.layout.add_site("WEST", rank=2, calendar=Calendar("tue-sat"))
    w.layout.add_site("EAST", rank=2)
    w.layout.add_zone("COOL", climate="chilled")
    w.layout.add_bin("P1", at=(1, 5), max_units=60)
    w.layout.add_bin("P2", at=(2, 2), max_weight="9 kg")
    w.layout.add_bin("P3", at=(2, 7), max_volume="30 l", mixed=False)
    w.layout.add_bin("K1", at=(4, 3), kind="bulk")
    w.layout.add_bin("Q1", kind="quarantine")
    w.layout.add_bin("C1", zone="COOL", at=(5, 1))
    w.layout.add_bin("W1", site="WEST", at=(2, 3))
    w.layout.add_bin("E1", site="EAST")
    w.items.add(
        "NUT", "Hex nut", price=37, weight=45, size=(30, 30, 15), packs={"bag": 8, "box": "3 bags"}
    )
    w.items.add(
        "PAN", "Pan, steel", price="19.99", weight="0.9 kg", size=(280, 90, 200), costing="average"
    )
    w.items.add(
        "TEA", "Green tea", price=415, weight=120, size=(70, 70, 140), tracking="lot", shelf_life=20
    )
    w.items.add("CAM", "Camera", price=25000, weight=650, size=(150, 110, 90), tracking="serial")
    w.items.add("SET", "Starter set", price=2501)
    return w


def _stocked():
    w = _empty()
    w.stock.add("NUT", 40, "K1", cost=11)
    w.stock.add("PAN", 4, "P3", cost=701)
    w.stock.add("TEA", 6, "P2", cost=150, lot="T1")
    w.advance()
    w.stock.add("NUT", 14, "P1", cost=13)
    w.stock.add("NUT", 9, "W1", cost=12)
    w.stock.add("TEA", 5, "P1", cost=161, lot="T2", expires="2024-03-01")
    w.stock.add("CAM", 4, "P1", cost=9000, serials="C098..C101")
    w.advance(3)
    w.stock.add("NUT", 7, "P2", cost=17)
    w.stock.add("PAN", 3, "E1", cost=760)
    return w


def _buying():
    w = _stocked()
    w.purchasing.add_supplier("ACE", lead_days=3, tolerance=5)
    w.purchasing.add_supplier("BOLT")
    w.purchasing.offer("ACE", "NUT", 14, minimum="2 bags", multiple="1 bag", breaks={"2 boxes": 12})
    w.purchasing.offer("ACE", "PAN", 733)
    w.purchasing.offer("BOLT", "NUT", 15)
    w.purchasing.offer("BOLT", "TEA", "1.4", multiple=5)
    return w


def _posting():
    w = _stocked()
    w.packing.add_box("BIG", (400, 300, 200), max_weight=3000, tare=300, fill=90, cost=85)
    w.packing.add_box("MID", (300, 200, 100), tare=120, cost=40)
    w.packing.add_box("TINY", (150, 80, 80), tare=20, cost=15)
    w.carriers.add_service("POST", calendar=Calendar("mon-sat"), cutoff="9:30", max_length=350)
    w.carriers.add_rate("POST", {250: 195, "2 kg": 420}, days=4)
    w.carriers.add_service("VAN", fuel=7, divisor=6000, hazard_fee="12")
    w.carriers.add_rate("VAN", {"3 kg": 650}, days=2, extra_kg=95)
    w.carriers.add_rate("VAN", {"10 kg": 390}, prefix="ab 1", days=0)
    return w


def _queue():
    w = _stocked()
    w.orders.create({"NUT": 30, "TEA": 4})
    w.orders.create({"PAN": 3, "NUT": 20}, due="2024-03-04")
    w.orders.create({"TEA": 9, "CAM": 2}, priority=2, discount=15)
    w.orders.create({"PAN": 2, "NUT": 1}, partial=False)
    return w


def _sold():
    w = _stocked()
    w.shipping.fulfil(w.orders.create({"NUT": 47, "TEA": 7, "CAM": 3, "PAN": 3}, discount=7))
    return w


def _demand():
    w = _buying()
    for count in (4, 11, 2, 9, 6, 13):
        w.orders.create({"NUT": count}, site="WEST" if count == 9 else None)
        w.advance(1 + count % 2)
    return w


def _books(w, sku):
    return w.stock.where(sku), w.stock.levels(sku), w.costing.layers(sku), w.costing.expenses()


def _order(w, number):
    return w.orders.status(number), w.orders.lines(number), w.orders.reserved(number)


def _strategy(name):
    w = _stocked()
    numbers = [w.orders.create({"NUT": count, "TEA": 4}) for count in (7, 45, 12)]
    return [(w.orders.allocate(number, name), w.orders.reserved(number)) for number in numbers]


def _wave(**options):
    w = _queue()
    w.orders.allocate_all()
    number = w.waves.plan(**options)
    return w.waves.info(number), w.waves.tasks(number)


def probe_codes():
    w = _empty()
    return [_try(w.items.add, c) for c in (" a.b_c-1 ", "nut", "-x", "", "y" * 24, "z" * 25, None)]


def probe_clock():
    w = _empty()
    return [
        (_try(w.advance, to), w.today)
        for to in (7, 0, "2024-02-28", "2024-13-01", "x", "2024-03-31", 1)
    ]


def probe_quick_start():
    w = Warehouse("2024-01-01", bins=["b", "a"], items=["x"])
    return w.stock.add("X", 1), w.layout.bins(site="MAIN"), w.items.info("x")


def probe_amounts():
    return [_try(cents, v) for v in ("12,345,678.9", "0.05", "7", 12, "1,23", "-4", 2.5, False)], [
        format_money(v) for v in (0, 5, -99, 100000, -123456789)
    ]


def probe_apportioning():
    return [
        _try(apportion, *a)
        for a in ((101, [3, 3, 3]), (17, [5, 0, 9, 2]), (0, [1]), (4, []), (4, [2, -1]), (-1, [1]))
    ]


def probe_measures():
    return (
        [_try(grams, v) for v in ("2.25 LB", "35oz", "0.0015 kg", "1 l", "kg", -1)],
        [millimetres(v) for v in ("2.5 in", "0.25 cm", "1.2 m", "9mm")],
        [millilitres(v) for v in ("0.5 m3", "1.25 l", "3 ml")],
    )


def probe_calendar_steps():
    c = Calendar("fri-tue", ["02-29", "2024-03-04"])
    return [c.add(day, n) for day in ("2024-02-27", "2024-02-29") for n in (-3, -1, 0, 1, 4)]


def probe_calendar_spans():
    c = Calendar("Mon,wed-THU", ["01-01"])
    return (
        [
            c.between("2023-12-28", d)
            for d in ("2023-12-28", "2024-01-03", "2024-01-11", "2023-12-20")
        ],
        c.is_open("2024-01-01"),
        _try(Calendar, "mon,"),
    )


def probe_item_cards():
    w = _empty()
    return [w.items.info(sku) for sku in ("NUT", "PAN", "TEA", "SET")]


def probe_item_guards():
    w = _empty()
    options = [
        {"size": (1, 2, 0)},
        {"size": 5},
        {"shelf_life": 3},
        {"tracking": "lot", "shelf_life": 0},
        {"climate": "hot"},
        {"packs": {"a b": 2}},
        {"packs": {"Each": 1}},
        {"tracking": "lot", "shelf_life": 1},
    ]
    return [_try(w.items.add, "X", **o) for o in options]


def probe_quantities():
    w = _empty()
    return [
        _try(w.items.count, "NUT", q)
        for q in ("2 BOXES+1 bag+ 3", "0.25 bag", "0.3 bag", "5 each", "0", "1 tin", "", -1)
    ], [w.items.describe("NUT", q) for q in (0, 7, 8, 57, "4 bags")]


def probe_item_search():
    w = _empty()
    w.items.discontinue("TEA")
    return (
        w.items.search("e"),
        w.items.search("E", discontinued=True),
        w.items.search("steel pan"),
        w.items.search("nut tea"),
        _try(w.items.discontinue, "TEA"),
    )


def probe_barcodes():
    w = _empty()
    code = "200000000017" + str(check_digit("200000000017"))
    w.items.add_barcode("NUT", code, "Boxes")
    w.items.add_barcode("PAN", "2000-0004")
    return (
        code,
        [
            _try(w.items.scan, c)
            for c in (["0" + code, "20000004", code], ["20000005"], ["2000004"], ["00000000"])
        ],
        _try(w.items.add_barcode, "TEA", code),
    )


def probe_racks():
    w = _empty()
    return (
        w.layout.add_rack("z", 2, 3, site="WEST", kind="bulk"),
        w.layout.bins(site="WEST", kind="pick"),
        w.layout.bins(zone="COOL"),
        w.layout.bins(),
        _try(w.layout.add_rack, "Y", 0, 1),
    )


def probe_layout_guards():
    w = _empty()
    return (
        [
            _try(w.layout.add_bin, "N", **o)
            for o in (
                {"at": (0, 1)},
                {"at": 3},
                {"zone": "COOL", "site": "WEST"},
                {"max_units": 0},
                {"max_units": 1},
            )
        ],
        _try(w.layout.add_zone, "COOL"),
        w.layout.add_zone("COOL", site="WEST"),
    )


def probe_room():
    w = _stocked()
    return [
        [w.putaway.room(b, sku) for sku in ("NUT", "PAN", "SET")]
        for b in ("P1", "P2", "P3", "K1", "C1")
    ]


def probe_usage():
    w = _stocked()
    w.stock.add("PAN", 2, w.layout.add_bin("Z", max_units=9, max_weight=2000))
    return [w.putaway.usage(b) for b in ("P1", "P2", "P3", "K1", "Z")]


def probe_putaway_order():
    w = _stocked()
    first = w.putaway.suggest("PAN", 70)
    w.putaway.set_home("NUT", "P2")
    return (
        first,
        w.putaway.suggest("NUT", 300),
        w.putaway.suggest("TEA", 2, quarantine=True),
        w.putaway.suggest("NUT", 1, site="EAST"),
    )


def probe_putaway_zones():
    w = _empty()
    w.items.add("MILK", climate="chilled")
    w.items.add("LYE", hazardous=True)
    return (
        w.stock.add("MILK", 2),
        _try(w.stock.add, "LYE", 1),
        _try(w.putaway.set_home, "NUT", "C1"),
        _try(w.stock.add, "MILK", 1, "P1"),
    )


def probe_blocked_bins():
    w = _queue()
    w.orders.allocate_all()
    return (
        w.layout.block("P1"),
        _try(w.layout.block, "P1"),
        _try(w.stock.remove, "CAM", 1, "P1"),
        w.putaway.room("P1", "NUT"),
        _books(w, "TEA"),
        w.layout.unblock("P1"),
        _try(w.layout.unblock, "P1"),
        w.stock.available("TEA"),
    )


def probe_levels():
    w = _queue()
    w.orders.allocate_all()
    return [
        w.stock.levels(sku, site=site) for sku in ("NUT", "PAN") for site in (None, "HUB", "EAST")
    ]


def probe_moves():
    w = _stocked()
    w.stock.move("TEA", 3, "P1", "P2")
    w.stock.move("TEA", 5, "P2", "Q1")
    w.stock.move("TEA", 1, "Q1", "K1", lot="t1")
    return _books(w, "TEA"), w.journal.events(kind="move")


def probe_move_guards():
    w = _stocked()
    return [
        _try(w.stock.move, "NUT", *a)
        for a in (
            (17, "P1", "P2"),
            (1, "P1", "W1"),
            (1, "P1", "p1"),
            (1, "P1", "P3"),
            (38, "K1", "P1"),
            (37, "K1", "P1"),
        )
    ], w.stock.contents("P1")


def probe_fifo_removal():
    w = _stocked()
    return (
        w.stock.remove("NUT", 12, "P1"),
        w.stock.remove("NUT", "4 bags", "K1", reason="rust"),
        _books(w, "NUT"),
        w.costing.unit_cost("NUT"),
        w.journal.events(reference="rust"),
    )


def probe_average_removal():
    w = _stocked()
    return (
        [w.stock.remove("PAN", n, "P3") for n in (1, 3)],
        w.stock.add("PAN", 2),
        _books(w, "PAN"),
        w.costing.valuation(),
    )


def probe_last_cost():
    w = _stocked()
    w.stock.remove("CAM", 4, "P1")
    return (
        w.costing.unit_cost("CAM"),
        w.costing.unit_cost("SET"),
        w.costing.value(),
        w.costing.value("TEA"),
    )


def probe_expiry():
    w = _queue()
    w.orders.allocate_all()
    return (
        w.advance("2024-03-01"),
        w.lots.info("TEA", "T2"),
        w.advance(),
        w.lots.info("TEA", "T2"),
        w.stock.scrap_expired(site="WEST"),
        w.stock.scrap_expired(),
        _books(w, "TEA"),
    )


def probe_expiring():
    w = _stocked()
    w.stock.add("TEA", 2, "W1", lot="T0", expires="2024-03-13")
    return (
        [w.lots.expiring(d) for d in (3, 4, 16)],
        w.lots.expiring(99, site="WEST"),
        [w.stock.available("TEA", min_life=d) for d in (4, 5, 17)],
    )


def probe_lot_holds():
    w = _queue()
    w.orders.allocate_all()
    return (
        w.lots.hold("TEA", "t1", "damp"),
        w.lots.info("TEA", "T1"),
        _try(w.lots.hold, "TEA", "T1"),
        w.orders.backorders("TEA"),
        w.lots.release("TEA", "T1"),
        _try(w.lots.release, "TEA", "T1"),
        w.orders.allocate_all(),
    )


def probe_lot_redating():
    w = _queue()
    w.orders.allocate_all()
    return (
        w.lots.redate("TEA", "T2", "2024-02-26"),
        w.lots.redate("TEA", "T1", "2024-02-25"),
        w.stock.levels("TEA"),
    )


def probe_lot_guards():
    w = _stocked()
    w.items.add("OIL", tracking="lot")
    w.stock.add("OIL", 1, lot="T1")
    return (
        w.lots.info("OIL", "T1"),
        _try(w.stock.add, "NUT", 1, expires="2025-01-01"),
        _try(w.stock.add, "TEA", 1, lot="T2", expires="2024-03-02"),
        _try(w.stock.add, "TEA", 1, lot="T2", expires="2024-03-01"),
        _try(w.lots.info, "OIL", "T2"),
    )


def probe_lot_trace():
    w = _sold()
    w.shipping.fulfil(w.orders.create({"TEA": 1}))
    return w.lots.trace("TEA", "T1"), w.lots.trace("TEA", "T2")


def probe_serial_lists():
    return [
        _try(expand_serials, s)
        for s in ("a9..a11,7", ["x001..x3"], "q5..q5", "q5..q4", "a1..b1", "a..a2", "k,K")
    ]


def probe_serial_trail():
    w = _stocked()
    w.stock.move("CAM", 2, "P1", "K1", serials="C101,C099")
    w.advance()
    w.stock.remove("CAM", 1, "K1")
    return (
        w.serials.history("CAM", "C101"),
        w.serials.where("CAM", "c099"),
        w.serials.in_stock("CAM"),
        w.serials.in_stock("CAM", site="WEST"),
    )


def probe_serial_guards():
    w = _sold()
    return (
        [_try(w.stock.add, "CAM", 1, serials=s) for s in ("C101", "C098", "N1,N2", None)],
        _try(w.stock.remove, "CAM", 1, "P1", serials="C099"),
        _try(w.serials.where, "CAM", "N1"),
        _try(w.stock.add, "NUT", 1, serials="N1"),
    )


def probe_journal_filters():
    w = _stocked()
    return (
        w.journal.events("NUT", site="HUB", since="2024-02-23"),
        w.journal.events(until="2024-02-23", last=2),
        _try(w.journal.events, last=0),
        _try(w.journal.events, kind="x"),
        _try(w.journal.events, since="2024-02-02", until="2024-02-01"),
    )


def probe_journal_history():
    w = _sold()
    return (
        [w.journal.balance("NUT", d) for d in ("2024-02-21", "2024-02-23", w.today)],
        w.journal.snapshot("2024-02-23", site="HUB"),
        w.journal.snapshot(w.today),
    )


def probe_journal_summary():
    w = _sold()
    w.stock.move("NUT", 2, "P1", "K1")
    return w.journal.summary("NUT", since="2024-02-23"), w.journal.summary(
        "NUT", site="HUB", until="2024-02-23"
    )


def probe_sourcing():
    w = _buying()
    return [w.purchasing.source("NUT", n) for n in (1, 14, 15, 17, 41)], w.purchasing.source(
        "CAM", 1
    )


def probe_purchase_terms():
    w = _buying()
    return (
        w.purchasing.info(w.purchasing.order("ACE", {"NUT": 41, "PAN": 2})),
        w.purchasing.info(w.purchasing.order("BOLT", {"TEA": 6}, site="WEST")),
        _try(w.purchasing.order, "ACE", {"TEA": 1}),
    )


def probe_receiving():
    w = _buying()
    po = w.purchasing.order("ACE", {"NUT": 56})
    return [
        (
            _try(w.purchasing.receive, po, "NUT", n),
            w.purchasing.info(po)["status"],
            w.stock.levels("NUT")["on_order"],
        )
        for n in (50, 6, 3, 2)
    ], _books(w, "NUT")


def probe_receiving_lots():
    w = _buying()
    po = w.purchasing.order("BOLT", {"TEA": 10})
    return (
        w.purchasing.receive(po, "TEA", 4, lot="T3", inspect=True),
        _try(w.purchasing.receive, po, "TEA", 1, lot="T4", expires="2024-02-25"),
        _try(w.purchasing.receive, po, "NUT", 1),
        _try(w.purchasing.receive, po, "TEA", 1, "W1", lot="T3"),
        w.lots.info("TEA", "T3"),
        w.journal.events(reference=po),
    )


def probe_closing_purchases():
    w = _buying()
    numbers = [w.purchasing.order("ACE", {"PAN": 2}) for _ in range(3)]
    w.purchasing.receive("PO-2", "PAN", 1)
    w.purchasing.receive("PO-3", "PAN", 2)
    return [(_try(w.purchasing.close, n), w.purchasing.info(n)["status"]) for n in numbers], _try(
        w.purchasing.receive, "PO-1", "PAN", 1
    )


def probe_supplier_scores():
    w = _buying()
    w.purchasing.order("ACE", {"PAN": 9})
    w.purchasing.order("BOLT", {"NUT": 9})
    w.advance("2024-03-01")
    w.purchasing.receive("PO-1", "PAN", 5)
    early = w.purchasing.late()
    w.advance()
    w.purchasing.receive("PO-1", "PAN", 3)
    return early, w.purchasing.late(), w.purchasing.scorecard("ACE"), w.purchasing.scorecard("BOLT")


def probe_landed_bases():
    w = _buying()
    po = w.purchasing.order("ACE", {"NUT": 24, "PAN": 2})
    none = _try(w.purchasing.add_landed_cost, po, 1)
    w.purchasing.receive(po, "NUT", 24)
    w.purchasing.receive(po, "PAN", 2)
    return none, [
        (
            w.purchasing.add_landed_cost(po, 1001, basis),
            w.costing.layers("NUT")[-1],
            w.costing.layers("PAN"),
        )
        for basis in ("value", "quantity", "weight", "volume")
    ]


def probe_landed_after_sales():
    w = _buying()
    po = w.purchasing.order("ACE", {"NUT": 24})
    w.purchasing.receive(po, "NUT", 24)
    w.shipping.fulfil(w.orders.create({"NUT": 77}))
    return w.purchasing.add_landed_cost(po, "5"), _books(w, "NUT")


def probe_assembly():
    w = _stocked()
    w.kits.define("SET", {"NUT": "1 bag", "PAN": 1, "TEA": 2}, waste=5, labour="1.5")
    return (
        w.kits.buildable("SET"),
        w.kits.buildable("SET", site="WEST"),
        w.kits.assemble("SET", 3, "K1"),
        w.journal.events(kind="assemble"),
        w.costing.valuation(),
    )


def probe_assembly_guards():
    w = _stocked()
    w.kits.define("SET", {"NUT": 2, "PAN": 2})
    return (
        [_try(w.kits.assemble, "SET", *a) for a in ((3, "K1"), (1, "P3"), (1, "W1"))],
        _try(w.kits.define, "PAN", {"SET": 1}),
        _try(w.kits.define, "SET", {"NUT": 1}),
        _try(w.kits.buildable, "NUT"),
        w.stock.on_hand("NUT"),
    )


def probe_kit_expiry():
    w = _stocked()
    w.items.add("GIFT", tracking="lot", shelf_life=10)
    w.kits.define("GIFT", {"TEA": 5, "NUT": 1})
    w.kits.assemble("GIFT", 1, "K1", lot="G1")
    w.kits.assemble("GIFT", 1, "K1", lot="G2")
    return w.lots.expiring(30), _try(w.kits.disassemble, "GIFT", 1, "K1")


def probe_explosion():
    w = _stocked()
    w.kits.define("PAN", {"NUT": 3}, waste=20)
    w.kits.define(w.items.add("DUO"), {"PAN": 2, "TEA": 1}, bundle=True, waste=30)
    w.kits.define("SET", {"DUO": 2, "NUT": 1, "PAN": 1}, waste=1)
    return (
        w.kits.explode("SET"),
        w.kits.explode("SET", 7),
        w.kits.explode("DUO", 3),
        w.kits.where_used("NUT"),
        w.kits.where_used("TEA"),
        w.kits.buildable("DUO"),
    )


def probe_disassembly():
    w = _stocked()
    w.kits.define("SET", {"NUT": 5, "PAN": 1}, waste=10)
    w.stock.add("SET", 3, "K1", cost=999)
    return (
        w.kits.disassemble("SET", 2, "K1"),
        _try(w.kits.disassemble, "SET", 2, "K1"),
        w.stock.contents("K1"),
        w.costing.valuation(),
    )


def probe_disassembly_without_costs():
    w = _empty()
    w.kits.define("SET", {"NUT": 5, "PAN": 2})
    w.stock.add("SET", 1, "K1", cost=100)
    return w.kits.disassemble("SET", 1, "K1"), w.journal.events(kind="disassemble")


def probe_bundle_orders():
    w = _stocked()
    w.kits.define("SET", {"TEA": 2, "NUT": 7}, bundle=True)
    return (
        w.orders.lines(w.orders.create({"NUT": 1, "SET": 3}, discount=5)),
        _try(w.stock.add, "SET", 1),
        _try(w.kits.define, "PAN", {"NUT": 1}, bundle=True),
    )


def probe_unpriced_bundle():
    w = _empty()
    w.kits.define("SET", {w.items.add("X"): 1, w.items.add("Y"): 2}, bundle=True)
    return w.orders.lines(w.orders.create({"SET": 1}))


def probe_transfer_dates():
    w = _stocked()
    w.transfers.set_lane("HUB", "WEST", 6)
    w.transfers.set_lane("EAST", "HUB", 4, both_ways=False)
    return [
        w.transfers.info(w.transfers.send(sku, 1, a, b))["expected"]
        for sku, a, b in (
            ("NUT", "HUB", "WEST"),
            ("NUT", "WEST", "HUB"),
            ("PAN", "EAST", "HUB"),
            ("PAN", "HUB", "EAST"),
        )
    ]


def probe_transfer_in_parts():
    w = _stocked()
    tr = w.transfers.send("TEA", 9, "HUB", "EAST")
    return (
        w.transfers.receive(tr, 6),
        w.stock.levels("TEA", site="EAST"),
        _try(w.transfers.receive, tr, 4),
        w.transfers.info(tr),
        w.transfers.receive(tr),
        w.transfers.info(tr),
        _books(w, "TEA"),
    )


def probe_transfer_loss():
    w = _stocked()
    tr = w.transfers.send("CAM", 3, "HUB", "WEST")
    w.transfers.receive(tr, 1, "W1")
    return (
        w.transfers.write_off(tr),
        w.transfers.info(tr),
        w.serials.history("CAM", "C099"),
        _try(w.transfers.write_off, tr),
        _books(w, "CAM"),
    )


def probe_transfer_guards():
    w = _stocked()
    w.transfers.set_lane("HUB", "EAST", 7)
    return (
        _try(w.transfers.send, "TEA", 8, "HUB", "EAST"),
        _try(w.transfers.send, "TEA", 1, "HUB", "hub"),
        _try(w.transfers.set_lane, "HUB", "EAST", -1),
    )


def probe_count_posting():
    w = _stocked()
    cc = w.counts.start(["P2", "P3"])
    before = w.counts.pending(cc), w.counts.accuracy(cc), _try(w.counts.post, cc)
    w.counts.record(cc, "P2", "NUT", 10)
    w.counts.record(cc, "P2", "TEA", 6, lot="T1")
    w.counts.record(cc, "P2", "TEA", 1, lot="T2")
    w.counts.record(cc, "P3", "PAN", 0)
    return (
        before,
        w.counts.accuracy(cc),
        w.counts.post(cc),
        _books(w, "NUT"),
        _try(w.counts.abandon, cc),
    )


def probe_count_tolerance():
    w = _stocked()
    cc = w.counts.start(["K1", "W1"], tolerance=5)
    return [
        (w.counts.record(cc, b, "NUT", n), w.counts.pending(cc))
        for b, n in (("K1", 38), ("W1", 10), ("W1", 2))
    ], w.counts.post(cc)


def probe_count_takes_reservations():
    w = _queue()
    w.orders.allocate_all()
    w.counts.record(w.counts.start(["K1"]), "K1", "NUT", 15)
    return w.counts.post("CC-1"), w.orders.backorders("NUT"), w.stock.levels("NUT")


def probe_count_after_movement():
    w = _stocked()
    w.counts.record(w.counts.start(["K1"]), "K1", "NUT", 30)
    w.stock.remove("NUT", 36, "K1")
    return w.counts.post("CC-1"), _books(w, "NUT")


def probe_count_guards():
    w = _stocked()
    cc = w.counts.start(["P1"])
    return (
        [
            _try(w.counts.record, cc, *a)
            for a in (("P2", "NUT", 1), ("P1", "CAM", 5), ("P1", "CAM", 4), ("P1", "TEA", 1))
        ],
        _try(w.counts.start, []),
        _try(w.counts.start, ["K1", "P1"]),
        w.counts.abandon(cc),
        w.counts.start(["P1"]),
    )


def probe_count_schedule():
    w = _stocked()
    w.shipping.fulfil(w.orders.create({"PAN": 1, "NUT": 10}))
    cc = w.counts.start(["P3", "K1", "P2"])
    w.counts.record(cc, "P3", "PAN", 3)
    w.counts.record(cc, "K1", "NUT", 30)
    w.counts.record(cc, "P2", "NUT", 0)
    w.counts.record(cc, "P2", "TEA", 6, lot="T1")
    w.counts.post(cc)
    return [(w.advance(d), w.counts.due()) for d in (29, 1, 59, 1, 89, 1)], w.counts.due(
        site="WEST"
    )


def probe_fefo():
    return _strategy("fefo")


def probe_fifo():
    return _strategy("fifo")


def probe_lifo():
    return _strategy("lifo")


def probe_smallest():
    return _strategy("smallest")


def probe_fewest():
    return _strategy("fewest")


def probe_allocation_by_urgency():
    w = _queue()
    return (
        w.orders.allocate_all(site="WEST"),
        w.orders.allocate_all(),
        w.orders.backorders(),
        [_order(w, f"SO-{n}") for n in (1, 2, 3, 4)],
    )


def probe_split_orders():
    w = _stocked()
    w.stock.add("NUT", 2, "E1")
    so = w.orders.create({"NUT": 13, "PAN": 8}, site="EAST", split=True)
    return w.orders.allocate(so), _order(w, so), w.stock.levels("PAN", site="EAST")


def probe_minimum_life():
    w = _stocked()
    return [w.orders.allocate(w.orders.create({"TEA": 7}, min_life=d)) for d in (17, 5, 4)]


def probe_order_guards():
    w = _stocked()
    return (
        [
            _try(w.orders.create, {"NUT": 1}, **o)
            for o in (
                {"priority": 0},
                {"priority": 10},
                {"discount": 101},
                {"due": "2024-02-25"},
                {"min_life": -1},
                {"discount": 100, "priority": 9, "due": w.today},
            )
        ],
        _try(w.orders.create, {}),
        _try(w.orders.allocate, "SO-1", "x"),
    )


def probe_order_holds():
    w = _queue()
    w.orders.hold("SO-3")
    return (
        w.orders.status("SO-3"),
        _try(w.orders.allocate, "SO-3"),
        w.orders.allocate_all(),
        _try(w.orders.resume, "SO-1"),
        w.orders.resume("SO-3"),
        w.orders.allocate("SO-3"),
    )


def probe_order_reduction():
    w = _queue()
    w.orders.allocate_all()
    return [
        (_try(w.orders.reduce, "SO-1", sku, n), w.orders.total("SO-1"), w.orders.reserved("SO-1"))
        for sku, n in (("TEA", 1), ("NUT", 12), ("TEA", 2), ("TEA", 2), ("PAN", 1))
    ]


def probe_order_cancellation():
    w = _queue()
    w.orders.allocate_all()
    w.waves.pick(w.waves.plan(), 1)
    w.orders.cancel("SO-3")
    return (
        _order(w, "SO-3"),
        w.waves.tasks("WV-1"),
        w.journal.events(kind="unpick"),
        w.serials.in_stock("CAM"),
        _try(w.orders.hold, "SO-3"),
    )


def probe_order_release():
    w = _queue()
    w.orders.allocate_all()
    w.waves.plan(max_orders=1)
    return [w.orders.release(f"SO-{n}") for n in (1, 3, 4)], w.stock.levels("TEA")


def probe_overdue():
    w = _queue()
    w.orders.create({"NUT": 1}, due=w.today, priority=1)
    return [(w.advance(d), w.orders.overdue()) for d in (1, 6, 2)], w.orders.overdue(site="WEST")


def probe_price_change():
    w = _queue()
    w.items.set_price("TEA", "5")
    return w.orders.total("SO-3"), w.orders.total(
        w.orders.create({"TEA": 1, "tea": 2}, discount=33)
    )


def probe_serpentine_wave():
    return _wave()


def probe_other_routes():
    return _wave(route="return"), _wave(route="nearest")


def probe_wave_limits():
    return [
        _wave(**o)[0]
        for o in (
            {"max_orders": 2},
            {"max_units": 34},
            {"max_units": 33},
            {"max_weight": 3970},
            {"max_weight": 1},
            {"due_by": "2024-03-04"},
        )
    ]


def probe_short_pick():
    w = _queue()
    w.orders.allocate_all()
    wv = w.waves.plan()
    task = next(row[0] for row in w.waves.tasks(wv) if row[1] == "K1")
    return (
        w.waves.pick(wv, task, "3 bags"),
        w.waves.info(wv),
        w.waves.complete(wv),
        w.waves.info(wv),
        w.orders.backorders(),
        _books(w, "NUT"),
        w.journal.events(kind="short"),
    )


def probe_wave_cancellation():
    w = _queue()
    w.orders.allocate_all()
    wv = w.waves.plan()
    return (
        w.waves.pick(wv, 2, 0),
        w.waves.info(wv),
        w.waves.cancel(wv),
        w.waves.info(wv),
        _try(w.waves.cancel, wv),
        w.waves.tasks(w.waves.plan()),
        w.waves.plan(),
    )


def probe_wave_guards():
    w = _queue()
    w.orders.allocate_all()
    w.orders.hold("SO-2")
    wv = w.waves.plan()
    return (
        w.waves.info(wv),
        [_try(w.waves.pick, wv, *a) for a in ((0,), (99,), (1, 3), (1, 2), (1,))],
        w.waves.plan(site="WEST"),
    )


def probe_floor_distances():
    floor = Floor(6, spacing=2)
    return (
        [floor.distance((2, 5), p) for p in ((2, 1), (1, 1), (5, 2), (4, 6))],
        floor.length([(3, 6), (4, 5)]),
        floor.length([]),
    )


def probe_floor_routes():
    stops = [(5, 2), (1, 6), (3, 6), (3, 1), (5, 5), (2, 3), (2, 4)]
    return [_try(Floor(6).route, stops, m) for m in ("serpentine", "return", "nearest", "x")], _try(
        Floor(5).route, stops
    )


def probe_mixed_cartons():
    w = _posting()
    return w.packing.pack({"NUT": 9, "PAN": 4, "TEA": 3})


def probe_small_cartons():
    w = _posting()
    return [
        w.packing.pack(lines)
        for lines in ({"TEA": 1, "NUT": 2}, {"TEA": 2}, {"NUT": 61}, {"PAN": 3})
    ]


def probe_carton_families():
    w = _posting()
    w.items.add("LYE", hazardous=True, weight=9)
    w.items.add("MILK", climate="chilled", weight=10)
    w.items.add("POLE", size=(401, 9, 9))
    w.kits.define("SET", {"LYE": 2, "NUT": 1}, bundle=True)
    return w.packing.pack({"SET": 2, "MILK": 1, "NUT": 1}), _try(w.packing.pack, {"POLE": 1})


def probe_weight_bands():
    w = _posting()
    return [w.carriers.quotes(p) for p in ([250], [251, "2 kg"], [3001], [5000, 5001])]


def probe_parcel_shapes():
    w = _posting()
    return [
        w.carriers.quotes([{"weight": 200, **extra}])
        for extra in ({"size": (350, 300, 300)}, {"size": (10, 351, 10)}, {"hazardous": True})
    ]


def probe_postcodes():
    w = _posting()
    w.carriers.add_rate(w.carriers.add_service("BIKE"), {900: 417}, prefix="AB")
    return [w.carriers.quotes([800], code) for code in ("ab12 3cd", "AB2", "ZZ")]


def probe_collection_days():
    w = _posting()
    w.carriers.add_rate(w.carriers.add_service("MON", calendar=Calendar("mon")), {9: 1})
    return [w.carriers.quotes([1], time=t) for t in ("09:30", "9:31")], w.carriers.quotes(
        [1], site="WEST"
    )


def probe_carrier_choice():
    w = _posting()
    return (
        [
            _try(w.carriers.choose, [100], **o)
            for o in (
                {},
                {"service": "fastest"},
                {"service": "van"},
                {"deliver_by": "2024-02-28"},
                {"deliver_by": "2024-02-27"},
                {"service": "X"},
                {"time": "7:60"},
                {"time": "7"},
            )
        ],
        _try(w.carriers.quotes, []),
        _try(w.carriers.add_rate, "VAN", {}),
    )


def probe_carrier_shipment():
    w = _posting()
    so = w.orders.create({"PAN": 2, "CAM": 2, "TEA": 6}, postcode="AB1", discount=3)
    return (
        w.shipping.info(w.shipping.fulfil(so, service="cheapest")),
        w.analysis.sales(),
        w.serials.where("CAM", "C099"),
    )


def probe_shipment_in_parts():
    w = _stocked()
    so = w.orders.create({"PAN": 7}, split=True, discount=13)
    w.shipping.fulfil(so)
    middle = _order(w, so)
    w.waves.complete(w.waves.plan(site="EAST"))
    w.shipping.ship(so, site="EAST")
    return (
        middle,
        [w.shipping.info(n) for n in w.shipping.of_order(so)],
        _order(w, so),
        w.analysis.sales(site="EAST"),
    )


def probe_shipping_guards():
    w = _stocked()
    so = w.orders.create({"PAN": 3}, partial=False)
    w.orders.allocate(so)
    early = _try(w.shipping.ship, so)
    w.waves.pick(w.waves.plan(), 1, 2)
    return (
        early,
        _try(w.shipping.ship, so),
        _try(w.shipping.fulfil, so, service="fastest"),
        _order(w, so),
        w.orders.hold(so),
        _try(w.shipping.ship, so),
    )


def probe_refunds():
    w = _sold()
    w.returns.set_policy(fee=12)
    return (
        [
            w.returns.receive(w.returns.authorise("SO-1", "NUT", n, why))
            for n, why in ((5, "unwanted"), (11, "faulty"), (31, "wrong_item"))
        ],
        _books(w, "NUT"),
        w.returns.rate("NUT"),
        w.returns.rate("SET"),
    )


def probe_returned_lots():
    w = _sold()
    w.advance(2)
    return (
        w.returns.receive(w.returns.authorise("SO-1", "TEA", 6), "quarantine"),
        w.returns.receive(w.returns.authorise("SO-1", "TEA", 1), "scrap"),
        _books(w, "TEA"),
        w.analysis.ageing("TEA", limits=[0]),
        w.returns.info("RM-1"),
    )


def probe_returned_serials():
    w = _sold()
    rm = w.returns.authorise("SO-1", "CAM", 1)
    return (
        _try(w.returns.receive, rm, serials="C101"),
        w.returns.receive(rm, bin="K1", serials="C099"),
        w.returns.receive(w.returns.authorise("SO-1", "CAM", 1), "scrap"),
        [w.serials.where("CAM", s) for s in ("C098", "C099", "C100")],
        w.returns.rate("CAM"),
    )


def probe_return_window():
    w = _sold()
    w.returns.set_policy(window=5)
    return (
        [(w.advance(d), _try(w.returns.authorise, "SO-1", "PAN", 1)) for d in (5, 1)],
        _try(w.returns.authorise, "SO-1", "PAN", 3, "faulty"),
        w.returns.cancel("RM-1"),
        w.returns.info("RM-1"),
        w.returns.authorise("SO-1", "PAN", 3, "faulty"),
        _try(w.returns.cancel, "RM-1"),
    )


def probe_forecasts():
    history = [12, 3, 8, 15, 6, 10, 19, 7]
    return [
        forecast(history, 4, m, season=3)
        for m in ("average", "weighted", "smooth", "trend", "seasonal")
    ], forecast(history, 2, "seasonal")


def probe_forecast_options():
    return (
        forecast([30, 20, 11, 4], 3, "trend", window=3),
        forecast([5, 9, 2], 1, "smooth", alpha=0.3),
        forecast([3], 2, "trend"),
        [
            _try(forecast, [1, 2], **o)
            for o in (
                {"alpha": 1.1},
                {"window": 0},
                {"periods": 0},
                {"method": "seasonal", "season": 3},
            )
        ],
        _try(forecast, []),
    )


def probe_backtests():
    history = [4, 8, 3, 9, 14]
    return (
        backtest(history),
        backtest(history, "smooth", warmup=3, alpha=0.2),
        _try(backtest, history, warmup=5),
    )


def probe_stock_formulas():
    return (
        [_try(safety_stock, [40, 95, 10, 70], 9, s) for s in (50, 80, 90, 95, 98, 99, 97)],
        safety_stock([1, 9], 1),
        safety_stock([9], 3),
        [_try(economic_quantity, *a) for a in ((730, 1500, 45), (0, 0, 1), (1, 1, 0))],
    )


def probe_demand_history():
    w = _demand()
    w.orders.reduce("SO-2", "NUT", 3)
    return (
        w.planning.demand("NUT", 10),
        w.planning.demand("NUT", 2, days=4),
        w.planning.demand("NUT", 3, days=3, site="WEST"),
    )


def probe_tuned_rules():
    w = _demand()
    return (
        w.planning.tune_rule("NUT", 3, 7),
        w.planning.tune_rule("NUT", 4, 6, history=9, service=80, method="trend"),
        w.planning.tune_rule("PAN", 0, 1),
        w.planning.suggestions(),
        w.analysis.days_of_cover("NUT", history=9),
        w.analysis.days_of_cover("PAN"),
    )


def probe_reordering():
    w = _buying()
    w.planning.set_rule("NUT", 61, 100)
    w.planning.set_rule("TEA", 11, 18)
    w.planning.set_rule("PAN", 3, 9)
    w.planning.set_rule("CAM", 5, 6)
    return (
        w.planning.suggestions(),
        [w.purchasing.info(n) for n in w.planning.reorder()],
        w.planning.position("NUT"),
        w.items.discontinue("CAM"),
        w.planning.suggestions(),
        _try(w.planning.set_rule, "NUT", 4, 4),
    )


def probe_rebalancing():
    w = _stocked()
    w.planning.set_rule("NUT", 0, 20, site="EAST")
    w.planning.set_rule("NUT", 5, 44)
    w.orders.create({"NUT": 3})
    return w.planning.rebalance("NUT", site="EAST"), w.planning.rebalance("NUT")


def probe_promises():
    w = _buying()
    w.orders.create({"PAN": 1})
    w.purchasing.order("ACE", {"PAN": 5})
    w.transfers.send("PAN", 2, "EAST", "HUB")
    return (
        [w.planning.promise("PAN", n) for n in (3, 4, 5, 6, 10, 11)],
        w.advance(5),
        w.planning.promise("PAN", 6),
    )


def probe_pick_faces():
    w = _stocked()
    w.planning.set_face("NUT", "P2", 7, "1 box")
    w.planning.set_face("NUT", "P1", 13, 50)
    first = w.planning.top_up()
    w.planning.set_face("NUT", "P1", 14, 50)
    return (
        first,
        w.planning.top_up(site="WEST"),
        w.planning.top_up(),
        w.stock.where("NUT"),
        _try(w.planning.set_face, "NUT", "Q1", 1, 2),
    )


def probe_abc_classes():
    w = _sold()
    return (
        w.analysis.abc(),
        w.analysis.abc(a=90, b=98),
        w.analysis.abc(until="2024-02-25"),
        _try(w.analysis.abc, a=96),
    )


def probe_stock_age():
    w = _stocked()
    w.advance(27)
    return (
        w.analysis.ageing(),
        w.analysis.ageing("NUT", limits=(27, 29, 30), site="HUB"),
        _try(w.analysis.ageing, limits=(5, 5)),
    )


def probe_slow_movers():
    w = _stocked()
    w.shipping.fulfil(w.orders.create({"TEA": 1}))
    w.advance(6)
    return (
        w.analysis.slow_movers(6),
        w.analysis.slow_movers(10),
        w.analysis.slow_movers(1, site="EAST"),
    )


def probe_service_levels():
    w = _queue()
    w.orders.allocate_all()
    w.shipping.fulfil("SO-3")
    w.advance(8)
    w.shipping.fulfil("SO-2")
    w.shipping.fulfil("SO-1")
    w.orders.cancel("SO-1")
    return (
        w.analysis.service(),
        w.analysis.service(since=w.today),
        w.analysis.sales(since=w.today),
        w.costing.expenses("NUT", until="2024-03-04"),
    )


def probe_tables():
    rows = [["a\nb", 1], ['say "x"', None]]
    return (
        render_table(["Text", ">N"], rows, footer=["1,5", 2], style="csv", max_width=2),
        render_table(
            [">Amount", "Who"], [[5, "Alexandra"], [12345, "Al"]], footer=[None, "x"], max_width=5
        ),
        render_table(["A"], []),
        _try(render_table, ["A"], [[]]),
    )


def probe_stock_reports():
    w = _queue()
    w.orders.allocate_all()
    return w.reports.stock(), w.reports.stock(site="EAST", style="csv"), w.reports.valuation()


def probe_floor_reports():
    w = _queue()
    w.orders.allocate_all()
    w.layout.block("C1")
    return (
        w.reports.pick_list(w.waves.plan()),
        w.reports.bins(),
        w.reports.bins(site="WEST", max_width=3),
    )


def probe_document_reports():
    w = _queue()
    w.orders.allocate_all()
    return (
        w.reports.packing_slip(w.shipping.fulfil("SO-1")),
        w.reports.stock_card("NUT", site="HUB", since="2024-02-23"),
        w.reports.expenses(),
        w.reports.expenses(until="2024-02-25"),
    )


def _trading():
    w = _posting()
    w.customers.add("ANN", "Ann Lee", group="shops", postcode="ab1 2c", terms="2.5/5 net 14")
    w.customers.add("BO", country="ch", terms="eom 10 x3", limit="600")
    w.taxes.set_rate(19)
    w.taxes.set_rate("5.5", tax_class="food")
    w.taxes.set_rate("8.1%", country="CH")
    w.taxes.classify("TEA", "food")
    return w


def _billed():
    w = _trading()
    w.shipping.fulfil(w.desk.order("ANN", {"NUT": 13, "TEA": 3}), service="VAN")
    w.shipping.fulfil(w.desk.order("BO", {"PAN": 2, "TEA": 1}))
    w.invoices.run()
    return w


def _staffed():
    w = _buying()
    w.purchasing.order("ACE", {"NUT": 100, "PAN": 7})
    w.orders.create({"NUT": 90, "PAN": 6}, due="2024-02-28")
    w.orders.create({"TEA": 14}, due="2024-03-01", min_life=3)
    w.roster.hire("AL", "6:00-6:20", wage=1450)
    w.roster.hire("CY", "9:00-17:45", days="mon-sat", skills=["pack", "pick"], wage="13.1")
    return w


def _abroad():
    w = _billed()
    w.duties.classify("PAN", "7323.93.00", "in")
    w.duties.classify("TEA", "0902 10", "jp")
    w.duties.set_rate("CH", rate="3.2", per_kg=45)
    w.duties.set_rate("CH", "09", 11, free_origins=["lk"])
    return w


def _offer(kind, value, **options):
    w = _trading()
    w.promotions.add("FIRST", "percent", 3, skus=["PAN"])
    w.promotions.add("P", kind, value, **options)
    return w.desk.price("ANN", {"PAN": 2, "NUT": 3, "TEA": 7})


def _metered(measure, method):
    w = _billed()
    w.returns.receive(w.returns.authorise("SO-1", "NUT", 2))
    w.storage.sign("BO", ["NUT", "PAN"], {}, measure=measure, method=method)
    return w.storage.usage("BO", "2024-02-23", "2024-02-27")


def probe_recurrences():
    return (
        [
            Recurrence(r, "2023-11-30").dates(3, "2024-01-11")
            for r in ("Every 3 months", "every 2 weeks", "daily")
        ],
        _try(Recurrence, "every 0 days", "2024-01-01"),
    )


def probe_period_parts():
    return (
        [split_period("2024-02-28", "2024-03-04", by) for by in ("week", "month")],
        _try(split_period, "2024-01-02", "2024-01-01"),
    )


def probe_tariff_tiers():
    return (
        [
            (t.breakdown(47), t.charge(47), t.charge(4), t.charge(3))
            for t in (
                Tariff({1: 9, 5: 7, 11: 2}, mode=m, free=3, block=4, minimum=12, cap=79)
                for m in ("graduated", "volume")
            )
        ],
        _try(Tariff, {}),
        _try(Tariff, 1, minimum=2, cap=1),
    )


def probe_payment_terms():
    return [
        (str(t), t.schedule(1001, "2023-12-31"))
        for t in map(PaymentTerms, ("Cash", "day 30 x3", "1.25/3 eom"))
    ]


def probe_bad_payment_terms():
    return (
        [
            _try(PaymentTerms, t)
            for t in ("net", "day 32", "1/5 net 4", "1/5 net 9 x2", "net 1 x13")
        ],
        _try(PaymentTerms("cash").discount, 1, "2024-01-02", "2024-01-01"),
        split_gross(999, "5.5"),
    )


def probe_free_hours():
    return (
        free_hours("13:00-24:00,6:15-9:00,8:00-10:00", ["5:00-6:30", "9:45-13:05", "20:00-21:00"]),
        _try(free_hours, "9:00"),
    )


def probe_statistics():
    v = [14, 3, 15, 17, 16, 44, 15]
    return (
        summarise(v),
        outliers(v),
        percentile(v, 0),
        histogram(v, (3, 14, 15)),
        _try(histogram, v, (3, 3)),
        pareto({"b": 2, "a": 2, "c": 5, "d": 0}),
    )


def probe_customer_stop():
    w = _billed()
    w.desk.order("BO", {"NUT": 2})
    return (
        w.customers.stop("bo"),
        _try(w.desk.quote, "BO", {"NUT": 1}),
        w.customers.reinstate("BO"),
        w.customers.info("BO"),
        _try(w.customers.add, "X", country="USA"),
        _try(w.customers.assign, "SO-1", "BO"),
    )


def probe_price_list_precedence():
    w = _trading()
    w.pricing.add_list("ALL", discount=12, ending=49)
    w.pricing.set_price(w.pricing.add_list("G", group="shops"), "PAN", 1800, 3)
    w.pricing.set_price(w.pricing.add_list("OWN", customer="ANN"), "PAN", 1850, 6)
    return (
        [w.pricing.price(c, "PAN", n) for c in ("ANN", "BO") for n in (2, 3, 6)],
        w.pricing.price("BO", "NUT"),
    )


def probe_price_list_upkeep():
    w = _trading()
    w.pricing.add_list("L", ending=95)
    return (
        w.pricing.set_markup("L", "PAN", 4),
        w.pricing.below_cost("L"),
        w.pricing.remove("L", "PAN"),
        _try(w.pricing.remove, "L", "PAN"),
        _try(w.pricing.add_list, "M", customer="BO", group="G"),
    )


def probe_offer_amount():
    return (_offer("amount", "7.77", spend=6894), _offer("amount", 9999, skus=["NUT"])["net"])


def probe_offer_multibuy():
    return (
        _offer("multibuy", (5, 3)),
        _try(_offer, "multibuy", 3),
        _try(_offer, "multibuy", (2, 2)),
    )


def probe_offer_group():
    return (_offer("group", (3, 1000)), _offer("percent", 9, exclusive=True)["savings"])


def probe_coupon_use():
    w = _trading()
    w.promotions.add("P", "percent", 15, coupon=True, once=True, limit=2, exclusive=True)
    w.promotions.add("Q", "amount", 9)
    return (
        [_try(w.desk.order, c, {"TEA": 3}, coupons=["P"]) for c in ("ANN", "ANN", "BO")],
        w.promotions.usage("P"),
        w.promotions.usage("Q"),
        w.promotions.end("Q"),
        _try(w.promotions.end, "Q"),
    )


def probe_tax_rates():
    w = _trading()
    w.taxes.set_rate(7, tax_class="food", since="2024-03-01")
    w.customers.add("E", exempt=True)
    w.customers.add("F", country="fr")
    return [
        w.taxes.rate(c, "TEA", on=d) for c in ("ANN", "BO", "E", "F") for d in (None, "2024-03-01")
    ]


def probe_bundle_deal():
    w = _trading()
    w.kits.define("SET", {"PAN": 1, "TEA": 2}, bundle=True)
    w.taxes.set_rounding("line")
    lines = {"SET": 2, "TEA": 1, "NUT": 7}
    return (w.desk.price("ANN", lines), w.orders.lines(w.desk.order("ANN", lines))["TEA"])


def probe_quotations():
    w = _trading()
    w.desk.quote("BO", {"CAM": 3}, valid=2)
    w.desk.quote("ANN", {"NUT": 3}, valid=1)
    w.advance(2)
    return (
        w.orders.status(w.desk.accept("QT-1")),
        _try(w.desk.accept, "QT-2"),
        w.desk.info("QT-1"),
        w.desk.info("QT-2"),
        w.receivables.headroom("BO"),
    )


def probe_invoice_run():
    w = _billed()
    return (
        w.invoices.info("IN-1"),
        w.invoices.info("IN-2"),
        w.invoices.run(),
        _try(w.invoices.issue, "SH-1"),
    )


def probe_invoice_part_shipments():
    w = _trading()
    w.invoices.set_freight(markup=15, free_from="70")
    w.customers.assign(w.orders.create({"PAN": 7}, discount=9), "ANN")
    w.shipping.fulfil("SO-1", service="VAN")
    w.stock.add("PAN", 2)
    w.shipping.fulfil("SO-1", service="VAN")
    return (
        w.receivables.exposure("ANN"),
        [w.invoices.info(w.invoices.issue(s))["lines"] for s in ("SH-2", "SH-1")],
    )


def probe_credit_for_return():
    w = _billed()
    w.returns.authorise("SO-1", "TEA", 2)
    return (
        _try(w.credits.for_return, "RM-1"),
        w.returns.receive("RM-1"),
        w.credits.info(w.credits.for_return("rm-1")),
        _try(w.credits.for_return, "RM-1"),
        w.taxes.report(),
    )


def probe_credit_allowance():
    w = _billed()
    w.advance()
    return (
        w.credits.info(w.credits.allow("IN-1", 701)),
        _try(w.credits.allow, "IN-1", 2000),
        w.credits.rebate("ANN", Tariff(3, block=100)),
        w.taxes.report(since=w.today),
        w.exports.ledger(separator=";"),
    )


def probe_payment_discount():
    w = _billed()
    w.payments.receive("ANN", 500)
    w.advance(5)
    return (
        w.payments.info(w.payments.receive("ANN", 3000)),
        _try(w.payments.receive, "ANN", 1, "IN-1"),
        _try(w.payments.receive, "ANN", 1, "IN-2"),
        w.receivables.balance("ANN"),
    )


def probe_payment_bounce():
    w = _billed()
    w.payments.receive("ANN", 4000, "IN-1")
    w.advance(2)
    w.payments.bounce("PY-1")
    return (
        w.receivables.statement("ANN"),
        w.payments.on_account("ANN"),
        _try(w.payments.bounce, "PY-1"),
    )


def probe_credit_on_account():
    w = _billed()
    w.payments.receive("BO", 5000)
    w.invoices.issue(w.shipping.fulfil(w.desk.order("BO", {"PAN": 1})))
    return (w.payments.use_credit("BO"), w.invoices.info("IN-3"), _try(w.payments.bounce, "PY-1"))


def probe_debt_ageing():
    w = _billed()
    w.payments.receive("BO", 700)
    w.advance("2024-04-20")
    return (
        w.receivables.ageing(limits=(10, 40)),
        w.receivables.interest("BO", "9.5", grace=10),
        w.invoices.info("IN-2")["status"],
    )


def probe_reminders():
    w = _billed()
    return (
        [(w.advance(n), w.receivables.remind())[1] for n in (20, 1, 14, 23, 1, 9)],
        w.customers.info("ANN")["stopped"],
    )


def probe_subscription_run():
    w = _trading()
    w.subscriptions.start("ANN", {"NUT": "1 bag"}, "every 3 days", times=3)
    w.subscriptions.start("BO", {"TEA": 2}, "weekly", first="2024-02-27", site="WEST")
    w.advance(9)
    return (
        w.subscriptions.demand("2024-03-12"),
        w.subscriptions.run(),
        w.subscriptions.info("SB-1"),
        w.subscriptions.info("SB-2"),
    )


def probe_subscription_changes():
    w = _trading()
    s = w.subscriptions
    s.skip(s.start("ANN", {"NUT": 1}, "every 2 days"))
    s.pause("SB-1")
    s.change("SB-1", {"PAN": 2})
    w.advance(5)
    return (
        s.run(),
        s.resume("SB-1"),
        s.info("SB-1"),
        s.demand("2024-03-07"),
        s.cancel("SB-1"),
        _try(s.skip, "SB-1"),
    )


def probe_storage_by_bulk():
    return (_metered("litres", "daily"), _metered("kilos", "peak"))


def probe_storage_by_place():
    return (_metered("bins", "average"), _metered("pallets", "closing"), _metered("units", "daily"))


def probe_storage_bill():
    w = _billed()
    w.storage.sign("BO", ["NUT"], {"storage": {1: 3, 101: 1}, "orders": 90}, minimum=2500)
    w.advance(8)
    return (
        w.storage.estimate("BO", "2024-02-26", "2024-03-02"),
        w.invoices.info(w.storage.bill("BO")),
        _try(w.storage.bill, "BO"),
        _try(w.storage.bill, "BO", w.today),
    )


def probe_storage_contracts():
    w = _trading()
    w.storage.sign("BO", ["NUT"], {})
    w.advance()
    return (
        [
            _try(w.storage.sign, c, s, {})
            for c, s in (("BO", ["PAN"]), ("ANN", ["nut"]), ("ANN", []))
        ],
        _try(w.storage.bill, "ANN"),
        w.storage.bill("BO"),
    )


def probe_dock_bookings():
    w = _empty()
    w.docks.add_door("A", "7:10-9:00,10:00-12:00", gap=5)
    w.docks.add_door("B", "7:15-9:00", direction="out")
    made = [w.docks.book(w.today, n, direction=d) for n, d in ((50, "out"), (40, "in"), (70, "in"))]
    return ([w.docks.info(n) for n in made], w.docks.free("A", w.today), w.docks.load(w.today))


def probe_dock_refusals():
    w = _empty()
    w.docks.add_door("A")
    w.docks.cancel(w.docks.book(w.today, 30))
    return (
        [
            _try(w.docks.book, d, 60, earliest="15:00")
            for d in ("2024-02-21", "2024-02-27", w.today, w.today)
        ],
        _try(w.docks.cancel, "AP-1"),
    )


def probe_roster_hours():
    w = _staffed()
    w.roster.add_shift("AL", w.today, "6:20-12:01")
    return (
        w.roster.on_duty(w.today),
        w.roster.uncovered(w.today, "5:00-18:00", "receive"),
        _try(w.roster.add_shift, "CY", w.today, "17:00-19:00"),
        _try(w.roster.hire, "X", skills=[]),
    )


def probe_roster_pay():
    w = _staffed()
    return (
        w.roster.absent("CY", "2024-02-26", "2024-02-28"),
        w.roster.pay("CY", w.today),
        w.roster.pay("CY", "2024-03-10"),
    )


def probe_labour_plan():
    w = _staffed()
    return (
        w.labour.workload("2024-02-28"),
        w.labour.plan("2024-03-01"),
        w.labour.plan("2024-02-27"),
    )


def probe_labour_done():
    w = _staffed()
    w.labour.set_standard("pick", 41, 7)
    w.purchasing.receive("PO-1", "NUT", 16)
    w.shipping.fulfil("SO-2")
    w.orders.allocate("SO-1")
    return (w.labour.wave_minutes(w.waves.plan()), w.labour.productivity(w.today))


def probe_slotting_moves():
    w = _sold()
    w.layout.add_bin("N1")
    w.layout.add_bin("N2", at=(1, 2))
    return (
        w.slotting.velocity(),
        w.slotting.travel(),
        w.slotting.suggest(limit=1),
        w.slotting.apply(),
        w.stock.contents("N1"),
    )


def probe_slotting_patterns():
    w = _queue()
    return (w.slotting.affinity(minimum=1), w.slotting.affinity(), w.slotting.scattered())


def probe_crossdock_flow():
    w = _staffed()
    w.orders.create({"NUT": 6}, priority=1, partial=False)
    w.crossdock.set_lane(w.layout.add_bin("X"))
    return (
        w.crossdock.preview("PO-1"),
        w.crossdock.receive("PO-1", "NUT", 104),
        w.crossdock.clear("P1"),
        w.crossdock.summary(),
        _try(w.crossdock.clear, "X"),
    )


def probe_crossdock_lots():
    w = _staffed()
    w.purchasing.order("BOLT", {"TEA": 10})
    x = w.crossdock
    return (
        _try(x.clear, "P1"),
        _try(x.set_lane, "Q1"),
        x.set_lane("K1"),
        [x.receive("PO-2", "TEA", 5, lot=d, expires=d) for d in ("2024-02-28", "2024-02-29")],
        x.preview("PO-2"),
    )


def probe_sampling_plans():
    return (
        [
            (p.size(50, v), p.allowed(50, v), p.pass_chance(50, 6, v))
            for p in (
                SamplingPlan(tolerance="12.5"),
                SamplingPlan(percent=31, maximum=15, tolerance=20),
            )
            for v in ("reduced", "normal", "tightened")
        ],
        SamplingPlan().positions(17),
    )


def probe_inspection_levels():
    r = [c == "y" for c in "nyyynyyyyyyyynnyyyyn"]
    return ([inspection_level(r[:n]) for n in range(21)], _try(inspection_level, [1]))


def probe_inspection_pass():
    w = _stocked()
    w.stock.move("NUT", 30, "K1", "Q1")
    q = w.quality
    q.set_plan("NUT", SamplingPlan(tolerance=30))
    return (
        q.start("NUT", "Q1"),
        _try(q.start, "NUT", "Q1"),
        q.record("QC-1", {"burr": 2}),
        q.release("QC-1"),
        q.info("QC-1"),
        w.costing.expenses(),
    )


def probe_inspection_fail():
    w = _stocked()
    w.stock.move("PAN", 3, "P3", "Q1")
    q = w.quality
    q.start("PAN", "Q1")
    return (
        _try(q.record, "QC-1", {"a": 4}),
        q.record("QC-1", {"a": 1, "A": 1}),
        q.scrap("QC-1"),
        q.faults("PAN"),
        _try(q.start, "PAN", "Q1"),
    )


def probe_recall_recovery():
    w = _billed()
    r = w.recalls
    r.start("TEA", ["t2", "T1"])
    return (
        r.notices("RC-1"),
        r.recover("RC-1", "SO-2", 1, replace=True),
        w.orders.total("SO-3"),
        _try(r.recover, "RC-1", "SO-2", 1),
        _try(r.close, "RC-1"),
        r.destroy("RC-1"),
        r.close("RC-1"),
        r.info("RC-1"),
    )


def probe_recall_cleared():
    w = _stocked()
    w.lots.hold("TEA", "T1")
    r = w.recalls
    r.start("TEA", ["T1", "T2"])
    return (
        _try(r.start, "TEA", ["T2"]),
        r.close("RC-1", cleared=True),
        w.stock.available("TEA"),
        _try(r.destroy, "RC-1"),
    )


def probe_service_scores():
    w = _queue()
    w.shipping.fulfil("SO-1")
    w.advance(8)
    return (
        w.metrics.scores(),
        w.shipping.fulfil("SO-2"),
        w.metrics.cycle_time(),
        w.metrics.trend("in_full", "2024-02-25", "2024-02-26", by="day"),
    )


def probe_service_agreement():
    w = _billed()
    w.desk.order("BO", {"CAM": 1}, due=w.today)
    w.metrics.agree("BO", {"perfect": 75, "on_time": 50}, penalty={1: 10, 11: 30})
    w.advance()
    return (
        w.metrics.breaches("BO"),
        _try(w.metrics.breaches, "ANN"),
        w.metrics.availability("PAN", "2024-02-21", w.today),
    )


def probe_check_characters():
    return (
        [add_check("5820-4719", s) for s in ("gtin", "luhn", "mod11", "mod43", "mod97", "postal")],
        add_check("mvlu 417209", "container"),
        [is_valid(t, "mod97") for t in ("WH5", "79444", "")],
        _try(add_check, "1", "postal"),
        sscc("40123456", 77, 3),
    )


def probe_barcode_text():
    f = {
        "order": "so-4",
        "lot": "b7",
        "expires": "2031-02-09",
        "grams": 42,
        "sscc": sscc("401234", 5),
    }
    return (
        encode_elements(f),
        encode_elements(f, readable=False),
        decode_elements(encode_elements(f, readable=False)),
    )


def probe_bad_barcode_text():
    return (
        [
            _try(decode_elements, t)
            for t in (
                "",
                "(17)280200",
                "(37)x",
                "(37)0",
                "(21)A(21)A",
                "0112",
                "(01)00000000000001",
            )
        ],
        _try(encode_elements, {}),
    )


def probe_parcel_labels():
    w = _billed()
    return (
        _try(w.labels.codes, "SH-1"),
        w.labels.set_prefix("7612345"),
        w.labels.codes("SH-2"),
        w.labels.parcel(w.labels.codes("SH-1")[0], width=14),
        _try(w.labels.find, "1"),
        w.labels.bin("P3", width=9),
        render_label(["", None], 4),
    )


def probe_scanned_receipt():
    w = _buying()
    w.items.add_barcode("TEA", "4006381333931")
    w.purchasing.order("BOLT", {"TEA": 5})
    text = w.labels.lot("4006381-333931", "T1")
    return (
        text,
        w.labels.receive("PO-1", text + "(37)4"),
        _try(w.labels.receive, "PO-1", "(10)T1"),
    )


def probe_delimited_files():
    return (
        read_delimited('\ufeffA b|c\n "x |"p|""q""\nr" \n\n1||\n'),
        write_delimited([{"a": "x;y"}, {"b": 0, "a": " "}], separator=";"),
        [_try(read_delimited, t) for t in ("", "a,,b", "a,a", 'a\n"b"c', 'a\n"', "a\n1,2")],
    )


def probe_fixed_width_lines():
    r = RecordLayout("a:A5 n:N4 d:D f:F", "Z")
    return (
        r.width,
        r.format({"a": "x   y z1", "n": -12, "d": "2024-02-29", "f": 0}),
        [_try(r.parse, t) for t in ("Z ab    7 ", "Q", "Zabcde1x", "Z" * 20)],
        _try(r.format, {"n": -1000}),
        [_try(RecordLayout, s) for s in ("", "a:X", "a:D a:F")],
    )


def probe_order_files():
    w = _trading()
    text = "Ref;SKU;Quantity;Customer;Priority;Partial\n"
    text += "a;NUT;2 bags;ann;2;n\nb;PAN;1;;x\n\nc;TEA;1;;1\nA;TEA;3\nc;NUT;1;;2\nd;CAM;1"
    return (
        w.imports.orders(text),
        w.exports.orders(),
        w.imports.order_for("d"),
        _try(w.imports.order_for, "b"),
    )


def probe_data_files():
    w = _trading()
    return (
        w.imports.prices(w.pricing.add_list("L"), "sku,price,minimum\nNUT,0.3,1 box\nX,1"),
        w.pricing.price("BO", "NUT", 24),
        w.imports.stock("sku,quantity,lot,bin\nTEA,2,N,K1\nTEA,1"),
        w.stock.where("TEA"),
        _try(w.imports.stock, "sku\nNUT"),
    )


def probe_dispatch_advice():
    text = _sold().exports.advice("SH-1")
    return (
        text[:48],
        read_advice(text),
        [_try(read_advice, t) for t in (text[:40], text[:-2] + "9", text.replace("LNUT", "L   "))],
    )


def probe_stock_feed():
    w = _stocked()
    return (
        w.exports.feed("a", buffer=4),
        w.orders.create({"TEA": 20, "NUT": 1}),
        w.exports.feed("A", buffer=4),
        w.exports.feed("b", site="EAST"),
    )


def probe_customs_declaration():
    w = _abroad()
    c = w.customs
    return (
        c.info(c.declare("SH-2")),
        c.paper("CD-1"),
        c.statistics(),
        _try(c.declare, "SH-2"),
        _try(c.declare, "SH-1"),
    )


def probe_customs_estimates():
    w = _abroad()
    w.duties.set_threshold("CH", 830)
    w.duties.set_rate("US", "7323", banned=True)
    return (
        [
            _try(w.customs.estimate, c, n, freight=777)
            for c in ("CH", "US")
            for n in ({"TEA": 2}, {"TEA": 3, "PAN": 1}, {"NUT": 1})
        ],
        format_commodity("0902100010"),
        _try(format_commodity, "09021"),
    )


def probe_offer_percent():
    return (
        _offer("percent", 17, skus=["PAN", "TEA"]),
        _offer("percent", 17, since="2024-02-27")["savings"],
    )


def probe_credit_limit():
    w = _billed()
    return (
        w.receivables.headroom("BO"),
        [w.orders.status(w.desk.order("BO", {"CAM": 1})) for _ in range(3)],
        w.receivables.exposure("BO"),
        w.receivables.headroom("ANN"),
    )


def probe_statement_period():
    w = _billed()
    w.advance(3)
    w.payments.receive("BO", "12.5")
    w.credits.allow("IN-2", 333)
    return (
        w.receivables.statement("BO", since=w.today),
        w.receivables.statement("BO", until="2024-02-28"),
    )


def probe_payment_order():
    w = _billed()
    w.advance(6)
    w.invoices.issue(w.shipping.fulfil(w.desk.order("ANN", {"PAN": 1})))
    return (w.payments.info(w.payments.receive("ANN", 4750)), w.receivables.ageing("ANN"))


def probe_subscription_on_stop():
    w = _trading()
    w.subscriptions.start("BO", {"NUT": 1}, "daily")
    w.customers.stop("BO")
    w.advance(2)
    return (
        w.subscriptions.run(),
        w.subscriptions.info("SB-1"),
        _try(w.subscriptions.start, "ANN", {"NUT": 1}, "daily", first="2024-02-27"),
    )


def probe_labour_for_transfer():
    w = _stocked()
    w.transfers.send("NUT", 33, "HUB", "WEST")
    w.roster.hire("DI", "22:00-22:05", site="WEST", wage=1999)
    return (w.labour.plan("2024-02-28", site="WEST"), w.labour.workload(w.today, site="WEST"))


def probe_free_goods_declared():
    w = _abroad()
    w.customers.assign(w.orders.create({"PAN": 2}, discount=100), "BO")
    return w.customs.info(w.customs.declare(w.shipping.fulfil("SO-3", service="VAN"), "DDP"))


def probe_recall_after_return():
    w = _sold()
    w.returns.receive(w.returns.authorise("SO-1", "TEA", 2))
    return (
        w.recalls.notices(w.recalls.start("TEA", ["T2"])),
        w.recalls.info("RC-1"),
        _try(w.recalls.start, "TEA", []),
    )
