"""Manual pages."""

from ..layout.measure import widest
from ..nodes import NBSP, SOFT_HYPHEN
from ..structure.access import flat_text, model_of, whole
from ..structure.tabledata import owners
from .base import Writer, is_inner, source_lines, substitute

_COLUMN_KEYS = {"left": "l", "center": "c", "right": "r", "decimal": "n"}
_FONTS = {"": "\\fR", "B": "\\fB", "I": "\\fI", "BI": "\\f(BI"}


def _guard(line):
    return "\\&" + line if line.startswith((".", "'")) else line


def _request(name, *arguments):
    quoted = ['"' + text.replace('"', "\\(dq") + '"' for text in arguments]
    return " ".join([name, *quoted])


def _column_key(table, cell, row, column):
    if row > cell.row:
        return "^"
    if column > cell.column:
        return "s"
    return _COLUMN_KEYS[table.aligns[column]] + ("b" if row < table.header_rows else "")


class _Man(Writer):
    escapes = {"\\": "\\e", "-": "\\-", NBSP: "\\~", SOFT_HYPHEN: "\\%", "—": "\\(em", "–": "\\(en"}
    _font = ""

    def closing(self):
        lines = [".SH NOTES"] if self.model.catalogue.footnotes else []
        for note in self.model.catalogue.footnotes:
            lines += [_request(".IP", self.span_footnote(note)), *self._text(note)]
        authors = self.model.authors()
        if authors:
            heading = ".SH AUTHORS" if len(authors) > 1 else ".SH AUTHOR"
            lines += [heading, _guard(self.escape(", ".join(authors)))]
        return lines

    def _text(self, block):
        lines = []
        for line in filter(None, self.inline(block.children).split("\n")):
            lines += [".br", _guard(line)]
        return lines[1:]

    def _in_font(self, letter, write):
        outer = self._font
        self._font = "".join(sorted({*outer, letter}))
        text = _FONTS[self._font] + write() + _FONTS[outer]
        self._font = outer
        return text

    def _inset(self, blocks):
        lines = self.lines(blocks)
        return [".RS", *lines, ".RE"] if lines else []

    def _hanging(self, opening, blocks):
        if blocks[0].kind == "paragraph":
            return opening + self._text(blocks[0]) + self._inset(blocks[1:])
        return opening + self._inset(blocks)

    def _caption_lines(self, block):
        return [".PP", self._in_font("B", lambda: self.caption(block))]

    def listing(self, entries):
        lines = [_guard("  " * depth + text) for depth, text, _ in entries]
        return [".PP", ".nf", *lines, ".fi"] if lines else []

    def span_code(self, node):
        return self._in_font("B", lambda: substitute(node.value, self.escapes))

    def span_strong(self, node):
        return self._in_font("B", lambda: self.spans(node.children))

    def span_emphasis(self, node):
        return self._in_font("I", lambda: self.spans(node.children))

    def span_linebreak(self, node):
        return "\n"

    def span_link(self, node):
        text = self.spans(node.children)
        if text and is_inner(node):
            return text
        return f"{text} <{self.escape(node.url)}>".lstrip(" ")

    def span_footnote(self, node):
        return f"[{node.number}]"

    def block_paragraph(self, block):
        lines = self._text(block)
        return [".PP", *lines] if lines else []

    block_title = block_author = Writer.block_pagebreak

    def block_heading(self, block):
        title = flat_text(block.children)
        if block.level == 1:
            return [_request(".SH", self.escape(title.upper()))]
        return [_request(".SS", self.escape(title))]

    def block_rule(self, block):
        return [".sp"]

    def block_verbatim(self, block):
        lines = [_guard(substitute(line, self.escapes)) for line in source_lines(block)]
        return [".PP", ".EX", *lines, ".EE"]

    def block_quote(self, block):
        return self._inset(block.blocks)

    def block_attribution(self, block):
        return [".br", "\\(em " + self.inline(block.children)]

    def block_keep(self, block):
        return self.lines(block.blocks)

    block_center = block_right = block_definitions = block_keep

    def block_panel(self, block):
        return self._caption_lines(block) + self._inset(block.blocks)

    def block_list(self, block):
        indent = widest(item.marker for item in block.blocks) + 1
        lines = []
        for item in block.blocks:
            marker = item.marker if block.ordered else "\\(bu"
            lines += self._hanging([f"{_request('.IP', marker)} {indent}"], item.blocks)
        return lines

    def block_definition(self, block):
        return self._hanging([".TP", *self._text(block)], block.blocks)

    def block_figure(self, block):
        return self.block_verbatim(block) + (self._caption_lines(block) if block.children else [])

    def block_table(self, block):
        formats = []
        rows = []
        for row, cells in enumerate(owners(block)):
            keys = [_column_key(block, cell, row, column) for column, cell in enumerate(cells)]
            formats.append(" ".join(keys))
            texts = [
                "" if key == "^" else self.inline(cell.children)
                for key, cell in zip(keys, cells, strict=True)
                if key != "s"
            ]
            rows.append(_guard("\t".join(texts)))
        formats[-1] += "."
        opening = self._caption_lines(block) if block.children else []
        return opening + [".TS", "allbox;", *formats, *rows, ".TE"]


def to_man(document, *, name=None, section=1, date=""):
    """A document as a manual page."""
    model = model_of(document)
    writer = _Man(model)
    title = writer.escape((name or model.title() or "Untitled").upper())
    head = _request(".TH", title, str(whole("section", section, 1, 9)), date)
    return "\n".join([head, *writer.lines(model.blocks), *writer.closing()])
