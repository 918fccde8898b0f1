import pytest
from spreadsheet import CycleError, FormulaError, Sheet, expand, format_name, parse_name


def sheet_of(**cells):
    sheet = Sheet()
    for name, content in cells.items():
        sheet.set(name, content)
    return sheet


def results(*formulas, **cells):
    sheet = sheet_of(**cells)
    values = []
    for formula in formulas:
        sheet.set("Z9", "=" + formula)
        values.append(sheet.get("Z9"))
    return values


def test_columns_go_on_after_z():
    assert [parse_name(name) for name in ("a1", "Z2", "AB10")] == [(1, 1), (26, 2), (28, 10)]
    assert [format_name(column, 1) for column in (1, 26, 28)] == ["A1", "Z1", "AB1"]


def test_bad_names_are_refused():
    for call, *arguments in (
        (parse_name, "A0"),
        (Sheet().get, "1A"),
        (format_name, 0, 1),
        (format_name, 1, 0),
    ):
        with pytest.raises(ValueError):
            call(*arguments)


def test_rectangles_run_row_by_row():
    assert expand("B3", "A4") == ["A3", "B3", "A4", "B4"]


def test_operators_keep_their_precedence():
    assert results("1 + 2*3", "(1+2)*3", "8-2-1", "9/2/1.5", "-2*-3+1") == [7, 9, 5, 3, 7]


def test_comparisons_give_one_or_zero():
    assert results("2>1+1", "2>=2", "1<>2", "1=2", "1<2", "3<=2") == [0, 1, 1, 0, 1, 0]


def test_malformed_formulas_change_nothing():
    sheet = sheet_of(A1=1)
    for formula in ("=1+", "=(1", "=1 2", "=SUM 1)", "=SUM(1", "=B1:2", "=B0:B1"):
        with pytest.raises(FormulaError):
            sheet.set("A1", formula)
    assert sheet.content("a1") == 1


def test_ranges_skip_text_and_gaps():
    formulas = ("sum(A1:A4, 10, 1)", "MIN(A1:A4)", "MAX(A1:A4)", "AVERAGE(A1:A4)", "COUNT(A1:A4)")
    assert results(*formulas, A1=0, A2="n/a", A4=5) == [16, 0, 5, 2.5, 2]


def test_empty_cells_count_as_nothing():
    assert results("A1+1", "MAX(A1:A2)", "AVERAGE(A1:A2)") == [1, 0, "#DIV/0!"]


def test_only_the_chosen_branch_is_evaluated():
    assert results("IF(2, 5, 1/0)", "IF(0, 1/0, 6)", "IF(1, 2)") == [5, 6, "#VALUE!"]


def test_misuse_gives_an_error_value():
    assert results("NOPE(1)", "A1*2", "B1:B2", A1="x") == ["#NAME?", "#VALUE!", "#VALUE!"]


def test_first_error_spreads():
    assert results("A1+A2", "SUM(A2:A3)", A1="=1/0", A2="=F(1)") == ["#DIV/0!", "#NAME?"]


def test_changes_reach_readers_in_the_right_order():
    sheet = sheet_of(C1="=A1+A2", A2="=A1*2", B2="=A2+C1", D1="=A1*0")
    assert sheet.set("a1", 5) == ["A1", "C1", "A2", "B2"]
    assert sheet.get("b2") == 25
    assert sheet.dependents("a1") == ["C1", "D1", "A2", "B2"]


def test_overwritten_formula_stops_following():
    sheet = sheet_of(A1=1, B1="=A1", C1="=SUM(B1:B2)")
    assert sheet.set("B1", None) == ["B1", "C1"]
    assert sheet.set("A1", 2) == ["A1"]
    assert sheet.dependents("A1") == []
    assert sheet.get("B1") is None


def test_cycles_are_refused():
    sheet = sheet_of(A1=1, B1="=A1", C1="=B1")
    for formula in ("=A1", "=SUM(C1:C2)"):
        with pytest.raises(CycleError):
            sheet.set("A1", formula)
    assert sheet.content("A1") == 1


def test_copied_formula_moves_its_references():
    sheet = sheet_of(B2="=sum(a1:A2) + 1", B4=7, A1="see A2")
    assert sheet.copy("B2", "C5") == ["C5"]
    assert (sheet.content("C5"), sheet.get("C5")) == ("=sum(B4:B5) + 1", 8)
    sheet.copy("A1", "D1")
    assert sheet.get("D1") == "see A2"
    with pytest.raises(ValueError):
        sheet.copy("B2", "B1")
