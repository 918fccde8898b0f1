"""Fixed-width text for inline nodes, and for contents, bibliography, index and notes."""

from ..indexing import group_by_letter, section_locator
from ..nodes import NBSP, plain_text
from ..numerals import collapse_ranges, format_number
from .boxes import Box, attach, prefix, tighten
from .breaking import Filler
from .measure import display_width, mark, pad, widest

_SIGNS = {"strong": "*", "emphasis": "_"}
LEVEL_INDENT = 2
HANG = 4


def note_marker(note):
    """The sign that ties a footnote to its place."""
    return f"[^{note.number}]"


class SpanWriter:
    """Writes inline nodes. `pages` maps serial numbers to pages, and is None without pages."""

    def __init__(self, settings, pages):
        self.pages = pages
        self.page_style = settings.page_style

    def write(self, nodes):
        """The text of the nodes, with marks where they must be traced to a page."""
        return "".join(self._span(node) for node in nodes)

    def page_number(self, node):
        """The page on which the node was last seen; before the first pass, a guess."""
        return self.pages.get(node.serial, 1)

    def page_name(self, node):
        """The node's page number as it is printed."""
        return format_number(self.page_number(node), self.page_style)

    def _span(self, node):
        if node.kind == "text":
            return node.value
        if node.kind == "code":
            return "`" + node.value.replace(" ", NBSP) + "`"
        if node.kind in _SIGNS:
            return _SIGNS[node.kind] + self.write(node.children) + _SIGNS[node.kind]
        if node.kind == "linebreak":
            return "\n"
        if node.kind == "footnote":
            return mark(node) + note_marker(node)
        if node.kind == "link":
            return self._link(node)
        if node.kind == "reference" and self._names_page(node):
            return f"page{NBSP}{self.page_name(node.targets[0])}"
        return mark(node) + self.write(node.children)

    def _names_page(self, reference):
        return reference.form == "page" and reference.targets and self.pages is not None

    def _link(self, link):
        text = self.write(link.children)
        if not text:
            return f"<{link.url}>"
        return text if link.url.startswith("#") else f"{text} <{link.url}>"


def _with_leader(line, page, width):
    dots = width - display_width(line) - len(page) - 2
    return f"{line} {'.' * dots} {page}"


class Listings:
    """Builds the boxes of the blocks whose content comes from the rest of the document."""

    def __init__(self, model, spans, width):
        self._model = model
        self._spans = spans
        self._width = width
        self._filler = Filler()

    def contents(self, depth):
        """One entry for each heading down to `depth`."""
        headings = [each for each in self._model.catalogue.headings if each.level <= depth]
        return self._entries([(each, LEVEL_INDENT * (each.level - 1)) for each in headings])

    def captions(self, floats):
        """One entry for each figure or table."""
        return self._entries([(each, 0) for each in floats])

    def _entries(self, targets):
        paged = self._spans.pages is not None
        reserve = widest(self._spans.page_name(node) for node, _ in targets) + 4 if paged else 0
        boxes = []
        for node, indent in targets:
            lead = " " * indent + (f"{node.number} " if node.number else "")
            box = self._hanging(lead, plain_text(node.children), self._width - reserve)
            if paged:
                page = self._spans.page_name(node)
                box.lines[-1] = _with_leader(box.lines[-1], page, self._width)
            box.solid = True
            boxes.append(box)
        return tighten(boxes)

    def _hanging(self, lead, text, width):
        indent = display_width(lead)
        box = Box(self._filler.fill(text, width - indent))
        return prefix([box], lead, " " * indent)[0]

    def bibliography(self):
        """One entry for each cited work."""
        rows = self._model.bibliography.listing()
        label_width = widest(label for _, label, _ in rows)
        boxes = []
        for _, label, nodes in rows:
            text = self._spans.write(nodes)
            if label:
                boxes.append(self._hanging(pad(label, label_width + 1), text, self._width))
            else:
                boxes.append(Box(self._filler.fill(text, self._width, hang=HANG)))
        return tighten(boxes)

    def index(self):
        """The index, letter by letter."""
        boxes = []
        for letter, terms in group_by_letter(self._model.index):
            entries = tighten([self._term(term) for term in terms])
            boxes.extend(attach(Box([letter]), entries))
        return boxes

    def _locators(self, term):
        if self._spans.pages is None:
            return [section_locator(heading) for heading in term.sections()]
        pages = [self._spans.page_number(mark) for mark in term.marks]
        return collapse_ranges(pages, 2, self._spans.page_style)

    def _term(self, term):
        parts = [term.text] + self._locators(term) + [term.redirection()]
        indent = LEVEL_INDENT * term.depth
        text = ", ".join(part for part in parts if part)
        return Box(self._filler.fill(text, self._width, indent, indent + HANG), solid=True)

    def notes(self):
        """The lines of each footnote, by its serial number."""
        notes = {}
        for note in self._model.catalogue.footnotes:
            text = self._spans.write(note.children)
            notes[note.serial] = self._hanging(note_marker(note) + " ", text, self._width).lines
        return notes
