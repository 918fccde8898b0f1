"""A task's description as a tree of elements, so that the page never parses markup."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

# Text, or (tag, attributes, children).
Node = str | tuple[str, dict[str, Any], list["Node"]]

# Bug reports hold code that nobody fenced, so `>>>`, `\d`, `&lt;` and `[0]: x` stay as written.
_PARSER = (
    MarkdownIt("commonmark", {"html": False, "maxNesting": 100})
    .enable("table")
    .disable(["blockquote", "entity", "escape", "image", "reference"])
)
_ENDS_AN_OPERAND = re.compile(r"[\w)\]/]\Z")


@lru_cache(maxsize=64)
def elements(text: str) -> list[Node]:
    try:
        return _nodes(SyntaxTreeNode(_PARSER.parse(text)).children)
    except RecursionError:  # The parser does not limit how deeply emphasis nests.
        return [("p", {}, [text])]


def _nodes(siblings: Sequence[SyntaxTreeNode]) -> list[Node]:
    found: list[Node] = []
    for node in siblings:
        before = found[-1] if found and isinstance(found[-1], str) else ""
        found += _node(node, before)
    return found


def _node(node: SyntaxTreeNode, before: str) -> list[Node]:
    inside = _nodes(node.children)
    match node.type:
        case "text":
            return [node.content] if node.content else []
        case "softbreak" | "hardbreak":
            return ["\n"]
        case "code_inline":
            return [("code", {}, [node.content])]
        case "fence" | "code_block":
            return [("pre", {}, [node.content])]
        case "em" | "strong" if "_" in node.markup or _ENDS_AN_OPERAND.search(before[-1:]):
            return [node.markup, *inside, node.markup]  # As in `__init__` and `x**2 + y**2`.
        case "link" if str(node.attrs["href"]).startswith(("http://", "https://")):
            away = {"href": node.attrs["href"], "target": "_blank", "rel": "noreferrer"}
            return [("a", away, inside)]
        case "link" if node.markup != "autolink":
            return ["[", *inside, f"]({_PARSER.normalizeLinkText(str(node.attrs['href']))})"]
        case "link" | "inline":
            return inside
        case "paragraph" if node.hidden:
            return inside
        case "heading":
            return [("h3", {}, inside)]  # The page's own headings come first.
        case "ordered_list":
            return [("ol", {"start": node.attrs.get("start", 1)}, inside)]
    return [(node.tag, {}, inside)]
