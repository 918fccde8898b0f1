import pytest

from typesetter import (
    DataError,
    QueryError,
    SettingsError,
    backlinks,
    breadcrumbs,
    broken_links,
    column_total,
    external_links,
    forward_references,
    inventory,
    link_map,
    passages,
    prerequisites,
    read_records,
    section_text,
    section_tree,
    select,
    table_csv,
    table_records,
    table_rows,
)


def test_passages_know_their_place():
    assert passages("a[fn:b]\n= C\n```\nd\n```") == [
        ("paragraph", "a", None, 1),
        ("footnote", "b", None, 1),
        ("heading", "C", "c", 2),
        ("verbatim", "d", "c", 3),
    ]


def test_passages_can_be_narrowed():
    assert passages("a\n= B\n== C\nd", "paragraph", "b") == [("paragraph", "d", "c", 4)]
    with pytest.raises(SettingsError):
        passages("a", ["verse"])


def test_outline_nests():
    assert section_tree("= A\nx\n== B\ny z", depth=1) == [
        {"title": "A", "anchor": "a", "words": 3, "sections": []}
    ]
    assert breadcrumbs("= A\n== B\n== C", "c") == ["A", "C"]


def test_section_prints_with_its_own_notes():
    assert (
        section_text("a[fn:x]\n= B\nc[fn:y]\n== D", "b", subsections=False)
        == "1 B\n===\n\nc[^2]\n\n----------\n[^2] y"
    )
    with pytest.raises(SettingsError):
        section_text("a", "b")


def test_selector_finds_direct_children():
    assert [match.text for match in select("= A\nx\n- y", "section > paragraph")] == ["x"]
    assert [match.text for match in select("= A\nx\n- y", "section paragraph")] == ["x", "y"]


def test_selector_picks_by_place():
    source = "+ a\n+ b {#x}\n\nt\n- c"
    assert select(source, "item:2") == [("item", "b", "2", "x", 2)]
    assert [match.text for match in select(source, "list > item:last, item:first")] == [
        "a",
        "b",
        "c",
    ]


def test_selector_tests_attributes():
    source = "= Café {#c}\n== B\n[link:http://x] `k`"
    assert [match.text for match in select(source, 'section[text~="CAFE"][label], code')] == [
        "Café",
        "k",
    ]
    assert [
        match.line for match in select(source, "link[url^=http], section[label!=c][level=2]")
    ] == [2, 3]


def test_bad_selectors_are_refused():
    with pytest.raises(QueryError):
        select("a", "verse")
    with pytest.raises(QueryError):
        select("a", "item[size]")
    with pytest.raises(QueryError):
        select("a", "item >")


def test_inventory_counts_kinds():
    assert inventory("= A {#a}\n- *b* [ref:a]") == {
        "item": 1,
        "list": 1,
        "paragraph": 1,
        "reference": 1,
        "section": 1,
        "strong": 1,
    }


def test_references_link_sections():
    source = "= A {#a}\n[ref:i]\n= B\n+ [ref:c] {#i}\n= C {#c}\n[ref:a, c]"
    assert link_map(source) == {"a": ["b"], "b": ["c"], "c": ["a"]}
    assert prerequisites(source, "b") == ["a", "c"]


def test_opening_text_can_refer():
    source = "[ref:b]\n= A {#a}\n= B {#b}\n[ref:a]"
    assert backlinks(source, "a") == ["b"]
    assert forward_references(source) == [(None, "b")]


def test_links_are_audited():
    source = "[link:u] [link:u]\n= A\n[link:u] [link:#a] [link:#z]"
    assert external_links(source) == {"u": [None, "a"]}
    assert broken_links(source) == [(3, "#z")]


def test_table_is_read_as_records():
    source = "@table\n| k | v |\n| ^ | w |\n|---|\n| a | 1 |\n| ^ | 2 |\n@end"
    assert table_records(source) == [{"k": "a", "v w": "1"}, {"k": "a", "v w": "2"}]
    with pytest.raises(SettingsError):
        table_rows(source, 2)


def test_table_is_exported():
    assert table_csv('@table "T"\n| a,b | < | `"` |\n@end', "table-1") == '"a,b",,""""'


def test_column_is_summed_exactly():
    assert column_total("@table\n| n |\n|---|\n| $1,000.10 |\n| ^ |\n| -2 |\n@end", "n") == "998.10"
    with pytest.raises(DataError):
        column_total("@table\n| n |\n|---|\n| x |\n@end", "n")


def test_records_are_typed():
    assert read_records('First Name,n,ok\r\n"a,""b""", 12 ,YES\n\nc,007') == [
        {"first_name": 'a,"b"', "n": 12, "ok": True},
        {"first_name": "c", "n": "007", "ok": None},
    ]


def test_bad_records_are_refused():
    with pytest.raises(DataError):
        read_records("a\n1,2")
    with pytest.raises(DataError):
        read_records('a\n"b')
    with pytest.raises(DataError):
        read_records('a\n"b"c')
    with pytest.raises(DataError):
        read_records("a,A")
