"""What the writers of other markup languages have in common."""

import re

from ..indexing import section_locator
from ..nodes import SOFT_HYPHEN
from ..structure.access import captioned, full_title, numbered


def substitute(text, table):
    """Text with some characters replaced."""
    return "".join(table.get(char, char) for char in text)


def is_inner(link):
    """Whether a link stays within the document."""
    return link.url.startswith("#")


def source_lines(block):
    """The lines of a verbatim block or a figure."""
    return [line.text for line in block.lines]


class Writer:
    """Walks a document. Subclasses have a `span_` or `block_` method for each kind of node."""

    escapes = {SOFT_HYPHEN: ""}

    def __init__(self, model):
        self.model = model

    def escape(self, text):
        """Text that means only itself in the target language."""
        return substitute(re.sub(" +", " ", text), self.escapes)

    def spans(self, nodes):
        """Inline nodes in the target language."""
        return "".join(getattr(self, "span_" + node.kind)(node) for node in nodes)

    def inline(self, nodes):
        """The whole text of a block."""
        return self.spans(nodes).strip(" ")

    def groups(self, blocks):
        """The lines of each block that prints anything."""
        written = (getattr(self, "block_" + block.kind)(block) for block in blocks)
        return [lines for lines in written if lines]

    def lines(self, blocks):
        """The lines of some blocks, with nothing between them."""
        return [line for group in self.groups(blocks) for line in group]

    def heading_text(self, block):
        """A heading's number and title."""
        return numbered(block, self.inline(block.children))

    def caption(self, block):
        """The line that names a panel, figure or table."""
        return captioned(block, self.inline(block.children))

    def listing(self, entries):
        """Lines for (depth, text, anchor) entries; the anchor may be None."""
        raise NotImplementedError

    def span_text(self, node):
        return self.escape(node.value)

    def span_indexmark(self, node):
        return ""

    def span_reference(self, node):
        return self.spans(node.children)

    span_citation = span_reference

    def block_pagebreak(self, block):
        return []

    block_appendix = block_pagebreak

    def _targets(self, nodes, depths):
        entries = [
            (depth, self.escape(full_title(node)), node.anchor)
            for node, depth in zip(nodes, depths, strict=True)
        ]
        return self.listing(entries)

    def block_contents(self, block):
        headings = [each for each in self.model.catalogue.headings if each.level <= block.depth]
        return self._targets(headings, _nesting([each.level for each in headings]))

    def block_figures(self, block):
        floats = getattr(self.model.catalogue, block.kind)
        return self._targets(floats, [0] * len(floats))

    block_tables = block_figures

    def block_bibliography(self, block):
        entries = [
            (0, f"{self.escape(label)} {self.inline(nodes)}".lstrip(" "), None)
            for _, label, nodes in self.model.bibliography.listing()
        ]
        return self.listing(entries)

    def block_index(self, block):
        terms = self.model.index
        return self.listing([(term.depth, self.escape(_term_text(term)), None) for term in terms])


def _nesting(levels):
    open_levels = []
    depths = []
    for level in levels:
        open_levels = [outer for outer in open_levels if outer < level]
        depths.append(len(open_levels))
        open_levels.append(level)
    return depths


def _term_text(term):
    locators = [section_locator(heading) for heading in term.sections()]
    return ", ".join(filter(None, [term.text, *locators, term.redirection()]))
