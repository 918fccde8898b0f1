"""Rewrites a function as it would be written if one of its variables always had one value."""

import ast
import operator
from collections.abc import Callable, Sequence
from typing import Any

import libcst as cst

from patchbench.forge.bugs.scope import descendants, variable

_EXITS = cst.Raise | cst.Return | cst.Continue | cst.Break
_COMPARISONS: dict[type, Callable[[Any, Any], bool]] = {
    cst.Is: operator.is_,
    cst.IsNot: operator.is_not,
    cst.Equal: operator.eq,
    cst.NotEqual: operator.ne,
    cst.LessThan: operator.lt,
    cst.LessThanEqual: operator.le,
    cst.GreaterThan: operator.gt,
    cst.GreaterThanEqual: operator.ge,
}
UNKNOWN = object()


class UnfoldableError(Exception):
    """What is left would not read like code that somebody wrote."""


def literal(node: cst.CSTNode | None) -> Any:
    """The value of None, a truth value, a number or a string; otherwise UNKNOWN."""
    if isinstance(node, cst.Integer | cst.Float | cst.SimpleString):
        return ast.literal_eval(node.value)
    return {"None": None, "True": True, "False": False}.get(variable(node), UNKNOWN)


class Folder(cst.CSTTransformer):
    """`names` are the variables, such as `strict` and `self.strict`, that hold `value`."""

    def __init__(self, names: Sequence[str], value: cst.BaseExpression) -> None:
        self._names, self._value = list(names), value
        self._known: set[cst.CSTNode] = set()  # literals that stand where a variable stood
        self._not_reads: set[cst.CSTNode] = set()
        self._elifs: set[cst.CSTNode] = set()
        self.branches = 0  # that were decided

    def fold(self, function: cst.FunctionDef) -> cst.FunctionDef:
        if not isinstance(function.body, cst.IndentedBlock):
            raise UnfoldableError
        body: list[cst.BaseStatement] = []
        for statement in function.body.body:
            folded = statement.visit(self)
            if not isinstance(folded, cst.RemovalSentinel):
                nodes = folded.nodes if isinstance(folded, cst.FlattenSentinel) else [folded]
                body += filter(self._stays, nodes)
        block = _tidy(function.body.with_changes(body=body))
        for node in descendants(block):
            # A number or a string may as well be written in place, but `f(x, False)` is odd.
            if node in self._known and isinstance(node, cst.Name):
                raise UnfoldableError
        return function.with_changes(body=block)

    def _stays(self, statement: cst.BaseStatement) -> bool:
        """Follow what a statement at the top of the function assigns."""
        match statement:
            case cst.SimpleStatementLine(
                body=[cst.Assign(targets=[cst.AssignTarget(target=name)], value=value)]
            ) if variable(name) in self._names:
                if value in self._known:
                    return False
                self._names.remove(variable(name))
        if any(variable(node) in self._names for node in _assigned(statement)):
            raise UnfoldableError
        return True

    def _constant(self, value: object) -> cst.BaseExpression:
        node = cst.Name(str(bool(value)))
        self._known.add(node)
        return node

    def on_visit(self, node: cst.CSTNode) -> bool:
        named = (getattr(node, field, None) for field in ("attr", "keyword", "target"))
        self._not_reads.update(filter(None, named))
        if isinstance(node, cst.If) and isinstance(node.orelse, cst.If):
            self._elifs.add(node.orelse)
        if isinstance(node, cst.Param) and node.name.value in self._names:
            raise UnfoldableError
        return True

    def _read(self, original: cst.CSTNode, updated: cst.BaseExpression) -> cst.BaseExpression:
        if variable(original) not in self._names or original in self._not_reads:
            return updated
        value = self._value.deep_clone()
        self._known.add(value)
        return value

    def leave_Name(self, original_node: cst.Name, updated_node: cst.Name) -> cst.BaseExpression:
        return self._read(original_node, updated_node)

    def leave_Attribute(
        self, original_node: cst.Attribute, updated_node: cst.Attribute
    ) -> cst.BaseExpression:
        return self._read(original_node, updated_node)

    def leave_UnaryOperation(
        self, original_node: cst.UnaryOperation, updated_node: cst.UnaryOperation
    ) -> cst.BaseExpression:
        if isinstance(updated_node.operator, cst.Not) and updated_node.expression in self._known:
            return self._constant(not literal(updated_node.expression))
        return updated_node

    def leave_Comparison(
        self, original_node: cst.Comparison, updated_node: cst.Comparison
    ) -> cst.BaseExpression:
        left, [first, *rest] = updated_node.left, updated_node.comparisons
        compare, right = _COMPARISONS.get(type(first.operator)), literal(first.comparator)
        if left not in self._known or rest or not compare or right is UNKNOWN:
            return updated_node
        try:
            return self._constant(compare(literal(left), right))
        except TypeError:  # `None < 0`, behind a test for None
            return self._constant(False)

    def leave_BinaryOperation(
        self, original_node: cst.BinaryOperation, updated_node: cst.BinaryOperation
    ) -> cst.BaseExpression:
        left, right = updated_node.left, updated_node.right
        neutral = {cst.Add: (0, ""), cst.Subtract: (0,), cst.Multiply: (1,)}
        values = neutral.get(type(updated_node.operator), ())
        if right in self._known and literal(right) in values:
            return left
        either_way = not isinstance(updated_node.operator, cst.Subtract)
        return (
            right
            if either_way and left in self._known and literal(left) in values
            else updated_node
        )

    def leave_BooleanOperation(
        self, original_node: cst.BooleanOperation, updated_node: cst.BooleanOperation
    ) -> cst.BaseExpression:
        left, right = updated_node.left, updated_node.right
        decisive = isinstance(updated_node.operator, cst.Or)
        for known, other in ((left, right), (right, left)):
            if known in self._known:
                self.branches += 1
                if bool(literal(known)) == decisive:
                    return known
                return other if other in self._known else _in_place_of(updated_node, other)
        return updated_node

    def leave_IfExp(self, original_node: cst.IfExp, updated_node: cst.IfExp) -> cst.BaseExpression:
        if updated_node.test not in self._known:
            return updated_node
        self.branches += 1
        kept = updated_node.body if literal(updated_node.test) else updated_node.orelse
        return kept if kept in self._known else _in_place_of(updated_node, kept)

    def leave_Call(self, original_node: cst.Call, updated_node: cst.Call) -> cst.BaseExpression:
        """The option is not passed on."""
        arguments = list(updated_node.args)
        kept = [a for a in arguments if not (a.keyword and a.value in self._known)]
        if kept and kept[-1] is not arguments[-1]:
            last = arguments[-1]
            kept[-1] = kept[-1].with_changes(
                comma=last.comma, whitespace_after_arg=last.whitespace_after_arg
            )
        return updated_node.with_changes(args=kept)

    def leave_If(self, original_node: cst.If, updated_node: cst.If) -> Any:
        node = updated_node
        if node.test not in self._known:
            return node.with_changes(body=_tidy(node.body))
        self.branches += 1
        if original_node in self._elifs:
            return (
                cst.Else(_tidy(node.body))
                if literal(node.test)
                else node.orelse or cst.RemoveFromParent()
            )
        kept = node if literal(node.test) else node.orelse
        if kept is None:
            return cst.RemoveFromParent()
        if kept is not node and isinstance(kept, cst.If):
            return kept.with_changes(leading_lines=node.leading_lines)
        if not isinstance(kept.body, cst.IndentedBlock):
            raise UnfoldableError
        first, *rest = kept.body.body
        above = [line for line in node.leading_lines if not line.comment]
        first = first.with_changes(leading_lines=[*above, *getattr(first, "leading_lines", ())])
        return cst.FlattenSentinel([first, *rest])


def _in_place_of(whole: cst.BaseExpression, part: cst.BaseExpression) -> cst.BaseExpression:
    compound = isinstance(part, cst.BooleanOperation | cst.IfExp | cst.BinaryOperation)
    return part.with_changes(lpar=whole.lpar, rpar=whole.rpar) if compound else part


def _assigned(statement: cst.CSTNode) -> list[cst.CSTNode]:
    targets = [getattr(node, "target", None) for node in [statement, *descendants(statement)]]
    tuples = [part for t in targets if isinstance(t, cst.Tuple) for part in descendants(t)]
    return [*filter(None, targets), *tuples]


def _tidy(block: cst.BaseSuite) -> cst.BaseSuite:
    """Without what follows a `return`, and without a gap at the top."""
    if not isinstance(block, cst.IndentedBlock):
        return block
    body = []
    for statement in block.body:
        body.append(statement)
        if isinstance(statement, cst.SimpleStatementLine) and isinstance(
            statement.body[-1], _EXITS
        ):
            break
    if not body:
        raise UnfoldableError
    above = getattr(body[0], "leading_lines", ())
    body[0] = body[0].with_changes(leading_lines=[line for line in above if line.comment])
    return block.with_changes(body=body)
