import pytest

from warehouse import InvalidInput, Warehouse, render_table


def shop():
    return Warehouse("2025-03-03", bins=["B1"], items=["A", "B"])


def test_table_lines_up_its_columns():
    rows = [[10, "x"], [2, None]]
    text = render_table([">N", "Name"], rows, footer=[12, "all"])
    assert text.split("\n") == [" N  Name", "--  ----", "10  x", " 2", "--  ----", "12  all"]


def test_long_cells_are_cut():
    assert render_table(["Name"], [["abcde"]], max_width=4) == "Name\n----\nabc~"
    assert render_table(["N"], [["ab"]], max_width=1) == "N\n-\n~"
    with pytest.raises(InvalidInput):
        render_table(["Name"], [[1, 2]])


def test_csv_quotes_awkward_cells():
    rows = [["1,2", '5" nail']]
    text = render_table([">A", "B"], rows, style="csv")
    assert text == 'A,B\n"1,2","5"" nail"'


def test_stock_report_shows_what_is_owed():
    w = shop()
    w.stock.add("A", 2)
    w.orders.allocate(w.orders.create({"A": 3}))
    assert w.reports.stock(style="csv") == "SKU,Name,On hand,Reserved,Available,Owed\nA,A,2,2,0,1"


def test_valuation_ends_with_a_total():
    w = shop()
    w.stock.add("A", 2, cost=150)
    lines = w.reports.valuation().split("\n")
    assert lines[0::2] == [
        "SKU    Units  Cost  Value",
        "A          2  1.50   3.00",
        "Total" + " " * 16 + "3.00",
    ]


def test_pick_list_speaks_in_packs():
    w = shop()
    w.stock.add(w.items.add("C", packs={"box": 4}), 9)
    w.orders.allocate(w.orders.create({"C": 9}))
    assert (
        w.reports.pick_list(w.waves.plan(), style="csv")
        == "Task,Bin,SKU,Lot,Take\n1,B1,C,,2 box + 1 each"
    )


def test_packing_slip_says_what_follows():
    w = shop()
    w.stock.add("A", 2)
    sh = w.shipping.fulfil(w.orders.create({"A": 2, "B": 1}))
    assert w.reports.packing_slip(sh, style="csv") == "SKU,Name,Sent,To follow\nA,A,2,0\nB,B,0,1"


def test_stock_card_runs_on_from_the_opening_balance():
    w = shop()
    w.stock.add("A", 5)
    w.advance()
    w.stock.add("A", 2)
    w.stock.remove("A", 3, "B1")
    assert w.reports.stock_card("A", since=w.today, style="csv").split("\n")[1:] == [
        "2025-03-04,add,B1,+2,7",
        "2025-03-04,remove,B1,-3,4",
    ]


def test_bin_report_marks_blocked_bins():
    w = shop()
    w.stock.add("A", 2, w.layout.add_bin("K", kind="bulk", max_units=3))
    w.layout.block("B1")
    assert w.reports.bins(style="csv") == "Bin,Kind,Units,Full\nB1,blocked,0,\nK,bulk,2,67%"


def test_found_stock_is_a_negative_expense():
    w = shop()
    w.stock.add("A", 2, cost=40)
    w.counts.record(w.counts.start(["B1"]), "B1", "A", 3)
    w.counts.post("CC-1")
    assert w.reports.expenses(style="csv") == "Heading,Amount\nshrinkage,(0.40)\nTotal,(0.40)"
