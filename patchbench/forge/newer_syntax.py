"""Reads Python that is newer than the one that runs the forge."""

import ast
import sys
from functools import lru_cache

import libcst as cst

from patchbench import syntax
from patchbench.forge.bugs.scope import ParsedFile, Splice

OUR_VERSION = sys.version_info[:2]


def parse(text: str | bytes) -> ast.Module | None:
    """Like `syntax.parse`. Newer syntax is simplified first, and every line keeps its number."""
    return syntax.parse(text) or syntax.parse(_simplified(text))


@lru_cache(maxsize=256)
def _simplified(text: str | bytes) -> str | bytes:
    try:
        source = ParsedFile(text if isinstance(text, str) else text.decode())
    except (cst.ParserSyntaxError, cst.CSTValidationError, ValueError, RecursionError):
        return text
    simple, pending, splices = source.text, [*source.module.children], []
    for node in pending:
        if (plain := _in_place_of(node)) is not None:
            start, end = (_offset(source, node, side) for side in ("start", "end"))
            splices.append(
                Splice(start, end, plain.format("\\\n" * simple.count("\n", start, end)))
            )
            continue
        pending += node.children
        if isinstance(node, cst.ExceptHandler) and isinstance(node.type, cst.Tuple):
            start, end = source.span(node.type)
            splices += [Splice(start, start, "("), Splice(end, end, ")")]
    for splice in sorted(splices, reverse=True):
        simple = simple[: splice.start] + splice.text + simple[splice.end :]
    return simple


def _offset(source: ParsedFile, node: cst.CSTNode, side: str) -> int:
    position = getattr(source.positions[node], side)
    return int(source.line_starts[position.line - 1] + position.column)


def _in_place_of(node: cst.CSTNode) -> str | None:
    """Older syntax for a node, with `{}` for the place of its line breaks."""
    match node:
        case cst.TypeParameters():
            return "{}"
        case cst.TypeAlias(name=name):
            return name.value + " = ({})"
        case cst.FormattedString() | cst.TemplatedString():
            return '"{}"'
    return None
