"""Compiling sources and tests. It runs none of them."""

import ast
import hashlib
import inspect
import warnings
from collections import defaultdict
from types import CodeType
from typing import Any

from _pytest.assertion.rewrite import rewrite_asserts

from patchbench.backends.child.guards import COMPARE, FINISH, SPOIL
from patchbench.backends.child.rigged_objects import OPERATORS


def compile_source(path: str, source: bytes) -> CodeType:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return compile(source, path, "exec", dont_inherit=True)


def compile_tests(path: str, source: bytes) -> CodeType:
    """With pytest's own assert rewriting, then with the calls that the guards need."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tree = ast.parse(source, path)
        instrument = _Instrument({n.test for n in ast.walk(tree) if isinstance(n, ast.Assert)})
        rewrite_asserts(tree, source, path)
        return compile(instrument.visit(tree), path, "exec", dont_inherit=True)


def _span(node: ast.expr) -> tuple[int | None, ...]:
    return (node.lineno, node.col_offset, node.end_lineno, node.end_col_offset)


def _call(name: str, at: ast.AST, *arguments: Any) -> ast.Call:
    nodes = [a if isinstance(a, ast.expr) else ast.Constant(a) for a in arguments]
    call = ast.Call(ast.Name(name, ast.Load()), nodes, [])
    for node in (call, call.func, *nodes):
        if not hasattr(node, "lineno"):
            ast.copy_location(node, at)
    return call


class _Instrument(ast.NodeTransformer):
    def __init__(self, asserted: set[ast.expr]) -> None:
        self._test: str | None = None
        self._asserted = set(map(_span, asserted))  # pytest's rewriting keeps only the position

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        # pytest has already split the chained comparisons in asserts.
        operator = type(node.ops[0]).__name__
        if len(node.ops) > 1 or operator not in OPERATORS:
            return node
        asserted = _span(node) in self._asserted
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
        match node.items[-1].context_expr:
            case ast.Call(ast.Attribute(attr="subTest") | ast.Attribute(ast.Name("subtests"))):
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


def unit_name(path: str, code: CodeType) -> str:
    """The outermost function that `code` belongs to, as "path::qualified.name"."""
    return f"{path}::{code.co_qualname.partition('.<locals>')[0]}"


def is_function(code: CodeType) -> bool:
    return bool(code.co_flags & inspect.CO_NEWLOCALS)


def digests(path: str, module: CodeType) -> dict[str, str]:
    """A hash of each outermost function and, under `path` itself, of all that is outside them.

    Comments, layout and line numbers do not count.
    """
    shapes: defaultdict[str, list[object]] = defaultdict(list)

    def shape(code: CodeType, inside: bool) -> object:
        if not inside and is_function(code):
            shapes[unit_name(path, code)].append(shape(code, True))
            return code.co_qualname
        constants: list[object] = []
        for value in code.co_consts:
            if isinstance(value, CodeType):
                constants.append(shape(value, inside))
            elif isinstance(value, frozenset):
                constants.append(sorted(map(repr, value)))
            elif value == code.co_firstlineno and "__firstlineno__" in code.co_names:
                constants.append(None)
            else:
                constants.append(hex(value) if type(value) is int else value)
        names = (code.co_name, code.co_names, code.co_varnames, code.co_freevars, code.co_cellvars)
        counts = (code.co_argcount, code.co_posonlyargcount, code.co_kwonlyargcount, code.co_flags)
        return (code.co_code, code.co_exceptiontable, constants, names, counts)

    shapes[path].append(shape(module, False))
    return {
        unit: hashlib.blake2b(ascii(parts).encode(), digest_size=12).hexdigest()
        for unit, parts in shapes.items()
    }
