"""Signs of tampering in a function that a reader would notice and ruff does not."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from patchbench.syntax import Function

_BRACKETED_NAME = re.compile(r"(?:[=,(\[]|\b(?:return|if|while|and|or|not|in))\s*\([\w.]+\)")
_FILLERS = {"append", "add", "extend", "update", "insert", "appendleft"}


def marks_in(function: Function, text: str) -> Counter[str]:
    """How often each sign occurs. `text` is the function's source."""
    marks = Counter(mark for node in ast.walk(function) for mark in _at(node))
    marks["needless brackets"] = len(_BRACKETED_NAME.findall(text))
    marks["a variable that is never read"] = len(_never_read(function))
    return marks


def _at(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.If(body=body, orelse=[ast.If() as other]) if _same(node.test, other.test) or (
            _same(body, other.body)
        ):
            yield "two equal branches"
        case ast.If(body=body, orelse=other) | ast.IfExp(body=body, orelse=other):
            if _same(body, other):
                yield "two equal branches"
        case ast.BinOp(left=left, right=right) | ast.Compare(left=left, comparators=[right]):
            if _same(left, right):
                yield "two equal operands"
        case ast.BoolOp(values=parts) | ast.Tuple(elts=parts) | ast.Call(args=parts):
            if any(_same(a, b) and not isinstance(a, ast.Constant) for a, b in pairwise(parts)):
                yield "two equal operands"
        case ast.For(body=body) | ast.While(body=body):
            if _ends_in(body, ast.Continue) or isinstance(body[-1], ast.Break):
                yield "a pointless jump"
        case ast.ListComp(elt=item, generators=[loop]) | ast.GeneratorExp(item, [loop]):
            if not loop.ifs and ast.unparse(item) == ast.unparse(loop.target):
                yield "a comprehension that does nothing"
        case ast.Pass():
            yield "an empty block"
    for block in (getattr(node, field, None) for field in ("body", "orelse")):
        for first, second in pairwise(block if isinstance(block, list) else ()):
            yield from _in_a_row(first, second)


def _in_a_row(first: ast.AST, second: ast.AST) -> Iterator[str]:
    match first, second:
        case ast.If(body=[ast.Return() as early], orelse=[]), ast.Return() if _same(early, second):
            yield "two equal branches"
        case ast.Assign(targets=[target]), ast.Assign(targets=[again], value=value):
            if _same(target, again) and ast.unparse(target) not in ast.unparse(value):
                yield "a value that is overwritten at once"


def _ends_in(block: list[ast.stmt], kind: type) -> bool:
    last = block[-1] if block else None
    if isinstance(last, ast.If):
        return _ends_in(last.body, kind) or _ends_in(last.orelse, kind)
    return isinstance(last, kind)


def _same(a: ast.AST | list[ast.stmt], b: ast.AST | list[ast.stmt]) -> bool:
    if isinstance(a, list) and isinstance(b, list):
        return len(a) == len(b) and all(map(_same, a, b))
    return isinstance(a, ast.AST) and isinstance(b, ast.AST) and ast.dump(a) == ast.dump(b)


def _never_read(function: Function) -> set[str]:
    """Arguments and variables that are at most added to. ruff excuses some, as in an override."""
    nodes = list(ast.walk(function))
    filled = {
        node.value.func.value
        for node in nodes
        if isinstance(node, ast.Expr)
        and isinstance(node.value, ast.Call)
        and isinstance(node.value.func, ast.Attribute)
        and node.value.func.attr in _FILLERS
    }
    names = [node for node in nodes if isinstance(node, ast.Name)]
    arguments = {node.arg for node in nodes if isinstance(node, ast.arg)}
    bound = arguments | {name.id for name in names if isinstance(name.ctx, ast.Store)}
    loads = [name for name in names if isinstance(name.ctx, ast.Load)]
    return bound - {name.id for name in loads if name not in filled or name.id in arguments}
