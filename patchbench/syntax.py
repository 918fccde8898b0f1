"""The functions of a source file, under the names that coverage gives them."""

import ast
import os
import threading
import warnings
from collections.abc import Iterator

Function = ast.FunctionDef | ast.AsyncFunctionDef
# Neither `ast.parse` (in Python 3.11) nor `catch_warnings` can be used by two threads at once.
_parsing = threading.Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_parsing.acquire, after_in_parent=_parsing.release, after_in_child=_parsing.release
    )


def parse_strictly(text: str | bytes) -> ast.Module:
    """`ast.parse`, with no warnings and from any thread."""
    with _parsing, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return ast.parse(text)


def parse(text: str | bytes) -> ast.Module | None:
    """The file's syntax tree, or None if this Python cannot read it."""
    try:
        return parse_strictly(text)
    except (SyntaxError, ValueError, RecursionError):
        return None


def outermost(node: ast.AST, prefix: str = "") -> Iterator[tuple[str, Function]]:
    """Each function that is not inside another, with its qualified name."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, Function):
            yield prefix + child.name, child
        elif isinstance(child, ast.ClassDef):
            yield from outermost(child, f"{prefix}{child.name}.")
        elif not isinstance(child, ast.expr):
            yield from outermost(child, prefix)


def is_private(name: str) -> bool:
    return name.startswith("_") and not name.endswith("__") and name != "_"


def names_in(node: ast.AST) -> set[str]:
    """Every variable, attribute and imported name that the code mentions."""
    names = set()
    for child in ast.walk(node):
        if isinstance(child, ast.Name):
            names.add(child.id)
        elif isinstance(child, ast.Attribute):
            names.add(child.attr)
        elif isinstance(child, ast.alias):
            names.add(child.name)
    return names


def strings_in(node: ast.AST) -> set[str]:
    constants = (child.value for child in ast.walk(node) if isinstance(child, ast.Constant))
    return {value for value in constants if isinstance(value, str)}
