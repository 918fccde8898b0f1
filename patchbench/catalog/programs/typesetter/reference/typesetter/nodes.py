"""The document tree.

Every node has inline `children` and nested `blocks`, either of which may be empty.
"""

NBSP = "\u00a0"
SOFT_HYPHEN = "\u00ad"


class Node:
    """A piece of a document. Numbering fills in `number`, `anchor` and `serial`."""

    kind = None
    label = None
    number = None
    anchor = None
    serial = None

    def __init__(self, position, children=(), blocks=()):
        self.position = position
        self.children = list(children)
        self.blocks = list(blocks)


class Text(Node):
    """Ordinary words. `literal` text was escaped, and keeps its punctuation as typed."""

    kind = "text"

    def __init__(self, position, value, literal=False):
        super().__init__(position)
        self.value = value
        self.literal = literal


class Code(Node):
    """Characters shown exactly as typed."""

    kind = "code"

    def __init__(self, position, value):
        super().__init__(position)
        self.value = value


class Styled(Node):
    """A "strong" or "emphasis" span."""

    def __init__(self, position, kind, children):
        super().__init__(position, children)
        self.kind = kind


class LineBreak(Node):
    """A forced end of line."""

    kind = "linebreak"


class Link(Node):
    """An address, with or without text of its own."""

    kind = "link"

    def __init__(self, position, url, children=()):
        super().__init__(position, children)
        self.url = url


class Reference(Node):
    """A cross-reference. Resolving it sets `targets` and writes its children."""

    kind = "reference"

    def __init__(self, position, form, labels):
        super().__init__(position)
        self.form = form
        self.labels = labels
        self.targets = []


class Citation(Node):
    """A mention of bibliography entries. Resolving it writes its children."""

    kind = "citation"

    def __init__(self, position, form, keys, locator):
        super().__init__(position)
        self.form = form
        self.keys = keys
        self.locator = locator


class Footnote(Node):
    """A note whose children are printed away from its marker."""

    kind = "footnote"


class IndexMark(Node):
    """An invisible index entry; `see` redirects the reader to another term."""

    kind = "indexmark"
    section = None

    def __init__(self, position, path, see=None):
        super().__init__(position)
        self.path = path
        self.see = see


class Paragraph(Node):
    """Running text."""

    kind = "paragraph"


class Heading(Node):
    """The title of a section."""

    kind = "heading"
    in_appendix = False

    def __init__(self, position, children, level, numbered, label):
        super().__init__(position, children)
        self.level = level
        self.numbered = numbered
        self.label = label


class Verbatim(Node):
    """Source lines that are never refilled, numbered from `start` if that is set."""

    kind = "verbatim"

    def __init__(self, position, lines, language, start):
        super().__init__(position)
        self.lines = lines
        self.language = language
        self.start = start


class Simple(Node):
    """A block described by its kind alone, such as a rule, a quotation or the title."""

    def __init__(self, position, kind, children=(), blocks=()):
        super().__init__(position, children, blocks)
        self.kind = kind


class Panel(Node):
    """A note, warning, theorem or example; its children are its title."""

    kind = "panel"

    def __init__(self, position, children, blocks, variety, label):
        super().__init__(position, children, blocks)
        self.variety = variety
        self.label = label


class ListBlock(Node):
    """A bulleted or numbered list whose blocks are items."""

    kind = "list"
    style = None
    start = 1
    resume = False

    def __init__(self, position, items, ordered, loose):
        super().__init__(position, blocks=items)
        self.ordered = ordered
        self.loose = loose


class Item(Node):
    """One entry of a list."""

    kind = "item"
    marker = None

    def __init__(self, position, blocks, label):
        super().__init__(position, blocks=blocks)
        self.label = label


class Figure(Node):
    """A drawing made of characters; its children are its caption."""

    kind = "figure"

    def __init__(self, position, children, lines, label, placement):
        super().__init__(position, children)
        self.lines = lines
        self.label = label
        self.placement = placement


class Cell(Node):
    """A table cell, which may cover several rows and columns."""

    kind = "cell"

    def __init__(self, position, children, row, column):
        super().__init__(position, children)
        self.row = row
        self.column = column
        self.rowspan = 1
        self.colspan = 1


class Table(Node):
    """A grid whose blocks are cells in reading order; its children are its caption."""

    kind = "table"
    placement = "here"

    def __init__(self, position, children, cells, row_count, header_rows):
        super().__init__(position, children, cells)
        self.row_count = row_count
        self.header_rows = header_rows
        self.aligns = []
        self.widths = []


class Contents(Node):
    """The place where the sections down to `depth` are listed."""

    kind = "contents"

    def __init__(self, position, depth):
        super().__init__(position)
        self.depth = depth


def walk(nodes):
    """Every node at or below `nodes`, in reading order."""
    for node in nodes:
        yield node
        yield from walk(node.children)
        yield from walk(node.blocks)


def walk_blocks(blocks):
    """Every block at or below `blocks`, leaving out inline nodes."""
    for block in blocks:
        yield block
        yield from walk_blocks(block.blocks)


def plain_text(nodes):
    """The words of inline nodes, without styling, footnotes or soft hyphens."""
    return " ".join(filter(None, _raw_text(nodes).replace(SOFT_HYPHEN, "").split(" ")))


def _raw_text(nodes):
    parts = []
    for node in nodes:
        if node.kind in ("text", "code"):
            parts.append(node.value)
        elif node.kind == "linebreak":
            parts.append(" ")
        elif node.kind == "link" and not node.children:
            parts.append(node.url)
        elif node.kind != "footnote":
            parts.append(_raw_text(node.children))
    return "".join(parts)
