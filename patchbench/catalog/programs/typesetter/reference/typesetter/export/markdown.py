"""Markdown."""

import re

from ..editing.tables import bar_row, column_widths
from ..nodes import NBSP, SOFT_HYPHEN
from ..structure.access import indented, model_of, parted
from ..structure.tabledata import text_grid
from ..syntax.lines import FENCE
from .base import Writer, source_lines, substitute

_ADDRESS = {" ": "%20", "(": "%28", ")": "%29", "<": "%3C", ">": "%3E"}


def _guard(line):
    line = re.sub(r"^[-+#=]", r"\\\g<0>", line)
    return re.sub(r"^([0-9]+)([.)])(?= |$)", r"\1\\\2", line)


def _column_rule(width, align):
    left = ":" if align == "center" else "-"
    right = "-" if align == "left" else ":"
    return left + "-" * (width - 2) + right


class _Markdown(Writer):
    escapes = {char: "\\" + char for char in "\\`*_[]<>"} | {NBSP: "&nbsp;", SOFT_HYPHEN: ""}

    def __init__(self, model, anchors):
        super().__init__(model)
        self._anchors = anchors

    def document(self):
        notes = [
            indented(
                self.inline(note.children).split("\n"), self.span_footnote(note) + ": ", "    "
            )
            for note in self.model.catalogue.footnotes
        ]
        return parted(self.groups(self.model.blocks) + [sum(notes, [])])

    def _body(self, block):
        return parted(self.groups(block.blocks))

    def _link(self, text, url):
        if url.startswith("#") and not self._anchors:
            return text
        return f"[{text}]({substitute(url, _ADDRESS)})"

    def _target(self, node):
        return f'<a id="{node.anchor}"></a>' if self._anchors and node.anchor else ""

    def listing(self, entries):
        return [
            "  " * depth + "- " + (self._link(text, "#" + anchor) if anchor else text)
            for depth, text, anchor in entries
        ]

    def span_code(self, node):
        return f"`{node.value}`"

    def span_strong(self, node):
        return f"**{self.spans(node.children)}**"

    def span_emphasis(self, node):
        return f"*{self.spans(node.children)}*"

    def span_linebreak(self, node):
        return "\\\n"

    def span_link(self, node):
        return self._link(self.spans(node.children) or self.escape(node.url), node.url)

    def span_citation(self, node):
        return "".join(self.spans(part.children or [part]) for part in node.children)

    def span_footnote(self, node):
        return f"[^{self.model.catalogue.footnotes.index(node) + 1}]"

    def block_paragraph(self, block):
        text = self.inline(block.children)
        return [_guard(line) for line in text.split("\n")] if text else []

    def block_title(self, block):
        return ["# " + self.inline(block.children)]

    def block_author(self, block):
        return [f"*{self.inline(block.children)}*"]

    def block_heading(self, block):
        level = block.level + (self.model.title() is not None)
        return [f"{'#' * level} {self._target(block)}{self.heading_text(block)}"]

    def block_rule(self, block):
        return ["---"]

    def block_verbatim(self, block):
        return [FENCE + (block.language or ""), *source_lines(block), FENCE]

    def block_quote(self, block):
        return indented(self._body(block), "> ")

    def block_attribution(self, block):
        return ["— " + self.inline(block.children)]

    block_center = block_right = block_keep = block_definitions = _body

    def block_panel(self, block):
        title = f"{self._target(block)}**{self.caption(block)}**"
        return indented(parted([[title], self._body(block)]), "> ")

    def _item(self, item, marker):
        lines = []
        for block in item.blocks:
            for group in self.groups([block]):
                lines.extend([""] + group if lines and block.kind != "list" else group)
        return indented(lines or [""], marker + self._target(item), " " * len(marker))

    def block_list(self, block):
        items = [
            self._item(item, f"{count}. " if block.ordered else "- ")
            for count, item in enumerate(block.blocks, block.start)
        ]
        return parted(items) if block.loose else sum(items, [])

    def block_definition(self, block):
        return [self.inline(block.children)] + indented(self._body(block), ": ", "  ")

    def _caption_lines(self, block):
        return [f"{self._target(block)}*{self.caption(block)}*"] if block.children else []

    def block_figure(self, block):
        return parted([[FENCE, *source_lines(block), FENCE], self._caption_lines(block)])

    def block_table(self, block):
        rows = text_grid(block, lambda nodes: self.inline(nodes).replace("|", "\\|"))
        if not block.header_rows:
            rows.insert(0, [""] * len(block.aligns))
        widths = column_widths(rows)
        rows.insert(1, list(map(_column_rule, widths, block.aligns)))
        grid = [bar_row(row, widths, block.aligns) for row in rows]
        return parted([self._caption_lines(block), grid])


def to_markdown(document, *, anchors=False):
    """A document as Markdown."""
    return "\n".join(_Markdown(model_of(document), anchors).document())
