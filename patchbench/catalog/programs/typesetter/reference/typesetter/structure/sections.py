"""The flat run of blocks seen as a tree of sections."""

from ..errors import SettingsError
from ..layout.galley import render_text
from .access import document_of, excerpt, flat_text, layout_of, model_of


class Section:
    """A heading with its own blocks and its subsections. The root has no heading."""

    def __init__(self, heading=None, parent=None):
        self.heading = heading
        self.parent = parent
        self.body = []
        self.children = []

    @property
    def level(self):
        """How deep the heading is."""
        return self.heading.level if self.heading else 0

    @property
    def anchor(self):
        """The name by which callers know the section."""
        return self.heading.anchor if self.heading else None

    def title(self):
        """The words of the heading."""
        return flat_text(self.heading.children)

    def own_blocks(self):
        """The heading and what precedes the first subsection."""
        return [self.heading] + self.body if self.heading else list(self.body)

    def all_blocks(self):
        """Everything in the section."""
        return [block for section in self.family() for block in section.own_blocks()]

    def family(self):
        """The section and all below it, in reading order."""
        yield self
        for child in self.children:
            yield from child.family()

    def trail(self):
        """The headed sections that lead down to this one."""
        if self.parent is None:
            return []
        return self.parent.trail() + [self]

    def find(self, anchor):
        """The section that a caller names."""
        for section in self.family():
            if section.heading and section.anchor == anchor:
                return section
        raise SettingsError(f"there is no section {anchor!r}")


def build_tree(blocks):
    """The root of the sections that the blocks form."""
    root = current = Section()
    for block in blocks:
        if block.kind != "heading":
            current.body.append(block)
            continue
        while current.level >= block.level:
            current = current.parent
        section = Section(block, current)
        current.children.append(section)
        current = section
    return root


def split_at(root, level):
    """(section, blocks) for each part into which the headings down to `level` cut a document."""
    parts = []
    for section in root.family():
        if section.level <= level:
            parts.append((section, section.own_blocks()))
        else:
            parts[-1][1].extend(section.own_blocks())
    return parts


def _describe(section, model, depth):
    return {
        "title": section.title(),
        "anchor": section.anchor,
        "words": model.words(section.all_blocks()[1:]),
        "sections": _describe_children(section, model, depth),
    }


def _describe_children(section, model, depth):
    return [_describe(child, model, depth) for child in section.children if child.level <= depth]


def section_tree(document, depth=4):
    """The outline as nested dicts."""
    model = model_of(document)
    return _describe_children(build_tree(model.blocks), model, depth)


def breadcrumbs(document, anchor):
    """The titles that lead to a section."""
    section = build_tree(model_of(document).blocks).find(anchor)
    return [each.title() for each in section.trail()]


def section_text(document, anchor, *, subsections=True, **options):
    """One section as plain text."""
    document = document_of(document)
    model = model_of(document)
    section = build_tree(model.blocks).find(anchor)
    blocks = section.all_blocks() if subsections else section.own_blocks()
    return render_text(excerpt(model, blocks), layout_of(document, options))
