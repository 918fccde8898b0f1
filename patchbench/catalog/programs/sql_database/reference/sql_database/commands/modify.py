"""INSERT, UPDATE and DELETE."""

from ..engine.compiler import compile_constant, compile_filter, compile_row
from ..engine.planner import Access
from ..engine.scope import Scope, table_slots
from ..engine.select import expand_items
from ..errors import BindError, DataError
from ..result import Result
from ..syntax import nodes
from .integrity import Writer, overlay


def _table_scope(table, context):
    return Scope(context, table_slots(table.schema, table.schema.name))


def _reporter(items, table, context):
    """The function that makes the statement's result from the rows it affected."""
    scope = _table_scope(table, context)
    names, exprs = expand_items(items, scope)
    project = compile_row(exprs, scope)

    def report(rows):
        returned = [project((row,)) for row in rows] if items else []
        return Result(names, returned, len(rows))

    return report


def _default_expression(column):
    return nodes.Literal(None) if column.default is None else column.default.tree


def _compile_assignments(assignments, schema, scope):
    positions = schema.positions([name for name, _ in assignments])
    exprs = [expr or _default_expression(schema.column(name)) for name, expr in assignments]
    evaluate = compile_row(exprs, scope)
    return lambda row, visible: overlay(row, positions, evaluate((visible,)))


def _require_width(count, positions):
    if count != len(positions):
        raise BindError(f"{count} values were given for {len(positions)} columns")


def _listed_row(exprs, positions, context):
    _require_width(len(exprs), positions)
    return {
        position: compile_constant(expr, context)(())
        for position, expr in zip(positions, exprs, strict=True)
        if expr is not None
    }


def _given_rows(statement, schema, context):
    names = schema.names() if statement.columns is None else statement.columns
    positions = schema.positions(names)
    if not isinstance(statement.source, nodes.Query):
        return [_listed_row(exprs, positions, context) for exprs in statement.source]
    plan = context.plan(statement.source)
    _require_width(len(plan.names), positions)
    return [dict(zip(positions, row, strict=True)) for row in plan.run(())]


def _conflict_keys(conflict, schema):
    if conflict.columns is None:
        return [key for key in schema.keys if key.unique]
    key = schema.unique_key(conflict.columns)
    if key is None:
        raise BindError("the conflict columns are not a unique key")
    return [key]


class Upsert:
    """A compiled ON CONFLICT clause."""

    def __init__(self, conflict, table, context):
        schema = table.schema
        self._table = table
        self._keys = _conflict_keys(conflict, schema)
        self._updates = bool(conflict.assignments)
        proposed = [slot.replace(hidden=True) for slot in table_slots(schema, "excluded")]
        scope = Scope(context, table_slots(schema, schema.name) + proposed)
        self._assign = _compile_assignments(conflict.assignments, schema, scope)
        self._passes = compile_filter(nodes.conjuncts(conflict.where), scope)

    def rival(self, row):
        """The number of the stored row that a proposed row collides with, or None."""
        for key in self._keys:
            numbers = self._table.find(key.columns, self._table.schema.pick(row, key.columns))
            if numbers:
                return numbers[0]
        return None

    def revised(self, number, proposed):
        """The new values of the stored row, or None if it stays as it is."""
        stored = self._table.rows[number]
        if self._updates and self._passes((stored + proposed,)):
            return self._assign(stored, stored + proposed)
        return None


def insert_rows(table, given_rows, context, conflict=None):
    """Insert dictionaries of values by position, and return the rows that were written."""
    upsert = None if conflict is None else Upsert(conflict, table, context)
    writer = Writer(context)
    written = []
    for given in given_rows:
        row = writer.new_row(table, given)
        rival = None if upsert is None else upsert.rival(row)
        if rival is None:
            written.append(writer.insert(table, row))
        elif (values := upsert.revised(rival, row)) is not None:
            if rival in written:
                raise DataError("one INSERT cannot write the same row twice")
            writer.change(table, {rival: values})
            written.append(rival)
    writer.finish()
    return [table.rows[number] for number in written]


def insert(statement, context):
    """Carry out INSERT."""
    table = context.catalog.table(statement.table)
    report = _reporter(statement.returning, table, context)
    given_rows = _given_rows(statement, table.schema, context)
    return report(insert_rows(table, given_rows, context, statement.conflict))


def _targets(statement, table, context):
    conditions = nodes.conjuncts(statement.where)
    return Access(table, conditions, _table_scope(table, context)).numbers(())


def _apply(table, changes, context):
    writer = Writer(context)
    writer.change(table, changes)
    writer.finish()


def update(statement, context):
    """Carry out UPDATE."""
    table = context.catalog.table(statement.table)
    report = _reporter(statement.returning, table, context)
    scope = _table_scope(table, context)
    assign = _compile_assignments(statement.assignments, table.schema, scope)
    changes = {}
    for number in _targets(statement, table, context):
        row = table.rows[number]
        changes[number] = assign(row, row)
    _apply(table, changes, context)
    return report([table.rows[number] for number in changes])


def delete(statement, context):
    """Carry out DELETE."""
    table = context.catalog.table(statement.table)
    report = _reporter(statement.returning, table, context)
    numbers = _targets(statement, table, context)
    removed = [table.rows[number] for number in numbers]
    _apply(table, dict.fromkeys(numbers), context)
    return report(removed)
