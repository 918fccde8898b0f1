"""Paged output: settling the page numbers, and adding running heads and margins."""

import re

from ..errors import LayoutError, SettingsError
from ..nodes import plain_text
from ..numerals import format_number
from .galley import Galley
from .measure import display_width, finish, pad, serials_in, shorten
from .pagination import paginate

MAX_PASSES = 5
MIN_BODY_LINES = 4
_FIELD = re.compile(r"\{(\w+)\}")
_FIELDS = ("page", "pages", "title", "section", "subsection")


class _RunningLine:
    """A header or footer: up to three slots, for the left, the centre and the right."""

    def __init__(self, template):
        slots = template.split("|")
        if len(slots) > 3:
            raise SettingsError("a running line has at most three parts")
        for name in _FIELD.findall(template):
            if name not in _FIELDS:
                raise SettingsError(f"unknown field {name!r} in a running line")
        self._slots = slots + [""] * (3 - len(slots))

    def render(self, fields, width, mirrored):
        texts = [_FIELD.sub(lambda match: fields[match.group(1)], slot) for slot in self._slots]
        left, centre, right = _fit_slots(texts, width)
        if mirrored:
            left, right = right, left
        line = left
        if centre:
            line = pad(line, _centre_start(left, centre, right, width)) + centre
        return pad(line, width - display_width(right)) + right


def _with_space(text):
    return display_width(text) + 1 if text else 0


def _fit_slots(texts, width):
    texts = list(texts)
    while (excess := sum(_with_space(text) for text in texts) - 1 - width) > 0:
        longest = max(range(len(texts)), key=lambda index: display_width(texts[index]))
        texts[longest] = shorten(texts[longest], display_width(texts[longest]) - excess)
    return texts


def _centre_start(left, centre, right, width):
    spare = width - display_width(centre)
    return min(max(spare // 2, _with_space(left)), spare - _with_space(right))


def _heading_text(heading):
    if heading is None:
        return ""
    title = plain_text(heading.children)
    return f"{heading.number} {title}" if heading.number else title


class _SectionTracker:
    """Follows the headings from page to page."""

    def __init__(self, catalogue):
        self._marked = catalogue.marked
        self._section = None
        self._subsection = None

    def fields(self, lines):
        marked = [self._marked[serial] for serial in serials_in(lines)]
        headings = [node for node in marked if node.kind == "heading" and node.level <= 2]
        sections = [heading for heading in headings if heading.level == 1]
        shown = sections[0] if sections else self._section
        for heading in headings:
            if heading.level == 1:
                self._section = heading
            self._subsection = heading if heading.level == 2 else None
        return {"section": _heading_text(shown), "subsection": _heading_text(self._subsection)}


def body_height(settings):
    """The lines that a page has for its content."""
    capacity = settings.height - 2 * (bool(settings.header) + bool(settings.footer))
    if capacity < MIN_BODY_LINES:
        raise LayoutError("the page is too short")
    return capacity


def _locate(bodies, first_page):
    pages = {}
    for number, lines in enumerate(bodies, first_page):
        for serial in serials_in(lines):
            pages[serial] = number
    return pages


def settle(model, settings):
    """Lay the document out until its page numbers stop moving: (page bodies, pages by serial)."""
    capacity = body_height(settings)
    pages = {}
    for _ in range(MAX_PASSES):
        galley = Galley(model, settings, pages)
        bodies = paginate(galley.boxes(), galley.listings.notes(), capacity, settings)
        found = _locate(bodies, settings.first_page)
        if found == pages:
            break
        pages = found
    return bodies, pages


def _dress(body, fields, number, settings):
    mirrored = settings.mirror and number % 2 == 0
    lines = list(body)
    if settings.header:
        header = _RunningLine(settings.header).render(fields, settings.width, mirrored)
        lines = [header, ""] + lines
    if settings.footer:
        footer = _RunningLine(settings.footer).render(fields, settings.width, mirrored)
        lines = lines + ["", footer]
    return [finish(" " * settings.margin + line) for line in lines]


def render_pages(model, settings):
    """The document as pages, each a list of `height` lines."""
    bodies, _ = settle(model, settings)
    return dress_pages(model, bodies, settings)


def dress_pages(model, bodies, settings):
    """Finished pages for laid-out page bodies."""
    tracker = _SectionTracker(model.catalogue)
    last = settings.first_page + len(bodies) - 1
    pages = []
    for number, body in enumerate(bodies, settings.first_page):
        fields = tracker.fields(body)
        fields["title"] = model.title() or ""
        fields["page"] = format_number(number, settings.page_style)
        fields["pages"] = format_number(last, settings.page_style)
        pages.append(_dress(body, fields, number, settings))
    return pages
