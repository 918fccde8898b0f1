import pytest

from typesetter import (
    DataError,
    EditError,
    Outline,
    combine,
    format_source,
    is_formatted,
    label_headings,
    make_table,
    prune_labels,
    rename_labels,
    table_rows,
)


def test_formatter_refills_paragraphs():
    assert format_source("one   two\nthree *four* five", width=13) == "one two three\n*four* five"


def test_formatter_never_starts_a_list():
    assert format_source("aaaa bbbbb - c", width=10) == "aaaa\nbbbbb - c"
    assert format_source("-\nb") == "\\- b"


def test_formatter_keeps_commands_whole():
    assert (
        format_source("[ref:a,b] `c d` [cite: k | p.~4]", width=10)
        == "[ref:a, b]\n`c d`\n[cite:k|p.~4]"
    )


def test_formatter_keeps_inline_markup():
    assert (
        is_formatted("a\\/b \\* [term:x] [term:y|z][see:p|q][index:r!s]\\\n[fn:[link:u|v]]\n")
        is True
    )
    assert is_formatted("a  b") is False


def test_formatter_expands_templates():
    assert (
        format_source(
            '${x}\n%% c\n@option width = "2in"\n@option smart = false', variables={"x": 1}
        )
        == "@option smart = false\n@option width = 20\n\n1"
    )


def test_formatter_spaces_blocks():
    assert (
        format_source("@title T\n\n@author A\n==*  B {#b}\n-----\n@contents depth=2\n@index")
        == "@title T\n@author A\n\n==* B {#b}\n\n---\n\n@contents\n\n@index"
    )


def test_formatter_keeps_lists_apart():
    assert (
        is_formatted("+ a {#x}\n  - b\n\n@list\n+ c\n\n+ d\n\n@list style=roman start=resume\n+ e")
        is True
    )


def test_formatter_indents_environments():
    assert (
        format_source("@note label=n T\n@center\nx\n@end\n@end")
        == '@note "T" label=n\n  @center\n    x\n  @end\n@end'
    )


def test_formatter_leaves_drawings_alone():
    assert is_formatted('@figure "F" float=top\n   o\n  /|\n@end\n\n```c start=0\n x\n```') is True
    assert is_formatted('@option header = "a\\"b"\n\n> a\n> -- B\n\n: t\n  d') is True


def test_formatter_aligns_tables():
    text = format_source("@table widths=2*,auto align=rl\n|a|<|\n|---|\n|1|long|\n|^|b|\n@end")
    assert text.split("\n")[:5] == [
        "@table align=r widths=2*",
        "  |   a | <    |",
        "  |-----|------|",
        "  |   1 | long |",
        "  |   ^ | b    |",
    ]


def test_records_become_a_table():
    table = make_table([{"a": "x|y", "n": -2}, {"a": "<"}])
    assert table.split("\n")[0] == "@table align=lr"
    assert table_rows(table) == [["a", "n"], ["x|y", "-2"], ["<", ""]]


def test_table_needs_printable_columns():
    with pytest.raises(DataError):
        make_table([])
    with pytest.raises(DataError):
        make_table([{"a": {}}])


def test_labels_can_swap():
    assert (
        rename_labels("= A {#a}\n= B {#b}\n[ref:a] [link:#b]", {"a": "b", "b": "a"})
        == "= A {#b}\n\n= B {#a}\n\n[ref:b] [link:#a]"
    )


def test_bad_renames_are_refused():
    with pytest.raises(EditError):
        rename_labels("= A {#a}\n= B {#b}", {"a": "b"})
    with pytest.raises(EditError):
        rename_labels("= A {#a}", {"a": "1"})
    with pytest.raises(EditError):
        rename_labels("x", {"a": "b"})


def test_unused_labels_are_pruned():
    assert (
        prune_labels("+ a {#a}\n+ b {#b}\n+ [link:#a] {#c}", keep=["c"])
        == "+ a {#a}\n+ b\n+ [link:#a] {#c}"
    )


def test_headings_get_their_anchors():
    assert label_headings("= A b\n== C\n= 1st", depth=1) == "= A b {#a-b}\n\n== C\n\n= 1st"


def test_combined_sources_keep_their_references():
    assert (
        combine(["= A {#a}", "@title T\n= B {#a}\n[ref:a]"])
        == "= A {#a}\n\n= B {#a-2}\n\n[ref:a-2]"
    )


def test_combined_appendices_come_last():
    assert (
        combine(["@option indent = 1\n@appendix\nx", "@option indent = 2\nb\n@appendix\ny"])
        == "@option indent = 1\n\nb\n\n@appendix\n\nx\n\ny"
    )


def test_section_moves_with_its_children():
    outline = Outline("= A\n== B\n= C")
    assert outline.move("a", "into", "c").headings() == [(1, "c"), (2, "a"), (3, "b")]
    assert outline.move("b", "after", "c").headings() == [(1, "a"), (1, "c"), (1, "b")]
    with pytest.raises(EditError):
        outline.move("a", "before", "b")


def test_levels_stay_in_range():
    outline = Outline("= A\n== B")
    assert outline.demote("a").promote("b").headings() == [(2, "a"), (2, "b")]
    with pytest.raises(EditError):
        outline.promote("a")


def test_retitled_section_keeps_its_label():
    assert Outline("= A {#a}").retitle("a", "*B*").source() == "= *B* {#a}"
    with pytest.raises(EditError):
        Outline("= A").retitle("a", "")


def test_cited_section_is_not_removed():
    outline = Outline("[ref:a]\n= A {#a}\nx")
    assert outline.remove("a", force=True).source() == "[ref:a]"
    with pytest.raises(EditError):
        outline.remove("a")


def test_appendix_survives_its_neighbour():
    assert Outline("= A\n@appendix\n= B").remove("a").source() == "@appendix\n\n= B"


def test_sections_sort_by_title():
    assert Outline("= b\n= Á\n= C").sort().headings() == [(1, "a"), (1, "b"), (1, "c")]


def test_extracted_section_stands_alone():
    assert Outline("= A\n== B\nx\n=== C\n= D").extract("b").source() == "= B\n\nx\n\n== C"
