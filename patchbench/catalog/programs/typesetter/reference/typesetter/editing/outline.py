"""Moving, removing and re-levelling whole sections."""

from ..errors import EditError
from ..nodes import Heading, walk
from ..numbering import fold
from ..structure.access import one_of
from ..syntax.blocks import MAX_LEVEL
from .draft import DEFAULT_WIDTH, Draft
from .labels import used_labels


def _shift(section, amount):
    headings = [each.heading for each in section.family()]
    if not all(1 <= heading.level + amount <= MAX_LEVEL for heading in headings):
        raise EditError(f"headings have levels from 1 to {MAX_LEVEL}")
    for heading in headings:
        heading.level += amount


def _title_nodes(title):
    blocks = Draft("= " + title).blocks
    if len(blocks) != 1 or not isinstance(blocks[0], Heading):
        raise EditError("a title is one line of text")
    return blocks[0].children


def _detach_appendix(root):
    for section in root.family():
        if section.body and section.body[-1].kind == "appendix":
            return section.body.pop(), section
    return None, None


def _remove(section):
    section.parent.children.remove(section)


class Outline:
    """A source whose sections can be rearranged. Every change gives a new outline."""

    def __init__(self, source, *, variables=None, includes=None):
        self._source = Draft(source, variables, includes).write()

    def source(self, width=DEFAULT_WIDTH):
        """The outline's source in standard form."""
        return Draft(self._source).write(width)

    def headings(self):
        """The level and anchor of each heading."""
        sections = Draft(self._source).sections().family()
        return [(section.level, section.anchor) for section in sections if section.heading]

    def _edited(self, change):
        draft = Draft(self._source)
        root = draft.sections()
        order = list(root.family())
        marker, holder = _detach_appendix(root)
        appendices = [each.heading for each in order[order.index(holder) + 1 :]] if marker else []
        change(root)
        draft.blocks = root.all_blocks()
        starts = [index for index, block in enumerate(draft.blocks) if block in appendices]
        if starts:
            draft.blocks.insert(starts[0], marker)
        return Outline(draft.write())

    def promote(self, anchor):
        """Raise a section and its subsections by one level."""
        return self._edited(lambda root: _shift(root.find(anchor), -1))

    def demote(self, anchor):
        """Lower a section and its subsections by one level."""
        return self._edited(lambda root: _shift(root.find(anchor), 1))

    def retitle(self, anchor, title):
        """Give a section another title."""

        def change(root):
            root.find(anchor).heading.children = _title_nodes(title)

        return self._edited(change)

    def move(self, anchor, where, target):
        """Put a section before, after or into another."""
        one_of("where", where, ("before", "after", "into"))
        return self._edited(lambda root: _move(root.find(anchor), where, root.find(target)))

    def remove(self, anchor, force=False):
        """Take a section out."""
        result = self._edited(lambda root: _remove(root.find(anchor)))
        blocks = Draft(self._source).sections().find(anchor).all_blocks()
        used = used_labels(Draft(result._source))
        if not force and any(node.label in used for node in walk(blocks)):
            raise EditError("the rest of the document refers to this section")
        return result

    def sort(self, anchor=None, reverse=False):
        """Put the sections directly under one, or under the document, in order of title."""

        def change(root):
            parent = root if anchor is None else root.find(anchor)
            parent.children.sort(key=lambda child: fold(child.title()), reverse=reverse)

        return self._edited(change)

    def extract(self, anchor):
        """One section as a document of its own."""
        draft = Draft(self._source)
        section = draft.sections().find(anchor)
        _shift(section, 1 - section.level)
        draft.blocks = [block for block in section.all_blocks() if block.kind != "appendix"]
        return Outline(draft.write())


def _move(section, where, target):
    if section in target.trail():
        raise EditError("a section cannot be moved relative to itself")
    _remove(section)
    if where == "into":
        _shift(section, target.level + 1 - section.level)
        target.children.append(section)
    else:
        _shift(section, target.level - section.level)
        siblings = target.parent.children
        siblings.insert(siblings.index(target) + (where == "after"), section)
