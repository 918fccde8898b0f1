import pytest

from typesetter import SettingsError, lint, parse, smarten, to_html, to_text


def test_paragraphs_are_refilled():
    source = "one\ntwo   three\n\n\nfour"
    text = to_text(source)
    assert text == "one two three\n\nfour"


def test_paragraph_ends_where_another_block_starts():
    source = "a\n---\nb\n> q\nc\n- i\nd\n=== H"
    result = to_text(source, width=10).split("\n\n")
    assert result == [
        "a",
        "-" * 10,
        "b",
        "> q",
        "c",
        "• i",
        "d",
        "0.0.1 H",
    ]


def test_headings_are_numbered_and_underlined():
    source = "= One\n== Two\n=== Three"
    text = to_text(source)
    assert text == "1 One\n=====\n\n1.1 Two\n-------\n\n1.1.1 Three"


def test_long_heading_hangs_after_its_number():
    source = "= Alpha beta gamma"
    text = to_text(source, width=12)
    assert text == "1 Alpha beta\n  gamma\n============"


def test_preface_takes_no_number():
    outline = parse("=* Pre\n= A\n== B\n= C\n== D\n==== E").outline()
    assert [row[1] for row in outline] == [None, "1", "1.1", "2", "2.1", None]
    assert parse("= A\n== B", number_depth=1).outline()[1] == (2, None, "B", "b")


def test_appendices_are_lettered():
    outline = parse("= A\n@appendix\n= B\n== C\n@appendix\n= D").outline()
    assert [row[1] for row in outline] == ["1", "A", "A.1", "B"]
    assert to_text("@appendix\n= B") == "A B\n==="


def test_anchors_never_clash():
    outline = parse("= Café's Day\n= Use\n= Use\n= X {#use}\n= ?").outline()
    result = [row[3] for row in outline]
    assert result == ["cafes-day", "use-2", "use-3", "use", "section"]


def test_title_page_is_centred():
    doc = parse("@title Maps\n@author Al\n@author Bo", width=10)
    assert doc.text() == "   Maps\n   ####\n\n    Al\n    Bo"
    assert (doc.title, doc.authors) == ("Maps", ["Al", "Bo"])
    assert parse("x").title is None


def test_listing_has_line_numbers():
    assert to_text("```py start=9\na\n  b\n```") == " 9  a\n10    b"
    assert to_text("```start=8\na\nb\n```") == "8  a\n9  b"
    assert to_text("  ```\n    a\n b\n  ```") == "  a\nb"


def test_quotation_names_its_speaker():
    source = "> aa bb cc dd\n>\n> ee\n> -- Al"
    assert to_text(source, width=10) == "> aa bb cc\n> dd\n>\n> ee\n>     — Al"
    assert to_text("> -- Al") == "> – Al"


def test_shopping_list_nests_its_bullets():
    source = "- a\n  - b\n    - c\n      - d\n- e"
    text = to_text(source)
    assert text == "• a\n  - b\n    · c\n      • d\n• e"


def test_contract_clauses_nest_their_numbers():
    doc = parse("+ a\n+ b {#b}\n  + c\n    + d {#d}")
    assert doc.text() == "1. a\n2. b\n   (a) c\n       (i) d"
    assert doc.labels() == {"b": "2", "d": "2(a)(i)"}


def test_loose_list_keeps_its_blank_lines():
    text = to_text("- a\n\n  b\n\n- c")
    assert text == "• a\n\n  b\n\n• c"
    assert to_text("- a\n+ b") == "• a\n\n1. b"


def test_wide_markers_line_up():
    source = "@list start=9\n\n+ aaa bbb\n+ c"
    text = to_text(source, width=10)
    assert text == " 9. aaa\n    bbb\n10. c"


def test_recipe_resumes_after_a_remark():
    source = "+ a\n+ b\n\nWait.\n@list start=resume style=Roman\n+ c"
    assert to_text(source) == "1. a\n2. b\n\nWait.\n\nIII. c"
    assert to_text("@list start=resume\n+ c") == "1. c"


def test_glossary_indents_its_definitions():
    source = ": cat\n  aaa bbb\n: dog\n  c"
    text = to_text(source, width=10)
    assert text == "cat\n    aaa\n    bbb\n\ndog\n    c"


def test_theorems_and_examples_count_apart():
    source = '@theorem "Big"\nx\n@end\n@example\ny\n@end\n@theorem\n@end'
    text = to_text(source)
    assert text == "Theorem 1: Big\n| x\n\nExample 1\n| y\n\nTheorem 2"


def test_warning_sits_inside_a_note():
    source = "@note\n  aa bb cc dd\n  @warning\n    x\n  @end\n@end"
    text = to_text(source, width=10)
    assert text == "Note\n| aa bb cc\n| dd\n|\n| Warning\n| | x"


def test_signature_is_set_flush_right():
    source = "@center\nabc\n@end\n@right\nAl\n@end"
    text = to_text(source, width=10)
    assert text == "   abc\n\n        Al"


def test_drawing_is_centred_over_its_caption():
    source = '@figure "Ox"\n\n    /--\\\n     ..\n\n@end'
    text = to_text(source, width=16)
    assert text == "      /--\\\n       ..\n  Figure 1: Ox"


