import pytest

from typesetter import (
    QueryError,
    SearchIndex,
    SettingsError,
    changed_pages,
    check_style,
    compare,
    concordance,
    diff_text,
    diff_words,
    hardest_sections,
    highlight,
    keywords,
    readability,
    reading_time,
    renumbered,
    search,
    sentences,
    statistics,
    stem,
    summarize,
    syllables,
)


def test_sentences_pass_over_abbreviations():
    assert sentences('Dr. J. Bo left. "Why?" 3.5 it is') == [
        "Dr. J. Bo left.",
        '"Why?"',
        "3.5 it is",
    ]


def test_words_are_stemmed():
    assert [stem(word) for word in "Cities running baked bake class string Bo's".split()] == [
        "city",
        "run",
        "bak",
        "bak",
        "class",
        "string",
        "bo",
    ]


def test_silent_endings_are_not_syllables():
    assert [syllables(word) for word in "cake table wanted walked boxes the".split()] == [
        1,
        2,
        2,
        1,
        2,
        1,
    ]


def test_statistics_cover_running_text():
    assert statistics("= Skip\nThe cat sat. The river.") == {
        "sentences": 2,
        "words": 5,
        "distinct": 4,
        "syllables": 6,
        "sentence_length": 2.5,
    }


def test_readability_scores():
    assert readability("The animal sat down.") == {"ease": 75.9, "grade": 3.7, "fog": 11.6}
    assert readability("= A") is None


def test_hardest_section_comes_first():
    assert hardest_sections("= A\nGo.\n= B\nRiver.\n= C") == [("b", 36.6), ("a", 121.2)]


def test_code_is_read_slowly():
    assert reading_time("a b c\n```\nd\n```", speed=2) == 3


def test_keywords_group_inflections():
    assert keywords("= Boats\nThe boat and a boat sail in 1999.") == [("boat", 3), ("sail", 1)]


def test_summary_keeps_reading_order():
    assert summarize("Cats nap. Rain fell. Cats chase cats.", 2) == [
        "Cats nap.",
        "Cats chase cats.",
    ]


def test_passive_and_filler_are_noticed():
    assert check_style("It was really painted. It is red.") == [
        (1, "passive", "was really painted", None),
        (1, "filler", "really", ""),
    ]


def test_wordy_phrases_get_suggestions():
    assert check_style("Prior to tea, dine.", replacements={"dine": "eat"}) == [
        (1, "wordy", "Prior to", "Before"),
        (1, "wordy", "dine", "eat"),
    ]


def test_monotony_is_noticed():
    assert check_style("We go. We sit. We eat. We nap.", max_paragraph=7) == [
        (1, "opening", "We", None),
        (1, "length", "nap", None),
    ]


def test_acronyms_need_an_introduction():
    assert check_style("A unit (CPU).\n\nCPU and GPUs, GPU.") == [(3, "acronym", "GPU", None)]
    with pytest.raises(SettingsError):
        check_style("a", ignore=["x"])


def test_heading_case_is_checked():
    assert check_style("= the Art of TeX.")[0].suggestion == "The art of TeX"
    assert check_style("= the art Of war", headings="title")[0].suggestion == "The Art of War"


def test_headings_rank_above_paragraphs():
    assert search("A boat.\n= Boats", "boat") == [
        (None, "boats", 5, "[Boats]"),
        (None, None, 2, "A [boat]."),
    ]


def test_snippet_shows_the_densest_stretch():
    assert search("x a b c x x d e", "x", context=1)[0].snippet == "…c [x] [x]…"


def test_queries_combine():
    assert highlight("red sails at sea", '"red sail" (se* OR sky) -rain') == "[red sails] at [sea]"
    assert highlight("red rain", "red -rain") == "red rain"
    assert highlight("a b c", "a-b b-c") == "[a b c]"


def test_bad_queries_are_refused():
    with pytest.raises(QueryError):
        highlight("a", "(a")
    with pytest.raises(QueryError):
        highlight("a", "a)")
    with pytest.raises(QueryError):
        highlight("a", "a OR")
    with pytest.raises(QueryError):
        highlight("a", '"a')


def test_index_follows_its_documents():
    index = SearchIndex({"a": "tide tide", "b": "tin"})
    assert index.complete("ti") == ["tide", "tin"]
    index.remove("a")
    index.add("c", "tile tile")
    assert index.complete("ti") == ["tile", "tin"]
    assert index.names() == ["b", "c"]


def test_matches_are_counted():
    assert SearchIndex({"a": "x x\n\nx", "b": "y"}).counts("x") == {"a": 3}


def test_misspelt_query_is_corrected():
    assert (
        SearchIndex({"a": "harbour tide"}).correct("tdie OR harbr harbxr tid* the")
        == "tide OR harbr harbour tid* the"
    )


def test_concordance_lines_up():
    assert concordance("x marks the x", "x", margin=3) == ["   x ma", "he x"]


def test_word_changes_are_marked():
    assert diff_words("a b c", "a x y c d") == "a [-b-] {+x y+} c {+d+}"


def test_edited_paragraph_is_changed():
    assert compare("a b c\n\nold", "a b d\n\nnew") == [
        ("removed", "paragraph", None, "old"),
        ("changed", "paragraph", None, "a b [-c-] {+d+}"),
        ("added", "paragraph", None, "new"),
    ]


def test_moved_paragraph_is_recognised():
    assert compare("a\n= B\nc", "= B\nc\n\na") == [("moved", "paragraph", "b", "a")]


def test_new_section_renumbers_others():
    assert renumbered("= A {#a}", "= B {#b}\n= A {#a}") == {"a": ("1", "2")}


def test_text_diff_has_hunks():
    assert diff_text("- a\n- b\n- c\n- d", "- a\n- b\n- x\n- d", context=1) == [
        "@@ -2,3 +2,3 @@",
        " • b",
        "-• c",
        "+• x",
        " • d",
    ]
    assert diff_text("", "a") == ["@@ -0,0 +1,1 @@", "+a"]


def test_only_changed_pages_are_reprinted():
    assert changed_pages("a\n@pagebreak\nb", "a\n@pagebreak\nc", first_page=5) == [6]
