"""What the tools share: getting at a document's model, cutting it down, checking arguments."""

from copy import copy

from ..document import Document, parse
from ..errors import SettingsError
from ..nodes import NBSP, plain_text, walk
from ..numbering import designation


def document_of(document):
    """A parsed document, given either one or a source."""
    if isinstance(document, str):
        return parse(document)
    if not isinstance(document, Document):
        raise SettingsError("expected a document or a source")
    return document


def model_of(document):
    """The resolved tree behind a document or a source."""
    return document_of(document)._model


def layout_of(document, options):
    """The settings with which a document is laid out in one call."""
    return document._layout(options)


def notes_in(blocks):
    """The footnotes of some blocks."""
    return [node for node in walk(blocks) if node.kind == "footnote"]


def excerpt(model, blocks):
    """A model that renders only some blocks, numbered as in the whole."""
    part = copy(model)
    part.blocks = list(blocks)
    part.catalogue = copy(model.catalogue)
    part.catalogue.footnotes = notes_in(blocks)
    return part


def flat_text(inlines):
    """Bare text with ordinary spaces only."""
    return " ".join(plain_text(inlines).replace(NBSP, " ").split())


def numbered(node, text):
    """Text after the node's number, if it has one."""
    return f"{node.number} {text}" if node.number else text


def full_title(node):
    """How a heading, figure or table is listed."""
    return numbered(node, flat_text(node.children))


def captioned(node, text):
    """How a panel, figure or table is announced."""
    return f"{designation(node)}: {text}" if text else designation(node)


def whole(name, value, minimum, maximum=None):
    """An argument that has to be a whole number in a range."""
    if isinstance(value, bool) or not isinstance(value, int):
        raise SettingsError(f"{name} must be a whole number")
    if value < minimum:
        raise SettingsError(f"{name} must be at least {minimum}")
    if maximum is not None and value > maximum:
        raise SettingsError(f"{name} must be at most {maximum}")
    return value


def one_of(name, value, choices):
    """An argument that has to be one of a few values."""
    if value not in choices:
        raise SettingsError(f"{name} cannot be {value!r}")
    return value


def chunks(items, size):
    """Consecutive slices of a list."""
    return [items[start : start + size] for start in range(0, len(items), size)]


def rounded(numerator, denominator, places=1):
    """A quotient for a report."""
    if not denominator:
        return 0.0
    scale = 10**places
    return (2 * numerator * scale + denominator) // (2 * denominator) / scale


def indented(lines, first, rest=None):
    """Lines behind a margin, which may differ on the first of them."""
    margins = [first] + [first if rest is None else rest] * len(lines)
    return [
        margin + line if line else margin.rstrip(" ")
        for margin, line in zip(margins, lines, strict=False)
    ]


def parted(groups):
    """Groups of lines with a blank line between them."""
    lines = []
    for group in filter(None, groups):
        if lines:
            lines.append("")
        lines.extend(group)
    return lines