def test_figures_are_numbered_by_chapter():
    fig = '@figure "F" label=%s\nx\n@end\n'
    source = fig % "a" + "= A\n" + fig % "b" + fig % "c" + "= B\n" + fig % "d"
    assert parse(source, number_within=True).labels() == {
        "a": "1",
        "b": "1.1",
        "c": "1.2",
        "d": "2.1",
    }
    assert parse(source).labels()["d"] == "4"


def test_misplaced_blocks_are_refused():
    bad = ["> = H", "> @index", "===== H", "@nope", "@end", " - a", "```\nx", "@note\nx", "@title"]
    result = [lint(text)[0].code for text in bad]
    assert result == ["syntax"] * 9


def test_malformed_lists_are_refused():
    bad = ["- a {#x}", ": term", "@list\n- a", "@list start=0\n+ a", "@list style=symbol\n+ a"]
    result = [lint(text)[0].code for text in bad]
    assert result == ["syntax"] * 5


def test_bad_directive_arguments_are_refused():
    bad = ["@note a b", '@note "a', "@note x=1", "@note label=1", "@center x", "@figure label=a"]
    assert [lint(text + "\nx\n@end")[0].code for text in bad] == ["syntax"] * 6
    assert lint("@figure\n@end")[0].code == "syntax"
    assert lint("> @figure float=top\n> x\n> @end")[0].code == "syntax"


def test_styles_nest_across_lines():
    html = to_html("*a _b\nc_* d")
    assert html == "<p><strong>a <em>b c</em></strong> d</p>"
    assert to_text("*a _b\nc_* d") == "*a _b c_* d"


def test_identifiers_and_sums_stay_plain():
    html = to_html("snake_case_name 2 * 3 *")
    assert html == "<p>snake_case_name 2 * 3 *</p>"
    assert to_html("_a_b _c_") == "<p><em>a_b _c</em></p>"


def test_style_ignores_signs_in_code_and_escapes():
    html = to_html(r"*a `b*` \* c*")
    assert html == "<p><strong>a <code>b*</code> * c</strong></p>"
    assert to_html("*[x*] y*") == "<p><strong>[x*] y</strong></p>"


def test_windows_path_keeps_its_backslashes():
    source = "C:\\dir \\[fn:x] end\\"
    text = to_text(source)
    assert text == "C:\\dir [fn:x] end\\"


def test_address_keeps_its_line_breaks():
    text = to_text("Al\\\nRome")
    assert text == "Al\nRome"
    assert to_html("Al\\\nRome") == "<p>Al<br>Rome</p>"


def test_tied_words_stay_on_one_line():
    text = to_text("hello Dr~Who", width=10)
    assert text == "hello\nDr Who"
    assert to_text("run `ls -l x`", width=10) == "run\n`ls -l x`"


def test_links_show_their_addresses():
    text = to_text("[link:http://a.b| the *site* ] [link:x.y]")
    assert text == "the *site* <http://a.b> <x.y>"
    assert to_text("[link:#top|up]") == "up"


def test_footnotes_gather_at_the_end():
    source = "a[fn:one two six] b[fn: [x] ]"
    text = to_text(source, width=12)
    assert text == "a[^1] b[^2]\n\n----------\n[^1] one two\n     six\n[^2] [x]"


def test_footnotes_use_symbols():
    doc = parse("a[fn:*x*] b[fn:[link:u]]", footnote_style="symbol")
    result = doc.footnotes()
    assert result == [("*", "x"), ("†", "u")]


def test_malformed_commands_are_refused():
    bad = ["[fn: ]", "[fn:[fn:x]]", "[ref:a,]", "[page:a, b]", "[index:a!b!c!d]", "[see:a]"]
    result = [lint(text)[0].code for text in bad]
    assert result == ["syntax"] * 6


def test_dialogue_gets_curly_quotes():
    text = to_text("\"It's 'so'\"---he said...")
    assert text == "“It’s ‘so’”—he said…"
    assert to_text('"a" -- b', smart=False) == '"a" -- b'


def test_quotes_look_through_markup():
    text = to_text('"*a*" "`b--c`" \\"d\\"')
    assert text == '“*a*” “`b--c`” "d"'
    assert to_text('a[fn:"b"]\\\n"c"').split("\n") == ["a[^1]", "“c”", "", "-" * 10, "[^1] “b”"]


def test_german_apostrophes_are_not_quotes():
    result = smarten("'geht's' Hans' \"x\"", "german")
    assert result == "‚geht’s‘ Hans’ „x“"
    assert smarten('("oui")', quotes="french") == "(«\xa0oui\xa0»)"


def test_legal_signs_and_decades():
    source = "(c) (r) X(tm) f(c) 1--2 the '90s"
    result = smarten(source)
    assert result == "© ® X™ f(c) 1–2 the ’90s"


def test_novel_indents_later_paragraphs():
    source = "a\n\nb\n> c\n\nd"
    text = to_text(source, indent=2)
    assert text == "a\n  b\n\n> c\n\nd"


def test_words_are_counted_by_section():
    doc = parse("= A\none -- two[fn:six]\n== B\n- ten\n= C\nend\\\nit")
    assert doc.word_count() == 6
    assert [doc.word_count(name) for name in "abc"] == [4, 1, 2]
    with pytest.raises(SettingsError):
        doc.word_count("d")
