"""Renaming, adding and removing labels without breaking what points at them."""

import re

from ..errors import EditError
from ..syntax.lines import LABEL
from .draft import DEFAULT_WIDTH, Draft, join_drafts


def _labels(draft):
    return list(dict.fromkeys(node.label for node in draft.labelled()))


def _inner_links(draft):
    return [link for link in draft.nodes("link") if link.url.startswith("#")]


def used_labels(draft):
    """The names at which references and inner links point."""
    names = [label for reference in draft.nodes("reference") for label in reference.labels]
    return names + [link.url[1:] for link in _inner_links(draft)]


def _apply(draft, names):
    for node in draft.labelled():
        node.label = names.get(node.label, node.label)
    for reference in draft.nodes("reference"):
        reference.labels = [names.get(label, label) for label in reference.labels]
    for link in _inner_links(draft):
        link.url = "#" + names.get(link.url[1:], link.url[1:])


def _check_names(existing, names):
    for old, new in names.items():
        if old not in existing:
            raise EditError(f"there is no label {old!r}")
        if not re.fullmatch(LABEL, new):
            raise EditError(f"{new!r} is not a valid label")
    renamed = [names.get(label, label) for label in existing]
    if len(set(renamed)) < len(renamed):
        raise EditError("two things would have the same label")


def rename_labels(source, names, *, width=DEFAULT_WIDTH):
    """A source in which labels have new names."""
    draft = Draft(source)
    _check_names(_labels(draft), names)
    _apply(draft, names)
    return draft.write(width)


def prune_labels(source, *, keep=(), width=DEFAULT_WIDTH):
    """A source without the labels that nothing points at."""
    draft = Draft(source)
    wanted = used_labels(draft) + list(keep)
    for node in draft.labelled():
        if node.label not in wanted:
            node.label = None
    return draft.write(width)


def _free_name(base, taken):
    name = base
    copy = 1
    while name in taken:
        copy += 1
        name = f"{base}-{copy}"
    return name


def label_headings(source, *, depth=4, width=DEFAULT_WIDTH):
    """A source whose headings keep their anchors when their titles change."""
    draft = Draft(source)
    headings = [section.heading for section in draft.sections().family() if section.heading]
    for heading in headings:
        if heading.level <= depth and re.fullmatch(LABEL, heading.anchor):
            heading.label = heading.label or heading.anchor
    return draft.write(width)


def _avoid_clashes(draft, taken):
    own = _labels(draft)
    names = {}
    for label in own:
        if label in taken:
            names[label] = _free_name(label, taken + own + list(names.values()))
    _apply(draft, names)


def combine(sources, *, width=DEFAULT_WIDTH):
    """One source made of several."""
    drafts = [Draft(source) for source in sources]
    taken = []
    for draft in drafts:
        _avoid_clashes(draft, taken)
        taken.extend(_labels(draft))
    return join_drafts(drafts).write(width)
