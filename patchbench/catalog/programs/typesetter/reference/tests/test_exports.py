import pytest

from typesetter import SettingsError, parse, to_latex, to_man, to_markdown


def test_markdown_keeps_styles_and_links():
    assert (
        to_markdown("*a* _b_ `c` [link:u(1)|d]\\\n1. x~<y>")
        == "**a** *b* `c` [d](u%281%29)\\\n1\\. x&nbsp;\\<y\\>"
    )


def test_markdown_title_moves_headings_down():
    assert to_markdown("@title T\n@author A\n= B\n---") == "# T\n\n*A*\n\n## 1 B\n\n---"
    assert to_markdown("= B\n\\- c") == "# 1 B\n\n\\- c"


def test_markdown_notes_come_last():
    assert (
        to_markdown(parse("a[fn:x] b[fn:y][index:k]", footnote_style="roman"))
        == "a[^1] b[^2]\n\n[^1]: x\n[^2]: y"
    )


def test_markdown_lists_nest():
    assert to_markdown("@list start=9\n+ a\n  - b\n+ c\n\n  d") == "9. a\n   - b\n10. c\n\n    d"
    assert to_markdown("- a\n\n- b\n: t\n  d") == "- a\n\n- b\n\nt\n: d"


def test_markdown_quotes_and_panels():
    assert (
        to_markdown('> a\n> -- B\n@theorem "T"\nx\n@end')
        == "> a\n>\n> — B\n\n> **Theorem 1: T**\n>\n> x"
    )


def test_markdown_table_without_header():
    assert (
        to_markdown("@table align=cr\n| a | b |\n@end")
        == "|     |     |\n| :-: | --: |\n|  a  |   b |"
    )


def test_markdown_captions():
    assert (
        to_markdown('@figure "F"\no\n@end\n```c\nx\n```')
        == "```\no\n```\n\n*Figure 1: F*\n\n```c\nx\n```"
    )
    assert to_markdown('@table "T"\n| a |\n|---|\n@end') == "*Table 1: T*\n\n| a   |\n| --- |"


def test_markdown_anchors_make_references_live():
    text = to_markdown("@contents\n= A {#a}\n[ref:a]", anchors=True)
    assert text == '- [1 A](#a)\n\n# <a id="a"></a>1 A\n\n[Section&nbsp;1](#a)'


def test_markdown_listings():
    assert to_markdown("= A\n=== B\n[index:x!y]\n@contents depth=3\n@index").split("\n\n")[2:] == [
        "- 1 A\n  - 1.0.1 B",
        "- x\n  - y, 1.0.1",
    ]


def test_markdown_cites_works():
    works = {"k": {"author": "Al Bo", "title": "T", "publisher": "P"}}
    assert (
        to_markdown(parse("[cite:k]\n@bibliography", bibliography=works))
        == "\\[1\\]\n\n- \\[1\\] A. Bo. *T*. P."
    )


def test_man_page_has_head_and_author():
    assert to_man("@title ls\n@author A\n= Name\n== Sub", section=8).split("\n") == [
        '.TH "LS" "8" ""',
        '.SH "NAME"',
        '.SS "Sub"',
        ".SH AUTHOR",
        "A",
    ]
    with pytest.raises(SettingsError):
        to_man("", section=10)


def test_man_fonts_nest():
    assert to_man("*a _b_* `-x`").split("\n")[2] == r"\fBa \f(BIb\fB\fR \fB\-x\fR"


def test_man_guards_dots():
    assert to_man("a\\\n.b\n```\n'c\n```").split("\n")[1:] == [
        ".PP",
        "a",
        ".br",
        r"\&.b",
        ".PP",
        ".EX",
        r"\&'c",
        ".EE",
    ]


def test_man_lists_hang():
    assert to_man("+ a\n  - b\n: t\n  d").split("\n")[1:] == [
        '.IP "1." 3',
        "a",
        ".RS",
        r'.IP "\(bu" 2',
        "b",
        ".RE",
        ".TP",
        "t",
        "d",
    ]


