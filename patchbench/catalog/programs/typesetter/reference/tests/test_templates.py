import pytest

from typesetter import MarkupError, SettingsError, lint, parse, preprocess, to_html, to_text


def test_letter_greets_its_reader():
    assert to_text("Dear ${who.name},", variables={"who": {"name": "Ada"}}) == "Dear Ada,"
    assert to_text("${ok} ${xs}", variables={"ok": False, "xs": (1, 2)}) == "no 1, 2"
    assert to_text("${v}", variables={"v": "a\r\nb"}) == "a b"


def test_invoice_works_out_its_totals():
    source = "@set n = 2 + 3 * 4\n${n} ${n / 4} ${n % 4} ${(n - 4) * -2} ${9 - 3 - 2}"
    text = to_text(source)
    assert text == "14 3 2 -20 4"


def test_strings_and_lists_are_joined():
    expanded = preprocess('${"v" + 2} ${2 + "v"} ${[1] + [2, 3]}')
    assert expanded == "v2 2v 1, 2, 3"
    assert preprocess(r'${"a\"}b"}') == 'a"}b'


def test_stock_levels_are_compared():
    assert preprocess("${2 < 2} ${2 <= 2} ${3 > 3} ${3 >= 3}") == "no yes no yes"
    assert preprocess('${"a" < "b"} ${1 == 2} ${1 != 2}') == "yes no yes"
    assert preprocess('${2 in 1..3} ${"x" not in "box"}') == "yes no"


def test_missing_nickname_falls_back():
    assert preprocess('${nick or "friend"} ${1 and 5} ${0 and 1 / 0}') == "friend 5 0"
    assert preprocess("${not nick} ${true or false and false}") == "yes yes"
    assert preprocess('${a.b|default("-")} ${""|default(1)} ${0|default(1)}') == "- 1 0"


def test_podium_is_picked_from_both_ends():
    source = '${p[1]} ${p[3]} ${p[-1]} ${p[-3]} ${p[0] or "-"} ${p[4] or "-"}'
    expanded = preprocess(source, variables={"p": ["a", "b", "c"]})
    assert expanded == "a c c a - -"


def test_book_name_gets_title_case():
    text = to_text('${"the art of the deal to"|title}')
    assert text == "The Art of the Deal To"
    assert to_text('${"aB"|upper} ${"aB"|lower} ${"abc"|length} ${[7]|length}') == "AB ab 3 1"


def test_guest_list_is_sorted_into_prose():
    guests = {"g": ["Cy", "al", "Bo"]}
    assert to_text("${g|sort|series}", variables=guests) == "al, Bo and Cy"
    assert to_text('${[10, 9]|sort|series("or")} ${[1, 2]|join("/")}') == "9 or 10 1/2"


def test_counts_agree_with_their_nouns():
    source = '${1|plural("cat")}, ${0|plural("cat")}, ${2|plural("ox", "oxen")}'
    text = to_text(source)
    assert text == "1 cat, 0 cats, 2 oxen"


def test_race_results_use_ordinals():
    source = "@for n in [1, 2, 3, 4, 11, 13, 21, 112]\n${n|ordinal}\n@endfor"
    text = to_text(source)
    assert text == "1st 2nd 3rd 4th 11th 13th 21st 112th"


def test_large_figures_are_readable():
    text = to_text('${1234567|thousands} ${1000|thousands(".")}')
    assert text == "1,234,567 1.000"
    assert to_text("${1994|Roman} ${28|alpha}") == "MCMXCIV ab"


def test_teaser_is_cut_short():
    text = to_text('${"red fox"|truncate(5)} ${"red fox"|truncate(7)}')
    assert text == "red… red fox"
    assert to_text('${"red"|truncate(1)}') == "…"


def test_user_text_is_not_read_as_markup():
    assert to_html("${v|literal}", variables={"v": "- *a*"}) == "<p>- *a*</p>"
    assert to_html("${v}", variables={"v": "*a*"}) == "<p><strong>a</strong></p>"
    assert to_text(r"\${v}") == "${v}"


def test_meaningless_expressions_are_refused():
    bad = ["x", "1 / 0", "1 % 0", '1 < "a"', "true + 1", "1 in 2", "1..1001", "1|nope", "1|join"]
    codes = [lint("${" + text + "}")[0].code for text in bad]
    assert codes == ["syntax"] * 9
    assert preprocess("${(1..1000)|length}") == "1000"


def test_mistyped_expressions_are_refused():
    bad = ["${1 +}", "${(1}", "${1 2}", "${1 ? 2}", "${1", '${"a"|truncate(0)}']
    result = [lint(text)[0].code for text in bad]
    assert result == ["syntax"] * 6


def test_unprintable_variables_are_refused():
    with pytest.raises(MarkupError):
        parse("${r}", variables={"r": {"a": 1}})
    with pytest.raises(SettingsError):
        parse("x", variables={"r": [1.5]})


def test_caller_overrides_a_default():
    source = '@default who = "all"\nHi ${who}'
    assert to_text(source) == "Hi all"
    assert to_text(source, variables={"who": "Bo"}) == "Hi Bo"


