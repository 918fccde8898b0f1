"""The kinds of slip. Each looks at one node and yields what a programmer could get wrong there."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import libcst as cst

from patchbench.forge.bugs.scope import ATOMS, Scope, Splice, is_report, last_name, variable

BugKind = Callable[[cst.CSTNode, Scope], Iterator[Splice]]


def _both_ways(pairs: str) -> dict[str, str]:
    twins = [pair.split(":") for pair in pairs.split(", ")]
    return {a: b for x, y in twins for a, b in ((x, y), (y, x))}


_BOUNDARIES = _both_ways("<:<=, >:>=")
_OPPOSITES = _both_ways("==:!=, <:>, <=:>=, in:not in, is:is not")
_OPERATORS = _both_ways("+:-, +=:-=, /://, &:|, <<:>>") | {"*": "+", "**": "*", "|=": "&="}
_LOOKALIKES = _both_ways(
    "min:max, any:all, startswith:endswith, lstrip:rstrip, lower:upper, find:rfind, index:rindex, "
    "split:rsplit, partition:rpartition, ljust:rjust, floor:ceil, bisect_left:bisect_right, "
    "keys:values, union:intersection, issubset:issuperset, takewhile:dropwhile, append:extend"
) | {
    "strip": "rstrip",
    "fullmatch": "match",
    "match": "search",
    "search": "match",
    "popleft": "pop",
    "appendleft": "append",
    "setdefault": "get",
    "discard": "remove",
    "round": "int",
    "sorted": "list",
    "isalnum": "isalpha",
    "zip_longest": "zip",
}
_EXCEPTIONS = _both_ways("ValueError:TypeError, KeyError:IndexError")
_TIDYING_FUNCTIONS = {"abs", "sorted", "reversed", "list", "tuple", "dict", "set", "int", "float"}
_TIDYING_FUNCTIONS |= {"str", "bool", "round", "iter", "copy", "deepcopy", "escape"}
_TIDYING_METHODS = {"strip", "lstrip", "rstrip", "lower", "upper", "casefold", "copy", "replace"}
_UNORDERED_CALLS = {"min", "max", "isinstance", "issubclass", "getattr", "hasattr", "setattr"}
_UNORDERED_CALLS |= {"super", "map", "filter", "gcd", "isclose", "next"}


def wrong_boundary(node: cst.CSTNode, scope: Scope) -> Iterator[Splice]:
    if isinstance(node, cst.BaseCompOp) and (other := _BOUNDARIES.get(scope.code(node))):
        yield scope.replace(node, other)


def flipped_comparison(node: cst.CSTNode, scope: Scope) -> Iterator[Splice]:
    if isinstance(node, cst.BaseCompOp) and (other := _OPPOSITES.get(scope.code(node))):
        yield scope.replace(node, other)


def wrong_operator(node: cst.CSTNode, scope: Scope) -> Iterator[Splice]:
    if isinstance(node, cst.BinaryOperation | cst.AugAssign):
        operands = [getattr(node, side, None) for side in ("left", "right", "value")]
        if any(isinstance(x, cst.BaseString | cst.List | cst.Tuple) for x in operands):
            return
        if other := _OPERATORS.get(scope.code(node.operator)):
            yield scope.replace(node.operator, other)


def off_by_one(node: cst.CSTNode, scope: Scope) -> Iterator[Splice]:
    if not isinstance(node, cst.Integer) or not node.value.isdigit() or int(node.value) > 400:
        return
    value, parent = int(node.value), scope.parents[node]
    if not _could_be_miscounted(value, parent, scope):
        return
    match parent:
        case cst.BinaryOperation(operator=cst.Add() | cst.Subtract()) if value == 1:
            if parent.right is node and not parent.lpar and scope.can_shrink(parent):
                yield scope.replace(parent, scope.code(parent.left))
        case cst.UnaryOperation() if value == 1:
            yield scope.replace(parent, "0")
        case cst.BinaryOperation() if value <= 2:
            yield scope.replace(node, str(value + 1))  # nobody writes `x * 1` or `x + 0`
        case _:
            yield scope.replace(node, str(value + 1))
            if value:
                yield scope.replace(node, str(value - 1))


def _could_be_miscounted(value: int, parent: cst.CSTNode, scope: Scope) -> bool:
    """Nobody writes `n += 0`, `sum(2 for …)`, `pop(1)` or `% 257` by mistake."""
    called = last_name(getattr(scope.parents[parent], "func", parent))
    if isinstance(parent, cst.AugAssign | cst.GeneratorExp) or called in ("pop", "insert"):
        return False
    is_bound = isinstance(parent, cst.Comparison | cst.ComparisonTarget | cst.Slice)
    return value <= 2 or is_bound or called == "range"


def wrong_connective(node: cst.CSTNode, scope: Scope) -> Iterator[Splice]:
    if isinstance(node, cst.And | cst.Or):
        yield scope.replace(node, "or" if isinstance(node, cst.And) else "and")


def dropped_condition(node: cst.CSTNode, scope: Scope) -> Iterator[Splice]:
    if isinstance(node, cst.BooleanOperation) and scope.can_shrink(node):
        for kept in (node.left, node.right):
            if not kept.lpar and (not node.lpar or isinstance(kept, ATOMS)):
                yield scope.replace(node, scope.code(kept))
    elif isinstance(node, cst.CompIf) and scope.can_shrink(scope.parents[scope.parents[node]]):
        start, end = scope.source.span(node.test)
        if scope.source.text.endswith(" if ", 0, start):
            yield Splice(start - len(" if "), end, "")


def dropped_negation(node: cst.CSTNode, scope: Scope) -> Iterator[Splice]:
    if (
        isinstance(node, cst.UnaryOperation)
        and isinstance(node.operator, cst.Not | cst.Minus)
        and isinstance(node.expression, ATOMS)
    ):
        yield scope.replace(node, scope.code(node.expression))


def truthiness_for_none(node: cst.CSTNode, scope: Scope) -> Iterator[Splice]:
    match node:
        case cst.Comparison(
            comparisons=[cst.ComparisonTarget(operator=operator, comparator=cst.Name("None"))]
        ) if isinstance(operator, cst.Is | cst.IsNot) and not node.lpar and scope.can_shrink(node):
            negation = "not " if isinstance(operator, cst.Is) else ""
            yield scope.replace(node, negation + scope.code(node.left))


def dropped_guard(node: cst.CSTNode, scope: Scope) -> Iterator[Splice]:
    if isinstance(node, cst.If) and node.orelse is None and len(node.body.body) <= 3:
        yield from scope.remove(node)


def missed_update(node: cst.CSTNode, scope: Scope) -> Iterator[Splice]:
    if not isinstance(node, cst.SimpleStatementLine) or len(node.body) != 1:
        return
    match node.body[0]:
        case cst.Assign(targets=[cst.AssignTarget(target=cst.Name(name))]):
            updates = scope.bound_at.get(name, 0) < scope.source.span(node)[0]
        case cst.Assign(targets=[cst.AssignTarget(target=cst.Attribute() | cst.Subscript())]):
            updates = not scope.name.endswith("__init__")
        case cst.Expr(value=cst.Call() as call):
            updates = not is_report(call)
        case statement:
            updates = isinstance(statement, cst.AugAssign | cst.Del)
    if updates:
        yield from scope.remove(node)


def overwritten_total(node: cst.CSTNode, scope: Scope) -> Iterator[Splice]:
    if isinstance(node, cst.AddAssign | cst.BitOrAssign):
        yield scope.replace(node, "=")


def swapped_arguments(node: cst.CSTNode, scope: Scope) -> Iterator[Splice]:
    if isinstance(node, cst.Call) and last_name(node.func) not in _UNORDERED_CALLS:
        values = [arg.value for arg in node.args if not arg.keyword and not arg.star]
    elif isinstance(node, cst.Tuple):
        values = [item.value for item in node.elements if isinstance(item, cst.Element)]
    else:
        return
    for first, second in pairwise(values):
        if isinstance(first, ATOMS) and isinstance(second, ATOMS):
            yield scope.swap(first, second)


def swapped_operands(node: cst.CSTNode, scope: Scope) -> Iterator[Splice]:
    if isinstance(node, cst.IfExp) and not isinstance(node.orelse, cst.IfExp):
        yield scope.swap(node.body, node.orelse)
    elif (
        isinstance(node, cst.BinaryOperation)
        and isinstance(node.operator, cst.Subtract | cst.Divide | cst.FloorDivide)
        and all(isinstance(side, ATOMS) or side.lpar for side in (node.left, node.right))
    ):
        yield scope.swap(node.left, node.right)


def wrong_variable(node: cst.CSTNode, scope: Scope) -> Iterator[Splice]:
    if isinstance(node, cst.Name) and node.value in scope.bound_at and _is_read(node, scope):
        here = scope.source.span(node)[0]
        roles = {k: v for k, v in scope.variables.items() if scope.bound_at.get(k, here) < here}
        yield from _confusions(node, roles, scope)


def wrong_attribute(node: cst.CSTNode, scope: Scope) -> Iterator[Splice]:
    if variable(node).startswith("self.") and _is_read(node, scope):
        yield from _confusions(node, dict(scope.fields), scope)


def _is_read(node: cst.CSTNode, scope: Scope) -> bool:
    parent = scope.parents[node]
    if isinstance(parent, cst.Element):
        return _is_read(scope.parents[parent], scope)
    written = [getattr(parent, field, None) for field in ("target", "attr", "keyword", "name")]
    return not any(node is other for other in [*written, getattr(parent, "func", None)])


def _confusions(node: cst.CSTNode, roles: dict[str, set[object]], scope: Scope) -> Iterator[Splice]:
    """Put the most alike other variable in its place, unless that gives `a == a` or `a = a`."""
    own = roles.get(variable(node), set())
    around = scope.parents[node]
    while isinstance(around, cst.Arg | cst.Element | cst.ComparisonTarget):
        around = scope.parents[around]
    beside = [getattr(around, field, None) for field in ("left", "right", "target", "value")]
    for field in ("args", "elements", "comparisons", "targets"):
        for part in getattr(around, field, ()):
            beside += [getattr(part, name, None) for name in ("value", "comparator", "target")]
    taken = {variable(node), *map(variable, beside)}
    if alike := [name for name in sorted(roles) if name not in taken and own & roles[name]]:
        yield scope.replace(node, max(alike, key=lambda name: len(own & roles[name])))


def flipped_flag(node: cst.CSTNode, scope: Scope) -> Iterator[Splice]:
    flag = isinstance(node, cst.Name) and node.value in ("True", "False")
    if flag and not isinstance(scope.parents[node], cst.While):
        yield scope.replace(node, "False" if variable(node) == "True" else "True")


def wrong_function(node: cst.CSTNode, scope: Scope) -> Iterator[Splice]:
    if isinstance(node, cst.Call) and (other := _LOOKALIKES.get(last_name(node.func))):
        name = node.func.attr if isinstance(node.func, cst.Attribute) else node.func
        yield scope.replace(name, other)


def dropped_call(node: cst.CSTNode, scope: Scope) -> Iterator[Splice]:
    if not isinstance(node, cst.Call) or not scope.can_shrink(node):
        return
    name, plain = last_name(node.func), [a.value for a in node.args if not (a.keyword or a.star)]
    if name in _TIDYING_FUNCTIONS and plain:
        kept = plain[0]
    elif name in _TIDYING_METHODS and isinstance(node.func, cst.Attribute):
        kept = node.func.value
    elif name in ("min", "max") and len(plain) == 2:
        kept = plain[isinstance(plain[0], cst.BaseNumber)]
    else:
        return
    parent = scope.parents[node]
    if isinstance(parent, cst.Assign) and scope.code(parent.targets[0].target) == scope.code(kept):
        return  # `x = x` would mark the spot
    whole = isinstance(parent, cst.Assign | cst.Return | cst.Arg)
    if isinstance(kept, ATOMS) or (whole and isinstance(kept, cst.BinaryOperation)):
        yield scope.replace(node, scope.code(kept))


def dropped_argument(node: cst.CSTNode, scope: Scope) -> Iterator[Splice]:
    if isinstance(node, cst.Call) and scope.can_shrink(node):
        optional = last_name(node.func) in ("get", "pop", "split", "enumerate", "round", "next")
        for before, argument in pairwise(node.args):
            if argument.keyword or argument.star == "**" or optional:
                yield Splice(
                    scope.source.span(before.value)[1], scope.source.span(argument.value)[1], ""
                )


def wrong_loop_exit(node: cst.CSTNode, scope: Scope) -> Iterator[Splice]:
    if isinstance(node, cst.Break | cst.Continue):
        yield scope.replace(node, "continue" if isinstance(node, cst.Break) else "break")
    elif isinstance(node, cst.While) and node.orelse is None and variable(node.test) != "True":
        start = scope.source.span(node)[0]
        yield Splice(start, start + len("while"), "if")


def wrong_exception(node: cst.CSTNode, scope: Scope) -> Iterator[Splice]:
    match node:
        case (
            cst.Raise(exc=cst.Call(func=cst.Name() as name))
            | cst.ExceptHandler(type=cst.Name() as name)
        ) if name.value in _EXCEPTIONS:
            yield scope.replace(name, _EXCEPTIONS[name.value])


KINDS: tuple[BugKind, ...] = (
    wrong_boundary,
    flipped_comparison,
    wrong_operator,
    off_by_one,
    wrong_connective,
    dropped_condition,
    dropped_negation,
    truthiness_for_none,
    dropped_guard,
    missed_update,
    overwritten_total,
    swapped_arguments,
    swapped_operands,
    wrong_variable,
    wrong_attribute,
    flipped_flag,
    wrong_function,
    dropped_call,
    dropped_argument,
    wrong_loop_exit,
    wrong_exception,
)
