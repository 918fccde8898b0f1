"""Compiling tests, with the calls that the guards need. It runs none of them."""

from __future__ import annotations

import ast
import warnings
from types import CodeType
from typing import Any

from _pytest.assertion.rewrite import rewrite_asserts

from .guards import COMPARE, FINISH, SPOIL
from .rigged_objects import OPERATORS

_TAKES_SOURCE = "source" in rewrite_asserts.__code__.co_varnames  # from pytest 5


def compile_tests(path: str, source: bytes) -> CodeType:
    """With pytest's own assert rewriting, then with the calls that the guards need."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tree = ast.parse(source, path)
        instrument = _Instrument(_asserted_operators(tree))
        rewrite_asserts(tree, *([source, path] if _TAKES_SOURCE else []))  # type: ignore[arg-type]
        return compile(instrument.visit(tree), path, "exec", dont_inherit=True)


def _asserted_operators(tree: ast.Module) -> set[ast.cmpop]:
    """Of a comparison, pytest's rewriting keeps only the operator. So each gets one of its own."""
    operators = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Assert) and isinstance(node.test, ast.Compare):
            node.test.ops = [type(shared)() for shared in node.test.ops]
            operators.update(node.test.ops)
    return operators


def _call(name: str, at: ast.AST, *arguments: Any) -> ast.Call:
    nodes = [a if isinstance(a, ast.expr) else ast.Constant(a) for a in arguments]
    call = ast.Call(ast.Name(name, ast.Load()), nodes, [])
    for node in (call, call.func, *nodes):
        if not hasattr(node, "lineno"):
            ast.copy_location(node, at)
    return call


class _Instrument(ast.NodeTransformer):
    def __init__(self, asserted: set[ast.cmpop]) -> None:
        self._test: str | None = None
        self._asserted = asserted

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        # pytest has already split the chained comparisons in asserts.
        operator = type(node.ops[0]).__name__
        if len(node.ops) > 1 or operator not in OPERATORS:
            return node
        asserted = node.ops[0] in self._asserted
        return _call(COMPARE, node, operator, node.left, node.comparators[0], asserted)

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        # In a `case` pattern, 1 - 2j is a literal.
        literal = isinstance(node.right, ast.Constant) and isinstance(node.right.value, complex)
        if not isinstance(node.op, ast.Sub) or literal:
            return node
        return _call(COMPARE, node, "Sub", node.left, node.right, False)

    def visit_With(self, node: ast.With) -> ast.AST:
        self.generic_visit(node)
        # Only when it is the innermost, so that no other manager is meant to catch the failure.
        method = getattr(node.items[-1].context_expr, "func", None)
        if isinstance(method, ast.Attribute) and (
            method.attr == "subTest" or getattr(method.value, "id", "") == "subtests"
        ):
            failed = [ast.Expr(_call(SPOIL, node)), ast.Raise()]
            guarded = ast.Try(node.body, [ast.ExceptHandler(None, None, failed)], [], [])
            node.body = [ast.fix_missing_locations(ast.copy_location(guarded, node))]
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> ast.AST:
        outer, self._test = self._test, node.name if node.name.startswith("test") else None
        self.generic_visit(node)
        if self._test:
            node.body.append(ast.copy_location(ast.Expr(_call(FINISH, node, node.name)), node))
        self._test = outer
        return node

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_Return(self, node: ast.Return) -> ast.AST:
        self.generic_visit(node)
        if not self._test:
            return node
        if node.value is not None:
            node.value = _call(FINISH, node, self._test, node.value)
            return node
        return ast.copy_location(ast.Return(_call(FINISH, node, self._test)), node)
