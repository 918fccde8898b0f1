from typesetter import (
    Hyphenator,
    MailMerge,
    MessageCatalogue,
    Outline,
    SearchIndex,
    TypesetterError,
    backlinks,
    booklet,
    booklet_order,
    breadcrumbs,
    broken_links,
    build_site,
    changed_pages,
    check_style,
    check_translations,
    column_total,
    combine,
    compare,
    concordance,
    diff_text,
    diff_words,
    display_width,
    external_links,
    extract_messages,
    format_number,
    format_reference,
    format_source,
    forward_references,
    frame_slides,
    hardest_sections,
    highlight,
    inventory,
    is_formatted,
    keywords,
    label_headings,
    link_map,
    lint,
    make_table,
    n_up,
    parse,
    passages,
    pick_pages,
    preprocess,
    prerequisites,
    prune_labels,
    pseudo_translate,
    read_po,
    read_records,
    readability,
    reading_time,
    rename_labels,
    renumbered,
    search,
    section_text,
    section_tree,
    select,
    sentences,
    site_addresses,
    site_map,
    smarten,
    speaker_notes,
    spreads,
    statistics,
    stem,
    summarize,
    syllables,
    table_csv,
    table_records,
    table_rows,
    to_columns,
    to_html,
    to_latex,
    to_man,
    to_markdown,
    to_pages,
    to_slides,
    to_text,
    translate,
    wrap,
    write_po,
)

_PROSE = (
    "The harbour master kept a careful record of every vessel, and nobody questioned his "
    "judgement—until the well-known winter when the lantern failed."
)
_WORKS = {
    "tide": {"author": "Mira Okafor", "title": "The Tides", "year": 2004, "publisher": "Quay"},
    "salt": {
        "author": "Okafor, Mira",
        "title": "Salt",
        "year": 2004,
        "publisher": "Quay",
        "edition": 3,
    },
    "reef": {
        "type": "article",
        "author": ["Piet van der Berg", "Anne-Marie J Ångström"],
        "title": "Do Reefs Move?",
        "journal": "Shoals",
        "volume": 12,
        "issue": 4,
        "pages": "33-41",
        "year": 1998,
    },
    "knot": {
        "type": "chapter",
        "author": "Lu Chen; Ravi Das; Eva Falk",
        "title": "Knots",
        "book": "Rigging",
        "editor": "Tom Hale",
        "pages": 80,
        "publisher": "Mast",
        "year": 2011,
    },
    "buoy": {
        "type": "web",
        "author": "{Coast Office}",
        "title": "Buoys",
        "url": "https://c.example",
    },
    "gale": {"author": "Mira Okafor", "title": "Gales", "year": 1991, "publisher": "Quay"},
}


def _try(call, *args, **kwargs):
    try:
        return call(*args, **kwargs)
    except TypesetterError as error:
        return type(error).__name__


def _values(*expressions, **variables):
    return [_try(preprocess, "${" + text + "}", variables=variables) for text in expressions]


def _found(source, **arguments):
    return [tuple(item[:5]) for item in lint(source, **arguments)]


def _each(*sources):
    return [_found(source) for source in sources]


def _both(source, **arguments):
    document = parse(source, **arguments)
    return document.text(), document.html()


def _table(arguments, *rows, **options):
    return _try(to_text, "\n".join([f"@table {arguments}", *rows, "@end"]), **options)


def _lines(name, count):
    return "\\\n".join(f"{name}{number}" for number in range(1, count + 1)) + "\n\n"


def _figure(name, count, placement):
    return f'@figure "{name}" label={name} float={placement}\n' + "##\n" * count + "@end\n"


def _pages(source, height, **options):
    return to_pages(source, height=height, width=24, footer="", **options)


def _cite(source, style):
    document = parse(source, bibliography=_WORKS, citation_style=style, width=44)
    return document.text(), document.cited()


def probe_arithmetic():
    return _values(
        "7 + 2 * 5",
        "20 - 6 - 4",
        "-7 / 2",
        "17 % 5",
        "48 / 4 / 2",
        "3 * (1 + 1)",
        "--2",
        "0 / 3",
        "5 * 0",
        "5 + 0",
    )


def probe_concatenation():
    return _values(
        '"p" + 1 + 2',
        '1 + 2 + "p"',
        "[4] + []",
        '"is " + true',
        "[1] + 2",
        '[1, 2] + "x"',
        r'"q\\r\"s"',
    )


def probe_comparisons():
    return _values(
        *[f"{n} {sign} 5" for sign in ("<", "<=", ">", ">=", "==", "!=") for n in (4, 5, 6)]
    )


def probe_membership():
    return _values(
        '"ar" in "harbour"',
        "4 not in 1..3",
        "3 in 1..3",
        '1 in "a1"',
        '"b" >= "ab"',
        '"1" < 2',
        "1 in 1",
        "true < 2",
    )


def probe_logic():
    return _values(
        '0 or "" or "z"',
        "2 and 3 and 4",
        "not 1 == 2",
        "not not 5",
        "1 or 1 / 0",
        "false and true or true",
        "not []",
        "gone == absent",
    )


def probe_selection():
    return _values(
        "s.crew[2]",
        "s.crew[-2]",
        "s.crew[3]",
        "s.crew[-3]",
        "s.crew[0]",
        "s.name.x or 7",
        "s",
        "s.name[1]",
        s={"name": "Tern", "crew": ("Io", "Jo")},
    )


def probe_ranges():
    return _values(
        "3..6", "4..4", "(5..4)|length", "1 + 1..2 * 2", "(0..999)|length", "0..1000", '"a"..2'
    )


def probe_case_filters():
    return _values(
        '"of mice AND men in a boat"|title',
        '"a mcCoy to sing for"|title',
        '"Tern"|upper',
        '"TERN"|lower',
        "1234|length",
        "[[1, 2], 3]|length",
    )


def probe_list_filters():
    return _values(
        "n|sort",
        "w|sort",
        'w|join("; ")',
        "w|series",
        'n|series("or")',
        "[1]|series",
        "[]|series",
        '[10, "9"]|sort',
        '"ab"|sort',
        n=[30, 4, 100],
        w=["pier", "Quay", "Dock"],
    )


def probe_number_filters():
    return _values(
        *[f"{n}|ordinal" for n in (0, 10, 12, 14, 22, 101, 111, 113, -3)],
        "-98765|thousands",
        '1000000|thousands(" ")',
        "49|roman",
        "53|Alpha",
        "6|symbol",
        '"x"|roman',
    )


def probe_plural_and_default():
    return _values(
        '1|plural("loaf", "loaves")',
        '3|plural("loaf", "loaves")',
        '2|plural("oar")',
        'x|default("none")',
        'false|default("none")',
        '""|default("none")',
    )


def probe_truncation():
    return _values(*[f'"high tide"|truncate({n})' for n in (0, 1, 2, 6, 8, 9, 10)])


def probe_filter_misuse():
    return _values(
        "1|upper(2)",
        "1|plural",
        '1|plural("a", "b", "c")',
        "1|default",
        "1|shout",
        "1|roman(2)",
        '1|thousands(",", ",")',
        '[1]|series("a", "b")',
    )


