"""How the sections of a document point at one another and at the world outside."""

from ..nodes import walk
from .access import model_of
from .sections import build_tree


class LinkGraph:
    """Which section refers to which."""

    def __init__(self, model):
        self.root = build_tree(model.blocks)
        self.sections = list(self.root.family())
        self._homes = {}
        for section in self.sections:
            for node in walk(section.own_blocks()):
                if node.anchor is not None:
                    self._homes[node.anchor] = section

    def addresses(self, section):
        """Every address to which the section's own text links."""
        return [node.url for node in walk(section.own_blocks()) if node.kind == "link"]

    def home(self, address):
        """The section that holds an inner address, or None."""
        return self._homes.get(address[1:]) if address.startswith("#") else None

    def targets(self, section):
        """The other headed sections to which a section refers."""
        homes = [self.home(address) for address in self.addresses(section)]
        return [other for other in self.sections[1:] if other is not section and other in homes]

    def reachable(self, section):
        """The sections to which references lead from a section, however indirectly."""
        seen = [section]
        for current in seen:
            seen.extend(other for other in self.targets(current) if other not in seen)
        return [other for other in self.sections if other in seen[1:]]


def _anchors(sections):
    return [section.anchor for section in sections]


def link_map(document):
    """The sections to which each section refers."""
    graph = LinkGraph(model_of(document))
    return {section.anchor: _anchors(graph.targets(section)) for section in graph.sections[1:]}


def backlinks(document, anchor):
    """The sections that refer to a section."""
    graph = LinkGraph(model_of(document))
    wanted = graph.root.find(anchor)
    return _anchors(section for section in graph.sections if wanted in graph.targets(section))


def prerequisites(document, anchor):
    """The sections that a reader of one section may be sent to."""
    graph = LinkGraph(model_of(document))
    return _anchors(graph.reachable(graph.root.find(anchor)))


def forward_references(document):
    """The pairs of sections of which the first refers to a later one."""
    graph = LinkGraph(model_of(document))
    return [
        (section.anchor, target.anchor)
        for place, section in enumerate(graph.sections)
        for target in graph.targets(section)
        if graph.sections.index(target) > place
    ]


def external_links(document):
    """The sections in which each outside address is used."""
    graph = LinkGraph(model_of(document))
    found = {}
    for section in graph.sections:
        for address in dict.fromkeys(graph.addresses(section)):
            if not address.startswith("#"):
                found.setdefault(address, []).append(section.anchor)
    return found


def broken_links(document):
    """The inner links that lead nowhere."""
    model = model_of(document)
    graph = LinkGraph(model)
    works = ["#" + work.anchor for work in model.bibliography.works]
    return [
        (node.position.line, node.url)
        for node in walk(model.blocks)
        if node.kind == "link" and node.url.startswith("#")
        if graph.home(node.url) is None and node.url not in works
    ]
