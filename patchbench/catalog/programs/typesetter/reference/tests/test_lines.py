import pytest

from typesetter import (
    Hyphenator,
    LayoutError,
    SettingsError,
    display_width,
    format_number,
    parse,
    to_text,
    wrap,
)


def test_line_is_filled_to_the_last_column():
    assert wrap("aaa  bb\tcc ddd", 6) == ["aaa bb", "cc ddd"]
    assert wrap("  ", 6) == []
    assert wrap("a\n\nb", 6) == ["a", "", "b"]


def test_verse_is_centred_or_flush_right():
    lines = wrap("ab cdefg", 7, align="center")
    assert lines == ["  ab", " cdefg"]
    assert wrap("ab cdefg", 7, align="right") == ["     ab", "  cdefg"]


def test_justified_gaps_alternate_sides():
    source = "aa bb ccc ddd ee ff gg h"
    text = to_text(source, width=10, align="justify")
    assert text == "aa  bb ccc\nddd ee  ff\ngg h"


def test_justification_spares_forced_breaks_and_lone_words():
    lines = wrap("a b\nlong word c", 7, align="justify")
    assert lines == ["a b", "long", "word c"]
    assert wrap("a b cccc", 7, align="justify", indent=1) == [" a    b", "cccc"]


def test_first_line_and_others_have_their_own_margins():
    lines = wrap("aa bb cc dd", 6, indent=2)
    assert lines == ["  aa", "bb cc", "dd"]
    assert wrap("aa bb cc\ndd ee", 6, hang=2) == ["aa bb", "  cc", "  dd", "  ee"]


def test_margin_must_leave_a_column():
    assert wrap("a", 3, indent=2) == ["  a"]
    with pytest.raises(LayoutError):
        wrap("a", 3, hang=3)


def test_balanced_breaking_evens_the_edge():
    lines = wrap("aaa bb cc ddddd", 6)
    assert lines == ["aaa bb", "cc", "ddddd"]
    assert wrap("aaa bb cc ddddd", 6, breaking="balanced") == ["aaa", "bb cc", "ddddd"]


def test_balanced_breaking_weighs_a_hyphen_against_a_gap():
    assert wrap("aaaaaa b\xadcc", 9) == ["aaaaaa b-", "cc"]
    assert wrap("aaaaaa b\xadcc", 9, breaking="balanced") == ["aaaaaa b-", "cc"]
    assert wrap("aaaaaa b\xadccc", 10, breaking="balanced") == ["aaaaaa b-", "ccc"]
    assert wrap("aa aaaa\xadbb c\xaddd", 9, breaking="balanced") == ["aa aaaabb", "cdd"]


def test_compounds_break_after_their_dashes():
    assert wrap("a well-known fact", 8) == ["a well-", "known", "fact"]
    assert wrap("yes—never", 6) == ["yes—", "never"]
    assert wrap("on 10-20", 6) == ["on", "10-20"]


def test_long_address_is_cut():
    lines = wrap("a bcdefghij k", 4)
    assert lines == ["a", "bcde", "fghi", "j k"]
    assert wrap("abcd\xadef", 4) == ["abcd", "ef"]


def test_soft_hyphen_shows_only_at_a_break():
    text = to_text(r"the data\/base", width=10)
    assert text == "the data-\nbase"
    assert to_text(r"the data\/base", width=12) == "the database"


def test_wide_characters_take_two_columns():
    assert display_width("日本e\u0301\xad") == 5
    assert wrap("日本語 ab", 5) == ["日本", "語 ab"]
    assert to_text("=* 日本") == "日本\n===="


def test_narrow_column_is_hyphenated():
    text = to_text("the (wonderful) day", width=12, hyphenate=True)
    assert text == "the (wonder-\nful) day"
    assert to_text("the wonderful day", width=10, hyphenate=True) == "the won-\nderful day"


def test_author_overrides_a_division():
    text = to_text("see a present", width=10, hyphenate=True, hyphenation="pres-ent")
    assert text == "see a\npresent"
    assert to_text("see a present", width=10, hyphenate=True) == "see a pre-\nsent"


def test_compound_gets_no_further_hyphens():
    source = "a window-pane"
    lines = wrap(source, 7, hyphenator=Hyphenator())
    assert lines == ["a", "window-", "pane"]


def test_words_divide_between_syllables():
    words = ["Window", "mother", "pockets", "taxing", "secret", "poetry"]
    divided = ["-".join(Hyphenator().split(word)) for word in words]
    assert divided == ["Win-dow", "mo-ther", "pock-ets", "tax-ing", "se-cret", "poe-try"]


def test_endings_come_off_whole():
    assert Hyphenator().split("carelessness") == ["care", "less", "ness"]
    assert Hyphenator().split("blessed") == ["blessed"]
    assert Hyphenator().split("bless") == ["bless"]


def test_short_ends_and_acronyms_are_kept():
    assert Hyphenator().points("aroma") == []
    assert Hyphenator(left=1, right=2).points("aroma") == [1, 3]
    assert Hyphenator().points("WINDOW") == []
    assert Hyphenator(["a-ha"]).points("AHA") == [1]


def test_patterns_replace_the_rules():
    hyphenator = Hyphenator(patterns=["a1n", "2na.", ".b3a"], left=1, right=1)
    result = hyphenator.split("banana")
    assert result == ["b", "a", "nana"]


def test_bad_hyphenation_settings_are_refused():
    with pytest.raises(SettingsError):
        Hyphenator(patterns=["a12b"])
    with pytest.raises(SettingsError):
        Hyphenator(["a--b"])
    with pytest.raises(SettingsError):
        Hyphenator(right=0)


def test_counters_come_in_several_styles():
    assert [format_number(n, "Alpha") for n in (0, 1, 26, 27)] == ["0", "A", "Z", "AA"]
    assert [format_number(n, "symbol") for n in (4, 5)] == ["§", "**"]
    assert format_number(2468, "roman") == "mmcdlxviii"
    with pytest.raises(SettingsError):
        format_number(1, "greek")


def test_paper_size_is_given_in_real_units():
    options = parse("", width="6.55in", height="25.4cm", margin="10mm", indent="36pt").options()
    result = [options[name] for name in ("width", "height", "margin", "indent")]
    assert result == [65, 60, 3, 5]


def test_bad_numeric_options_are_refused():
    with pytest.raises(SettingsError):
        parse("", width="6ft")
    with pytest.raises(SettingsError):
        parse("", widows=True)
    with pytest.raises(SettingsError):
        parse("", hyphenation=3)


def test_bad_named_options_are_refused():
    with pytest.raises(SettingsError):
        parse("", colour="red")
    with pytest.raises(SettingsError):
        parse("", align="up")
    with pytest.raises(SettingsError):
        parse("", smart=1)


def test_one_document_renders_at_two_widths():
    doc = parse("aaaaa bbbbb", width=10)
    assert doc.text(width=11) == "aaaaa bbbbb"
    assert doc.text() == "aaaaa\nbbbbb"
    with pytest.raises(SettingsError):
        doc.text(smart=False)
