import pytest
from buggy_code import (
    PatchError,
    apply,
    diff,
    format_patch,
    hunks,
    invert,
    parse_patch,
    similarity,
    stats,
)


def script(old, new):
    return "".join(tag + line for tag, line in diff(list(old), list(new)))


def patch(old, new, context):
    return hunks(list(old), list(new), context)


def patched(text, changes, *args):
    return "".join(apply(list(text), changes, *args))


def test_common_lines_are_kept():
    assert script("abc", "xabd") == "+x a b-c+d"
    assert script("abcd", "bcda") == "-a b c d+a"
    assert script("abc", "cab") == "+c a b-c"


def test_removal_comes_first_on_a_tie():
    assert script("ab", "ba") == "-a b+a"


def test_either_side_may_be_empty():
    assert script("", "ab") == "+a+b"
    assert script("ab", "") == "-a-b"


def test_score_is_the_share_of_kept_lines():
    assert similarity(list("abc"), list("axcde")) == 0.5
    assert similarity([], []) == 1.0
    assert similarity(["a"], []) == 0.0


def test_three_lines_of_context_by_default():
    [(old_start, new_start, body)] = hunks(list("abcdefghi"), list("abcdfghi"))
    assert (old_start, new_start) == (1, 1)
    assert "".join(line for _, line in body) == "bcdefgh"
    assert hunks(["a"], ["a"]) == []


def test_close_changes_share_a_hunk():
    assert patch("XabY", "ab", 1) == [(0, 0, [("-", "X"), (" ", "a"), (" ", "b"), ("-", "Y")])]
    assert [hunk[:2] for hunk in patch("XabcY", "abc", 1)] == [(0, 0), (3, 2)]


def test_negative_context_is_refused():
    with pytest.raises(ValueError):
        patch("a", "b", -1)


def test_headers_count_from_one():
    assert format_patch(patch("abc", "abxc", 1)) == "@@ -2,2 +2,3 @@\n b\n+x\n c\n"


def test_empty_and_single_ranges():
    assert format_patch(patch("abc", "bcx", 0)) == "@@ -1 +0,0 @@\n-a\n@@ -3,0 +3 @@\n+x\n"


def test_text_round_trips():
    for context in (0, 1):
        changes = patch("abcdef", "xyabcdf", context)
        assert parse_patch(format_patch(changes)) == changes


def test_preamble_and_blank_context_are_tolerated():
    text = "--- a\n+++ b\n@@ -4,2 +7 @@ def f\n\n-gone\n"
    assert parse_patch(text) == [(3, 6, [(" ", ""), ("-", "gone")])]


def test_malformed_text_is_refused():
    for text in ("@@ x @@", "@@ -1 +1 @@\n?a", "@@ -1,2 +1 @@\n a", "@@ -1 +1,2 @@\n a"):
        with pytest.raises(PatchError):
            parse_patch(text)


def test_patch_goes_forwards_and_back():
    changes = patch("abcdefg", "axycdeg", 0)
    assert patched("abcdefg", changes) == "axycdeg"
    assert patched("axycdeg", invert(changes)) == "abcdefg"


def test_changed_lines_are_counted():
    assert stats(patch("abcd", "xyzbc", 1)) == (3, 2)


def test_moved_text_needs_an_offset():
    changes = patch("ab", "aB", 1)
    assert patched("..ab", changes, 2) == "..aB"
    with pytest.raises(PatchError):
        patched("..ab", changes, 1)
    with pytest.raises(PatchError):
        patched(".ab", changes)


def test_earlier_match_wins_a_tie():
    assert patched("a.a", [(1, 1, [("-", "a")])], 1) == ".a"


def test_displacement_carries_to_the_next_hunk():
    assert patched(".ab..c", [(0, 0, [("-", "a")]), (3, 2, [("-", "c")])], 1) == ".b.."
    assert patched("..ab.c", patch("_abc", "_b", 0), 1) == "..b."


def test_hunks_stay_in_order_and_inside_the_file():
    removal = (0, 0, [("-", "a")])
    assert patched("aa", [removal, removal], 1) == ""
    assert patched("a", [(1, 1, [("+", "b")])]) == "ab"
    with pytest.raises(PatchError):
        patched("a", [(2, 2, [("+", "b")])])
