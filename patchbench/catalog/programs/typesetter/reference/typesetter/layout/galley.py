"""Setting blocks as one long column of boxes."""

from ..numbering import designation
from .boxes import Box, attach, prefix, stack, tighten
from .breaking import Filler
from .grid import draw_table
from .hyphenation import Hyphenator
from .listings import Listings, SpanWriter
from .measure import align_line, display_width, finish, is_mark, mark, widest

NOTE_RULE = "-" * 10
DEFINITION_INDENT = 4
_UNDERLINES = {1: "=", 2: "-"}


class _Frame:
    """The width and the filler with which a block is set."""

    def __init__(self, width, filler):
        self.width = width
        self.filler = filler

    def narrowed(self, amount):
        return _Frame(self.width - amount, self.filler)

    def aligned(self, align):
        return _Frame(self.width, self.filler.aligned(align))

    def fill(self, text, indent=0):
        return self.filler.fill(text, self.width, indent)

    def display(self, text, align="left", hang=0):
        return Filler(align).fill(text, self.width, hang=hang)


def _body_filler(settings):
    hyphenator = Hyphenator(settings.hyphenation) if settings.hyphenate else None
    return Filler(settings.align, settings.breaking, hyphenator)


def _is_invisible(box):
    return all(is_mark(char) or char == " " for line in box.lines for char in line)


def _absorb_invisible(boxes):
    """Drop paragraphs without visible text, and give their marks to a neighbour."""
    kept = []
    pending = ""
    for box in boxes:
        if box.lines and not box.solid and _is_invisible(box):
            pending += "".join(box.lines).replace(" ", "")
            continue
        if box.lines:
            box.lines[0] += pending
            pending = ""
        kept.append(box)
    filled = [box for box in kept if box.lines]
    if not filled:
        return kept + [Box([pending])] if pending else kept
    filled[-1].lines[-1] += pending
    return kept


