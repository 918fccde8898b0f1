"""ALTER TABLE. Every form builds a new table that takes the old one's place."""

from ..errors import SchemaError
from ..storage.schema import ForeignKey, Key
from .define import install, redefine
from .integrity import default_value, overlay


def alter_table(statement, context):
    """Carry out ALTER TABLE."""
    table = context.catalog.table(statement.table)
    _ACTIONS[statement.action](table, statement, context)


def _add_column(table, statement, context):
    column, *constraints = statement.argument
    primary = any(isinstance(entry, Key) and entry.primary for entry in constraints)
    refers = any(isinstance(entry, ForeignKey) for entry in constraints)
    if primary or refers or column.first_serial is not None:
        raise SchemaError("an added column cannot be a primary key, a reference or a serial")
    rows = [(*row, default_value(column, context)) for row in table.all_rows()]
    install(table.schema.including(statement.argument), rows, context, replacing=table)


def _without(items, position):
    return items[:position] + items[position + 1 :]


def _refuse_if_used(name, constraints):
    if any(name in constraint.columns for constraint in constraints):
        raise SchemaError(f"column {name} is part of a constraint or an index")


def _drop_column(table, statement, context):
    schema = table.schema
    position = schema.position(statement.column)
    _refuse_if_used(statement.column, schema.keys + schema.checks + schema.foreign_keys)
    rows = [_without(row, position) for row in table.all_rows()]
    narrower = schema.replace(columns=_without(schema.columns, position))
    install(narrower, rows, context, replacing=table)


def _with_column(schema, name, changes):
    columns = list(schema.columns)
    position = schema.position(name)
    columns[position] = columns[position].replace(**changes)
    return schema.replace(columns=columns)


def _change_column(table, statement, context):
    changes = statement.argument
    schema = _with_column(table.schema, statement.column, changes)
    if changes.get("not_null") is False and statement.column in schema.primary_key():
        raise SchemaError("a primary key cannot allow NULL")
    rows = table.all_rows()
    if "type" in changes:
        rows = _converted(table, statement.column, changes["type"], context)
    install(schema, rows, context, replacing=table)


def _converted(table, name, new_type, context):
    schema = table.schema
    incoming = context.catalog.references_to(schema.name)
    if any(name in reference.parent_columns for _, reference in incoming):
        raise SchemaError(f"a foreign key refers to column {name}")
    _refuse_if_used(name, schema.foreign_keys)
    position = schema.position(name)
    return [overlay(row, [position], [new_type.cast(row[position])]) for row in table.all_rows()]


def _revise_references(parent, revise, context):
    children = [child for child, _ in context.catalog.references_to(parent)]
    for child in dict.fromkeys(children):
        references = [
            revise(reference) if reference.parent == parent else reference
            for reference in child.schema.foreign_keys
        ]
        redefine(child, child.schema.replace(foreign_keys=references), context)


def _rename_column(table, statement, context):
    old, new = statement.column, statement.argument

    def renamed(names):
        return [new if name == old else name for name in names]

    def in_constraints(constraints):
        return [entry.replace(columns=renamed(entry.columns)) for entry in constraints]

    schema = _with_column(table.schema, old, {"name": new})
    _refuse_if_used(old, schema.checks)
    schema = schema.replace(
        keys=in_constraints(schema.keys), foreign_keys=in_constraints(schema.foreign_keys)
    )
    redefine(table, schema, context)
    _revise_references(
        schema.name,
        lambda reference: reference.replace(parent_columns=renamed(reference.parent_columns)),
        context,
    )


def _rename_table(table, statement, context):
    new = statement.argument
    context.catalog.require_free(new)
    redefine(table, table.schema.replace(name=new), context)
    _revise_references(statement.table, lambda reference: reference.replace(parent=new), context)


_ACTIONS = {
    "add column": _add_column,
    "drop column": _drop_column,
    "change column": _change_column,
    "rename column": _rename_column,
    "rename table": _rename_table,
}
