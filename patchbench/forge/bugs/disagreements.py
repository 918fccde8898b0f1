"""Bugs in which a caller and a callee in different files each read well, but do not agree."""

import builtins
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import libcst as cst

from patchbench.forge.bugs.codebase import Call, Codebase, Function
from patchbench.forge.bugs.kinds import swapped_arguments
from patchbench.forge.bugs.mutations import Mutation
from patchbench.forge.bugs.scope import ATOMS, Scope, Splice, last_name, variable
from patchbench.forge.bugs.state import without_copy

ORDER, UNIT = "disagreeing_order", "disagreeing_unit"
OWNERSHIP, ERROR = "disagreeing_ownership", "disagreeing_error"
_CONVERSIONS = {"encode", "decode", "total_seconds", "lower", "upper", "casefold", "date"}
_NEAR_ERRORS = {
    "KeyError": "ValueError",
    "IndexError": "ValueError",
    "LookupError": "ValueError",
    "ValueError": "TypeError",
    "TypeError": "ValueError",
    "AttributeError": "KeyError",
}

_Found = Iterator[tuple[str, Splice]]


def disagreements(codebase: Codebase) -> Iterator[Mutation]:
    for callee, calls in codebase.callees():
        distant = [call for call in calls if call.caller.path != callee.path]
        for call in distant:
            for kind, edit in _in_caller(call):
                yield call.caller.mutation(kind, edit)
        # Mending the caller is as right as mending the callee, unless a check calls the callee.
        if distant and callee.called_as not in codebase.tested_names:
            for kind, edit in _in_callee(callee.scope, distant):
                yield callee.mutation(kind, edit)
            if len(distant) == len(calls):
                yield from _other_order(callee)


def _in_caller(call: Call) -> _Found:
    scope, node = call.caller.scope, call.node
    yield from ((ORDER, edit) for edit in swapped_arguments(node, scope))
    match scope.parents[node]:
        case (
            cst.Assign(targets=[cst.AssignTarget(target=cst.Tuple() as names)])
            | cst.For(target=cst.Tuple() as names)
        ):
            yield from ((ORDER, edit) for edit in swapped_arguments(names, scope))
    around = scope.parents[node]
    around = scope.parents[around] if isinstance(around, cst.Arg) else around
    passed = {variable(argument.value) for argument in node.args} - {""}
    assigned = [
        each.value
        for each in scope.nodes[: scope.nodes.index(node)]
        if isinstance(each, cst.Assign) and variable(each.targets[0].target) in passed
    ]
    for value in [around, *assigned, *(argument.value for argument in node.args)]:
        yield from ((UNIT, edit) for edit in _unconverted(value, scope))
        yield from ((OWNERSHIP, edit) for edit in without_copy(value, scope))
    for caught in _caught_around(call):
        if other := _other_error(caught.value):
            yield ERROR, scope.replace(caught, other)


def _in_callee(scope: Scope, calls: Sequence[Call]) -> _Found:
    caught = {name.value for call in calls for name in _caught_around(call)}
    for node in scope.nodes:
        match node:
            case cst.Return(value=cst.BaseExpression() as value):
                yield from ((UNIT, edit) for edit in _unconverted(value, scope))
                yield from ((OWNERSHIP, edit) for edit in without_copy(value, scope))
            case cst.Assign(value=value):
                yield from ((OWNERSHIP, edit) for edit in without_copy(value, scope))
            case cst.Raise(exc=cst.Call(func=cst.Name() as name)) if name.value in caught:
                if other := _other_error(name.value):
                    yield ERROR, scope.replace(name, other)


def _other_order(callee: Function) -> Iterator[Mutation]:
    """The callee takes two of its arguments, or gives two of its results, the other way round."""
    scope = callee.scope
    plain = [p for p in scope.node.params.params if p.name.value not in ("self", "cls")]
    for first, second in pairwise(plain):
        if not (first.default or second.default or first.annotation or second.annotation):
            yield callee.mutation(ORDER, scope.swap(first.name, second.name))
    results = [node.value for node in scope.nodes if isinstance(node, cst.Return | cst.Yield)]
    pairs = [r.elements for r in results if isinstance(r, cst.Tuple) and len(r.elements) == 2]
    if pairs and len(pairs) == len(results) and not scope.node.returns:
        one, *rest = (callee.mutation(ORDER, scope.swap(a.value, b.value)) for a, b in pairs)
        yield replace(one, others=tuple(rest))


def _unconverted(node: cst.CSTNode, scope: Scope) -> Iterator[Splice]:
    """`x` for `x * 100`, `x - 1`, `x // MINUTE` or `x.encode()`."""
    match node:
        case cst.BinaryOperation(left=value, right=factor) if (
            isinstance(factor, cst.BaseNumber) or variable(factor).isupper()
        ):
            pass
        case cst.Call(func=cst.Attribute(value=value)) if last_name(node.func) in _CONVERSIONS:
            pass
        case _:
            return
    if isinstance(value, ATOMS) and scope.can_shrink(node):
        yield scope.replace(node, scope.code(value))


def _caught_around(call: Call) -> Iterator[cst.Name]:
    parents = call.caller.scope.parents
    node: cst.CSTNode = call.node
    while node in parents:
        inner, node = node, parents[node]
        if isinstance(node, cst.Try) and inner is node.body:
            yield from (h.type for h in node.handlers if isinstance(h.type, cst.Name))


def _other_error(name: str) -> str | None:
    own = name.endswith("Error") and not hasattr(builtins, name)
    return "KeyError" if own else _NEAR_ERRORS.get(name)
