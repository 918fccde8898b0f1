"""LaTeX for blocks and whole documents."""

from ..structure.access import model_of, one_of, parted
from .base import source_lines
from .latex_inline import LatexText, command, environment, label_of

_SECTIONS = ("chapter", "section", "subsection", "subsubsection", "paragraph")
_PLACES = {"here": "[h]", "top": "[t]", "bottom": "[b]"}
_DIVISIONS = {"center": "center", "right": "flushright", "keep": "samepage", "quote": "quote"}
_COMMANDS = {
    "rule": "hrulefill",
    "pagebreak": "newpage",
    "appendix": "appendix",
    "figures": "listoffigures",
    "tables": "listoftables",
}


class _Latex(LatexText):
    def __init__(self, model, document_class):
        super().__init__(model)
        self._class = document_class
        self._titled = False

    def body(self, blocks):
        return parted(self.groups(blocks))

    def preamble(self):
        front = self._front("title")[:1]
        titles = [command("title", text) for text in front]
        if front:
            titles.append(command("author", " \\and ".join(self._front("author"))))
        lines = [command("documentclass", self._class)]
        lines.extend(command("usepackage", name) for name in sorted(self.packages))
        if "makeidx" in self.packages:
            lines.append(command("makeindex"))
        return lines + titles

    def _front(self, kind):
        return [self.inline(block.children) for block in self.model.blocks if block.kind == kind]

    def block_paragraph(self, block):
        text = self.inline(block.children)
        return text.split("\n") if text else []

    def block_title(self, block):
        lines = [] if self._titled else [command("maketitle")]
        self._titled = True
        return lines

    def block_author(self, block):
        return []

    def block_heading(self, block):
        name = _SECTIONS[block.level - (self._class != "article")]
        star = "" if block.number else "*"
        return [command(name + star, self.inline(block.children)) + label_of(block)]

    def block_rule(self, block):
        return [command(_COMMANDS[block.kind])]

    block_pagebreak = block_appendix = block_figures = block_tables = block_rule

    def block_contents(self, block):
        depth = block.depth - (self._class != "article")
        return [command("setcounter", "tocdepth", depth), command("tableofcontents")]

    def block_index(self, block):
        return [command("printindex")] if self.model.index else []

    def listing(self, entries):
        lines = [f"{command('item', option='')} {text}" for _, text, _ in entries]
        return environment("description", lines) if lines else []

    def block_verbatim(self, block):
        return environment("verbatim", source_lines(block))

    def block_quote(self, block):
        return environment(_DIVISIONS[block.kind], self.body(block.blocks))

    block_center = block_right = block_keep = block_quote

    def block_attribution(self, block):
        return ["\\hfill--- " + self.inline(block.children)]

    def block_panel(self, block):
        title = command("textbf", self.caption(block)) + label_of(block)
        return environment("quote", parted([[title], self.body(block.blocks)]))

    def _item(self, block, option):
        first, *rest = self.body(block.blocks) or [""]
        if option is None and first.startswith("["):
            first = "{}" + first
        return [f"{command('item', option=option)}{label_of(block)} {first}".rstrip(" "), *rest]

    def block_list(self, block):
        lines = []
        for item in block.blocks:
            lines.extend(self._item(item, item.marker if block.ordered else None))
        return environment("enumerate" if block.ordered else "itemize", lines)

    def block_definitions(self, block):
        return environment("description", self.lines(block.blocks))

    def block_definition(self, block):
        return self._item(block, f"{{{self.inline(block.children)}}}")

    def _float(self, block, content):
        if not block.children:
            return content
        caption = [command("caption", self.inline(block.children)) + label_of(block)]
        lines = caption + content if block.kind == "table" else content + caption
        return environment(block.kind, lines, _PLACES[block.placement])

    def block_figure(self, block):
        return self._float(block, self.block_verbatim(block))

    def block_table(self, block):
        return self._float(block, self.tabular(block))


def to_latex(document, *, standalone=False, document_class="article"):
    """A document as LaTeX."""
    model = model_of(document)
    writer = _Latex(model, one_of("document_class", document_class, ("article", "report", "book")))
    lines = writer.body(model.blocks)
    if standalone:
        lines = writer.preamble() + environment("document", lines)
    return "\n".join(lines)
