"""Finding the parts of a document that a selector describes."""

from collections import namedtuple

from .access import model_of
from .passages import text_of
from .sections import build_tree
from .selectors import KINDS, parse_selector

_WRAPPERS = ("item", "quote", "list")
_RESOLVED = ("reference", "citation")


class Match(namedtuple("Match", "kind text number label line")):
    """A part of a document that a selector found."""


class Element:
    """A node as selectors see it."""

    def __init__(self, kind, node, children):
        self.kind = kind
        self.node = node
        self.children = children

    def descendants(self):
        """Every element below this one, in reading order."""
        for child in self.children:
            yield child
            yield from child.descendants()

    def text(self):
        """The words by which the element is recognised."""
        if self.kind not in _WRAPPERS:
            return text_of(self.node)
        paragraphs = (each for each in self.descendants() if each.kind == "paragraph")
        return next((each.text() for each in paragraphs), "")

    def attribute(self, name):
        """An attribute as a string, or None."""
        if name == "text":
            return self.text()
        value = getattr(self.node, name, None)
        return None if value is None else str(value)

    def public(self):
        """What callers see of it."""
        node = self.node
        return Match(self.kind, self.text(), node.number, node.label, node.position.line)


def _elements(nodes):
    found = []
    for node in nodes:
        inner = [] if node.kind in _RESOLVED else _elements(node.children + node.blocks)
        if node.kind in KINDS:
            found.append(Element(node.kind, node, inner))
        else:
            found.extend(inner)
    return found


def _section_element(section):
    children = _elements(section.own_blocks())
    children.extend(_section_element(child) for child in section.children)
    return Element("section", section.heading, children)


def _advance(elements, step):
    reached = []
    for element in elements:
        candidates = element.children if step.direct else element.descendants()
        reached.extend(step.narrow([each for each in candidates if step.accepts(each)]))
    return list(dict.fromkeys(reached))


def _follow(root, path):
    elements = [root]
    for step in path:
        elements = _advance(elements, step)
    return elements


def find_elements(model, selector):
    """The elements that a selector describes, in reading order."""
    root = _section_element(build_tree(model.blocks))
    chosen = set()
    for path in parse_selector(selector):
        chosen.update(_follow(root, path))
    return [element for element in root.descendants() if element in chosen]


def select(document, selector):
    """The parts of a document that a selector describes."""
    return [element.public() for element in find_elements(model_of(document), selector)]


def inventory(document):
    """How many parts of each kind a document has."""
    counts = {}
    for element in find_elements(model_of(document), "*"):
        counts[element.kind] = counts.get(element.kind, 0) + 1
    return dict(sorted(counts.items()))
