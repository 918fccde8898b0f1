from typesetter import to_html


def test_special_characters_are_escaped():
    source = r"a<b & c>d~e\/f `<`"
    html = to_html(source)
    assert html == "<p>a&lt;b &amp; c&gt;d&nbsp;e&shy;f <code>&lt;</code></p>"


def test_only_safe_links_are_live():
    html = to_html('[link:HTTP://a?b="c"|x]')
    assert html == '<p><a href="HTTP://a?b=&quot;c&quot;">x</a></p>'
    assert to_html("[link:javascript:go|x] [link:a/b:c]") == '<p>x <a href="a/b:c">a/b:c</a></p>'


def test_headings_carry_their_anchors():
    source = "= A {#x}\n==* B\n---\n@pagebreak\n[index:k]"
    html = to_html(source)
    assert html == '<h2 id="x">1 A</h2>\n<h3 id="b">B</h3>\n<hr>'


def test_references_are_links():
    source = "[ref:a, b]\n= A {#a}\n= B {#b}"
    first = to_html(source).split("\n")[0]
    assert first == '<p>Sections&nbsp;<a href="#a">1</a> and <a href="#b">2</a></p>'


def test_footnotes_close_the_page():
    lines = to_html("a[fn:x]", footnote_style="alpha").split("\n")
    assert lines[0] == '<p>a<sup><a href="#fn-1">a</a></sup></p>'
    assert lines[1:] == ["<footer>", '<p id="fn-1"><sup>a</sup> x</p>', "</footer>"]


def test_tight_list_has_bare_items():
    source = "- a\n  + b {#b}"
    html = to_html(source)
    assert html == '<ul>\n<li>a\n<ol>\n<li id="b">b</li>\n</ol>\n</li>\n</ul>'


def test_loose_list_has_paragraphs():
    source = "@list start=2 style=Alpha\n+ a\n\n+ b"
    html = to_html(source)
    assert html == '<ol start="2" type="A">\n<li>\n<p>a</p>\n</li>\n<li>\n<p>b</p>\n</li>\n</ol>'


def test_glossary_is_a_definition_list():
    source = ": a\n  b"
    html = to_html(source)
    assert html == "<dl>\n<dt>a</dt>\n<dd>\n<p>b</p>\n</dd>\n</dl>"


def test_quotation_and_code_keep_their_details():
    html = to_html("> a\n> -- B")
    assert html == "<blockquote>\n<p>a</p>\n<cite>B</cite>\n</blockquote>"
    assert to_html("```c\na<b\n c\n```") == '<pre><code class="c">a&lt;b\n c</code></pre>'


def test_panels_and_divisions_have_classes():
    html = to_html('@example "E" label=e\n@end')
    assert html == '<aside id="e" class="example">\n<header>Example 1: E</header>\n</aside>'
    assert to_html("@right\na\n@end") == '<div class="right">\n<p>a</p>\n</div>'


def test_figure_has_a_caption():
    html = to_html('@figure "F"\n<>\n@end')
    assert html.split("\n")[:2] == ['<figure id="figure-1">', "<pre>&lt;&gt;</pre>"]
    assert html.split("\n")[2] == "<figcaption>Figure 1: F</figcaption>"
    assert to_html("@figure\nx\n@end") == "<figure>\n<pre>x</pre>\n</figure>"


def test_table_keeps_its_spans():
    lines = to_html('@table "T" align=lr\n|h|<|\n|---|\n|a|b|\n|^|c|\n@end').split("\n")
    assert lines[1:3] == ["<caption>Table 1: T</caption>", '<tr><th colspan="2">h</th></tr>']
    assert lines[3] == '<tr><td rowspan="2">a</td><td class="right">b</td></tr>'


def test_contents_are_nested():
    lines = to_html("@contents\n= A\n== B\n=* C").split("\n")
    assert lines[:4] == ['<nav class="contents">', "<ul>", '<li><a href="#a">1 A</a>', "<ul>"]
    assert lines[4:8] == [
        '<li><a href="#b">1.1 B</a></li>',
        "</ul>",
        "</li>",
        '<li><a href="#c">C</a></li>',
    ]


def test_empty_listings_vanish():
    source = "@contents\n@figures\n@tables\n@bibliography\n@index"
    html = to_html(source)
    assert html == ""


def test_citation_leads_to_its_entry():
    works = {"k": {"author": "Al Bo", "title": "T", "publisher": "P"}}
    lines = to_html("[cite:k]\n@bibliography", bibliography=works).split("\n")
    assert lines[0] == '<p><a href="#bib-k">[1]</a></p>'
    assert lines[2] == '<li id="bib-k">[1] A. Bo. <em>T</em>. P.</li>'


def test_index_leads_to_sections():
    lines = to_html("= A\n[index:ox][see:owl|ox]\n@index").split("\n")
    assert lines[1:4] == ['<nav class="index">', "<header>O</header>", "<ul>"]
    assert lines[4:6] == ["<li>owl, see ox</li>", '<li>ox, <a href="#a">1</a></li>']


def test_standalone_page_has_a_head():
    lines = to_html("@title *T*\n@author Al", standalone=True).split("\n")
    assert lines[:4] == ["<!DOCTYPE html>", "<html>", "<head>", '<meta charset="utf-8">']
    assert lines[4:6] == ["<title>T</title>", '<meta name="author" content="Al">']
    assert lines[8:10] == ["<h1><strong>T</strong></h1>", '<p class="author">Al</p>']
