"""The parts of a schema, and the differences between two schemas."""

from ..syntax.tokens import quote_name
from ..toolkit.schemas import catalog_of
from ..toolkit.sqltext import spelling
from ..transfer import _index_sql, _table_sql, _view_sql


class _EmptyTable:
    def __init__(self, schema):
        self.schema = schema
        position = schema.serial_position()
        self.next_serial = None if position is None else schema.columns[position].first_serial


def default_spelling(column):
    """A column's default, in a form that can be compared."""
    return None if column.default is None else spelling(column.default.text)


def _key_shapes(schema):
    return sorted((key.primary, key.columns) for key in schema.keys if key.name is None)


def _reference_shapes(schema):
    return sorted(reference.parts() for reference in schema.foreign_keys)


def constraint_shape(schema):
    """All of a table's rules that ALTER TABLE cannot change, in a form that can be compared."""
    checks = sorted(spelling(check.condition.text) for check in schema.checks)
    serials = [column.name for column in schema.columns if column.first_serial is not None]
    return _key_shapes(schema), checks, _reference_shapes(schema), serials


class Definition:
    """An index or a view, with the statement that creates it."""

    def __init__(self, name, sql, table=None):
        self.name = name
        self.sql = sql
        self.table = table

    def same_as(self, other):
        """Whether another definition, which may be None, says the same."""
        return other is not None and spelling(self.sql) == spelling(other.sql)


class Shape:
    """The schema of a database, without its rows."""

    def __init__(self, db):
        catalog = catalog_of(db)
        self.tables = {name: table.schema for name, table in catalog.tables.items()}
        self.views = {
            name: Definition(name, _view_sql(view)) for name, view in catalog.views.items()
        }
        self.indexes = {
            key.name: Definition(key.name, _index_sql(key, schema), name)
            for name, schema in self.tables.items()
            for key in schema.keys
            if key.name is not None
        }


def create_table_sql(schema):
    """The statement that creates an empty table."""
    return _table_sql(_EmptyTable(schema))


def column_sql(column):
    """The definition of a column that is to be added."""
    text = f"{quote_name(column.name)} {column.type}"
    if column.default is not None:
        text += f" DEFAULT {column.default.text}"
    return f"{text} NOT NULL" if column.not_null else text


def rename_sql(old, new):
    """The statement that renames a table, or a column that is given as `table.column`."""
    table, dot, column = old.partition(".")
    target = quote_name(new)
    if dot:
        return f"ALTER TABLE {quote_name(table)} RENAME COLUMN {quote_name(column)} TO {target}"
    return f"ALTER TABLE {quote_name(table)} RENAME TO {target}"


class Difference:
    """One way in which a schema differs from the wanted one."""

    def __init__(self, action, name, column=None):
        self.action = action
        self.name = name
        self.column = column

    def brief(self):
        """The difference as callers see it."""
        return self.action, self.name if self.column is None else f"{self.name}.{self.column}"


def _missing(action, names, others):
    return [Difference(action, name) for name in names if name not in others]


def _unmatched(action, definitions, others):
    return [
        Difference(action, name)
        for name, definition in definitions.items()
        if not definition.same_as(others.get(name))
    ]


def _column_actions(old, new, name):
    before, after = old.column(name), new.column(name)
    if str(before.type) != str(after.type):
        yield "change type"
    if default_spelling(before) != default_spelling(after):
        yield "drop default" if after.default is None else "set default"
    if old.required(before) != new.required(after):
        yield "set not null" if new.required(after) else "drop not null"


def _table_differences(old, new):
    found = []
    for name in new.names():
        actions = _column_actions(old, new, name) if name in old.names() else ["add column"]
        found += [Difference(action, new.name, name) for action in actions]
    found += [
        Difference("drop column", old.name, name) for name in old.names() if name not in new.names()
    ]
    if constraint_shape(old) != constraint_shape(new):
        found.append(Difference("change constraints", new.name))
    return found


def find_differences(old, new):
    """What separates one Shape from another, in an order in which it can be done."""
    found = _unmatched("drop view", old.views, new.views)[::-1]
    found += [
        difference
        for difference in _unmatched("drop index", old.indexes, new.indexes)
        if old.indexes[difference.name].table in new.tables
    ]
    found += _missing("drop table", old.tables, new.tables)[::-1]
    for name, schema in new.tables.items():
        if name in old.tables:
            found += _table_differences(old.tables[name], schema)
    found += _missing("create table", new.tables, old.tables)
    found += _unmatched("create index", new.indexes, old.indexes)
    return found + _unmatched("create view", new.views, old.views)


def compare_schemas(db, wanted):
    """How the schema of a database differs from that of another."""
    return [difference.brief() for difference in find_differences(Shape(db), Shape(wanted))]


def loses_data(difference, old, new):
    """Whether doing away with a difference could destroy stored values."""
    if difference.action != "change type":
        return difference.action in ("drop table", "drop column")
    before = old.tables[difference.name].column(difference.column).type
    after = new.tables[difference.name].column(difference.column).type
    return not _widens(before, after)


def _widens(before, after):
    if after.name != "text":
        return (before.name, after.name) == ("integer", "real")
    if after.length is None:
        return True
    return before.length is not None and before.length < after.length
