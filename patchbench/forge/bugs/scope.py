"""What a mutation may know about the function that it changes."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import libcst as cst
from libcst.metadata import MetadataWrapper, PositionProvider

# Messages and logs are not behaviour that a hidden check may fairly rely on.
_REPORTING = {"warn", "print", "debug", "info", "warning", "error", "exception", "cast"}
_PRAGMA = re.compile(r"#\s*(noqa|type:|pragma|pylint|pyright|fmt:|nosec)")
_Roles = Mapping[str, set[object]]
ATOMS = cst.Name | cst.Attribute | cst.Call | cst.Subscript  # These never need brackets.


@dataclass(frozen=True, slots=True, order=True)
class Splice:
    """Replaces the characters from `start` up to `end`."""

    start: int
    end: int
    text: str

    def applied(self, text: str) -> str:
        return text[: self.start] + self.text + text[self.end :]


class ParsedFile:
    """A parsed file. Mutations edit its text in place, so the rest of it stays byte for byte."""

    def __init__(self, text: str) -> None:
        self.text = text
        wrapper = MetadataWrapper(cst.parse_module(text), unsafe_skip_copy=True)
        self.module = wrapper.module
        self.positions = wrapper.resolve(PositionProvider)
        self.line_starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]

    def span(self, node: cst.CSTNode) -> tuple[int, int]:
        """Where a node lies, with its own parentheses."""
        first = self.positions[(getattr(node, "lpar", None) or [node])[0]].start
        last = self.positions[(getattr(node, "rpar", None) or [node])[-1]].end
        starts = self.line_starts
        return starts[first.line - 1] + first.column, starts[last.line - 1] + last.column

    def code(self, node: cst.CSTNode) -> str:
        start, end = self.span(node)
        return self.text[start:end]

    def line_at(self, offset: int) -> int:
        return bisect_right(self.line_starts, offset)

    @cached_property
    def comment_lines(self) -> frozenset[int]:
        """The lines that hold a comment in words. One that only instructs a tool does not count."""
        comments = (node for node in self.positions if isinstance(node, cst.Comment))
        return frozenset(
            self.positions[c].start.line for c in comments if not _PRAGMA.match(c.value)
        )

    def scopes(self) -> Iterator["Scope"]:
        """One for each function that is not inside another."""

        def visit(node: cst.CSTNode, prefix: str, fields: _Roles) -> Iterator[Scope]:
            for child in node.children:
                if isinstance(child, cst.FunctionDef):
                    yield Scope(self, prefix + child.name.value, child, fields)
                elif isinstance(child, cst.ClassDef):
                    roles = {k: v for k, v in _roles(child.body).items() if k.startswith("self.")}
                    yield from visit(child, f"{prefix}{child.name.value}.", roles)
                elif not isinstance(child, cst.BaseExpression | cst.SimpleStatementLine):
                    yield from visit(child, prefix, fields)

        return visit(self.module, "", {})


class Scope:
    """One function: its nodes, its variables, and ways to edit it."""

    def __init__(
        self, source: ParsedFile, name: str, node: cst.FunctionDef, fields: _Roles
    ) -> None:
        self.source, self.name, self.node, self.fields = source, name, node, fields
        self.code = source.code
        self.parents: dict[cst.CSTNode, cst.CSTNode] = {}
        self.nodes = [node, *self._descend(node)]

    def _descend(self, node: cst.CSTNode) -> Iterator[cst.CSTNode]:
        for child in children(node):
            self.parents[child] = node
            if isinstance(child, cst.Annotation | cst.Decorator | cst.Assert) or is_report(child):
                continue
            yield child
            if not isinstance(child, cst.Raise | cst.FormattedString):
                yield from self._descend(child)

    def replace(self, node: cst.CSTNode, text: str) -> Splice:
        return Splice(*self.source.span(node), text)

    def swap(self, first: cst.CSTNode, second: cst.CSTNode) -> Splice:
        (start, left), (right, end) = self.source.span(first), self.source.span(second)
        return Splice(
            start, end, self.code(second) + self.source.text[left:right] + self.code(first)
        )

    def remove(self, statement: cst.If | cst.SimpleStatementLine) -> Iterator[Splice]:
        """Take out a statement with its comments, leaving no gap and no `pass` to mark the spot."""
        block = self.parents[statement]
        if not isinstance(block, cst.IndentedBlock) or statement not in block.body:
            return
        index = block.body.index(statement)
        documented = block is self.node.body and self.node.get_docstring() is not None
        if len(block.body) - documented < 2:
            return
        where = self.source.positions[statement]
        first, last = where.start.line, where.end.line
        above = statement.leading_lines
        following = block.body[index + 1] if index + 1 < len(block.body) else None
        below = getattr(following, "leading_lines", ())
        if following is None or (below and index > documented):
            first -= len(above)
        else:  # the next statement inherits the blank lines above this one
            first -= len(above) - _blank(above)
            last += _blank(below)
        yield Splice(self.source.line_starts[first - 1], self.source.line_starts[last], "")

    def can_shrink(self, node: cst.CSTNode) -> bool:
        """Whether a formatter would leave the code around it alone if it were shorter."""
        if isinstance(parent := self.parents[node], cst.Slice):  # `a[: n - 1]`, but `a[:n]`
            return not any(
                gap in self.code(self.parents[self.parents[parent]]) for gap in (" :", ": ")
            )
        while isinstance(self.parents.get(node), cst.BaseExpression | cst.Arg | cst.BaseElement):
            node = self.parents[node]
        return "\n" not in self.code(node)

    @cached_property
    def variables(self) -> _Roles:
        return _roles(self.node)

    @cached_property
    def bound_at(self) -> Mapping[str, int]:
        """Where each parameter and local variable first has a value."""
        bound: dict[str, int] = {}
        for node in self.nodes:
            if isinstance(node, cst.Param) and self.parents[self.parents[node]] is self.node:
                bound.setdefault(node.name.value, 0)
            elif isinstance(node, cst.AssignTarget | cst.AnnAssign | cst.For):
                whole = self.parents[node] if isinstance(node, cst.AssignTarget) else node
                end = self.source.span(node.iter if isinstance(node, cst.For) else whole)[1]
                for name in _unpacked(node.target):
                    bound.setdefault(name, end)
        return bound


def is_report(node: cst.CSTNode) -> bool:
    return isinstance(node, cst.Call) and last_name(node.func) in _REPORTING


def last_name(node: cst.CSTNode) -> str:
    """`c` for both `c` and `a.b.c`; empty for any other expression."""
    if isinstance(node, cst.Attribute):
        return node.attr.value
    return node.value if isinstance(node, cst.Name) else ""


def variable(node: cst.CSTNode | None) -> str:
    """`x` or `self.x`; empty for any other expression."""
    if isinstance(node, cst.Attribute) and variable(node.value) == "self":
        return f"self.{node.attr.value}"
    return node.value if isinstance(node, cst.Name) else ""


def children(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    # Several times faster than `node.children`, which rebuilds the node to list them.
    for field in node.__dataclass_fields__:
        if "whitespace" not in field and field not in ("leading_lines", "lpar", "rpar", "comma"):
            value = getattr(node, field)
            for child in value if isinstance(value, list | tuple) else [value]:
                if isinstance(child, cst.CSTNode):
                    yield child


def descendants(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    for child in children(node):
        yield child
        yield from descendants(child)


def _blank(lines: Sequence[cst.EmptyLine]) -> int:
    return next((i for i, line in enumerate(lines) if line.comment), len(lines))


def _unpacked(target: cst.CSTNode) -> list[str]:
    if isinstance(target, cst.Tuple | cst.List):
        return [name for element in target.elements for name in _unpacked(element.value)]
    return [target.value] if isinstance(target, cst.Name) else []


def _roles(root: cst.CSTNode) -> _Roles:
    """How each variable is used. Two that share a use are likely to hold the same type."""
    roles: dict[str, set[object]] = defaultdict(set)
    pending = [root]
    while pending:
        node = pending.pop()
        pending.extend(children(node))
        for user, role in _uses(node):
            roles[variable(user)].add(role)
    return {name: uses for name, uses in roles.items() if name not in ("", "self", "cls", "_")}


def _uses(node: cst.CSTNode) -> Iterator[tuple[cst.CSTNode, object]]:
    match node:
        case cst.Param(annotation=cst.Annotation(annotation=annotation)):
            yield node.name, ("typed", cst.Module([]).code_for_node(annotation))
        case cst.Attribute():
            yield node.value, ("has", node.attr.value)
        case cst.BinaryOperation(operator=cst.Add() | cst.Subtract() | cst.Multiply()):
            yield from ((side, "number") for side in (node.left, node.right))
        case cst.AugAssign(operator=cst.AddAssign() | cst.SubtractAssign()):
            yield from ((side, "number") for side in (node.target, node.value))
        case cst.Comparison(comparisons=[cst.ComparisonTarget() as target, *_]):
            if not isinstance(target.operator, cst.In | cst.NotIn | cst.Is | cst.IsNot):
                yield from ((side, node) for side in (node.left, target.comparator))
        case cst.Subscript(slice=[cst.SubscriptElement(slice=index), *_]):
            yield node.value, "container"
            if isinstance(index, cst.Index) and variable(node.value):
                yield index.value, ("key of", variable(node.value))
        case cst.Call() if last_name(node.func) not in ("", "isinstance", "str", "repr", "type"):
            for position, argument in enumerate(node.args):
                yield argument.value, ("passed to", last_name(node.func), position)
        case cst.Assign(targets=[cst.AssignTarget(target=first), *_]) if variable(node.value):
            yield from ((side, node) for side in (first, node.value))
