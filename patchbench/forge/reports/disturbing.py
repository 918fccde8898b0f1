"""Rewrites code so that sets go backwards and hashes differ, as they may in another process.

An example that shows the same before and after depends on neither.
"""

import ast

from patchbench.syntax import parse

_KEEPING_ORDER = {"list", "tuple", "iter", "enumerate", "zip", "map", "filter", "join", "extend"}


def disturbed(text: str) -> str | None:
    """None if this Python cannot rewrite `text`. What it gives runs only in a `Player`."""
    if (tree := parse(text)) is None:
        return None
    for node in list(ast.walk(tree)):
        match node:
            case ast.For() | ast.comprehension():
                node.iter = _through("backwards", node.iter)
            case ast.Call(ast.Name("hash")):
                node.func = _through("rehashing", node.func)
            case ast.Call(ast.Name(name) | ast.Attribute(attr=name)) if name in _KEEPING_ORDER:
                node.args = [_through("backwards", argument) for argument in node.args]
    try:
        return ast.unparse(tree)
    except (RecursionError, ValueError):  # a very long sum, or a very long number
        return None


def _through(helper: str, value: ast.expr) -> ast.expr:
    if isinstance(value, ast.Starred):
        return value
    return ast.Call(ast.parse(f"__import__('probes').{helper}", mode="eval").body, [value], [])
