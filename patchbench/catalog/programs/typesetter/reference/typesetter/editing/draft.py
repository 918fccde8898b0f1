"""A source that has been read so that it can be changed and written again."""

from ..diagnostics import Reporter
from ..document import parse
from ..nodes import walk
from ..structure.access import parted, whole
from ..structure.sections import build_tree
from ..syntax.blocks import BlockParser
from ..syntax.preprocessor import Preprocessor
from .blocks import blocks_markup

DEFAULT_WIDTH = 72
MIN_WIDTH = 10


def _literal(value):
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int):
        return str(value)
    text = " ".join(value) if isinstance(value, tuple) else value
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


class Draft:
    """The blocks of a source as they were typed, and its options."""

    def __init__(self, source, variables=None, includes=None):
        reporter = Reporter()
        preprocessor = Preprocessor(variables or {}, includes or {}, reporter)
        self.blocks = BlockParser(reporter).parse(preprocessor.run(source))
        self.options = preprocessor.options

    def nodes(self, *kinds):
        """The nodes of some kinds, in reading order."""
        return [node for node in walk(self.blocks) if node.kind in kinds]

    def labelled(self):
        """The nodes that carry a label."""
        return [node for node in walk(self.blocks) if node.label is not None]

    def sections(self):
        """The tree of sections, with the anchors that the finished document would have."""
        outline = parse(self.write()).outline()
        for heading, entry in zip(self.nodes("heading"), outline, strict=True):
            heading.anchor = entry[3]
        return build_tree(self.blocks)

    def write(self, width=DEFAULT_WIDTH):
        """The draft as a source."""
        whole("width", width, MIN_WIDTH)
        options = [
            f"@option {name} = {_literal(value)}" for name, value in sorted(self.options.items())
        ]
        return "\n".join(parted([options, blocks_markup(self.blocks, width)]))


def format_source(source, *, width=DEFAULT_WIDTH, variables=None, includes=None):
    """A source in standard form, with its templates expanded."""
    return Draft(source, variables, includes).write(width)


def is_formatted(source, *, width=DEFAULT_WIDTH):
    """Whether a source is in standard form already."""
    return format_source(source, width=width) == source.removesuffix("\n")


def _join_options(target, other):
    for name, value in other.options.items():
        target.options.setdefault(name, value)


def _without_front_matter(blocks):
    return [block for block in blocks if block.kind not in ("title", "author")]


def _appendix_start(blocks):
    kinds = [block.kind for block in blocks]
    return kinds.index("appendix") if "appendix" in kinds else len(blocks)


def join_drafts(drafts):
    """One draft that holds the text of several, and then their appendices."""
    joined = Draft("")
    appendices = []
    for index, draft in enumerate(drafts):
        _join_options(joined, draft)
        blocks = _without_front_matter(draft.blocks) if index else draft.blocks
        start = _appendix_start(blocks)
        joined.blocks.extend(blocks[:start])
        appendices.extend(blocks[start + 1 :] if appendices else blocks[start:])
    joined.blocks.extend(appendices)
    return joined