def probe_literal_filter():
    return (
        _values("v|literal", v="a\\*_`[]~|@=+>:-z"),
        to_html("${v|literal}", variables={"v": "= [fn:x] _y_"}),
    )


def probe_expression_errors():
    return _each(
        "ab ${2 *}",
        "\n${[1, 2}",
        "x ${a b}",
        "x ${a & b}",
        "xyz ${a",
        "${1 not 2}",
        "${[1 2]}",
        "@set 1 = 2",
        "@unset a b",
    )


def probe_variable_types():
    return [
        _try(to_text, "${v or 0}", variables={"v": v})
        for v in (None, True, 2.5, {"a": b"x"}, "p\n\nq", [[1], [2, False]])
    ]


def probe_set_default_unset():
    return preprocess(
        "@default a = 1\n@default b = 2\n@default z = 3\n${a}${b}${z}\n@unset a\n@default a = 4\n"
        "@set b = b * a\n${a}${b} \\${a}",
        variables={"a": 7, "z": 0},
    )


def probe_branches():
    return [
        preprocess(
            "@if n == 1\none\n@elif n < 4\n@if n == 2\ntwo\n@elif true\nthree\n@endif\nfew\n"
            "@else\nmany\n@endif\nend",
            variables={"n": n},
        )
        for n in range(1, 5)
    ]


def probe_branch_errors():
    return _each(
        "@if 0\n@else\n@else\n@endif",
        "x\n @else",
        "@for a in 1..2",
        "@for a in 3\n@endfor",
        "\n@macro m",
        "@endmacro",
    )


def probe_nested_loops():
    return preprocess(
        '@set c = "c"\n@for r in ["p", "q"]\n@for c in 5..7\n'
        "${r}${c} ${loop.index} ${loop.first} ${loop.last}\n@endfor\n"
        '${c} ${loop.index} ${loop.count}\n@endfor\n${r or loop or "gone"}'
    )


def probe_loop_builds_table():
    return to_text(
        "@table align=lr\n@for p in ports\n| ${p.name} | ${p.ships|thousands} |\n@endfor\n@end",
        variables={"ports": [{"name": "Oban", "ships": 1200}, {"name": "Rye", "ships": 45}]},
    )


def probe_macro_arguments():
    return [
        _try(preprocess, '@macro s(a, b=a * 2, c="k")\n${a} ${b} ${c}\n@endmacro\n@call ' + call)
        for call in (
            "s(3)",
            "s(3, c=0)",
            "s(1, 2, 3)",
            "s(1 == 1, b=2)",
            "s()",
            "s(1, 2, 3, 4)",
            "s(b=1, 2)",
            "s(1, d=1)",
            "s(1, a=1)",
            "t",
        )
    ]


def probe_macro_scope():
    return preprocess(
        '@set g = 1\n@macro inner\n${g} ${p or "-"}\n@endmacro\n@macro outer(p)\n@set g = 5\n'
        '${g}\n@call inner()\n@unset g\n${g or "-"}\n@endmacro\n@call outer(8)\n${g}\n'
        "@macro inner\nnew\n@endmacro\n@call inner"
    )


def probe_macro_depth():
    return [
        _try(
            preprocess,
            "@macro up(k)\n@if k < top\n@call up(k + 1)\n@else\n${k}\n@endif\n@endmacro\n"
            "@call up(1)\n@call up(1)",
            variables={"top": top},
        )
        for top in (20, 21)
    ]


def probe_macro_signature_errors():
    return _each(
        "@macro m(x, y, x)\n@endmacro", "@macro m(x) y\n@endmacro", "@macro m\n@endmacro\n@call m 1"
    )


def probe_include_shift():
    return parse(
        "= Log\n@include week shift=1\n= End",
        includes={"week": "= Week\n@include day shift=1\n= Rest", "day": "= Day\n== Hour"},
    ).outline()


def probe_include_options():
    return preprocess(
        '@include "a b" once=yes\n@include "a b" once=yes\n@include "a b" once=no\n'
        '@include x optional=yes\n  @include "a b"',
        includes={"a b": "@set n = (n or 0) + 1\nrun ${n}\n\nend\n"},
    )


def probe_include_errors():
    return [
        _found(source, includes={"p": "@include q", "q": "\n\n@include p", "r": "ok"})
        for source in (
            "@include p",
            "@include z optional=no",
            "@include r shift=x",
            "@include r r",
            "@include once=yes",
        )
    ]


def probe_fences_and_comments():
    return preprocess(
        "%% a\n  %% b\nc %% d\n@for i in 1..2\n```\n${i}\n@endfor\n```\n@endfor\n@if 0\n@else\n"
        "```\n@elif\n```\n@endif"
    )


def probe_line_endings():
    return preprocess("\ufeffab\tc \r\n\rd\U000f0000\U000effff\n\n")


def probe_warn_and_error():
    return [
        str(item)
        for source in ("@for i in [1, 1, 2]\n  @warn tide ${i}\n@endfor", "\n@error no ${1 + 1}")
        for item in lint(source)
    ]


def probe_option_directive():
    return (
        parse(
            '@option width = "3in"\n@option align = "right"\n@option align = "center"\n'
            "@option widows = 4",
            widows=3,
        ).options(),
        _each("\n@option tint = 1"),
    )


def probe_default_options():
    return parse("").options()


def probe_option_limits():
    return [
        [_try(to_text, "", **{name: value}) for value in (low - 1, low)]
        for name, low in (
            ("width", 10),
            ("height", 4),
            ("indent", 0),
            ("margin", 0),
            ("first_page", 1),
            ("orphans", 1),
            ("widows", 1),
            ("number_depth", 0),
            ("max_sentence", 1),
        )
    ]


def probe_option_types():
    return [
        _try(to_text, "", **option)
        for option in (
            {"width": 20.0},
            {"margin": False},
            {"orphans": "1in"},
            {"width": "20"},
            {"header": 1},
            {"quotes": "dutch"},
            {"hyphenation": None},
            {"size": 1},
        )
    ]


def probe_lengths():
    return [
        [parse("", width=size, height=size).options()[name] for name in ("width", "height")]
        for size in ("2in", "3.39in", "21cm", "127mm", "200pt")
    ]


def probe_render_overrides():
    return [
        _try(parse("one two three four", width=12).text, **option)
        for option in (
            {"align": "right"},
            {},
            {"width": 14},
            {"quotes": "german"},
            {"number_depth": 1},
        )
    ]


def probe_numerals():
    return [
        [format_number(n, style) for n in (-1, 0, 1, 4, 9, 14, 26, 52)]
        for style in ("arabic", "alpha", "Alpha", "roman", "Roman", "symbol")
    ] + [format_number(703, "alpha"), format_number(4949, "Roman"), _try(format_number, 2, "hex")]


def probe_section_numbers():
    return [
        parse(
            "== Early\n= Sea\n=== Deep\n=* Aside\n== Bay\n==== Cove\n@appendix\n= Maps\n== Old\n"
            "@appendix\n= Logs",
            number_depth=depth,
        ).outline()
        for depth in (0, 2, 3, 4)
    ]


