import pytest
from buggy_code import Table, format_value, pad, truncate, wrap


def table(headers, *rows):
    result = Table(headers)
    for row in rows:
        result.add_row(row)
    return result


def lines(result, **options):
    return result.render(**options).split("\n")


def test_values_are_written_for_people():
    values = [None, True, False, 0, -12345, 1234.5, "x", (1,)]
    assert [format_value(value) for value in values] == [
        "",
        "yes",
        "no",
        "0",
        "-12,345",
        "1,234.50",
        "x",
        "(1,)",
    ]
    assert format_value(2.26, decimals=1) == "2.3"


def test_spaces_go_where_the_alignment_says():
    assert [pad("ab", 5, align) for align in ("left", "right", "center")] == [
        "ab   ",
        "   ab",
        " ab  ",
    ]
    assert pad("long", 2, "right") == "long"
    with pytest.raises(ValueError):
        pad("ab", 5, "middle")


def test_cut_text_is_marked():
    assert [truncate("hello", width) for width in (5, 4, 1)] == ["hello", "hel~", "~"]


def test_lines_are_filled_greedily():
    assert wrap("to  be or not to", 5) == ["to be", "or", "not", "to"]
    assert wrap("a\n\nb c", 9) == ["a", "", "b c"]


def test_long_words_are_cut():
    assert wrap("a abcdefghi j", 4) == ["a", "abcd", "efgh", "i j"]
    assert wrap("abcd", 2) == ["ab", "cd"]


def test_width_must_be_positive():
    for function in (wrap, truncate):
        with pytest.raises(ValueError):
            function("", 0)


def test_text_goes_left_and_numbers_right():
    assert lines(table(["item", "n"], ["tea", 1200], ["coffee", 5])) == [
        "item   |     n",
        "-------+------",
        "tea    | 1,200",
        "coffee |     5",
    ]


def test_mixed_and_boolean_columns_go_left():
    assert lines(table(["code", "okay"], [7, True], ["n/a", False]))[2:] == [
        "7    | yes",
        "n/a  | no",
    ]


def test_table_without_rows_has_a_header():
    assert table(["a", "bb"]).render() == "a | bb\n--+---"


def test_short_rows_are_filled_and_copied():
    row = ["x"]
    result = table(["k", "num"], row, ["y", 2])
    row[0] = "changed"
    assert lines(result)[2:] == ["x |", "y |   2"]


def test_bad_shapes_are_refused():
    for arguments in [([],), (["a", "a"],), (["a"], [1, 2])]:
        with pytest.raises(ValueError):
            table(*arguments)


def test_settings_override_the_defaults():
    result = table(["n", "weight"], [1, 2.0], [100, 3.14])
    result.configure("weight", align="center", decimals=1)
    assert lines(result)[2:] == ["  1 |  2.0", "100 |  3.1"]
    result.configure("weight")
    assert lines(result)[2] == "  1 |   2.00"


def test_bad_settings_are_refused():
    for settings in [{"align": "top"}, {"max_width": 0}, {"overflow": "hide"}]:
        with pytest.raises(ValueError):
            table(["a"]).configure("a", **settings)
    with pytest.raises(KeyError):
        table(["a"]).configure("b")


def test_tall_cells_are_top_aligned():
    result = table(["note", "by"], ["red green blue", "me\nyou"])
    result.configure("note", max_width=5)
    assert lines(result)[2:] == ["red   | me", "green | you", "blue  |"]


def test_narrow_columns_can_cut_instead():
    result = table(["country"], ["Peru\nPortugal"])
    result.configure("country", max_width=4, overflow="truncate")
    assert lines(result) == ["cou~", "----", "Peru", "Por~"]


def test_ordering_is_stable_with_blanks_last():
    result = table(["k", "n"], ["a", 2], ["b"], ["c", 0], ["d", 2])
    result.sort_by("n")
    assert [line[0] for line in lines(result)[2:]] == list("cadb")
    result.sort_by("n", descending=True)
    assert [line[0] for line in lines(result)[2:]] == list("adcb")


def test_sums_can_widen_a_column():
    result = table(["k", "n"], ["a", 7], ["b"], ["c", 5])
    assert lines(result, totals=True) == [
        "k |  n",
        "--+---",
        "a |  7",
        "b |",
        "c |  5",
        "--+---",
        "  | 12",
    ]
    assert len(lines(result)) == 5


def test_pipe_tables_escape_their_cells():
    result = table(["a|b", "n", "c"], ["x\ny", 1.25], ["z", 2.0, 0.5])
    result.configure("c", align="center", max_width=1, decimals=1)
    assert result.markdown().split("\n") == [
        "| a\\|b | n | c |",
        "| :-- | --: | :-: |",
        "| x<br>y | 1.25 |  |",
        "| z | 2.00 | 0.5 |",
    ]
