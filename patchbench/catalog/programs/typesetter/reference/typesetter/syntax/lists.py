"""Bulleted, numbered and definition lists."""

import re

from .. import nodes
from .inline import parse_inline
from .lines import Arguments, split_label

_ITEM = re.compile(r"([-+:]) +(?=\S)")
_LIST_STYLES = ("arabic", "alpha", "Alpha", "roman", "Roman")
ITEM_INDENT = 2


def marker_of(line):
    """The sign with which a line starts a list item, or None."""
    match = _ITEM.match(line.text) if line is not None else None
    return match.group(1) if match else None


def _is_blank(line):
    return not line.text


def _continuation(cursor):
    lines = []
    while (following := cursor.next_filled()) is not None and following.indent >= ITEM_INDENT:
        lines.extend(cursor.take_while(_is_blank))
        lines.append(cursor.take().drop(ITEM_INDENT))
    return lines


def _entries(cursor):
    """Each item's first line and further lines, and whether blank lines part any two items."""
    marker = marker_of(cursor.peek())
    entries = []
    loose = False
    while marker_of(cursor.next_filled()) == marker:
        if cursor.take_while(_is_blank):
            loose = True
        line = cursor.take()
        entries.append((line, _continuation(cursor)))
    return entries, loose


def _after_marker(line):
    return line.drop(1).stripped()


def parse_list(cursor, parser):
    """Read the list that starts at the cursor."""
    first = cursor.peek()
    marker = marker_of(first)
    entries, loose = _entries(cursor)
    if marker == ":":
        terms = [_definition(line, rest, parser) for line, rest in entries]
        return nodes.Simple(first.position, "definitions", blocks=terms)
    items = [_item(line, rest, parser, marker == "+") for line, rest in entries]
    return nodes.ListBlock(first.position, items, marker == "+", loose)


def _item(line, rest, parser, ordered):
    head, label = split_label(_after_marker(line))
    if label is not None and not ordered:
        raise line.error("only a numbered item can have a label")
    return nodes.Item(line.position, parser.parse_nested([head] + rest), label)


def _definition(line, rest, parser):
    if not rest:
        raise line.error("a term needs an indented definition")
    term = parse_inline([_after_marker(line)], parser.reporter)
    return nodes.Simple(line.position, "definition", term, parser.parse_nested(rest))


def parse_configured_list(line, rest, cursor, parser):
    """Read an `@list` directive and the numbered list that it governs."""
    arguments = Arguments(line, rest, ("start", "style"))
    cursor.take_while(_is_blank)
    if marker_of(cursor.peek()) != "+":
        raise line.error("@list must be followed by a numbered list")
    block = parse_list(cursor, parser)
    block.style = arguments.choice("style", _LIST_STYLES, None)
    if arguments.text("start") == "resume":
        block.resume = True
    else:
        block.start = arguments.number("start", 1, 1)
    return block
