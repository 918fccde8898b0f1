"""Markup for blocks that have been read but not yet resolved."""

from ..structure.access import indented, parted
from ..syntax.lines import FENCE
from .inlines import filled_markup, inline_markup
from .tables import directive, float_arguments, table_markup


def _labelled(line, node):
    return f"{line} {{#{node.label}}}" if node.label else line


def _heading(block, width):
    sign = "=" * block.level + ("" if block.numbered else "*")
    return [_labelled(f"{sign} {inline_markup(block.children)}", block)]


def _front_matter(block, width):
    return [f"@{block.kind} {inline_markup(block.children)}"]


def _marker(block, width):
    return ["@" + block.kind]


def _contents(block, width):
    return [directive("contents", depth=None if block.depth == 2 else block.depth)]


def _verbatim(block, width):
    words = [block.language] if block.language else []
    if block.start is not None:
        words.append(f"start={block.start}")
    return [FENCE + " ".join(words), *(line.text for line in block.lines), FENCE]


def _quote(block, width):
    body = [each for each in block.blocks if each.kind != "attribution"]
    lines = blocks_markup(body, width - 2) or [""]
    for attribution in block.blocks[len(body) :]:
        lines.append("-- " + inline_markup(attribution.children))
    return indented(lines, "> ")


def _enclosed(opening, lines):
    return [opening, *indented(lines, "  "), "@end"]


def _division(block, width):
    return _enclosed("@" + block.kind, blocks_markup(block.blocks, width - 2))


def _panel(block, width):
    opening = directive(block.variety, block.children, label=block.label)
    return _enclosed(opening, blocks_markup(block.blocks, width - 2))


def _figure(block, width):
    opening = directive("figure", block.children, **float_arguments(block))
    return _enclosed(opening, [line.text for line in block.lines])


def _item(item, marker, width):
    lines = blocks_markup(item.blocks, width - 2, in_item=True)
    lines[0] = _labelled(lines[0], item)
    return indented(lines, marker, "  ")


def _is_configured(block):
    return block.style is not None or block.resume or block.start != 1


def _list(block, width):
    items = [_item(item, "+ " if block.ordered else "- ", width) for item in block.blocks]
    lines = parted(items) if block.loose else [line for item in items for line in item]
    if not _is_configured(block):
        return lines
    start = None if block.start == 1 else block.start
    return [directive("list", style=block.style, start="resume" if block.resume else start)] + lines


def _definitions(block, width):
    lines = []
    for term in block.blocks:
        lines.append(": " + inline_markup(term.children))
        lines.extend(indented(blocks_markup(term.blocks, width - 2), "  "))
    return lines


_WRITERS = {
    "paragraph": lambda block, width: filled_markup(block.children, width),
    "heading": _heading,
    "title": _front_matter,
    "author": _front_matter,
    "rule": lambda block, width: ["---"],
    "contents": _contents,
    "verbatim": _verbatim,
    "quote": _quote,
    "center": _division,
    "right": _division,
    "keep": _division,
    "panel": _panel,
    "figure": _figure,
    "table": lambda block, width: _enclosed(*table_markup(block)),
    "list": _list,
    "definitions": _definitions,
}


def _separator(previous, block, in_item):
    if block.kind == "author" and previous.kind in ("title", "author"):
        return []
    if in_item and (previous.kind, block.kind) == ("paragraph", "list"):
        return []
    if previous.kind == block.kind == "list" and previous.ordered and block.ordered:
        return [""] if _is_configured(block) else ["", "@list"]
    return [""]


def blocks_markup(blocks, width, in_item=False):
    """The source lines for some blocks."""
    lines = []
    for index, block in enumerate(blocks):
        if index:
            lines.extend(_separator(blocks[index - 1], block, in_item))
        lines.extend(_WRITERS.get(block.kind, _marker)(block, width))
    return lines
