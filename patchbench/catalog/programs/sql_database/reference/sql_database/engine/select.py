"""One SELECT, as a series of stages that each turn a list of rows into the next."""

from ..errors import BindError
from ..functions.aggregates import AGGREGATES
from ..operators import distinct, row_key, sort_entries
from ..syntax import nodes
from .analytics import Aggregate, WindowCall, group_by_key
from .compiler import compile_filter, compile_row
from .scope import Plan, Scope
from .sources import build_source


def expand_items(items, scope):
    """The names and the expressions of a select list, with stars spelled out."""
    names, exprs = [], []
    for item in items:
        if isinstance(item, nodes.Star):
            for index in _star_slots(item, scope):
                names.append(scope.slots[index].name)
                exprs.append(nodes.Position(index))
        else:
            names.append(_item_name(item))
            exprs.append(item.expr)
    return names, exprs


def _item_name(item):
    if item.alias is not None:
        return item.alias
    return item.expr.name if isinstance(item.expr, nodes.ColumnRef) else item.text


def _star_slots(star, scope):
    if star.table is None:
        indexes = [index for index, slot in enumerate(scope.slots) if not slot.hidden]
    else:
        indexes = [index for index, slot in enumerate(scope.slots) if slot.table == star.table]
    if not indexes:
        raise BindError("* matches no columns")
    return indexes


def _output_meant(expr, names, exprs, scope):
    """The select-list expression that a number or a bare name points at, else `expr`."""
    if isinstance(expr, nodes.Literal) and type(expr.value) is int:
        if not 1 <= expr.value <= len(exprs):
            raise BindError(f"there is no output column {expr.value}")
        return exprs[expr.value - 1]
    if isinstance(expr, nodes.ColumnRef) and expr.table is None:
        named = [output for name, output in zip(names, exprs, strict=True) if name == expr.name]
        if len(scope.unique(named)) > 1:
            raise BindError(f"output column {expr.name} is ambiguous")
        if named:
            return named[0]
    return expr


def sort_expressions(order_by, names, exprs, scope):
    """What each ORDER BY term sorts on, given the output columns."""
    return [_output_meant(term.expr, names, exprs, scope) for term in order_by]


def _group_expression(expr, names, exprs, scope):
    if isinstance(expr, nodes.ColumnRef) and scope.find(expr) is not None:
        return expr
    return _output_meant(expr, names, exprs, scope)


def _calls(exprs):
    return [node for node in nodes.walk(exprs) if isinstance(node, nodes.Call)]


def _aggregate_calls(exprs):
    return [call for call in _calls(exprs) if call.window is None and call.name in AGGREGATES]


def _grouping_stage(key_exprs, calls, scope):
    keys, calls = scope.unique(key_exprs), scope.unique(calls)
    key_of = compile_row(keys.values(), scope)
    aggregates = [Aggregate(call, scope) for call in calls.values()]

    def summarise(envs):
        key = key_of(envs[0]) if keys else ()
        return key + tuple(aggregate.over(envs) for aggregate in aggregates)

    def stage(rows, outer):
        envs = [(*outer, row) for row in rows]
        groups = group_by_key(envs, key_of) if keys else [envs]
        return [summarise(group) for group in groups]

    grouped = Scope(scope.context, scope.slots, grouped=True)
    return stage, grouped.extended([*keys, *calls])


def _having_stage(condition, scope):
    passes = compile_filter([condition], scope)
    return lambda rows, outer: [row for row in rows if passes((*outer, row))]


def _window_stage(calls, scope):
    calls = scope.unique(calls)
    compiled = [WindowCall(call, scope) for call in calls.values()]

    def stage(rows, outer):
        envs = [(*outer, row) for row in rows]
        columns = [call.values(envs) for call in compiled]
        return [(*row, *values) for row, *values in zip(rows, *columns, strict=True)]

    return stage, scope.extended(calls)


def output_stage(exprs, sort_exprs, order_by, scope, unique=False):
    """The stage that computes the output rows, drops duplicates if `unique`, and sorts."""
    if unique and not scope.unique(sort_exprs).keys() <= scope.unique(exprs).keys():
        raise BindError("with DISTINCT, ORDER BY can only use output columns")
    project = compile_row(exprs, scope)
    sort_keys = compile_row(sort_exprs, scope)

    def stage(rows, outer):
        envs = [(*outer, row) for row in rows]
        entries = [(sort_keys(env), project(env)) for env in envs]
        if unique:
            entries = distinct(entries, key=lambda entry: row_key(entry[1]))
        return [row for _, row in sort_entries(entries, order_by)]

    return stage


def _summary_stages(select, key_exprs, outputs, scope):
    stages = []
    aggregates = _aggregate_calls([outputs, select.having])
    if key_exprs or aggregates or select.having is not None:
        stage, scope = _grouping_stage(key_exprs, aggregates, scope)
        stages.append(stage)
    if select.having is not None:
        stages.append(_having_stage(select.having, scope))
    windows = [call for call in _calls(outputs) if call.window is not None]
    if windows:
        stage, scope = _window_stage(windows, scope)
        stages.append(stage)
    return stages, scope


def plan_select(select, order_by, context):
    """Compile a SELECT together with the ORDER BY that follows it."""
    source = build_source(select.source, context)
    for condition in nodes.conjuncts(select.where):
        source.restrict(condition)
    base = source.plan()
    names, exprs = expand_items(select.items, source.scope)
    sort_exprs = sort_expressions(order_by, names, exprs, source.scope)
    key_exprs = [_group_expression(expr, names, exprs, source.scope) for expr in select.group_by]
    stages, scope = _summary_stages(select, key_exprs, exprs + sort_exprs, source.scope)
    stages.append(output_stage(exprs, sort_exprs, order_by, scope, select.distinct))

    def run(outer):
        rows = base.run(outer)
        for stage in stages:
            rows = stage(rows, outer)
        return rows

    return Plan(names, run, base.lines)
