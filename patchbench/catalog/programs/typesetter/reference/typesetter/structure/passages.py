"""A document as a sequence of short texts, each of which knows where it stands."""

from collections import namedtuple

from ..errors import SettingsError
from ..nodes import walk
from .access import flat_text, model_of
from .sections import build_tree

PROSE = ("paragraph", "footnote")
_KINDS = {
    "title": "title",
    "heading": "heading",
    "paragraph": "paragraph",
    "footnote": "footnote",
    "cell": "cell",
    "definition": "term",
    "attribution": "attribution",
    "figure": "caption",
    "table": "caption",
    "panel": "caption",
    "verbatim": "verbatim",
}


class Passage(namedtuple("Passage", "kind text section line")):
    """A run of text, with the anchor of its section and the line on which it starts."""


class Located:
    """A passage together with the node and the section that it came from."""

    def __init__(self, node, section):
        self.node = node
        self.section = section
        self.kind = _KINDS[node.kind]
        self.text = text_of(node)

    def public(self):
        """What callers see of it."""
        return Passage(self.kind, self.text, self.section.anchor, self.node.position.line)


def text_of(node):
    """The text that belongs to a node itself."""
    if node.kind == "verbatim":
        return "\n".join(line.text for line in node.lines)
    if node.kind == "code":
        return node.value
    return flat_text([node] if node.kind == "link" else node.children)


def _check_kinds(kinds):
    if isinstance(kinds, str):
        kinds = kinds.split()
    for kind in kinds:
        if kind not in _KINDS.values():
            raise SettingsError(f"unknown kind of passage {kind!r}")
    return kinds


def _own_passages(section):
    for node in walk(section.own_blocks()):
        if node.kind in _KINDS:
            located = Located(node, section)
            if located.text:
                yield located


def locate(model, kinds=None, section=None):
    """The passages of a model, or of some kinds or one section of it."""
    root = build_tree(model.blocks)
    top = root if section is None else root.find(section)
    found = [located for each in top.family() for located in _own_passages(each)]
    if kinds is None:
        return found
    wanted = _check_kinds(kinds)
    return [located for located in found if located.kind in wanted]


def passages(document, kinds=None, section=None):
    """The texts of a document in reading order."""
    return [located.public() for located in locate(model_of(document), kinds, section)]
