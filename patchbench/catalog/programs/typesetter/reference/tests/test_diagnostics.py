import pytest

from typesetter import SettingsError, lint, parse, to_text


def found(source, **arguments):
    return [(item.line, item.column, item.code) for item in lint(source, **arguments)]


def test_tidy_document_has_no_findings():
    source = "= A {#a}\nSee [ref:a].\n== B\n- x\n- y"
    findings = found(source)
    assert findings == []


def test_unclosed_markup_is_located():
    assert found("ok\n  a *b `c") == [(2, 5, "unclosed-markup"), (2, 8, "unclosed-markup")]
    assert found("> - x [fn:y\n> - z") == [(1, 7, "unclosed-markup")]
    assert to_text("a *b [fn:c") == "a *b [fn:c"


def test_caption_problem_points_into_the_directive():
    source = '@note "a [ref:x]"\n@end'
    findings = found(source)
    assert findings == [(1, 10, "unknown-label")]


def test_first_use_keeps_a_label():
    source = "+ a {#x}\n+ b {#x}\n\n[ref:x]"
    assert found(source) == [(2, 1, "duplicate-label")]
    assert parse(source).labels() == {"x": "1"}


def test_skipped_levels_are_reported():
    source = "== A\nx\n= B\n=== C\ny"
    findings = found(source)
    assert findings == [(1, 1, "heading-jump"), (4, 1, "heading-jump")]


def test_empty_sections_are_reported():
    source = "= A\n@pagebreak\n= B\n== C"
    findings = found(source)
    assert findings == [(1, 1, "empty-section"), (4, 1, "empty-section")]


def test_titles_may_repeat_under_other_parents():
    source = "= A\n== U\nx\n= B\n== U\nx\n== u\nx"
    findings = found(source)
    assert findings == [(7, 1, "duplicate-heading")]


def test_doubled_word_is_found_across_lines():
    findings = found("in The\n*the* end")
    assert findings == [(2, 2, "repeated-word")]
    assert found("no, no 1 1 a `x` a[fn:b b]") == [(1, 25, "repeated-word")]


def test_rambling_sentence_is_reported():
    findings = found("We go on. So do you all! Yes", max_sentence=3)
    assert findings == [(1, 11, "long-sentence")]
    assert found("Ask Dr. J. Bo", max_sentence=3) == [(1, 1, "long-sentence")]


def test_redirection_needs_a_main_entry():
    source = "[index:Ox!cub][see:a|ox]\n[see:b|cub]"
    findings = found(source)
    assert findings == [(2, 1, "dangling-see")]


def test_wide_listing_is_reported():
    source = "```\n0123456789\n0123456789x\n```"
    findings = found(source, width=10)
    assert findings == [(3, 1, "wide-verbatim")]


def test_findings_can_be_filtered():
    source = "+ a a {#x}"
    assert [row[2] for row in found(source)] == ["single-item", "unused-label", "repeated-word"]
    assert found(source, level="warning") == [(1, 5, "repeated-word")]
    assert found(source, ignore=["single-item", "repeated-word"]) == [(1, 1, "unused-label")]


def test_unknown_filters_are_refused():
    with pytest.raises(SettingsError):
        lint("a", level="fatal")
    with pytest.raises(SettingsError):
        lint("a", ignore=["typo"])


def test_main_source_is_reported_first():
    items = lint("@include 0\n@include 0\n@warn m", includes={"0": "@warn i"})
    result = [(item.source, item.message) for item in items]
    assert result == [("<main>", "m"), ("0", "i")]


def test_macro_problem_points_at_the_definition():
    findings = found("@macro m\nb [ref:x]\n@endmacro\n- a\n  @call m\n- c")
    assert findings == [(2, 3, "unknown-label")]
    assert found("a\nbb ${x}") == [(2, 4, "syntax")]
