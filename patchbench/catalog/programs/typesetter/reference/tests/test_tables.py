import pytest

from typesetter import LayoutError, lint, to_text


def table(rows, arguments="", **options):
    return to_text(f"@table {arguments}\n{rows}\n@end", **options).split("\n")


def test_price_list_has_a_header():
    lines = table("| a | bb |\n|---|---|\n| ccc | d |", '"Cost"')
    assert lines[:3] == ["Table 1: Cost", "+-----+----+", "| a   | bb |"]
    assert lines[3:] == ["+=====+====+", "| ccc | d  |", "+-----+----+"]


def test_columns_take_their_alignment():
    source = "| a | b | c |\n| xxxx | xxxx | xxxx |"
    lines = table(source, "align=rc")
    assert lines[1] == "|    a |  b   | c    |"


def test_amounts_line_up_on_the_point():
    source = "| 1.25 |\n| $30 |\n| 4.5 |\n| n/a |"
    lines = table(source, "align=d")
    assert lines[1::2] == ["|   1.25 |", "| $30    |", "|   4.5  |", "|    n/a |"]


def test_header_spans_two_columns():
    source = "| H | < |\n|---|\n| aa | bb |"
    lines = table(source)
    assert lines == ["+---------+", "|    H    |", "+====+====+", "| aa | bb |", "+----+----+"]


def test_wide_span_stretches_its_columns():
    source = "| abcdefgh | < |\n| a | b |"
    result = table(source)[1::2]
    assert result == ["| abcdefgh |", "| a   | b  |"]


def test_tall_cell_runs_through_the_rule():
    source = "| a b c d | x |\n| ^ | y |"
    lines = table(source, "widths=1")
    assert lines[1:] == ["| a | x |", "| b +---+", "| c | y |", "| d |   |", "+---+---+"]


def test_block_of_four_cells_is_merged():
    source = "| x | a | < |\n| y | ^ | ^ |"
    lines = table(source)
    assert lines[1:4] == ["| x | a     |", "+---+       |", "| y |       |"]


def test_narrow_page_wraps_the_long_column():
    source = "| id | aaa bbb ccc |"
    lines = table(source, width=16)
    assert lines[1:3] == ["| id | aaa bbb |", "|    | ccc     |"]


def test_squeeze_is_shared_in_proportion():
    source = "| aa aa aa | bb bb |"
    lines = table(source, width=17)
    assert lines[0] == "+--------+------+"


def test_long_words_are_cut_as_a_last_resort():
    source = "| abcdefg | xyz |"
    lines = table(source, width=13)
    assert lines[1:3] == ["| abcd | xy |", "| efg  | z  |"]


def test_shares_fill_the_width():
    source = "| a | b | c |"
    result = table(source, "widths=2,*,2*", width=23)[0]
    assert result == "+----+------+---------+"


def test_percentage_is_taken_from_the_room():
    result = table("| a | b |", "widths=50%,auto", width=20)[0]
    assert result == "+--------+---+"
    assert table("| a |", "widths=1%", width=20)[0] == "+---+"


def test_table_needs_a_column_for_each_cell():
    assert table("| a | b | c |", width=13)[1] == "| a | b | c |"
    with pytest.raises(LayoutError):
        table("| a | b | c |", width=12)


def test_bars_can_appear_in_cells():
    source = r"| a\|b | `c|d` | [link:u|t] |"
    result = table(source)[1]
    assert result == "| a|b | `c|d` | t <u> |"


def test_short_row_is_filled_and_reported():
    result = table("| a | b |\n| c |")[3]
    assert result == "| c |   |"
    assert lint("@table\n| a | b |\n  | c |\n@end")[0][1:5] == (3, 3, "warning", "short-row")


def test_impossible_merges_are_located():
    bad = ["| < |", "| ^ |", "| a |\n|---|\n| ^ |", "| a | < |\n| ^ | b |"]
    places = [lint(f"@table\n{rows}\n@end")[0][1:3] for rows in bad]
    assert places == [(2, 3), (2, 3), (4, 3), (3, 7)]


def test_malformed_rows_are_refused():
    bad = ["a |", "| a", "|", "", "|---|\n| a |", "| a |\n|---|\n|---|"]
    result = [lint(f"@table\n{rows}\n@end")[0].code for rows in bad]
    assert result == ["syntax"] * 6


def test_malformed_column_settings_are_refused():
    bad = ["align=ll", "align=x", "widths=1,1", "widths=0", "float=up"]
    result = [lint(f"@table {text}\n| a |\n@end")[0].code for text in bad]
    assert result == ["syntax"] * 5
