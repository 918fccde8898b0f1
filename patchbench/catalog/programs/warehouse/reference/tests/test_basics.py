import pytest

from warehouse import (
    Calendar,
    Duplicate,
    InvalidInput,
    NotFound,
    Warehouse,
    apportion,
    cents,
    check_digit,
    expand_serials,
    format_money,
    grams,
    millilitres,
    millimetres,
)


def shop():
    return Warehouse("2025-03-03", bins=["B1"])


def test_codes_ignore_case_and_padding():
    w = shop()
    assert w.items.add(" mug ") == "MUG"
    w.stock.add("Mug", 2, "b1")
    assert w.stock.contents("B1") == [("MUG", None, 2)]
    with pytest.raises(Duplicate):
        w.items.add("MUG")
    with pytest.raises(NotFound):
        w.items.info("CUP")


def test_malformed_codes_are_refused():
    w = shop()
    assert w.items.add("X" * 24) == "X" * 24
    with pytest.raises(InvalidInput):
        w.items.add("X" * 25)
    with pytest.raises(InvalidInput):
        w.items.add(7)


def test_time_only_runs_forwards():
    w = shop()
    w.advance()
    w.advance(0)
    assert w.today == "2025-03-04"
    w.advance("2025-04-01")
    assert w.today == "2025-04-01"
    with pytest.raises(InvalidInput):
        w.advance(-1)


def test_impossible_dates_are_refused():
    w = shop()
    with pytest.raises(InvalidInput):
        w.advance("2025-04-31")
    with pytest.raises(InvalidInput):
        w.advance("tomorrow")
    with pytest.raises(InvalidInput):
        w.journal.events(since="2025-03-04", until="2025-03-03")


def test_prices_are_typed_as_text():
    assert [cents("1,250.5"), cents(" 3 "), cents("0.07"), cents(0)] == [125050, 300, 7, 0]
    with pytest.raises(InvalidInput):
        cents("1.234")
    with pytest.raises(InvalidInput):
        cents(-1)


def test_losses_are_printed_in_brackets():
    assert format_money(123405) == "1,234.05"
    assert format_money(-1) == "(0.01)"
    assert format_money(0) == "0.00"


def test_a_shared_bill_adds_up():
    assert apportion(100, [1, 1, 1]) == [34, 33, 33]
    assert apportion(10, [1, 0, 2]) == [3, 0, 7]
    with pytest.raises(InvalidInput):
        apportion(5, [0, 0])


def test_imperial_measures_are_converted():
    assert [grams("1 lb"), grams("2 OZ"), grams("1.5kg"), grams("0.5 g")] == [454, 57, 1500, 1]
    assert [millimetres("12 in"), millimetres("2.5 cm"), millimetres("1 m")] == [305, 25, 1000]
    assert [millilitres("0.75 l"), millilitres("2 m3")] == [750, 2000000]


def test_nonsense_measures_are_refused():
    with pytest.raises(InvalidInput):
        grams("3 cm")
    with pytest.raises(InvalidInput):
        grams("heavy")
    with pytest.raises(InvalidInput):
        grams(True)


def test_item_card_shows_defaults():
    w = shop()
    w.items.add("A")
    info = w.items.info("A")
    assert (info["name"], info["price"], info["weight"], info["volume"]) == ("A", 0, 0, 0)
    assert (info["packs"], info["tracking"], info["active"]) == ({"each": 1}, "none", True)


def test_item_size_is_turned_longest_side_first():
    w = shop()
    w.items.add("A", size=(11, "3 cm", 20))
    assert w.items.info("A")["size"] == (30, 20, 11)
    assert w.items.info("A")["volume"] == 7
    with pytest.raises(InvalidInput):
        w.items.add("B", size=(1, 2))


def test_pallets_are_counted_in_cases():
    w = shop()
    w.items.add("A", packs={"box": 6, "Pallet": "10 boxes"})
    w.stock.add("A", "2 Pallets + 0.5 box + 8")
    assert w.stock.on_hand("A") == 131
    assert w.items.describe("A", 131) == "2 pallet + 1 box + 5 each"
    assert w.items.describe("A", 0) == "0 each"


def test_part_of_a_unit_cannot_be_stocked():
    w = shop()
    w.items.add("A", packs={"box": 5})
    assert w.items.count("A", "0 box") == 0
    with pytest.raises(InvalidInput):
        w.stock.add("A", "0.5 box")
    with pytest.raises(InvalidInput):
        w.stock.add("A", 0)
    with pytest.raises(InvalidInput):
        w.stock.add("A", "1 crate")
    with pytest.raises(InvalidInput):
        w.stock.add("A", "box")


def test_bad_item_settings_define_nothing():
    w = shop()
    with pytest.raises(InvalidInput):
        w.items.add("A", packs={"each": 2})
    with pytest.raises(InvalidInput):
        w.items.add("A", packs={"b2": 2})
    with pytest.raises(InvalidInput):
        w.items.add("A", shelf_life=5)
    assert w.items.search() == []


def test_search_hides_discontinued_items():
    w = shop()
    w.items.add("M2", "Blue mug")
    w.items.add("M1", "Red Mug")
    assert w.items.search("MUG blue") == ["M2"]
    w.items.discontinue("M2")
    assert w.items.search("mug") == ["M1"]
    assert w.items.search("mug", discontinued=True) == ["M1", "M2"]


def test_scanning_cases_and_singles():
    w = shop()
    w.items.add("A", packs={"case": 12})
    w.items.add_barcode("A", "1234 5670")
    w.items.add_barcode("A", "123456789012", "case")
    assert w.items.scan(["12345670", "0-123456789012", "12345670"]) == {"A": 14}
    with pytest.raises(Duplicate):
        w.items.add_barcode("A", "00000012345670")


def test_misread_barcodes_are_caught():
    w = shop()
    assert [check_digit("1234567"), check_digit("12345678901")] == [0, 2]
    with pytest.raises(InvalidInput):
        w.items.scan(["12345671"])
    with pytest.raises(InvalidInput):
        w.items.scan(["123"])
    with pytest.raises(NotFound):
        w.items.scan(["12345670"])


def test_working_days_skip_weekends_and_holidays():
    c = Calendar(holidays=["2025-03-10"])
    assert c.add("2025-03-07", 1) == "2025-03-11"
    assert c.add("2025-03-11", -2) == "2025-03-06"
    assert c.add("2025-03-08", 0) == "2025-03-11"


def test_yearly_holiday_comes_back():
    c = Calendar(holidays=["12-25"])
    assert [c.is_open("2025-12-25"), c.is_open("2026-12-25")] == [False, False]
    assert c.between("2025-12-22", "2025-12-29") == 4
    assert c.between("2025-12-29", "2025-12-22") == -4


def test_weekend_shift_wraps_round_the_week():
    c = Calendar("Sat-Mon, wed")
    assert [c.add("2025-03-03", n) for n in (1, 2, 3)] == ["2025-03-05", "2025-03-08", "2025-03-09"]
    with pytest.raises(InvalidInput):
        Calendar("mon-fry")


def test_serial_ranges_keep_their_padding():
    assert expand_serials("sn08..SN10, x") == ["SN08", "SN09", "SN10", "X"]
    assert expand_serials(["A1..A1"]) == ["A1"]
    with pytest.raises(Duplicate):
        expand_serials("A1..A3,A2")


def test_broken_serial_ranges_are_refused():
    with pytest.raises(InvalidInput):
        expand_serials("A3..A1")
    with pytest.raises(InvalidInput):
        expand_serials("A1..B2")
    with pytest.raises(InvalidInput):
        expand_serials("A..B")