def probe_anchors():
    return parse(
        "= Naïve *Sailor's* Log_2\n= Dock\n= Dock\n= dock\n= Pier {#dock-2}\n= !!\n= Fn 1[fn:x]"
    ).outline()


def probe_heading_layout():
    return _both("= A rather long harbour heading\n==* Short one\n=== Third\n==== Fourth", width=18)


def probe_front_matter():
    return _both(
        "@title The _Long_ Voyage Home\n@author Io\n@author Jo Hale\n\nText\n---\n@title Second",
        width=17,
    )


def probe_standalone():
    return [
        to_html(source, standalone=True)
        for source in ('@title A & B\n@author J "K" L\n@author M', "x")
    ]


def probe_verbatim():
    return _both(
        "```sh start=98\nls  <dir>\n\n  *x* -- y\n```\n```start=0\nz\n```\n- a\n  ```\n   b\n  ```"
    )


def probe_quotations():
    return _both(
        "> The sea is calm tonight\n>\n> > and the tide is full\n> - a\n> - b\n> -- M. _Arnold_",
        width=20,
    )


def probe_bullets():
    return _both(
        "- fore and aft sails\n  - jib\n    + one\n      - deep\n        - deeper\n- mast", width=20
    )


def probe_numbered_lists():
    return _both("+ a\n  + b\n  + c {#c}\n    + d\n      + e {#e}\n+ f\n\n[ref:e] [num:c]")


def probe_loose_lists():
    return _both("- a\n\n  b\n- c\n\nx\n\n+ d\n\n+ e\n  - f\n  - g\n\ny\n- > q\n- r")


def probe_list_options():
    return _both(
        "@list start=3 style=roman\n+ a\n  + p\n+ b\n\nx\n@list start=resume\n+ c\n"
        "  @list start=resume\n  + q\n\ny\n+ d"
    )


def probe_definitions():
    return _both(": *Aft*\n  Towards the stern of a ship\n\n  More\n: Bow\n  - x\n  - y", width=20)


def probe_panels():
    return _both(
        '@theorem "The \\"Big\\" One" label=t\n  All ships float on water.\n\n  @example\n'
        "  Cork\n  @end\n@end\n@warning label=w\n@end\n@theorem\nx\n@end\n[ref:w, t] [title:t]",
        width=22,
    )


def probe_alignment_blocks():
    return _both(
        "@center\nred sky at night\n\nsailor\n@end\n@right\nred sky at morning\n@end\n@keep\na\n"
        "\nb\n@end",
        width=13,
    )


def probe_figures():
    return _both(
        '@figure "A small boat at sea"\n\n   |\\\n  _|_\\\n\n  \\__/\n\n@end\n@figure\n'
        "xxxxxxxxxxxxxxxxxxxxxxxx\n@end",
        width=21,
    )


def probe_numbers_within():
    return [
        parse(
            '@example label=a\n@end\n= S\n@example label=b\n@end\n@table "T" label=c\n|x|\n@end\n'
            "=* U\n== V\n@example label=d\n@end\n@appendix\n= W\n@example label=e\n@end",
            number_within=flag,
        ).labels()
        for flag in (False, True)
    ]


def probe_block_errors():
    return _each(
        "- a\n  == H",
        "@note\n@contents\n@end",
        "x\n\n===== H",
        "a\n  > q",
        "@index now",
        "@author",
        "x\n```",
        "@keep\n@note\n@end",
        "@contents depth=0",
        "@wave",
    )


def probe_list_errors():
    return _each(
        "- a\n- b {#l}",
        ": a\n  b\n: c",
        "@list start=2\ntext",
        "@list start=x\n+ a",
        "@list style=a\n+ a",
    )


def probe_argument_errors():
    return _each(
        '@note "a"b\n@end',
        "@note label=a label=b\n@end",
        "@example label=_x\n@end",
        "@table label=t\n|a|\n@end",
        "@figure\n\n@end",
        "@keep\n@table float=bottom\n|a|\n@end\n@end",
    )


def probe_styles():
    return [
        to_html(text)
        for text in (
            "_a *b* c_",
            "x*y* *z*w*",
            "(*a*), _b_.",
            "* a*",
            "*a *",
            "**",
            "*a `*` b*",
            "_[link:u_|v_] w_",
            "*a]* b",
        )
    ]


def probe_escapes():
    return [
        _both(text)
        for text in (
            r"\*a\* \_ \` \~ \\ \q \7",
            "a\\\nb\\",
            r"sea\/side~on",
            "`a  \\ *b*\nc`",
            "[x] [foo:y]",
        )
    ]


def probe_links():
    return _both(
        "[link: https://a.example/?x=1&y=2 | a _b_ ] [link:mailto:a@b] [link:#k|here] "
        "[link:ftp://f|old] [link:Data:x] [link:p?q=a:b|]"
        ""
    )


def probe_footnotes():
    return [
        _both(
            "= H[fn:in head]\nOne[fn:a note that runs on for a while] two[fn:*b* `]`]",
            width=22,
            footnote_style=style,
        )
        for style in ("arabic", "Roman")
    ]


def probe_inline_errors():
    return _each(
        "ab [ref:]",
        "a\n b [fn:c [fn:d]]",
        "[cite:a,,b]",
        "x [title:a, b]",
        "[term:a!!b]",
        "[index:1!2!3!4]",
        "[see:a| ]",
    )


def probe_smart_quotes():
    return [
        smarten("\"'Tide's in,' she said\"--['x'] the '80s, sailors' a/\"b\"", style)
        for style in ("english", "german", "french")
    ]


def probe_smart_signs():
    return (smarten("a---b--c-d.... (c)2 g(r) (r) Z(tm) 5'6"), _try(smarten, "x", "polish"))


def probe_smart_across_markup():
    return [
        to_html('"_a_" \'`b`\' "[link:x--y]" c[fn:"d"]"\\\n"e" -\\- \\("f"', **option)
        for option in ({}, {"quotes": "german"}, {"smart": False})
    ]


def probe_paragraph_indent():
    return to_text(
        f"=* H\n{_PROSE}\n\n{_PROSE}\n---\nLast\n\n> a\n>\n> b", width=40, indent=3, align="justify"
    )


def probe_word_counts():
    return [
        _try(
            parse(
                "Pre text\n= A\none & two[fn:three four]\n== B\n: term\n  five\n@table\n|six|7|\n"
                "@end\n== C\n> q\n> -- Io\n= D\n```\nno\n```"
            ).word_count,
            name,
        )
        for name in (None, "a", "b", "c", "d", "e")
    ]


def probe_table_alignment():
    return _table(
        '"Catch" align=lcrd',
        "| Fish | Bay | N | Kg |",
        "|---|---|",
        "| cod | x | 1 | 1,200.5 |",
        "| herring | north | 120 | -3.125 |",
        "| eel | so | 33 | 40% |",
    )


def probe_table_column_spans():
    return _table(
        "align=rl",
        "| Both of them | < | z |",
        "| a | b | c |",
        "| --- |",
        "| d | < | < |",
        "| e | wide spanning text | < |",
    )