class Galley:
    """Sets a resolved document at one width. `pages` is None unless it is being paginated."""

    def __init__(self, model, settings, pages=None):
        self._model = model
        self._settings = settings
        self._spans = SpanWriter(settings, pages)
        self.listings = Listings(model, self._spans, settings.width)

    def boxes(self):
        """The boxes of the whole document."""
        frame = _Frame(self._settings.width, _body_filler(self._settings))
        boxes = []
        previous = None
        for block in self._model.blocks:
            if block.kind == "paragraph" and previous == "paragraph" and self._settings.indent:
                boxes.extend(self._indented_paragraph(block, frame))
            else:
                boxes.extend(self._set(block, frame))
            if block.kind == "author" and previous == "author":
                boxes[-1].gap = []
            previous = block.kind
        return _absorb_invisible(boxes)

    def _set(self, block, frame):
        return getattr(self, "_set_" + block.kind)(block, frame)

    def _set_all(self, blocks, frame):
        return _absorb_invisible([box for block in blocks for box in self._set(block, frame)])

    def _text(self, block):
        return self._spans.write(block.children)

    def _set_paragraph(self, block, frame):
        return [Box(frame.fill(self._text(block)))]

    def _indented_paragraph(self, block, frame):
        box = Box(frame.fill(self._text(block), self._settings.indent))
        box.gap = []
        return [box]

    def _set_heading(self, block, frame):
        lead = f"{block.number} " if block.number else ""
        lines = frame.display(mark(block) + lead + self._text(block), hang=len(lead))
        if block.level in _UNDERLINES:
            lines.append(_UNDERLINES[block.level] * widest(lines))
        new_page = self._settings.section_breaks and block.level == 1
        return [Box(lines, solid=True, sticks=True, new_page=new_page)]

    def _set_title(self, block, frame):
        lines = frame.display(self._text(block), "center")
        length = widest(line.lstrip(" ") for line in lines)
        lines.append(align_line("#" * length, frame.width, "center"))
        return [Box(lines, solid=True)]

    def _set_author(self, block, frame):
        return [Box(frame.display(self._text(block), "center"), solid=True)]

    def _set_rule(self, block, frame):
        return [Box(["-" * frame.width])]

    def _set_pagebreak(self, block, frame):
        return [Box([], new_page=True)]

    def _set_appendix(self, block, frame):
        return []

    def _set_verbatim(self, block, frame):
        lines = [line.text for line in block.lines]
        if block.start is not None:
            digits = len(str(block.start + len(lines) - 1))
            lines = [f"{count:>{digits}}  {line}" for count, line in enumerate(lines, block.start)]
        return [Box(lines)] if lines else []

    def _set_quote(self, block, frame):
        return prefix(self._set_all(block.blocks, frame.narrowed(2)), "> ", "> ")

    def _set_attribution(self, block, frame):
        box = Box(frame.display("— " + self._text(block), "right"))
        box.gap = []
        return [box]

    def _set_center(self, block, frame):
        return self._set_all(block.blocks, frame.aligned("center"))

    def _set_right(self, block, frame):
        return self._set_all(block.blocks, frame.aligned("right"))

    def _set_keep(self, block, frame):
        lines = stack(self._set_all(block.blocks, frame))
        return [Box(lines, solid=True)] if lines else []

    def _set_panel(self, block, frame):
        title = designation(block)
        if block.children:
            title += ": " + self._text(block)
        head = Box(frame.display(mark(block) + title), solid=True)
        body = prefix(self._set_all(block.blocks, frame.narrowed(2)), "| ", "| ")
        return attach(head, body)

    def _set_list(self, block, frame):
        marker_width = widest(item.marker for item in block.blocks)
        boxes = []
        for item in block.blocks:
            inner = self._item(item, frame, marker_width, block.loose)
            if boxes and not block.loose:
                inner[0].gap = []
            boxes.extend(inner)
        return boxes

    def _item(self, item, frame, marker_width, loose):
        lead = " " * (marker_width - display_width(item.marker)) + item.marker + " "
        inner = self._set_all(item.blocks, frame.narrowed(marker_width + 1)) or [Box([""])]
        if not loose:
            tighten(inner)
        return prefix(inner, mark(item) + lead, " " * (marker_width + 1))

    def _set_definitions(self, block, frame):
        return self._set_all(block.blocks, frame)

    def _set_definition(self, block, frame):
        margin = " " * DEFINITION_INDENT
        body = self._set_all(block.blocks, frame.narrowed(DEFINITION_INDENT))
        term = Box(frame.display(self._text(block)), solid=True)
        return attach(term, prefix(body, margin, margin))

    def _caption(self, block, frame, align):
        if not block.children:
            return []
        return frame.display(f"{mark(block)}{designation(block)}: {self._text(block)}", align)

    def _set_figure(self, block, frame):
        drawing = [line.text for line in block.lines]
        margin = " " * ((frame.width - widest(drawing)) // 2)
        lines = [margin + line for line in drawing] + self._caption(block, frame, "center")
        return [Box(lines, solid=True, placement=block.placement)]

    def _set_table(self, block, frame):
        texts = [self._text(cell) for cell in block.blocks]
        grid = draw_table(block, texts, frame.width, frame.filler)
        lines = self._caption(block, frame, "left") + grid
        return [Box(lines, solid=True, placement=block.placement)]

    def _set_contents(self, block, frame):
        return self.listings.contents(block.depth)

    def _set_figures(self, block, frame):
        return self.listings.captions(self._model.catalogue.figures)

    def _set_tables(self, block, frame):
        return self.listings.captions(self._model.catalogue.tables)

    def _set_bibliography(self, block, frame):
        return self.listings.bibliography()

    def _set_index(self, block, frame):
        return self.listings.index()


def render_text(model, settings):
    """The document as continuous text, with its footnotes at the end."""
    galley = Galley(model, settings)
    boxes = galley.boxes()
    notes = [line for lines in galley.listings.notes().values() for line in lines]
    if notes:
        boxes.append(Box([NOTE_RULE] + notes))
    return "\n".join(finish(line) for line in stack(boxes))
