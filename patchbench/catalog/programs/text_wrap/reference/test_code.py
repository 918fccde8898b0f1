import pytest
from buggy_code import align, columns, fill, numbered, paragraphs, shorten, wrap


def test_lines_hold_as_many_words_as_fit():
    assert wrap("the quick brown fox ran", 9) == ["the quick", "brown fox", "ran"]
    assert wrap("the quick brown", 8) == ["the", "quick", "brown"]


def test_whitespace_collapses():
    assert wrap(" a \t b\nc ", 20) == ["a b c"]
    assert wrap(" \n", 5) == []


def test_long_words_are_cut_at_the_width():
    assert wrap("a abcdefghij k", 4) == ["a", "abcd", "efgh", "ij k"]
    assert wrap("ab c", 1) == ["a", "b", "c"]


def test_long_words_prefer_to_break_at_a_hyphen():
    assert wrap("up-to-date", 8) == ["up-to-", "date"]
    assert wrap("x-rays", 4) == ["x-", "rays"]
    assert wrap("-flags", 4) == ["-fla", "gs"]
    assert wrap("well-off", 4) == ["well", "-off"]


def test_indents_count_towards_the_width():
    assert wrap("one two six ten", 9, "* ", "    ") == ["* one two", "    six", "    ten"]
    for indents in ("...", ""), ("", "..."):
        with pytest.raises(ValueError):
            wrap("a", 3, *indents)


def test_padding_goes_to_the_proper_side():
    assert align(" ab ", 5, "left") == "ab   "
    assert align("ab", 5, "right") == "   ab"
    assert align("ab", 7, "center") == "  ab   "
    assert align("a", 1, "right") == "a"


def test_leftmost_gaps_take_the_extra_spaces():
    assert align("a bb c d", 12, "justify") == "a   bb  c  d"
    assert align("a b", 5, "justify") == "a   b"
    assert align("word", 6, "justify") == "word  "


def test_overlong_lines_are_only_stripped():
    assert align(" aa bb ", 4, "justify") == "aa bb"
    assert align("abcdef", 3, "center") == "abcdef"


def test_blank_lines_separate_blocks():
    assert paragraphs("\none  two\nthree\n \n\nfour") == ["one two three", "four"]
    assert paragraphs("only\n\n") == ["only"]


def test_last_lines_stay_ragged():
    assert fill("aa b cc dd e\n\nf g", 8, "justify") == "aa  b cc\ndd e\n\nf g"


def test_filled_text_has_no_trailing_spaces():
    assert fill("one two three", 9) == "one two\nthree"
    assert fill("one two three", 9, "center") == " one two\n  three"


def test_text_that_fits_is_not_abbreviated():
    assert shorten("hello   world", 11) == "hello world"


def test_abbreviation_ends_at_a_word():
    assert shorten("one two three a", 10) == "one two..."
    assert shorten("one two three a", 9) == "one..."
    assert shorten("one three a", 6, "~") == "one~"
    assert shorten("enormous", 3) == "..."


def test_list_labels_line_up():
    assert numbered(["buy more milk", "", "go"], 12, start=8) == [
        " 8. buy more",
        "    milk",
        " 9.",
        "10. go",
    ]
    assert numbered(["a", "b"], 8) == ["1. a", "2. b"]
    assert numbered(["a"], 8, start=9) == ["9. a"]
    assert numbered([], 8) == []


def test_side_by_side_texts_may_differ_in_height():
    assert columns(["a b", "one two six", "x"], 4) == ["a b   one   x", "      two", "      six"]
    assert columns(["a", "b"], 2, gap=1) == ["a  b"]
    assert columns([], 4) == []


def test_bad_arguments_are_rejected():
    calls = [
        (wrap, "", 0),
        (align, "a", 0, "left"),
        (align, "a", 3, "middle"),
        (fill, "", 0),
        (shorten, "", 0, ""),
        (shorten, "a", 2),
        (numbered, [], 0),
        (columns, [], 0),
    ]
    for function, *args in calls:
        with pytest.raises(ValueError):
            function(*args)
