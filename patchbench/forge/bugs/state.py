"""Bugs that leave an object in a wrong state, which only a later call shows."""

from collections.abc import Iterator
from itertools import pairwise
from textwrap import indent

import libcst as cst

from patchbench.forge.bugs.codebase import Codebase
from patchbench.forge.bugs.mutations import Mutation
from patchbench.forge.bugs.scope import Scope, Splice, descendants, last_name, variable

_COPIES = {"list", "dict", "set", "tuple", "copy", "deepcopy", "bytearray", "OrderedDict"}
_UPDATES = {"append", "appendleft", "add", "clear", "discard", "extend", "insert", "move_to_end"}
_UPDATES |= {"pop", "popleft", "remove", "setdefault", "sort", "update"}
_EXITS = cst.Raise | cst.Return | cst.Continue | cst.Break


def wrong_state(codebase: Codebase) -> Iterator[Mutation]:
    for function in codebase.functions:
        scope = function.scope
        later = not scope.name.endswith("__init__")
        kinds = (shared_state, *((stale_state, early_update, conditional_update) if later else ()))
        for node in scope.nodes if function.owner else ():
            for kind in kinds:
                yield from (function.mutation(kind.__name__, edit) for edit in kind(node, scope))


def stale_state(node: cst.CSTNode, scope: Scope) -> Iterator[Splice]:
    """An update is gone that nothing in the rest of this call reads."""
    if isinstance(node, cst.SimpleStatementLine) and (field := _updated(node)):
        after = scope.nodes[scope.nodes.index(node) + 1 :]
        own = set(descendants(node))
        if not any(variable(other) == field for other in after if other not in own):
            yield from scope.remove(node)


def shared_state(node: cst.CSTNode, scope: Scope) -> Iterator[Splice]:
    """The object keeps the caller's container, or hands out its own."""
    match node:
        case cst.Assign(value=value, targets=[target]) if _field(target.target):
            yield from without_copy(value, scope)
        case cst.Return(value=cst.BaseExpression() as value) | cst.Assign(value=value):
            yield from (edit for edit in without_copy(value, scope) if "self." in edit.text)


def early_update(node: cst.CSTNode, scope: Scope) -> Iterator[Splice]:
    """An update comes before the check that may refuse it."""
    for guard, update in _updates_after_a_branch(node):
        if _exits(guard):
            first, second = _lines(guard, scope), _lines(update, scope)
            between = scope.source.text[first.end : second.start]
            yield Splice(first.start, second.end, second.text + between + first.text)


def conditional_update(node: cst.CSTNode, scope: Scope) -> Iterator[Splice]:
    """An update has slid into the branch above it."""
    for branch, update in _updates_after_a_branch(node):
        if not _exits(branch) and not update.leading_lines:
            lines = _lines(update, scope)
            deeper = indent(lines.text, scope.source.module.default_indent)
            yield Splice(lines.start, lines.end, deeper)


def without_copy(node: cst.CSTNode, scope: Scope) -> Iterator[Splice]:
    """`x` for `list(x)`, `x.copy()` or `x[:]`."""
    match node:
        case cst.Call(args=[cst.Arg(value=value, star="")]) if last_name(node.func) in _COPIES:
            pass
        case cst.Call(func=cst.Attribute(value=value, attr=cst.Name("copy")), args=[]):
            pass
        case cst.Subscript(value=value) if scope.code(node).endswith("[:]"):
            pass
        case _:
            return
    if isinstance(value, cst.Name | cst.Attribute | cst.Subscript) and scope.can_shrink(node):
        yield scope.replace(node, scope.code(value))


def _updates_after_a_branch(node: cst.CSTNode) -> Iterator[tuple[cst.If, cst.SimpleStatementLine]]:
    for first, second in pairwise(node.body if isinstance(node, cst.IndentedBlock) else ()):
        match first, second:
            case (
                cst.If(orelse=None, body=cst.IndentedBlock()) as branch,
                cst.SimpleStatementLine() as line,
            ) if _updated(line):
                yield branch, line


def _exits(branch: cst.If) -> bool:
    last = branch.body.body[-1]
    return isinstance(last, cst.SimpleStatementLine) and isinstance(last.body[-1], _EXITS)


def _lines(statement: cst.CSTNode, scope: Scope) -> Splice:
    """A statement's whole lines, as they are."""
    source, where = scope.source, scope.source.positions[statement]
    start, end = source.line_starts[where.start.line - 1], source.line_starts[where.end.line]
    return Splice(start, end, source.text[start:end])


def _updated(line: cst.SimpleStatementLine) -> str:
    """The `self.x` that a line changes, or nothing."""
    match line.body:
        case [cst.Assign(targets=[cst.AssignTarget(target=target)])]:
            return _field(target)
        case [cst.AugAssign(target=target) | cst.Del(target=target)]:
            return _field(target)
        case [cst.Expr(value=cst.Call(func=cst.Attribute(value=target, attr=method)))]:
            return _field(target) if method.value in _UPDATES else ""
    return ""


def _field(node: cst.CSTNode) -> str:
    while isinstance(node, cst.Subscript):
        node = node.value
    return name if (name := variable(node)).startswith("self.") else ""