def probe_table_row_spans():
    return _table(
        "widths=5,auto,3",
        "| one two three four five six | a | p |",
        "| ^ | b | q r s |",
        "| x | c | ^ |",
    )


def probe_table_block_span():
    return _both(
        '@table "M"\n| a | b | c |\n| big one | < | d |\n| ^ | < | e |\n| f | g | ^ |\n@end'
    )


def probe_table_shrinking():
    return [
        _table("", "| harbour dues | paid by the master | no |", width=width)
        for width in (44, 42, 41, 33, 25, 24, 18, 13, 12)
    ]


def probe_table_stated_widths():
    return [
        _table(f"widths={widths}", "| ab | cd ef | g |", width=31)
        for widths in ("*,*,*", "3*,auto,*", "30%,4", "2%,10,*", "10,10,*", "10,11,*", "auto,*,*")
    ]


def probe_table_cells():
    return _table("", r"| `x|y` | p\|q |", "", "| [link:u|v] |", "|| n[fn:m] |")


def probe_table_hyphenation():
    return _table("widths=7", "| remember tomorrow |", hyphenate=True, align="right")


def probe_table_errors():
    return [
        _found(f"@table {text}\n@end")
        for text in (
            "\n| a | b |\n| < | c |",
            "\n| a | b |\n| ^ | < |\n| c | ^ |\n| ^ | ^ | x",
            "\n| a |\n|---|\n| b |\n|---|",
            "\n| a | b |\n|---|\n| c | ^ |",
            "\n| a | < |\n| ^ | c |",
            "align=lrc\n|a|b|",
            "widths=*,*,*\n|a|b|",
            "widths=x\n|a|",
            "",
        )
    ]


def probe_reference_forms():
    return _both(
        "[ref:f, g, t, s, f]; [num:f, s, u]; [title:g]; [page:t]; [ref:u, s]\n= Sea {#s}\n"
        '=* Up {#u}\n@figure "F" label=f\nx\n@end\n@figure "G *g*" label=g\nx\n@end\n'
        '@table "T" label=t\n|x|\n@end'
    )


def probe_appendix_references():
    return to_text(
        "[ref:a] [ref:a, b, c] [ref:d, m] [title:c] [ref:a, zz]\n= M {#m}\n@appendix\n= A {#a}\n"
        "== D {#d}\n= B {#b}\n= After [num:b] {#c}"
    )


def probe_strict_mode():
    return [
        _try(to_text, source, strict=True)
        for source in ("*open", "[cite:x]", "= A {#a}\n= B {#a}", "[num:q]")
    ]


def probe_contents():
    return [
        _both(
            f"@contents{depth}\n= Ships and their many uses\n=== Jump\n==* Oars[fn:x]\n= End",
            width=20,
        )
        for depth in ("", " depth=3")
    ]


def probe_caption_lists():
    return _both(
        '@tables\n@figures\n= S\n@table "Dues"\n|x|\n@end\n@table\n|y|\n@end\n@figure "Map"\nm\n'
        '@end\n@table "Tolls"\n|z|\n@end',
        number_within=True,
    )


def probe_numeric_citations():
    return _cite(
        "[cite:knot] [cite:tide, reef|ch.~2] [cite:reef, knot, tide, gale] "
        "[cite:gale, knot] [citet:gale, tide, reef|p. 9]\n"
        "@bibliography",
        "numeric",
    )


def probe_author_year_citations():
    return _cite(
        "[cite:tide, gale, knot, salt|p. 1] [citet:buoy, reef] [citet:salt, gale]\n@bibliography",
        "author-year",
    )


def probe_alpha_citations():
    return _cite("[cite:tide, reef] [citet:knot|fig. 2] [nocite:*]\n@bibliography", "alpha")


def probe_nocite_order():
    return _cite("[nocite:*][nocite:buoy] [cite:salt, lost] [cite:*]", "numeric")


def probe_bibliography_html():
    return [
        to_html("[cite:buoy, reef]\n@bibliography", bibliography=_WORKS, citation_style=style)
        for style in ("numeric", "author-year")
    ]


def probe_entry_styles():
    return [
        format_reference(entry, style)
        for entry in _WORKS.values()
        for style in ("numeric", "alpha", "author-year")
    ]


def probe_name_forms():
    return [
        _try(format_reference, {**_WORKS["tide"], "author": name}, "author-year")
        for name in (
            "Homer",
            "Ana de la Mar",
            "von Arx, Urs, III",
            "Jo Ann Lee-Ray",
            "{Sea, Air and Land}",
            "a, b, c, d",
            "Lee,",
            "A B; C D; E F",
        )
    ]


def probe_large_teams():
    return [
        (
            format_reference(entry),
            parse("[cite:k]", bibliography={"k": entry}, citation_style="alpha").cited(),
        )
        for entry in (
            {**_WORKS["tide"], "author": ["Pa", "Qi", "Ro", "Su", "Ty", "Uz"][:n]}
            for n in (2, 4, 5, 6)
        )
    ]


def probe_entry_details():
    return [
        format_reference({**_WORKS[key], **extra})
        for key, extra in (
            ("tide", {"edition": 1}),
            ("tide", {"edition": 2, "url": "u"}),
            ("knot", {"editor": "A Bo; C Do", "pages": "3, 9"}),
            ("buoy", {"publisher": "Gov", "year": 2020, "title": "Ahoy!"}),
        )
    ]


def probe_entry_errors():
    return [
        _try(format_reference, {**_WORKS["tide"], **extra})
        for extra in (
            {"title": ""},
            {"author": []},
            {"type": "article"},
            {"type": "chapter"},
            {"type": "web"},
            {"type": "map"},
            {"edition": "2"},
            {"isbn": 1},
        )
    ] + [_try(format_reference, _WORKS["tide"], "mla")]


def probe_index_sections():
    return _both(
        "[index:keel]\n= Hull\n[term:Keel] [index:keel!false!old] [index:rib]\n==* Deck\n"
        "[term:keel|keels] [index:keel]\n@index"
    )


def probe_index_order():
    return parse(
        "[index:Zinc][index:éel][index:eft][index:9 knots][index:&c][index:saint@St Ives]"
        "[index:sand][index:sail!top][index:sail!Jib][index:ebb]"
        ""
    ).index()


def probe_index_redirections():
    return _both(
        "= S\n"
        "[index:boat][see:boat|Yacht][see:boat|ark][see:boat|ark]"
        "[see:boat!small|dinghy or other little craft]\n"
        "@index",
        width=24,
    )


def probe_greedy_wrapping():
    return [wrap(_PROSE, width) for width in (7, 16, 23, 31)]


def probe_balanced_wrapping():
    return [
        wrap(_PROSE, width, breaking="balanced", indent=indent)
        for width, indent in ((16, 0), (22, 5), (27, 0), (35, 2))
    ]


def probe_balanced_hyphens():
    return [
        wrap(_PROSE, width, breaking="balanced", hyphenator=Hyphenator())
        for width in (13, 17, 20, 26)
    ]


