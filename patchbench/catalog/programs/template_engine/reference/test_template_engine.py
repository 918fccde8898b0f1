import pytest
from template_engine import TemplateError, render


def test_values_replace_their_tags():
    assert (
        render("Hi {{name}}, {{ n }} { x }{# note #}! ", {"name": "Al", "n": 0})
        == "Hi Al, 0 { x }! "
    )
    assert render('{{ -4 }}{{ "a|b" }}{##}', {}) == "-4a|b"


def test_paths_reach_into_dicts_and_lists():
    context = {"user": {"tags": ["x", "y"]}}
    assert render("{{ user.tags.1 }}", context) == "y"
    assert render("[{{ user.tags.2 }}{{ user.tags.a }}{{ no.such }}]", context) == "[]"


def test_markup_is_escaped_unless_the_last_filter_allows_it():
    context = {"raw": '<a>&"'}
    assert render("{{ raw }}", context) == "&lt;a&gt;&amp;&quot;"
    assert render("{{ raw | upper | raw }}", context) == '<A>&"'
    assert render('{{ "<B" | raw | lower }}', {}) == "&lt;b"


def test_dashes_strip_neighbouring_whitespace():
    assert render(" a \n{{- 1 }} b {{ 2 -}}\n c {{ 3 }} d", {}) == " a1 b 2c 3 d"


def test_fallbacks_keep_zero():
    source = "{{ x | default:other }}"
    assert [render(source, {"x": x, "other": "-"}) for x in (None, "", 0, "a")] == [
        "-",
        "-",
        "0",
        "a",
    ]


def test_lists_can_be_counted_and_joined():
    source = '{{ xs | length }}={{ xs | join:":" }}'
    assert render(source, {"xs": [1, None, "b"]}) == "3=1::b"
    assert render(source, {}) == "0="


def test_only_long_text_is_cut():
    assert render('{{ "abc" | truncate:3 }} {{ 1234 | truncate:3 }}', {}) == "abc 123..."


def test_the_first_true_branch_is_taken():
    source = "{% if n > 5 %}big{% elif n == 5 %}five{% elif n < 1 %}none{% else %}few{% endif %}."
    assert [render(source, {"n": n}) for n in (6, 5, 0, 1)] == ["big.", "five.", "none.", "few."]


def test_conditions_can_be_negated():
    assert (
        render("{% if not xs %}empty{% endif %}{% if xs %}full{% endif %}", {"xs": []}) == "empty"
    )
    assert render('{% if not s != "a == b" %}same{% endif %}', {"s": "a == b"}) == "same"


def test_loops_know_their_position():
    source = "{% for x in xs %}{{ loop.index }}{{ x }}{{ loop.remaining }} {% endfor %}"
    assert render(source, {"xs": ["a", "b", "c"]}) == "1a2 2b1 3c0 "
    source = "{% for x in xs %}{{ loop.first }}/{{ loop.last }} {% endfor %}"
    assert render(source, {"xs": [7, 8]}) == "True/False False/True "


def test_an_empty_loop_uses_its_alternative():
    source = "{% for x in xs %}{{ x }}{% else %}none{% endfor %}!"
    assert [render(source, {"xs": xs}) for xs in ([], None, [1])] == ["none!", "none!", "1!"]


def test_inner_loops_see_outer_variables_and_restore_them():
    source = "{% for x in xs %}{% for x in x %}{{ x }}{{ s }}{% endfor %}{{ loop.index }}{% endfor %}{{ x }}"
    assert render(source, {"xs": [["a", "b"], ["c"]], "s": "-", "x": "z"}) == "a-b-1c-2z"


def test_assignments_stay_in_their_scope():
    context = {"xs": [1]}
    source = "{% if xs %}{% set a = 1 %}{% endif %}{% for x in xs %}{% set a = 2 %}{{ a }}{% endfor %}{{ a }}"
    assert render(source, context) == "21"
    assert context == {"xs": [1]}


def test_partials_read_but_do_not_change_variables():
    partials = {"row": "<{{ a }}{% set a = 9 %}>"}
    assert render('{% include "row" %}{{ a }}', {"a": 1}, partials) == "<1>1"
    with pytest.raises(TemplateError):
        render('{% include "row" %}', {})


def test_nesting_of_partials_is_limited():
    partials = {n: "{%% include %d %%}" % (n - 1) for n in range(2, 7)} | {1: "end"}
    assert render("{% include 5 %}", {}, partials) == "end"
    with pytest.raises(TemplateError):
        render("{% include 6 %}", {}, partials)


def test_broken_structure_is_rejected():
    for source in (
        "{{ a",
        "{% if a %}",
        "{% endfor %}",
        "{% %}",
        "{% print a %}",
        "{% set a %}",
        "{% for 1 in a %}{% endfor %}",
    ):
        with pytest.raises(TemplateError):
            render(source, {})


def test_broken_expressions_are_rejected():
    for expression in (
        "",
        "a b",
        '"a',
        '"a"b',
        'a"b"',
        '"a""b"',
        "a | nope",
        "a | join",
        "a | upper:1",
    ):
        with pytest.raises(TemplateError):
            render("{{ " + expression + " }}", {})
