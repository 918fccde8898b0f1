"""A document as a deck of slides."""

from collections import namedtuple

from ..layout.galley import Galley
from ..layout.measure import display_width, finish, pad, shorten, widest
from ..layout.pagination import paginate
from ..structure.access import document_of, excerpt, flat_text, layout_of, model_of, whole
from ..structure.sections import build_tree, split_at

_BREAKS = ("rule", "pagebreak")
_FRONT_MATTER = ("title", "author")


class Slide(namedtuple("Slide", "title lines notes")):
    """What the audience sees at one time, and what the speaker says."""


def _is_note(block):
    return block.kind == "panel" and block.variety == "note"


def _note_texts(blocks):
    paragraphs = [each for block in filter(_is_note, blocks) for each in block.blocks]
    return [flat_text(each.children) for each in paragraphs if each.kind == "paragraph"]


def _scenes(blocks):
    scenes = [[]]
    for block in blocks:
        if block.kind in _BREAKS:
            scenes.append([])
        elif block.kind not in _FRONT_MATTER:
            scenes[-1].append(block)
    return [scene for scene in scenes if scene]


def _trimmed(lines):
    kept = []
    for line in map(finish, lines):
        if line or (kept and kept[-1]):
            kept.append(line)
    return kept[:-1] if kept and not kept[-1] else kept


def _screens(model, blocks, settings):
    shown = [block for block in blocks if not _is_note(block)]
    galley = Galley(excerpt(model, shown), settings)
    bodies = paginate(galley.boxes(), galley.listings.notes(), settings.height, settings)
    return [_trimmed(body) for body in bodies]


def _topic_slides(model, title, scenes, settings):
    slides = []
    for scene in scenes:
        notes = _note_texts(scene)
        for lines in _screens(model, scene, settings):
            slides.append(Slide(title, lines, notes))
            notes = []
    if len(slides) < 2 or not title:
        return slides
    return [
        slide._replace(title=f"{title} ({count}/{len(slides)})")
        for count, slide in enumerate(slides, 1)
    ]


def to_slides(document, *, level=2, width=60, height=16, **options):
    """A document cut into slides."""
    document = document_of(document)
    model = model_of(document)
    settings = layout_of(document, {**options, "width": width, "height": height})
    (_, front), *topics = split_at(build_tree(model.blocks), whole("level", level, 1, 4))
    slides = [Slide(model.title(), model.authors(), [])] if model.title() else []
    slides.extend(_topic_slides(model, "", _scenes(front), settings))
    for section, blocks in topics:
        slides.extend(_topic_slides(model, section.title(), _scenes(blocks[1:]) or [[]], settings))
    return slides


def _frame(slide, counter, width, height):
    room = width - len(counter)
    head = pad(shorten(slide.title, room - 1), room) + counter
    body = slide.lines + [""] * (height - len(slide.lines))
    rule = "+" + "-" * (width + 2) + "+"
    return [rule, f"| {head} |", rule, *(f"| {pad(line, width)} |" for line in body), rule]


def frame_slides(slides, min_width=20):
    """Slides drawn in boxes of one size."""
    lines = [line for slide in slides for line in slide.lines]
    width = max(widest(lines), whole("min_width", min_width, 10))
    height = max((len(slide.lines) for slide in slides), default=0)
    return [
        _frame(slide, f"{count}/{len(slides)}", width, height)
        for count, slide in enumerate(slides, 1)
    ]


def speaker_notes(slides):
    """What the speaker says, slide by slide."""
    lines = []
    for count, slide in enumerate(slides, 1):
        if slide.notes:
            heading = f"{count}. {slide.title}".rstrip(" ")
            lines += ["", heading, "-" * display_width(heading), *slide.notes]
    return "\n".join(lines[1:])