def probe_justification():
    return [
        wrap(_PROSE + "\nThe end of it", 29, align=align, indent=4, hang=1)
        for align in ("justify", "center", "right")
    ]


def probe_hyphenated_wrapping():
    return [
        to_text(_PROSE, width=width, hyphenate=True, hyphenation=["lantern", "mast-er"])
        for width in (10, 15, 19)
    ]


def probe_wrapping_edges():
    return [
        _try(wrap, *args, **options)
        for args, options in (
            (("", 5), {}),
            (("abcdefghijkl m", 5), {}),
            (("ab\xadcd\xadef gh", 5), {}),
            (("x a\xa0b\tc", 3), {}),
            (("3-4 a-b 1—2", 2), {}),
            (("a", 0), {}),
            (("a b", 2), {"hang": 1}),
            (("a", 5), {"align": "top"}),
        )
    ]


def probe_wide_text():
    return (
        [display_width(text) for text in ("", "ｗ", "a\u0308b", "港\xadx")],
        wrap("港の灯台 on é", 5, align="right"),
        _table("", "| 港 | a |", "| xyz | b |"),
    )


def probe_syllables():
    return [
        Hyphenator().split(word)
        for word in (
            "Harbour anchoring relentless hopefulness attention boxing "
            "cricket compromise remembered oysters décorum McAdam rope2 sailors'"
        ).split()
    ]


def probe_hyphen_limits():
    return [
        Hyphenator(["o-cean-ic"], left=left, right=right).points(word)
        for left, right in ((1, 1), (2, 2), (3, 4))
        for word in ("animato", "Oceanic")
    ]


def probe_hyphen_patterns():
    return [
        Hyphenator(patterns=[".re1", "1ti", "n2t", "a3tio", "s1s", "4s."], right=1).split(word)
        for word in ("relation", "printing", "missions", "caress", "Retire")
    ]


def probe_hyphenator_errors():
    return [
        _try(lambda options=options: Hyphenator(**options).points("harbour"))
        for options in (
            {"left": 0},
            {"right": 0},
            {"exceptions": ["-a"]},
            {"patterns": ["1"]},
            {"patterns": ["a.b"]},
            {},
        )
    ]


def probe_widows_and_orphans():
    return [
        _pages(_lines("a", before) + _lines("b", 5), 7, orphans=orphans, widows=widows)
        for before, orphans, widows in (
            (1, 2, 2),
            (2, 2, 2),
            (4, 2, 2),
            (5, 2, 2),
            (5, 1, 2),
            (2, 2, 3),
            (3, 3, 3),
        )
    ]


def probe_long_paragraph():
    return [_pages(_lines("a", 11), 5, widows=widows) for widows in (1, 2, 5)]


def probe_heading_keeps():
    return [
        _pages(_lines("a", before) + "=* H\n===* S\n" + _lines("b", after), 11)
        for before, after in ((3, 4), (4, 4), (3, 3), (4, 1))
    ]


def probe_keeps_and_terms():
    return [
        _pages(_lines("a", 3) + block, 5)
        for block in (
            "@keep\n" + _lines("k", 4) + "@end",
            "@keep\n" + _lines("k", 6) + "@end",
            ": term\n  text",
            "@example\nx\n@end",
            "===* H\n@pagebreak\nx",
        )
    ]


def probe_section_breaks():
    return _pages("@pagebreak\n= A\nx\n== B\ny\n@pagebreak\n=* C\nz\n= D", 10, section_breaks=True)


def probe_page_footnotes():
    return [
        _pages("a[fn:one]\\\nb\\\nc[fn:two\\\nmore]\\\nd\n\ne[fn:six]", height)
        for height in (5, 7, 8, 11)
    ]


def probe_overflowing_footnote():
    return _pages("x\n\ny[fn:" + _lines("n", 7).strip() + "]\n\nz", 5)


def probe_floats():
    return [
        _pages(
            _lines("a", 2) + _figure("f", 2, first) + _figure("g", 1, second) + "b[fn:n]", height
        )
        for first, second, height in (
            ("top", "top", 13),
            ("bottom", "top", 14),
            ("bottom", "bottom", 9),
            ("here", "bottom", 6),
        )
    ]


def probe_waiting_floats():
    return _pages(
        _lines("a", 3)
        + _figure("f", 3, "top")
        + _figure("g", 1, "bottom")
        + "===* H\n"
        + _figure("h", 1, "top")
        + "b\n@pagebreak\nc\n"
        + _figure("i", 7, "top"),
        7,
    )


def probe_page_numbers():
    return parse(
        "= A {#a}\n" + _figure("f", 5, "top") + "+ x {#x}\n@pagebreak\n@note label=n\ny\n@end"
    ).page_numbers(height=9, first_page=4)


def probe_paged_contents():
    return _pages(
        "@contents\n@figures\n\nSee [page:f].\n= Winds of the western sea\nx\n== Calm\n"
        + _figure("f", 2, "here")
        + "= End\nz",
        9,
        first_page=7,
        page_style="roman",
        section_breaks=True,
    )


def probe_paged_index():
    return _pages(
        "[index:oar]\n\na[index:oar][index:mast]\n@pagebreak\nb[fn:[index:oar]n]\n@pagebreak\n"
        "[term:oar] [index:mast]\n@pagebreak\n@index\n\n[index:zed]",
        10,
        first_page=2,
        page_style="Alpha",
    )


def probe_running_heads():
    return to_pages(
        "@title Log\nx\n@pagebreak\n= A\n== B\n=* C\n== D\n=== E\ny\n@pagebreak\nz\n@pagebreak\n"
        "= F",
        width=26,
        height=19,
        header="{title}|{section}|{subsection}",
        footer="{page} of {pages}",
        mirror=True,
        first_page=2,
        margin=2,
    )


def probe_crowded_heads():
    return [
        to_pages("", width=12, height=6, footer=footer)[0][-1]
        for footer in (
            "abcdefg|hi|j",
            "a|bc|defghij",
            "abcdefghijklmno",
            "abc de fghij||wxyz",
            "abcd|efgh|ijkl",
            "|odd|",
            "港港港港港港港",
        )
    ]


def probe_page_errors():
    return [
        _try(to_pages, "x", **options)
        for options in (
            {"height": 5},
            {"height": 8, "header": "h"},
            {"height": 7, "header": "h"},
            {"footer": "|||"},
            {"footer": "{author}"},
        )
    ]


def probe_lint_markup():
    return _each(
        "> + a _b\n> + `c",
        "@table\n| a | *b |\n| c |\n@end",
        "== T [ref:u, v] {#h}\nx [cite:w] [link:y",
        ": t *x\n  d",
    )


def probe_lint_structure():
    return _found("= A\n=== B\nx\n== b\n== B\n@appendix\n= a\n== B\n+ x {#i}\n= Z {#i}\n@pagebreak")


def probe_lint_prose():
    return _found(
        "It is is _IS_ so; so 2 2 it's it's\nand [ref:x] and[fn:or Or]\n\n"
        "See fig. two of A. Bo now? One two three four five. Go on 3. And then some more words came"
        "",
        max_sentence=5,
    )


