"""CREATE and DROP, and the rules that every change of the schema must keep."""

from ..datatypes import DataType, type_of
from ..engine.compiler import compile_constant
from ..engine.scope import has_subquery
from ..engine.sources import plan_view
from ..errors import BindError, DataError, SchemaError
from ..storage.schema import Column, Key, Schema, repeated
from ..storage.table import Table
from .integrity import Writer, compile_checks


def _verify_expressions(schema, context):
    defaults = [column.default.tree for column in schema.columns if column.default is not None]
    if has_subquery([defaults, schema.checks]):
        raise SchemaError("DEFAULT and CHECK cannot hold a subquery")
    for default in defaults:
        compile_constant(default, context.detached())
    compile_checks(schema, context)


def _verify_reference(schema, reference, catalog):
    if reference.parent not in catalog.tables:
        raise SchemaError(f"table {schema.name} needs the table {reference.parent}")
    parent = catalog.tables[reference.parent].schema
    if parent.unique_key(reference.parent_columns) is None:
        raise SchemaError(f"table {schema.name} needs a unique key in {parent.name}")
    own_types = [schema.column(name).type.name for name in reference.columns]
    parent_types = [parent.column(name).type.name for name in reference.parent_columns]
    if own_types != parent_types:
        raise SchemaError(f"a reference from {schema.name} does not fit the key of {parent.name}")


def _verify_view(view, context):
    names = plan_view(view, context).names
    if repeated(names) is not None:
        raise SchemaError(f"view {view.name} has two columns named {repeated(names)}")


def verify_dependents(context):
    """Refuse a catalog in which a foreign key or a view has lost what it needs."""
    catalog = context.catalog
    for table in catalog.tables.values():
        for reference in table.schema.foreign_keys:
            _verify_reference(table.schema, reference, catalog)
    for view in catalog.views.values():
        try:
            _verify_view(view, context)
        except BindError as error:
            raise SchemaError(f"view {view.name} would break: {error}") from error


def install(schema, rows, context, replacing=None):
    """Build a table with these rows and put it in the catalog, perhaps in place of another.

    The rows are held to everything in the schema except its foreign keys.
    """
    schema.validate()
    _verify_expressions(schema, context)
    table = Table(schema.replace(foreign_keys=[]), context.catalog.journal)
    writer = Writer(context)
    for row in rows:
        writer.insert(table, writer.conform(table, row))
    writer.finish()
    table.schema = schema
    if replacing is None:
        context.catalog.put_table(table)
        return
    if table.next_serial is not None and replacing.next_serial is not None:
        table.next_serial = replacing.next_serial
    context.catalog.put_table(table, replacing.schema.name)


def redefine(table, schema, context):
    """Give a table another schema under which its rows stay as they are."""
    install(schema, table.all_rows(), context, replacing=table)


def _should_create(statement, catalog, kind):
    if statement.if_missing and catalog.kind_of(statement.name) == kind:
        return False
    catalog.require_free(statement.name)
    return True


def _completed(reference, schema, catalog):
    if reference.parent_columns is not None:
        return reference
    if reference.parent == schema.name:
        columns = schema.primary_key()
    elif reference.parent in catalog.tables:
        columns = catalog.tables[reference.parent].schema.primary_key()
    else:
        columns = []
    return reference.replace(parent_columns=columns)


def _inferred_type(values):
    kinds = {type_of(value) for value in values if value is not None}
    if kinds == {"integer", "real"}:
        return DataType("real")
    if len(kinds) > 1:
        raise DataError("a column cannot hold values of different types")
    return DataType(kinds.pop() if kinds else "text")


def _from_query(query, context):
    plan = context.plan(query)
    rows = plan.run(())
    columns = [
        Column(name, _inferred_type(row[position] for row in rows), False, None, None)
        for position, name in enumerate(plan.names)
    ]
    return columns, rows


def create_table(statement, context):
    """Carry out CREATE TABLE."""
    if not _should_create(statement, context.catalog, "table"):
        return
    if statement.query is None:
        elements, rows = statement.elements, []
    else:
        elements, rows = _from_query(statement.query, context)
    schema = Schema(statement.name, [], [], [], []).including(elements)
    references = [_completed(entry, schema, context.catalog) for entry in schema.foreign_keys]
    install(schema.replace(foreign_keys=references), rows, context)


def create_index(statement, context):
    """Carry out CREATE INDEX."""
    if _should_create(statement, context.catalog, "index"):
        table = context.catalog.table(statement.table)
        key = Key(statement.name, statement.columns, statement.unique, False)
        redefine(table, table.schema.including([key]), context)


def create_view(statement, context):
    """Carry out CREATE VIEW."""
    if _should_create(statement, context.catalog, "view"):
        _verify_view(statement, context)
        context.catalog.put_view(statement)


def drop(statement, context):
    """Carry out DROP."""
    catalog = context.catalog
    kind = catalog.kind_of(statement.name)
    if kind is None and statement.if_exists:
        return
    if kind != statement.kind:
        raise BindError(f"no {statement.kind} {statement.name}")
    if kind == "index":
        table = catalog.index_owner(statement.name)
        keys = [key for key in table.schema.keys if key.name != statement.name]
        redefine(table, table.schema.replace(keys=keys), context)
    else:
        catalog.remove(statement.name)
