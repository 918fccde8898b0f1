import pytest

from sql_database import DataError, Database, Report, bar_chart


def table(rows):
    return Database().execute(f"SELECT * FROM (VALUES {rows}) AS v (a, b)")


def test_report_ends_with_a_total():
    report = Report(table("('x', 1200), ('y', NULL)"), formats={"b": "number"}, totals="b")
    assert report.text().split("\n") == [
        "a          b",
        "-----  -----",
        "x      1,200",
        "y",
        "-----  -----",
        "Total  1,200",
    ]


def test_markdown_escapes_bars():
    report = Report(table("('x|y', 1)"), headings={"a": "Name"})
    assert report.markdown() == "| Name | b |\n| --- | --: |\n| x\\|y | 1 |"


def test_repeated_groups_are_blank():
    report = Report(table("(1, 2), (1, 2), (3, 2)"), merge=["a", "b"])
    assert report.cells()[1:] == [["1", "2"], ["", ""], ["3", "2"]]


def test_money_and_shares_are_formatted():
    report = Report(table("(-1200, 0.145)"), formats={"a": "accounting:1", "b": "percent"})
    assert report.cells()[1] == ["(1,200.0)", "15%"]


def test_dates_and_flags_are_formatted():
    report = Report(
        table("(DATE '2024-03-05', FALSE)"), formats={"a": "date:DD MON", "b": "flag:y/n"}
    )
    assert report.cells()[1] == ["05 Mar", "n"]


def test_long_text_is_cut():
    report = Report(table("('abcd', NULL), ('abc', 1)"), formats={"a": "cut:3"}, null="-")
    assert report.cells()[1:] == [["ab~", "-"], ["abc", "1"]]


def test_text_cannot_be_summed():
    with pytest.raises(DataError):
        Report(table("('x', 1)"), totals="a").text()
    with pytest.raises(ValueError):
        Report(table("('x', 1)"), formats={"a": "bold"})


def test_bars_are_scaled_to_the_largest():
    result = table("('aa', 8), ('b', -5), ('c', 0), (NULL, 0.1)")
    assert bar_chart(result, "a", "b", width=4) == ["aa   |####", "b    |---", "c    |", "NULL |#"]
