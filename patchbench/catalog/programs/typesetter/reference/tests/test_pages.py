import pytest

from typesetter import LayoutError, SettingsError, parse, to_pages


def pages(source, height=4, **options):
    return ["/".join(p) for p in to_pages(source, height=height, width=20, footer="", **options)]


def rows(letters):
    return "\\\n".join(letters) + "\n\n"


def test_short_letter_fills_one_numbered_page():
    result = to_pages("hi", height=6, width=11)
    assert result == [["hi", "", "", "", "", "     1"]]
    assert to_pages("", height=4, footer="") == [["", "", "", ""]]


def test_blank_line_vanishes_at_the_top():
    source = rows("abcd") + "e"
    result = pages(source)
    assert result == ["a/b/c/d", "e///"]


def test_last_line_is_not_left_alone():
    result = pages(rows("abcde"))
    assert result == ["a/b/c/", "d/e//"]
    assert pages(rows("abcde"), widows=1) == ["a/b/c/d", "e///"]


def test_first_line_is_not_left_alone():
    result = pages(rows("ab") + rows("cde"))
    assert result == ["a/b//", "c/d/e/"]
    assert pages(rows("ab") + rows("cde"), orphans=1) == ["a/b//c", "d/e//"]


def test_impossible_limits_still_fill_the_page():
    source = "abcde"
    result = pages(rows(source), widows=4)
    assert result == ["a/b/c/d", "e///"]


def test_forced_breaks_make_no_blank_pages():
    source = "@pagebreak\na\n@pagebreak\n@pagebreak\nb\n@pagebreak"
    result = pages(source)
    assert result == ["a///", "b///"]


def test_each_chapter_starts_a_page():
    source = "= A\n== B\n= C"
    result = pages(source, 8, section_breaks=True)
    assert result == ["1 A/===//1.1 B/-----///", "2 C/===//////"]


def test_heading_follows_its_text():
    result = pages("a\n=* H\n" + rows("bc"), 6)
    assert result == ["a/////", "H/=//b/c/"]
    assert pages("a\n=* H\n" + rows("bcde"), 7) == ["a//H/=//b/c", "d/e/////"]


def test_run_of_headings_moves_together():
    source = "a\n===* G\n===* H\nb"
    result = pages(source, 6)
    assert result == ["a/////", "G//H//b/"]


def test_heading_stays_if_no_page_holds_both():
    source = "a\n===* H\n@keep\n" + rows("bcd") + "@end"
    result = pages(source)
    assert result == ["a//H/", "b/c/d/"]


def test_kept_block_moves_whole():
    result = pages("a\n@keep\n" + rows("bcde") + "@end")
    assert result == ["a///", "b/c/d/e"]
    assert pages("a\n@keep\n" + rows("bcdef") + "@end") == ["a//b/c", "d/e/f/"]


def test_panel_title_stays_with_its_body():
    source = rows("ab") + "@note\nc\n@end"
    result = pages(source)
    assert result == ["a/b//", "Note/| c//"]


def test_footnote_sits_at_the_foot():
    source = "a[fn:x]"
    result = pages(source, 5)
    assert result == ["a[^1]///----------/[^1] x"]


def test_line_moves_on_with_its_footnote():
    result = pages("a\n\nb[fn:x]")
    assert result == ["a///", "b[^1]//----------/[^1] x"]
    assert pages("a\n\nb[fn:x]", 5) == ["a//b[^1]/----------/[^1] x"]


def test_long_footnote_continues_overleaf():
    source = "a[fn:x\\\ny\\\nz]\n\nb"
    result = pages(source)
    assert result == ["a[^1]/----------/[^1] x/     y", "b//----------/     z"]


def test_figure_floats_to_the_top():
    source = "a\n@table float=top\n|x|\n@end"
    result = pages(source, 5)
    assert result == ["+---+/| x |/+---+//a"]


