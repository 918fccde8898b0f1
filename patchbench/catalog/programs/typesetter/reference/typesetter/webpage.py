"""HTML for inline nodes, blocks and whole documents."""

import re

from .indexing import group_by_letter, section_locator
from .nodes import NBSP, SOFT_HYPHEN, plain_text
from .numbering import designation
from .numerals import format_number

_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", NBSP: "&nbsp;", SOFT_HYPHEN: "&shy;"}
_SCHEME = re.compile(r"([^/?#]*):")
_SAFE_SCHEMES = ("http", "https", "mailto")
_STYLE_TAGS = {"strong": "strong", "emphasis": "em"}


def escape(text):
    """Text that is safe between tags."""
    return "".join(_ENTITIES.get(char, char) for char in text)


def open_tag(name, /, **attributes):
    """A start tag. Attributes that are None are left out, and `class_` gives `class`."""
    parts = [name]
    for key, value in attributes.items():
        if value is not None:
            quoted = escape(str(value)).replace('"', "&quot;")
            parts.append(f'{key.rstrip("_")}="{quoted}"')
    return f"<{' '.join(parts)}>"


def element(name, content, **attributes):
    """An element on one line."""
    return f"{open_tag(name, **attributes)}{content}</{name}>"


def container(name, lines, **attributes):
    """An element whose tags have lines of their own."""
    return [open_tag(name, **attributes), *lines, f"</{name}>"]


def link_to(node, content):
    """A link to a node's anchor."""
    return element("a", content, href="#" + node.anchor)


def _is_safe(url):
    match = _SCHEME.match(url)
    return match is None or match.group(1).lower() in _SAFE_SCHEMES


def _link(node):
    content = inline_html(node.children) or escape(node.url)
    return element("a", content, href=node.url) if _is_safe(node.url) else content


def _span(node):
    if node.kind == "text":
        return escape(node.value)
    if node.kind == "code":
        return element("code", escape(node.value))
    if node.kind in _STYLE_TAGS:
        return element(_STYLE_TAGS[node.kind], inline_html(node.children))
    if node.kind == "linebreak":
        return "<br>"
    if node.kind == "link":
        return _link(node)
    if node.kind == "footnote":
        return element("sup", link_to(node, node.number))
    return inline_html(node.children)


def inline_html(nodes):
    """The HTML of a run of inline nodes."""
    return "".join(_span(node) for node in nodes)


def _entry_link(node):
    title = escape(plain_text(node.children))
    return link_to(node, f"{node.number} {title}" if node.number else title)


def _nested_list(entries):
    """Nest (level, html) pairs: each holds the deeper entries that follow it."""
    lines = []
    index = 0
    while index < len(entries):
        level, content = entries[index]
        end = index + 1
        while end < len(entries) and entries[end][0] > level:
            end += 1
        inner = entries[index + 1 : end]
        if inner:
            lines.extend(["<li>" + content, *_nested_list(inner), "</li>"])
        else:
            lines.append(element("li", content))
        index = end
    return container("ul", lines)


def _caption(block):
    return f"{designation(block)}: {inline_html(block.children)}"


def _cell(table, cell):
    align = table.aligns[cell.column]
    return element(
        "th" if cell.row < table.header_rows else "td",
        inline_html(cell.children),
        colspan=cell.colspan if cell.colspan > 1 else None,
        rowspan=cell.rowspan if cell.rowspan > 1 else None,
        class_=None if align == "left" else align,
    )


def _row(table, row):
    return element("tr", "".join(_cell(table, cell) for cell in table.blocks if cell.row == row))


def _term(term):
    parts = [escape(term.text)]
    for heading in term.sections():
        parts.append(link_to(heading, escape(section_locator(heading))))
    if term.see:
        parts.append(escape(term.redirection()))
    return ", ".join(parts)


def _preformatted(block):
    return escape("\n".join(line.text for line in block.lines))