def test_document_cannot_change_the_callers_variables():
    values = {"a": 1}
    assert to_text("@unset a\n@set b = 2\n${a or b}", variables=values) == "2"
    assert values == {"a": 1}


def test_grade_takes_the_first_true_branch():
    source = "@if n > 8\nA\n@elif n > 5\nB\n@else\nC\n@endif"
    result = [to_text(source, variables={"n": n}) for n in (9, 8, 5)]
    assert result == ["A", "B", "C"]


def test_inner_condition_keeps_its_own_else():
    source = "@if a\n@if b\nx\n@else\ny\n@endif\n@else\nz\n@endif"
    assert to_text(source, variables={"a": 1}) == "y"
    assert to_text(source) == "z"
    assert to_text("@if a\nx\n@endif") == ""


def test_code_sample_is_not_expanded():
    source = "@if true\n```\n@else\n@endif\n${x}\n%% c\n```\n@endif\n%% gone"
    text = to_text(source)
    assert text == "@else\n@endif\n${x}\n%% c"


def test_unbalanced_conditionals_are_located():
    assert lint("a\n@if 1\nb")[0].line == 2
    assert lint("@if 1\n@else\n@elif 2\n@endif")[0].line == 3
    assert lint("a\n\n  @endfor")[0][1:3] == (3, 3)


def test_loop_knows_where_it_is():
    source = "@for x in 7..8\n${loop.index}/${loop.count} ${loop.first} ${loop.last}\n@endfor"
    expanded = preprocess(source)
    assert expanded == "1/2 yes no\n2/2 no yes"


def test_running_total_outlives_the_loop():
    source = "@set x = 0\n@set t = 0\n@for x in 1..4\n@set t = t + x\n@endfor\n${t} ${x}"
    text = to_text(source)
    assert text == "10 0"


def test_outer_loop_resumes_after_the_inner_one():
    source = "@for a in 1..2\n@for b in 1..3\n@endfor\n${loop.index}\n@endfor"
    text = to_text(source)
    assert text == "1 2"


def test_macro_fills_in_its_defaults():
    source = (
        "@macro m(a, b=a + 1)\n${a}:${b}\n@endmacro\n@call m(1)\n@call m(1, 5)\n@call m(b=0, a=4)"
    )
    text = to_text(source)
    assert text == "1:2 1:5 4:0"


def test_macro_keeps_its_variables_to_itself():
    source = "@macro i\n${v}\n@endmacro\n@macro o(v)\n@set w = 1\n@call i\n@endmacro\n"
    text = to_text(source + "@call o(2)\n${w or 0}", variables={"v": 9})
    assert text == "9 0"


def test_countdown_recurses_to_the_limit():
    source = "@macro d(k)\n@if k > 1\n@call d(k - 1)\n@endif\n@endmacro\n@call d(n)\n@call d(n)\nok"
    assert to_text(source, variables={"n": 20}) == "ok"
    with pytest.raises(MarkupError):
        parse(source, variables={"n": 21})


def test_wrong_macro_calls_are_located():
    calls = ["m", "m(1, 2, 3)", "m(1, a=2)", "m(1, c=2)", "m(a=1, 2)", "n"]
    lines = [lint("@macro m(a, b=1)\n@endmacro\n@call " + call)[0].line for call in calls]
    assert lines == [3] * 6
    assert lint("@macro m(a, a)\n@endmacro")[0].code == "syntax"


def test_indented_call_lands_inside_the_item():
    source = "@macro m\n- x\n\n- y\n@endmacro\n+ a\n  @call m"
    text = to_text(source)
    assert text == "1. a\n   • x\n   • y"


def test_chapter_is_included_one_level_down():
    parts = {"a": "= A\n@include b shift=1", "b": "= B\n@call h"}
    source = "@macro h\n= H\n@endmacro\n= Top\n@include a shift=1"
    outline = parse(source, includes=parts).outline()
    assert [row[1] for row in outline] == ["1", "1.1", "1.1.1", "1.1.2"]


def test_licence_is_included_once():
    source = "@include ${n}\n@include l once=yes\n@include l\n@include gone optional=yes"
    expanded = preprocess(source, includes={"l": "MIT\n"}, variables={"n": "l"})
    assert expanded == "MIT\nMIT"


def test_include_problems_name_their_source():
    assert lint("@include a", includes={"a": "x\n@include a"})[0][:3] == ("a", 2, 1)
    assert lint("@include a")[0][:3] == ("<main>", 1, 1)
    assert lint("@include")[0].code == "syntax"


def test_template_raises_its_own_complaints():
    assert str(lint("@warn only ${1 + 1}")[0]) == "<main>:1:1: warning: only 2 [user-warning]"
    with pytest.raises(MarkupError, match="^<main>:2:1: stop 3$"):
        parse("a\n@error stop ${3}")


def test_keyword_beats_the_documents_option():
    assert to_text("@option width = 12\n---") == "-" * 12
    assert to_text("@option width = 12\n---", width=10) == "-" * 10
    assert lint("@option width = 9")[0].code == "syntax"


def test_windows_file_is_tidied():
    source = "\ufeffa  \r\n\tb\rc\U000f0001\n"
    expanded = preprocess(source)
    assert expanded == "a\n    b\nc\ufffd"
