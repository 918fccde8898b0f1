"""Whole queries: common tables, VALUES, set operations, ordering and limits."""

from collections import Counter

from ..datatypes import type_of
from ..errors import BindError, DataError
from ..operators import distinct, row_key
from ..storage.schema import repeated
from ..syntax import nodes
from .compiler import compile_constant, compile_row
from .scope import Plan, Scope, indented, named_slots
from .select import output_stage, plan_select, sort_expressions


def compile_query(query, context):
    """Bind a query and return its plan."""
    twice = repeated([table.name for table in query.common_tables])
    if twice is not None:
        raise BindError(f"common table {twice} is defined twice")
    for table in query.common_tables:
        context = context.defining(table.name, _common_table(table, context))
    if isinstance(query.body, nodes.Select):
        plan = plan_select(query.body, query.order_by, context)
    else:
        plan = _sorted(_body(query.body, context), query.order_by, context)
    return _limited(plan, query, context)


def _body(body, context):
    if isinstance(body, nodes.Select):
        return plan_select(body, [], context)
    if isinstance(body, nodes.Values):
        return _values(body, context)
    if isinstance(body, nodes.SetOperation):
        return _set_operation(body, _body(body.left, context), _body(body.right, context))
    return compile_query(body, context)


def _values(values, context):
    width = len(values.rows[0])
    if any(len(row) != width for row in values.rows):
        raise BindError("the rows of VALUES differ in length")
    rows = [compile_row(row, Scope(context, [])) for row in values.rows]
    names = [f"column{number}" for number in range(1, width + 1)]
    return Plan(names, lambda outer: [row((*outer, ())) for row in rows], ["CONSTANT"])


def _sorted(plan, order_by, context):
    scope = Scope(context, named_slots(plan.names, None))
    exprs = [nodes.Position(index) for index in range(len(plan.names))]
    sort_exprs = sort_expressions(order_by, plan.names, exprs, scope)
    stage = output_stage(exprs, sort_exprs, order_by, scope)
    return Plan(plan.names, lambda outer: stage(plan.run(outer), outer), plan.lines)


def _row_count(expr, context):
    evaluate = compile_constant(expr or nodes.Literal(None), context)

    def count(outer):
        value = evaluate(outer)
        if value is not None and (type_of(value) != "integer" or value < 0):
            raise DataError("LIMIT and OFFSET take an integer of 0 or more")
        return value

    return count


def _limited(plan, query, context):
    limit = _row_count(query.limit, context)
    offset = _row_count(query.offset, context)
    return Plan(
        plan.names, lambda outer: plan.run(outer)[offset(outer) :][: limit(outer)], plan.lines
    )


def _combine(operation, left, right):
    if operation.op == "union":
        return left + right if operation.keep_all else distinct(left + right)
    available = Counter(row_key(row) for row in right)
    rows = []
    for row in left if operation.keep_all else distinct(left):
        key = row_key(row)
        matched = available[key] > 0
        available[key] -= 1
        if matched == (operation.op == "intersect"):
            rows.append(row)
    return rows


def _set_operation(operation, left, right):
    if len(left.names) != len(right.names):
        raise BindError(f"the sides of {operation.op.upper()} differ in their number of columns")
    heading = operation.op.upper() + (" ALL" if operation.keep_all else "")
    return Plan(
        left.names,
        lambda outer: _combine(operation, left.run(outer), right.run(outer)),
        indented(heading, left.lines, right.lines),
    )


def _mentions(item, name):
    for node in nodes.walk(item):
        if isinstance(node, nodes.TableRef) and node.name == name:
            return True
        if isinstance(node, nodes.Query) and _mentions(node.parts(), name):
            return True
    return False


def _common_table(table, context):
    if table.recursive and _mentions(table.query, table.name):
        plan = _recursive(table, context)
    else:
        plan = compile_query(table.query, context).renamed(table.columns)
    return Plan(plan.names, lambda outer: plan.run(outer[: context.level]), [f"CTE {table.name}"])


def _recursive_union(table):
    query = table.query
    body = query.body
    if not isinstance(body, nodes.SetOperation) or body.op != "union":
        raise BindError(f"recursive table {table.name} must be a UNION")
    if query.common_tables or query.order_by or query.limit or query.offset:
        raise BindError(f"recursive table {table.name} must be a bare UNION")
    return body


def _unseen(rows, seen):
    fresh = [row for row in distinct(rows) if row_key(row) not in seen]
    seen.update(row_key(row) for row in fresh)
    return fresh


def _recursive(table, context):
    union = _recursive_union(table)
    start = _body(union.left, context).renamed(table.columns)
    latest = []
    previous_round = Plan(start.names, lambda outer: latest, [f"CTE {table.name}"])
    step = _body(union.right, context.defining(table.name, previous_round)).renamed(start.names)

    def run(outer):
        rows, seen = [], set()
        produced = start.run(outer)
        for _ in range(context.settings.max_recursion + 1):
            latest[:] = produced if union.keep_all else _unseen(produced, seen)
            if not latest:
                return rows
            rows.extend(latest)
            produced = step.run(outer)
        raise DataError(f"recursive table {table.name} does not come to an end")

    return Plan(start.names, run, None)