def test_man_table_spans():
    assert to_man("@table align=d\n| a | < |\n|---|\n| 1 | b |\n| ^ | c |\n@end").split("\n")[
        1:
    ] == [".TS", "allbox;", "nb s", "n l", "^ l.", "a", "1\tb", "\tc", ".TE"]


def test_man_notes_and_links():
    assert to_man("[link:u|a][fn:[link:#x|b]]").split("\n")[2:] == [
        "a <u>[1]",
        ".SH NOTES",
        '.IP "[1]"',
        "b",
    ]


def test_man_quote_and_panel():
    assert to_man("> a\n> -- B\n---\n@note\n@end").split("\n")[1:] == [
        ".RS",
        ".PP",
        "a",
        ".br",
        r"\(em B",
        ".RE",
        ".sp",
        ".PP",
        r"\fBNote\fR",
    ]


def test_man_lists_figures():
    assert to_man('@figures\n@keep\n@figure "F"\no\n@end\n@end').split("\n")[2:] == [
        ".nf",
        "1 F",
        ".fi",
        ".PP",
        ".EX",
        "o",
        ".EE",
        ".PP",
        r"\fBFigure 1: F\fR",
    ]


def test_latex_escapes_text():
    assert (
        to_latex("5% *a* _b_ `x_~`---c...")
        == r"5\% \textbf{a} \emph{b} \texttt{x\_\textasciitilde{}}---c\dots{}"
    )


def test_latex_report_has_chapters():
    assert (
        to_latex("= A {#a}\n==* B", document_class="report")
        == "\\chapter{A}\\label{a}\n\n\\section*{B}"
    )
    assert (
        to_latex("@contents\n@pagebreak")
        == "\\setcounter{tocdepth}{2}\n\\tableofcontents\n\n\\newpage"
    )


def test_latex_references_and_notes():
    assert (
        to_latex("= A {#a}\n[ref:a][fn:[page:a]]").split("\n")[2]
        == r"Section~1\footnote{page~\pageref{a}}"
    )


def test_latex_loads_only_needed_packages():
    lines = to_latex("[link:u#v][see:a|b]\n@index", standalone=True).split("\n")
    assert lines[1:4] == [r"\usepackage{hyperref}", r"\usepackage{makeidx}", r"\makeindex"]
    assert lines[5:8] == [r"\url{u\#v}\index{a|see{b}}", "", r"\printindex"]


def test_latex_front_matter():
    assert to_latex("@title T\n@author A\n@author B", standalone=True).split("\n")[1:5] == [
        r"\title{T}",
        r"\author{A \and B}",
        r"\begin{document}",
        r"\maketitle",
    ]


def test_latex_lists():
    assert to_latex("+ a {#i}").split("\n")[1] == r"\item[1.]\label{i} a"
    assert to_latex("- [x]").split("\n")[1] == r"\item {}[x]"
    assert to_latex(": t\n  d").split("\n")[1] == r"\item[{t}] d"


def test_latex_table_merges_cells():
    assert to_latex("@table widths=4,50%\n| a | < |\n| ^ | ^ |\n@end").split("\n")[:2] == [
        r"\begin{tabular}{p{4ex}p{0.50\linewidth}}",
        r"\multicolumn{2}{l}{\multirow{2}{*}{a}} \\",
    ]


def test_latex_floats():
    assert to_latex('@table "T" float=top\n| a |\n|---|\n@end').split("\n")[:5] == [
        r"\begin{table}[t]",
        r"\caption{T}",
        r"\begin{tabular}{l}",
        r"a \\",
        r"\hline",
    ]
    assert to_latex("@figure\no\n@end") == "\\begin{verbatim}\no\n\\end{verbatim}"


def test_latex_quote_and_panel():
    assert to_latex("> a\n> -- B").split("\n")[1:4] == ["a", "", r"\hfill--- B"]
    assert to_latex("@note\n@end") == "\\begin{quote}\n\\textbf{Note}\n\\end{quote}"
