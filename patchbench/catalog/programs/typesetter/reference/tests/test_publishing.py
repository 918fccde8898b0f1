import pytest

from typesetter import (
    LayoutError,
    MailMerge,
    SettingsError,
    booklet,
    booklet_order,
    build_site,
    frame_slides,
    n_up,
    pick_pages,
    site_addresses,
    site_map,
    speaker_notes,
    spreads,
    to_columns,
    to_slides,
)


def test_site_links_cross_pages():
    site = build_site("[ref:a] [ref:b]\n= A {#a}\n== B {#b}", navigation=False)
    assert (
        site["index.html"]
        == '<p><a href="a.html">Section&nbsp;1</a> <a href="a.html#b">Section&nbsp;1.1</a></p>'
    )


def test_home_page_has_a_menu():
    assert build_site("= A")["index.html"].split("\n") == [
        '<ul class="menu">',
        '<li><a href="a.html">1 A</a></li>',
        "</ul>",
        '<nav class="pager"><a href="a.html" rel="next">1 A</a></nav>',
    ]


def test_deep_page_has_a_trail():
    lines = build_site("= A\n== B", split=2, standalone=True)["b.html"].split("\n")
    assert lines[4] == "<title>1.1 B</title>"
    assert (
        lines[7]
        == '<nav class="trail"><a href="index.html">Home</a> / <a href="a.html">1 A</a></nav>'
    )


def test_file_names_never_clash():
    assert site_map("@title T\n= Index") == [(0, "index.html", "T"), (1, "index-2.html", "1 Index")]


def test_anchors_get_addresses():
    assert site_addresses("= A\nx[fn:y]", base="/d/") == {
        "a": "/d/a.html",
        "fn-1": "/d/a.html#fn-1",
    }


def test_deck_opens_with_its_title():
    assert to_slides("@title T\n@author A\n= B\nx\n@note\nsay\n@end") == [
        ("T", ["A"], []),
        ("B", ["x"], ["say"]),
    ]


def test_long_topic_is_continued():
    slides = to_slides("= A\n- a\n- b\n- c\n- d\n- e\n---\nf", height=4)
    assert [(slide.title, len(slide.lines)) for slide in slides] == [
        ("A (1/3)", 4),
        ("A (2/3)", 1),
        ("A (3/3)", 1),
    ]


def test_slides_are_framed():
    assert frame_slides(to_slides("= Long title\nx"), 10)[0][:4] == [
        "+------------+",
        "| Long…  1/1 |",
        "+------------+",
        "| x          |",
    ]


def test_speaker_gets_notes():
    assert speaker_notes(to_slides("= A\n= B\n@note\nsay\n@end")) == "2. B\n----\nsay"


def test_text_runs_down_columns():
    assert to_columns("- a\n- b\n- c\n- d\n- e", width=23, height=4, footer="", rule=True) == [
        ["• a        | • e", "• b        |", "• c        |", "• d        |"]
    ]


def test_columns_can_be_balanced():
    page = to_columns("- a\n" * 8, width=23, height=8, footer="", balance=True)[0]
    assert page[3:5] == ["• a          • a", ""]


def test_page_references_count_whole_pages():
    source = "[page:a]\n@pagebreak\n= A {#a}"
    assert to_columns(source, width=23, header="{section}")[0][:3] == [
        "1 A",
        "",
        "page 1       1 A",
    ]


def test_narrow_columns_are_refused():
    with pytest.raises(LayoutError):
        to_columns("a", width=22)
    with pytest.raises(LayoutError):
        to_columns("```\nabcdefghijk\n```", width=23)


def test_pages_are_picked():
    assert pick_pages([["a"], ["b"], ["c"]], "last-2, odd, 3-") == [
        ["c"],
        ["b"],
        ["a"],
        ["c"],
        ["c"],
    ]
    with pytest.raises(SettingsError):
        pick_pages([["a"]], "2")


def test_booklet_is_padded_with_blanks():
    assert booklet_order(6) == [(None, 1), (2, None), (6, 3), (4, 5)]
    assert booklet_order(5, sheets=1, binding="right") == [(1, 4), (3, 2), (5, None), (None, None)]


def test_booklet_sides_are_printed():
    assert booklet([["a"], ["bb"], ["c"]], gap=1) == [["   a"], ["bb c"]]


def test_first_page_is_on_the_right():
    assert spreads([["a"], ["b"]], gap=2, rule=True) == [[" | a"], ["b|"]]


def test_pages_share_a_sheet():
    assert n_up([["a"], ["b"], ["c"]], 2, 2, order="columns", gap=1) == [["a c", "", "b"]]


def test_letters_are_filtered_and_sorted():
    merge = MailMerge("${merge.index} ${a}", "a,n\nx,2\ny,10\nz,0", where="n > 0", order="-n")
    assert merge.texts() == ["1 y", "2 x"]


def test_missing_field_falls_back():
    assert MailMerge(
        "${a}", [{"a": None}, {"a": "b"}], order="a", variables={"a": "?"}
    ).texts() == ["b", "?"]


def test_household_gets_one_letter():
    assert MailMerge("${h} ${records|length}", "h\nx\ny\nx", group="h").texts() == ["x 2", "y 1"]


def test_incomplete_records_are_found():
    assert MailMerge("a\n${b}", [{"b": 1}, {}]).problems() == [(2, 2)]


def test_duplex_run_numbers_on():
    pages = MailMerge("a", [{}, {}]).pages(duplex=True, continuous=True, footer="{page}", height=6)
    assert [page[-1] for page in pages] == ["1", "", "3", ""]


def test_labels_skip_used_places():
    assert MailMerge("${a}", "a\nx\ny").labels(2, 1, width=10, height=1, skip=1) == [
        ["            x"],
        ["y"],
    ]
    with pytest.raises(LayoutError):
        MailMerge("a\n\nb", [{}]).labels(height=1)