def test_figure_sinks_above_the_footnotes():
    source = "@figure float=bottom\nF\n@end\na[fn:x]"
    result = pages(source, 6)
    assert result == ["a[^1]///         F/----------/[^1] x"]


def test_text_flows_past_a_waiting_float():
    source = "a\n@table float=top\n|x|\n@end\nb"
    result = pages(source)
    assert result == ["a//b/", "+---+/| x |/+---+/"]


def test_floats_keep_their_order():
    source = 'a\n@table "T" label=t float=top\n|x|\n@end\n@figure "F" label=f float=top\ny\n@end'
    doc = parse(source + "\n@pagebreak\n= H {#h}", footer="")
    assert doc.page_numbers(height=5) == {"t": 2, "f": 3, "h": 4}
    assert doc.page_numbers(height=9) == {"t": 1, "f": 1, "h": 2}


def test_oversized_float_is_set_in_place():
    source = "a\n@table float=top\n|x|\n|y|\n@end"
    result = pages(source)
    assert result == ["a//+---+/| x |", "+---+/| y |/+---+/"]


def test_heading_looks_past_a_float():
    source = "a\n===* H\n@table float=top\n|x|\n@end\nb"
    result = pages(source, 5)
    assert result == ["a//H//b", "+---+/| x |/+---+//"]


def test_contents_show_pages_after_dots():
    source = "@contents\n@pagebreak\n= A\n== B\nx"
    result = pages(source, 8, first_page=9)
    assert result[0] == "1 A ............. 10/  1.1 B ......... 10//////"


def test_long_contents_entry_wraps_before_the_page():
    source = "@contents\n@pagebreak\n= aaaaaa bbbbbb c"
    result = pages(source)
    assert result[0] == "1 aaaaaa bbbbbb/  c .............. 2//"


def test_reference_names_a_later_page():
    source = "[page:i] [page:x]\n@pagebreak\n+ z {#i}"
    result = pages(source, page_style="roman")
    assert result[0] == "page ii ??///"


def test_index_joins_consecutive_pages():
    source = "a[index:k]\n@pagebreak\n[index:k]\n\nb\n@pagebreak\nc\n@pagebreak\nd[index:k]\n@index"
    result = pages(source)[3]
    assert result == "d//K/k, 1–2, 4"


def test_running_head_follows_the_chapters():
    source = "= A\n= B\n@pagebreak\nx\n@pagebreak\n= C"
    result = to_pages(source, header="{section}||{page}/{pages}", width=10, height=12)
    assert [page[0] for page in result] == ["1 A    1/3", "2 B    2/3", "3 C    3/3"]


def test_subsection_ends_with_its_chapter():
    source = "@title T\n= A\n== B\n@pagebreak\nx\n@pagebreak\n= C"
    result = to_pages(source, footer="{title}:{subsection}", height=14)
    assert [page[-1] for page in result] == ["T:1.1 B", "T:1.1 B", "T:"]


def test_facing_pages_are_mirrored():
    result = to_pages(
        "a\n@pagebreak\nb", footer="L|c|{page}", mirror=True, width=11, height=6, margin=1
    )
    assert [page[-1] for page in result] == [" L    c    1", " 2    c    L"]
    assert result[0][:2] == [" a", ""]


def test_crowded_running_head_gives_way():
    assert to_pages("", footer="abcdef|x|1", width=11, height=6)[0][-1] == "abcdef x  1"
    assert to_pages("", footer="|x|abcdef", width=11, height=6)[0][-1] == "   x abcdef"
    assert to_pages("", footer="abcdefghijk||12", width=10, height=6)[0][-1] == "abcdef… 12"


def test_impossible_page_designs_are_refused():
    with pytest.raises(LayoutError):
        to_pages("a", height=7, header="h")
    with pytest.raises(SettingsError):
        to_pages("a", header="{date}")
    with pytest.raises(SettingsError):
        to_pages("a", header="a|b|c|d")