def probe_lint_matter():
    return _found(
        "[index:Sea!bed] [see:a|SEA] [see:b|bed]\n[cite:tide] [cite:salt]\n@figure\n"
        "  123456789012\n  1234567890123\n@end\n> ```\n> 港港港港港港港\n> ```",
        bibliography=_WORKS,
        width=12,
    )


def probe_lint_filters():
    return [
        _try(
            _found,
            "@include z\n@include b\n- [ref:x] *y",
            includes={"z": "@warn z", "b": "\n@warn b"},
            **options,
        )
        for options in (
            {},
            {"level": "warning"},
            {"level": "error"},
            {"ignore": ("user-warning",)},
            {"level": "all"},
            {"ignore": ["x"]},
        )
    ]


def probe_document_summary():
    document = parse(
        "@author *Io*\n= A~b {#a}\nx[fn:sea\\/side\\\n`c` [link:u|v] [ref:a]]\n@note label=n\n@end"
    )
    return (
        document.title,
        document.authors,
        document.outline(),
        document.labels(),
        document.footnotes(),
    )


def _outcome(function, *arguments, **keywords):
    try:
        return function(*arguments, **keywords)
    except TypesetterError as error:
        return type(error).__name__


def probe_markdown_inline():
    return to_markdown("_x *y*_ `a*b` [link:p q] s\\/t [z]\\\n# h\\\n12) n[fn:u\\\nv]")


def probe_markdown_front():
    return [
        to_markdown(s)
        for s in ("@title Log\n@author Io\n==* Aft\n---\n@pagebreak", "== Aft\n@right\nx\n@end")
    ]


def probe_markdown_lists():
    return to_markdown(
        "@list start=99 style=roman\n+ p {#p}\n  + q\n\n+ r\n  > s\n  > -- T\n: u\n  v\n\n  w",
        anchors=True,
    )


def probe_markdown_tables():
    return [
        to_markdown('@table "Tides" align=dc\n| high | a\\|b |\n' + s + "| 1.5 | < |\n@end")
        for s in ("|---|\n", "")
    ]


def probe_markdown_blocks():
    return to_markdown(
        '@example "E" label=e\n```sh\nls\n```\n@end\n@figure "Map"\n+-+\n@end\n@figures\n[ref:e]',
        anchors=True,
    )


def probe_markdown_listings():
    return to_markdown(
        parse(
            "@contents\n== Z\n= Y\n== X\n[cite:tide][index:b!c][see:a|b]\n@index\n@bibliography",
            bibliography=_WORKS,
        )
    )


def probe_man_front():
    return to_man(
        "@title Tide\n@author Io\n@author Al\n= see also\n=== a-b\nx--y---z~w[fn:n]",
        name="t-x",
        section=9,
        date='"May"',
    )


def probe_man_inline():
    return to_man("_a `b  c` d_ \\e [link:u-v] [link:#k|in] *s*\\\n.x\n---\n@center\ny\n@end")


def probe_man_lists():
    return to_man("@list start=9\n+ a\n\n  b\n+ > c\n  > -- D\n: t\n  - e")


def probe_man_table():
    return to_man('@table "T" align=cr\n| .a | b |\n|---|\n| c | < |\n| ^ | ^ |\n@end\n@tables')


def probe_man_blocks():
    return to_man('@theorem "P"\nq\n@end\n@figure "F"\n.-\\\n@end\n@figure\no\n@end')


def probe_latex_inline():
    return to_latex(
        "$1 & ^ \\a a~b\\/c--d *e* _f_ `{g}`\\\n[link:a%b|h] [link:#x|i][fn:j][index:k!l]"
    )


def probe_latex_classes():
    return [
        to_latex(
            "@contents depth=3\n@appendix\n= A {#a}\n==== D\n[page:a] [num:a]", document_class=c
        )
        for c in ("article", "book")
    ]


def probe_latex_standalone():
    return to_latex("@title T\n@title U\n@author V\n[see:a|b][link:u]\n@index", standalone=True)


def probe_latex_lists():
    return to_latex("+ a\n  + b {#b}\n- [c]\n\n  d\n: e\n  f")


def probe_latex_table():
    return to_latex(
        '@table "T" label=t float=bottom align=ldc widths=5%\n| a | < | b |\n|---|\n'
        "| c | d | < |\n| ^ | e | f |\n@end"
    )


def probe_latex_blocks():
    return to_latex(
        '@warning "W" label=w\n> x\n> -- Y\n@end\n@figure "F"\no\n@end\n---\n@right\nz\n@end'
    )


def probe_latex_works():
    return to_latex(parse("[citet:salt]\n@bibliography", bibliography=_WORKS))


def probe_format_widths():
    return [format_source("- " + _PROSE[:70] + " + more @end -- so", width=w) for w in (12, 31)]


def probe_format_inline():
    return format_source(
        "=\n"
        "_a_  \\_ b\\/ [term:p!q|q] [term:r|s t] [see:u|v w] [num:a,b] "
        "[citet:x,y|ch.~1]\\\n[fn:one two [link:u|three four]] {#z} `a  b`[index:i]",
        width=24,
    )


def probe_format_options():
    return format_source(
        '@option mirror = true\n@option hyphenation = ["a-b", "c-d"]\n'
        '@option height = "1in"\n@include i shift=1',
        includes={"i": "=* A {#a}"},
    )


def probe_format_blocks():
    return format_source(
        "@title T\n@author A\n@contents depth=1\n----\n@keep\n"
        '@example label=e "a \\"b\\""\n> one two three\n> -- Q\n@end\n@end\n@tables',
        width=14,
    )


def probe_format_lists():
    return format_source(
        "@list start=3\n+ a {#a}\n\n  - b\n@list\n+ c\n\n+ d\n"
        "@list start=resume style=Alpha\n+ e\n: f\n  g\n\n: h\n  ```py start=2\n  i\n  ```"
    )


def probe_format_table():
    return format_source(
        '@table float=top "T" widths="4, 20%, *" align=cdl\n|a|<|b|\n|^|^|海海|\n|---|\n'
        "|wider|1.5|\n@end\n@figure\n\n  o\n@end"
    )


def probe_format_check():
    return [
        is_formatted(s, width=10) for s in ("a b\n", "a b\n\n", "aaaaa bbbb", "aaaaa bbbbb", "")
    ]


def probe_table_from_records():
    return (
        make_table([{"n": 1200, "s": "a*b", "t": True}, {"s": "^", "u": [1, 2], "n": None}]),
        make_table([{"a": 1}], ["b", "a"]),
    )


def probe_labels_renamed():
    return [
        _outcome(rename_labels, "+ x {#p}\n+ [num:p, q] [link:#p|y] {#q}", n)
        for n in ({"p": "r"}, {"p": "q"}, {"z": "y"}, {"p": "a b"})
    ]


def probe_labels_pruned():
    return (
        prune_labels("= A {#a}\n@note label=n\n[title:a]\n@end\n= B {#b}", keep=("b",)),
        label_headings("= X\n== X\n=== Y\n= 2", depth=2),
    )


