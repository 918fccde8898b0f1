from template_engine import TemplateError, render


def attempt(function, *args, **kwargs):
    try:
        return function(*args, **kwargs)
    except TemplateError:
        return "TemplateError"


def show(source, **partials):
    context = {
        "shop": {"name": "Tea & Co", "stock": [4, 0, 12]},
        "blank": "",
        "raw": '"<i>"',
        "grid": [[1, 2], [], [3]],
    }
    return attempt(render, source, context, partials)


def printed(*expressions):
    return [show("{{ " + expression + " }}") for expression in expressions]


def probe_text_and_comments():
    return [show(source) for source in ("", " plain } { ", "{#{{ x }}#}a{{7}}b{##}c{{8}}")]


def probe_literals():
    return printed("042", "-17", '"x | y: z"', '""')


def probe_paths():
    return printed(
        "shop.stock.1", "shop.stock.2", "shop.stock.3", "shop.stock.top", "grid.0.1", "ghost.a.0"
    )


def probe_escaping():
    return printed("shop.name", "raw", "raw | raw", "raw | raw | upper", "shop.name | lower | raw")


def probe_whitespace_control():
    return [
        show(source)
        for source in (
            " x\t{{- 5 -}}\n y ",
            "x {#- c #} y {# c -#} z {{ 1 }} w",
            "{% if 1 -%} a {%- endif %} b",
        )
    ]


def probe_defaults():
    return printed(
        'ghost | default:"n/a"',
        "blank | default:shop.stock.2",
        "shop.stock.1 | default:9",
        "grid.1 | default:9 | length",
    )


def probe_list_filters():
    return printed(
        'shop.stock | join:" | "',
        "shop.stock | join:0",
        'ghost | join:","',
        "grid | length",
        "ghost | length",
    )


def probe_truncation():
    return printed(
        "shop.name | truncate:7",
        "shop.name | truncate:8",
        "98765 | truncate:2",
        "ghost | truncate:0",
    )


def probe_branches():
    return show(
        "{% for n in shop.stock %}{% if n == 0 %}out{% elif n > 4 %}many{% else %}some{% endif %},{% endfor %}"
    )


def probe_conditions():
    conditions = [
        "3 < 4",
        "4 < 4",
        "4 > 4",
        "5 != 4",
        "not 5 == 4",
        "not blank",
        "shop",
        "ghost",
        "grid | length > 2",
        '"1 < 2" == blank',
    ]
    return [show("{% if " + condition + " %}yes{% endif %}") for condition in conditions]


def probe_loop_positions():
    return show(
        "{% for n in shop.stock %}{{ loop.index }}:{{ n }}:{{ loop.remaining }}:{{ loop.first }}:{{ loop.last }};{% endfor %}"
    )


def probe_empty_loops():
    return [
        show("{% for n in " + name + " %}{{ n }}{% else %}nil{% endfor %}.")
        for name in ("ghost", "grid.1", "grid.0")
    ]


def probe_nested_loops():
    return show(
        "{% for row in grid %}{% for n in row %}{{ n }}/{{ row.0 }} {% endfor %}#{{ loop.index }} {% endfor %}[{{ row }}]"
    )


def probe_assignments():
    context = {"ns": [5, 6]}
    source = '{% set t = "a=b" | upper %}{% for n in ns %}{{ t }}{% set t = n %}{{ t }}{% endfor %}{{ t }}{% if t %}{% set u=3 %}{% endif %}{{ u }}'
    return render(source, context), context


def probe_partials():
    return (
        show(
            '{% set k = "b" %}{% include k %}{{ k }}',
            b="<b>{{ shop.name }}{% set k = 0 %}{{ k }}</b>",
        ),
        show('{% include "footer" %}', header="h"),
    )


def probe_include_depth():
    partials = {
        "down": '*{% if node.next %}{% set node = node.next %}{% include "down" %}{% endif %}'
    }
    node = {"end": 1}
    results = []
    for _ in range(6):
        results.append(attempt(render, '{% include "down" %}', {"node": node}, partials))
        node = {"next": node}
    return results


def probe_broken_structure():
    sources = [
        "x {# y",
        "{% for a in grid %}",
        "{% else %}",
        "{%%}",
        "{% text a %}",
        "{% if 1 %}{% endfor %}",
        "{% set 2x = 1 %}",
        "{% for a %}{% endfor %}",
    ]
    return [show(source) for source in sources]


def probe_broken_expressions():
    return printed(
        "shop..name",
        "1 + 2",
        'x"',
        '"x"y',
        'y"x"',
        '"x" "y"',
        "blank | shout",
        "blank | default",
        "blank | length:2",
    )
