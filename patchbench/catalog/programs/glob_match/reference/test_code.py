import pytest
from buggy_code import IgnoreList, match_name, match_path, split_path


def load(text, base=""):
    rules = IgnoreList()
    rules.add(text, base)
    return rules


def test_paths_are_normalised():
    assert split_path("./a//b/../c/") == ["a", "c"]
    assert match_path("a/c", "a/b/../c")
    with pytest.raises(ValueError):
        split_path("a/../..")


def test_star_spans_any_run():
    assert match_name("*.py", "a.b.py")
    assert match_name("a*", "a")
    assert match_name("*a*b", "aba_b")
    assert not match_name("*.py", "a.pyc")
    assert not match_name("x*y", "ay")


def test_question_mark_takes_exactly_one():
    assert [match_name("a?", n) for n in ("a", "ab", "abc")] == [False, True, False]


def test_ranges_include_both_ends():
    assert [c for c in "abcdex-[" if match_name("[b-dx]", c)] == ["b", "c", "d", "x"]
    assert match_name("v[1-1]z", "v1z")


def test_classes_can_be_negated():
    assert [c for c in "a!5" if match_name("[!0-9]", c)] == ["a", "!"]
    assert [c for c in "ab" if match_name("[^a]", c)] == ["b"]


def test_bracket_and_dash_can_be_members():
    assert [c for c in "]ab-" if match_name("[]a-]", c)] == ["]", "a", "-"]


def test_backslash_makes_a_literal():
    assert match_name("a\\*b", "a*b")
    assert not match_name("a\\?", "ab")


def test_malformed_patterns_are_refused():
    for pattern in ("[ab", "[z-a]", "a\\", "[]"):
        with pytest.raises(ValueError):
            match_name(pattern, "a")


def test_double_star_spans_directories():
    assert match_path("a/**/z", "a/z")
    assert match_path("a/**/z", "a/b/c/z")
    assert not match_path("a/*/z", "a/b/c/z")


def test_final_double_star_needs_something_inside():
    assert match_path("a/**", "a/b/c")
    assert not match_path("a/**", "a")


def test_comments_and_blanks_are_not_rules():
    rules = IgnoreList()
    assert rules.add("# note\n\n  \n/\n*.o\n\\#x") == 2
    assert len(rules) == 2
    assert rules.explain("m.o") == (5, "*.o")
    assert rules.explain("m.c") is None
    assert rules.ignored("#x")


def test_only_escaped_trailing_spaces_count():
    assert load("a  \nb\\  ").keep(["a", "a ", "b", "b "]) == ["a ", "b"]


def test_a_slash_anchors_the_pattern():
    rules = load("/top\ndoc/a\nany")
    assert rules.keep(["top", "x/top", "doc/a", "x/doc/a", "x/y/any"]) == ["x/top", "x/doc/a"]


def test_trailing_slash_means_directories():
    rules = load("out/")
    assert rules.keep(["out", "out/", "x/out/f"]) == ["out"]
    assert not rules.ignored("out")
    assert rules.explain("out") is None
    assert rules.explain("out", True) == (1, "out/")


def test_last_rule_wins():
    rules = load("*.log\n!k*.log\nkill.log")
    assert rules.keep(["a.log", "keep.log", "kill.log"]) == ["keep.log"]
    assert rules.explain("keep.log") == (2, "!k*.log")


def test_ignored_parent_cannot_be_overruled():
    rules = load("tmp\n!tmp/a\n!src\n*.o")
    assert rules.explain("tmp/a") == (1, "tmp")
    assert rules.keep(["src/a.o", "src/a.c"]) == ["src/a.c"]


def test_nested_file_rules_only_its_directory():
    rules = load("*\n!/ok", "lib")
    assert rules.keep(["lib/", "lib/a", "lib/ok", "app/a"]) == ["lib/", "lib/ok", "app/a"]


def test_bad_file_adds_nothing():
    rules = load("a")
    with pytest.raises(ValueError):
        rules.add("b\nc\\")
    assert rules.add("d") == 1
    assert rules.keep(["a", "b", "d"]) == ["b"]