def probe_sources_combined():
    return combine(
        [
            "@title T\n= A {#a}\n@appendix\n= Z",
            "@author B\n@option width = 30\n= B {#a}\n= C {#a-2}\n[ref:a]\n@appendix\n= Y {#y}",
            "= D {#a}",
        ]
    )


def probe_outline_moves():
    return [
        Outline("= P\n== Q\n= R\n== S\n=== T").move(*m).headings()
        for m in (("s", "before", "p"), ("p", "after", "s"), ("q", "into", "r"))
    ]


def probe_outline_refusals():
    return [
        _outcome(lambda f=f: f(Outline("= P\n[ref:s]\n= Q\n==== S {#s}")).headings())
        for f in (
            lambda o: o.demote("q"),
            lambda o: o.promote("s"),
            lambda o: o.remove("q"),
            lambda o: o.remove("p"),
            lambda o: o.move("q", "into", "q"),
            lambda o: o.retitle("p", "a\nb"),
        )
    ]


def probe_outline_appendix():
    return [Outline("= P\nx\n@appendix\n= Q\n= R").remove(a).source() for a in "pqr"]


def probe_outline_sorted():
    return (
        Outline("= P\n== b\n== É\n== a").sort("p", reverse=True).retitle("p", "N _o_").source(),
        Outline("= P\n== Q\n=== R\n@appendix\n= S").extract("q").source(),
    )


def probe_messages_extracted():
    return [
        tuple(m)
        for m in extract_messages(
            '@title Sea\n@table "Sea"\n| 1 | one | one |\n@end\n: ${t}\n  a  [fn:b]',
            variables={"t": "T"},
        ).messages()
    ]


def probe_messages_translated():
    return (
        [
            _outcome(
                translate,
                "= Sea\n> Calm *now*\n> -- Me",
                {"Sea": s, "Calm *now*": "Ruhig\\\n*nun*"},
                missing=m,
            )
            for s, m in (("See", "keep"), ("See", "error"), ("a\\\nb", "keep"))
        ],
        pseudo_translate("@author Io\nOut [ref:a]"),
    )


def probe_catalogue_updated():
    return [
        write_po(
            MessageCatalogue({"the red boat": "A", "the red old boat": "B", "gone": "C"}).updated(
                extract_messages("The red old ship\n\ngone\n\nnew"), t
            )
        )
        for t in (75, 76)
    ]


def probe_catalogue_progress():
    return [
        (c.progress(), c.get("c"), c.get("c", True), c.obsolete(extract_messages("c")), len(c))
        for c in (
            read_po(
                'msgid "a b"\nmsgstr "x"\n#, fuzzy\nmsgid "c"\nmsgstr "y"\nmsgid "d e f"\nmsgstr ""'
            ),
            MessageCatalogue(),
        )
    ]


def probe_catalogue_read():
    return [
        _outcome(lambda t=t: [tuple(m) for m in read_po(t).messages()])
        for t in (
            '# c\n#: 9 2\nmsgid "\\\\n"\nmsgstr ""\n "q\\""',
            '"a"',
            "msgid a",
            'msgid "a"\nmsgid "b"',
            'msgid "a"',
            'msgid "\\z"',
        )
    ]


def probe_translations_checked():
    return check_translations(
        MessageCatalogue(
            {
                "[cite:a] `b`?": "[cite:c] `d`!",
                "[link:u][fn:x]": "y",
                "[ref:a, b]": "[num:b, a]",
                "p": "`q",
                "r": "[ref:]",
                "s.": "",
            }
        )
    )


def probe_passages_listed():
    return (
        [
            tuple(p)
            for p in passages('@title T\n= A\n@note "N"\n: t\n  > q~r\n  > -- W\n@end\n```\nv\n```')
        ],
        _outcome(passages, "a", "x"),
    )


def probe_sections_nested():
    return (
        section_tree("= A\none\n=== B\ntwo[fn:three]\n== C\n= D", 2),
        breadcrumbs("= A\n=== B\n== C\n=== D", "d"),
    )


def probe_section_printed():
    return [
        section_text(
            "= A\nx[fn:p]\n= B\ny[fn:q]\n== C\nz", "b", subsections=s, align="right", width=12
        )
        for s in (True, False)
    ]


def probe_selector_paths():
    return [
        [m.line for m in select("= A\n- a\n  - b\n  - c\n- d\n== B\n@keep\ne\n@end", s)]
        for s in (
            "list item",
            "list > item:first",
            "section:last > paragraph",
            "item:3, section",
            "item item",
            "*[text=d]",
        )
    ]


def probe_selector_tests():
    return [
        [
            tuple(m)
            for m in select("@theorem label=t\n`Öl` [link:ab|c] [ref:t]\n@end\n@note\n@end", s)
        ]
        for s in (
            "panel[number]",
            "panel[variety!=theorem]",
            "link[url^=a]",
            "*[text~=ol]:last",
            "link[url^=b]",
        )
    ]


def probe_selector_errors():
    return (
        [_outcome(select, "a", s) for s in ("", "item:0", "x", "item[x]", "item,", "item[label=]")],
        inventory("> _a_[fn:b]\n\nc"),
    )


def probe_link_graph():
    return [
        (link_map(s), backlinks(s, "r"), prerequisites(s, "p"), forward_references(s))
        for s in ["[ref:r]\n= P {#p}\n[link:#q]\n== Q\n[ref:r, p]\n= R {#r}\n[ref:r]\n= S\n[ref:p]"]
    ]


def probe_link_audit():
    return [
        (external_links(d), broken_links(d))
        for d in [
            parse(
                "= A\n[cite:tide] [link:x] [link:#bib-salt]\n= B\n"
                "[link:y][fn:[link:x] [link:#fn-1]]",
                bibliography=_WORKS,
            )
        ]
    ]


def probe_table_data():
    return [
        (
            table_rows(s, "t", "repeat"),
            table_records(s),
            table_csv(s, 1, ";"),
            column_total(s, "g y"),
        )
        for s in [
            '@table "T" label=t\n| g | < |\n| x | y |\n|---|\n| a;b | 2.50% |\n| c | ^ |\n'
            "| d | +1,000 |\n@end"
        ]
    ]


def probe_table_data_errors():
    return (
        [
            _outcome(column_total, f"@table\n{s}\n@end", "a")
            for s in (
                "| a |",
                "| a | a |\n|---|",
                "| b |\n|---|",
                "| a |\n|---|\n| z |",
                "| a |\n|---|",
            )
        ],
        _outcome(table_rows, "x"),
    )


def probe_records_read():
    return (
        [
            read_records('Zip Code;b;c\r01;-5;No\n;;\n" x\n""";0', delimiter=";", convert=c)
            for c in (True, False)
        ],
        [_outcome(read_records, t) for t in ("", "a,", 'a\n"', '"a"b', "a\n1,2")],
    )


def probe_word_forms():
    return [
        (stem(w), syllables(w))
        for w in "Ponies tried stopped falling bus ties thing "
        "Cafés hoped whales little aged sea’s".split()
    ]


