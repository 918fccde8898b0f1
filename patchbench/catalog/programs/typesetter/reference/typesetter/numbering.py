"""Numbers and anchors for everything that can be counted or pointed at."""

import re
import unicodedata

from .nodes import plain_text
from .numerals import format_number

_LIST_STYLES = ("arabic", "alpha", "roman")
_BULLETS = "•-·"
_COUNTED_PANELS = ("theorem", "example")


def fold(text):
    """Text without case or accents, for sorting and for anchors."""
    decomposed = unicodedata.normalize("NFKD", text)
    return "".join(char for char in decomposed if not unicodedata.combining(char)).casefold()


def slugify(text):
    """The anchor that a title suggests."""
    words = re.findall(r"[^\W_]+", re.sub("['’]", "", fold(text)))
    return "-".join(words) or "section"


def noun_of(node):
    """The word that precedes a target's number in a caption or a reference."""
    if node.kind == "heading":
        return "Appendix" if node.in_appendix and node.level == 1 else "Section"
    if node.kind == "panel":
        return node.variety.capitalize()
    return node.kind.capitalize()


def designation(node):
    """A target's noun and, if it has one, its number: "Figure 2"."""
    return noun_of(node) if node.number is None else f"{noun_of(node)} {node.number}"


class Catalogue:
    """What numbering found in a document, each list in reading order."""

    def __init__(self):
        self.labels = {}
        self.headings = []
        self.figures = []
        self.tables = []
        self.footnotes = []
        self.index_marks = []
        self.references = []
        self.citations = []
        self.marked = []


class _SectionCounter:
    def __init__(self):
        self.in_appendix = False
        self._counts = []

    def start_appendix(self):
        if not self.in_appendix:
            self.in_appendix = True
            self._counts = []

    def advance(self, level):
        self._counts = (self._counts + [0] * level)[:level]
        self._counts[-1] += 1
        return ".".join([self.chapter()] + [str(count) for count in self._counts[1:]])

    def chapter(self):
        if not self._counts:
            return None
        return format_number(self._counts[0], "Alpha" if self.in_appendix else "arabic")


class _Numberer:
    def __init__(self, settings, reporter):
        self.catalogue = Catalogue()
        self._settings = settings
        self._reporter = reporter
        self._sections = _SectionCounter()
        self._counters = {}
        self._section = None
        self._item_path = []
        self._bullet_depth = 0
        self._list_ends = {}
        self._visitors = {
            "appendix": lambda node: self._sections.start_appendix(),
            "heading": self._heading,
            "figure": self._captioned,
            "table": self._captioned,
            "panel": self._panel,
            "footnote": self._footnote,
            "indexmark": self._index_mark,
            "reference": self.catalogue.references.append,
            "citation": self.catalogue.citations.append,
        }

    def visit(self, nodes):
        for node in nodes:
            if node.kind in self._visitors:
                self._visitors[node.kind](node)
            if node.kind != "list":
                self.visit(node.children)
                self.visit(node.blocks)
            elif node.ordered:
                self._numbered_list(node)
            else:
                self._bulleted_list(node)

    def _register(self, node):
        node.serial = len(self.catalogue.marked)
        self.catalogue.marked.append(node)
        if node.label is None:
            return
        if node.label in self.catalogue.labels:
            message = f"label {node.label!r} is already in use"
            self._reporter.report("duplicate-label", node.position, message)
            node.label = None
        else:
            self.catalogue.labels[node.label] = node

    def _heading(self, node):
        node.in_appendix = self._sections.in_appendix
        if node.numbered and node.level <= self._settings.number_depth:
            node.number = self._sections.advance(node.level)
        self._section = node
        self.catalogue.headings.append(node)
        self._register(node)

    def _next_number(self, counter):
        chapter = self._sections.chapter() if self._settings.number_within else None
        count = self._counters.get((counter, chapter), 0) + 1
        self._counters[counter, chapter] = count
        return str(count) if chapter is None else f"{chapter}.{count}"

    def _captioned(self, node):
        if not node.children:
            return
        node.number = self._next_number(node.kind)
        listing = self.catalogue.figures if node.kind == "figure" else self.catalogue.tables
        listing.append(node)
        self._register(node)

    def _panel(self, node):
        if node.variety in _COUNTED_PANELS:
            node.number = self._next_number(node.variety)
        self._register(node)

    def _footnote(self, node):
        self.catalogue.footnotes.append(node)
        node.number = format_number(len(self.catalogue.footnotes), self._settings.footnote_style)
        self._register(node)

    def _index_mark(self, node):
        node.section = self._section
        self.catalogue.index_marks.append(node)
        self._register(node)

    def _bulleted_list(self, node):
        for item in node.blocks:
            item.marker = _BULLETS[self._bullet_depth % len(_BULLETS)]
        self._bullet_depth += 1
        self.visit(node.blocks)
        self._bullet_depth -= 1

    def _numbered_list(self, node):
        depth = len(self._item_path)
        node.style = node.style or _LIST_STYLES[depth % len(_LIST_STYLES)]
        if node.resume:
            node.start = self._list_ends.get(depth, 1)
        for value, item in enumerate(node.blocks, node.start):
            self._numbered_item(item, format_number(value, node.style))
        self._list_ends[depth] = node.start + len(node.blocks)

    def _numbered_item(self, item, numeral):
        item.marker = f"({numeral})" if self._item_path else f"{numeral}."
        self._item_path.append(item.marker if self._item_path else numeral)
        item.number = "".join(self._item_path)
        self._register(item)
        self.visit(item.blocks)
        self._item_path.pop()


def _unique(base, taken):
    anchor = base
    copy = 1
    while anchor in taken:
        copy += 1
        anchor = f"{base}-{copy}"
    taken.add(anchor)
    return anchor


def _assign_anchors(catalogue):
    taken = set(catalogue.labels)
    for label, node in catalogue.labels.items():
        node.anchor = label
    for node in catalogue.figures + catalogue.tables:
        node.anchor = node.anchor or _unique(slugify(designation(node)), taken)
    for count, node in enumerate(catalogue.footnotes, 1):
        node.anchor = _unique(f"fn-{count}", taken)
    for node in catalogue.headings:
        node.anchor = node.anchor or _unique(slugify(plain_text(node.children)), taken)


def number_document(blocks, settings, reporter):
    """Number the tree in place and return its catalogue."""
    numberer = _Numberer(settings, reporter)
    numberer.visit(blocks)
    _assign_anchors(numberer.catalogue)
    return numberer.catalogue