class _Writer:
    def __init__(self, model):
        self._model = model

    def blocks(self, blocks):
        return [line for block in blocks for line in getattr(self, "_" + block.kind)(block)]

    def footnotes(self):
        lines = []
        for note in self._model.catalogue.footnotes:
            content = f"{element('sup', note.number)} {inline_html(note.children)}"
            lines.append(element("p", content, id=note.anchor))
        return container("footer", lines) if lines else []

    def _paragraph(self, block):
        content = inline_html(block.children).strip(" ")
        return [element("p", content)] if content else []

    def _heading(self, block):
        content = inline_html(block.children)
        if block.number:
            content = f"{block.number} {content}"
        return [element(f"h{block.level + 1}", content, id=block.anchor)]

    def _title(self, block):
        return [element("h1", inline_html(block.children))]

    def _author(self, block):
        return [element("p", inline_html(block.children), class_="author")]

    def _rule(self, block):
        return ["<hr>"]

    def _pagebreak(self, block):
        return []

    _appendix = _pagebreak

    def _verbatim(self, block):
        code = element("code", _preformatted(block), class_=block.language)
        return [element("pre", code)]

    def _quote(self, block):
        return container("blockquote", self.blocks(block.blocks))

    def _attribution(self, block):
        return [element("cite", inline_html(block.children))]

    def _division(self, block):
        return container("div", self.blocks(block.blocks), class_=block.kind)

    _center = _right = _keep = _division

    def _panel(self, block):
        title = _caption(block) if block.children else designation(block)
        lines = [element("header", title)] + self.blocks(block.blocks)
        return container("aside", lines, id=block.anchor, class_=block.variety)

    def _list(self, block):
        lines = [line for item in block.blocks for line in self._item(item, block.loose)]
        if not block.ordered:
            return container("ul", lines)
        start = None if block.start == 1 else block.start
        numeral = None if block.style == "arabic" else format_number(1, block.style)
        return container("ol", lines, start=start, type=numeral)

    def _item(self, item, loose):
        first, *rest = item.blocks
        if loose or first.kind != "paragraph":
            return container("li", self.blocks(item.blocks), id=item.anchor)
        opening = open_tag("li", id=item.anchor) + inline_html(first.children)
        return [opening, *self.blocks(rest), "</li>"] if rest else [opening + "</li>"]

    def _definitions(self, block):
        return container("dl", self.blocks(block.blocks))

    def _definition(self, block):
        term = element("dt", inline_html(block.children))
        return [term] + container("dd", self.blocks(block.blocks))

    def _figure(self, block):
        lines = [element("pre", _preformatted(block))]
        if block.children:
            lines.append(element("figcaption", _caption(block)))
        return container("figure", lines, id=block.anchor)

    def _table(self, block):
        lines = [element("caption", _caption(block))] if block.children else []
        lines.extend(_row(block, row) for row in range(block.row_count))
        return container("table", lines, id=block.anchor)

    def _navigation(self, block, entries):
        return container("nav", _nested_list(entries), class_=block.kind) if entries else []

    def _contents(self, block):
        headings = [each for each in self._model.catalogue.headings if each.level <= block.depth]
        return self._navigation(block, [(each.level, _entry_link(each)) for each in headings])

    def _figures(self, block):
        floats = self._model.catalogue.figures
        return self._navigation(block, [(1, _entry_link(each)) for each in floats])

    def _tables(self, block):
        floats = self._model.catalogue.tables
        return self._navigation(block, [(1, _entry_link(each)) for each in floats])

    def _bibliography(self, block):
        lines = []
        for work, label, nodes in self._model.bibliography.listing():
            content = f"{escape(label)} {inline_html(nodes)}".lstrip(" ")
            lines.append(element("li", content, id=work.anchor))
        return container("ul", lines, class_="bibliography") if lines else []

    def _index(self, block):
        lines = []
        for letter, terms in group_by_letter(self._model.index):
            lines.append(element("header", letter))
            lines.extend(_nested_list([(term.depth, _term(term)) for term in terms]))
        return container("nav", lines, class_="index") if lines else []


def _head(model):
    lines = ['<meta charset="utf-8">', element("title", escape(model.title() or "Untitled"))]
    for author in model.authors():
        lines.append(open_tag("meta", name="author", content=author))
    return container("head", lines)


def render_html(model, standalone):
    """The document as an HTML fragment, or as a complete page."""
    writer = _Writer(model)
    lines = writer.blocks(model.blocks) + writer.footnotes()
    if standalone:
        lines = ["<!DOCTYPE html>"] + container("html", _head(model) + container("body", lines))
    return "\n".join(lines)