def probe_sentence_ends():
    return sentences("See fig. 2. It (mostly works.) Plan B. failed... Really?! ?? Mrs. X\nleft")


def probe_prose_scores():
    return (
        statistics(_PROSE + "[fn:A note.]"),
        readability(_PROSE),
        readability("Go."),
        statistics(""),
        readability(""),
    )


def probe_section_scores():
    return (
        hardest_sections(
            "= A\nA dog ran.\n== B\nUnbelievable.\n= C\nSimple words.\n= D\nNo.\n= E", 2
        ),
        [reading_time("x\n= A\nb c\n```\nd e\n```", s, 7) for s in (None, "a")],
    )


def probe_subject_words():
    return (
        keywords("@title Tides\nThe tide turns. Tides turned 12 ships.[fn:ship]", 3),
        summarize("Fog came. Tides turn. Gulls cry. Tides lift gulls. Fog left.", 2),
    )


def probe_style_sentences():
    return [
        tuple(a)
        for a in check_style(
            "It is widely known. It was. Made quite well, "
            "it is used. It is fed in order to Utilize it.",
            max_paragraph=18,
        )
    ]


def probe_style_options():
    return (
        [
            tuple(a)
            for a in check_style(
                "= a Guide to NASA work.\nThe (ESA) and ESA, (UNO too. Very prior to.",
                headings="title",
                ignore=["filler"],
                replacements={"prior to": "ere"},
            )
        ],
        _outcome(check_style, "a", replacements={"-": "x"}),
    )


def probe_search_ranking():
    return [
        tuple(h)
        for h in SearchIndex(
            {"p": "@title Net\nnet net net net[fn:nets]", "q": "= Netting\n: net\n  a b c net, d e"}
        ).search("net", context=1, offset=1, limit=4, marks="<>")
    ]


def probe_search_queries():
    return [
        _outcome(highlight, "The old ships sailed north-east", q)
        for q in (
            "ship sail",
            "ship -old OR nor*",
            "-(old new) north-ea*",
            '"old ship" "ship sailing"',
            "()",
            "(a",
            "a)",
            "*",
        )
    ]


def probe_search_upkeep():
    index = SearchIndex({"a": "mast mast master", "b": "lantern mist"})
    before = index.complete("the M"), index.correct("mzst OR latnren lant* zzz"), index.counts("m*")
    index.add("a", "moss")
    replaced = index.complete("m", 1), index.names()
    index.remove("b")
    return (before, replaced, index.complete(""), _outcome(index.remove, "b"))


def probe_search_concordance():
    return (
        concordance("海海 tide and the tides\n\nebb tide, rain", "tide -rain", 4),
        [tuple(h) for h in search("a b\n\nc", "-a OR b")],
    )


def probe_compare_passages():
    return [
        [
            tuple(c)
            for c in compare(
                "= A\nx\n\none two three four\n\ny\n= B",
                "= A\none two five six\n\ny\n= B\nx\n= C",
                t,
            )
        ]
        for t in (50, 51)
    ]


def probe_compare_text():
    return (
        [diff_text("- a\n- b\n- c\n- d\n- e", "- x\n- b\n- c\n- e\n- f", c) for c in (0, 1)],
        diff_words("p q r p", "q p s"),
    )


def probe_compare_numbers():
    return (
        renumbered("+ a {#a}\n+ b {#b}\n+ c {#c}", "+ a {#a}\n+ c {#c}"),
        changed_pages("@option first_page = 3\na", "@option first_page = 3\na\n@pagebreak\nb"),
    )


def probe_site_page():
    return build_site("= A\n== B\n[ref:c][fn:n]\n= C {#c}", split=2)["b.html"]


def probe_site_home():
    return (
        build_site("@title T&\n= A\n== B", split=2, standalone=True)["index.html"],
        build_site(""),
    )


def probe_site_layout():
    return (
        site_map("== Z\n= A {#Index}\n=== B\n== C", split=2),
        site_addresses(
            parse("= A\n== B\n[cite:tide]\n= W\n@bibliography", bibliography=_WORKS), base="h"
        ),
    )


def probe_slides_cut():
    return [
        tuple(s)
        for s in to_slides(
            "@title T\nintro\n= A\n== B\nx[fn:y]\n@pagebreak\n---\n"
            + _PROSE
            + "\n@note\np\n\nq\n@end",
            width=30,
            height=5,
        )
    ]


def probe_slides_shown():
    return [
        (frame_slides(s, 10), speaker_notes(s))
        for s in [to_slides("@note\nhi\n@end\n= A rather long one\n== B\n@note\nso\n@end", level=1)]
    ]


def probe_columns_flow():
    return to_columns(
        _PROSE + " [page:z]\n= Z {#z}\nend",
        width=30,
        height=8,
        gap=2,
        rule=True,
        footer="{section}||{page}",
    )


def probe_columns_balanced():
    return (
        to_columns("- x\n" * 13, 3, width=32, gap=1, height=7, footer="", balance=True),
        [
            _outcome(to_columns, s, c, width=30)
            for s, c in (("a", 3), ("a", 0), ("```\n" + "x" * 14 + "\n```", 2))
        ],
    )


def probe_pages_picked():
    return [
        _outcome(pick_pages, [[c] for c in "abcd"], r)
        for r in ("even,1", "3 - 1", "2-,last", "0", "a", "1-5")
    ]


def probe_booklet_orders():
    return (
        booklet_order(9),
        booklet_order(10, sheets=2, binding="right"),
        booklet_order(0),
        booklet([["a", "b"], ["ccc"]], rule=True),
    )


def probe_sheets_filled():
    return (
        spreads([[c] for c in "abcd"], gap=1),
        [n_up([[c] for c in "abcdefg"], 3, 2, order=o, gap=0) for o in ("rows", "columns")],
        spreads([]),
    )


def probe_merge_order():
    return [
        MailMerge(
            "${i}/${merge.count}",
            "i,a,b\n1,é,2\n2,,1\n3,E,1\n4,9,1\n5,f,",
            order=o,
            where="i != skip",
            variables={"skip": 5},
        ).texts()
        for o in ("a", "-a", "b, -i")
    ]


def probe_merge_groups():
    return (
        MailMerge(
            "${k}: ${records[-1].v}",
            [{"k": 1, "v": "a"}, {"k": 2, "v": "b"}, {"k": 1, "v": "c"}],
            group="k",
        ).texts(),
        MailMerge("\n${1 / n}", "n\n0\n1\nx").problems(),
        _outcome(MailMerge, "", [{"a": []}], order="a"),
    )


def probe_merge_print_run():
    return [
        [
            p[-1]
            for p in MailMerge("a\n@if n\n@pagebreak\nb\n@endif", "n\n0\n1\n0").pages(
                duplex=d, continuous=c, footer="{page}", first_page=2
            )
        ]
        for d, c in ((True, True), (False, True), (True, False))
    ]


def probe_merge_labels():
    return [
        _outcome(
            MailMerge("${a}\n\nTown", "a\nIo\nAl\nBo").labels,
            2,
            2,
            width=10,
            height=h,
            skip=2,
            gap=1,
        )
        for h in (2, 1)
    ]
