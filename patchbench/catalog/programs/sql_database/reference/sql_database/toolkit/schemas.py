"""The tools' view of a database's insides."""

from ..errors import BindError, SchemaError
from ..storage.schema import repeated
from .sqltext import as_names, source_sql


def catalog_of(db):
    """The named objects of a database."""
    return db._catalog


def context_of(db):
    """A context in which to compile and write without a statement."""
    return db._context()


def run_tree(db, statement, keys, parameters):
    """Run a statement that has been parsed already."""
    return db._run(statement, keys, parameters)


def schema_of(db, table):
    """The description of a stored table."""
    return catalog_of(db).table(table).schema


def key_columns(schema):
    """The primary key of a table that must have one."""
    columns = schema.primary_key()
    if not columns:
        raise SchemaError(f"table {schema.name} needs a primary key")
    return columns


def table_names(db, tables=None):
    """The given tables, each once, or all of them from the oldest."""
    if tables is None:
        return list(catalog_of(db).tables)
    return [schema_of(db, name).name for name in dict.fromkeys(as_names(tables))]


def parents_of(schema):
    """The other tables that a table refers to."""
    names = [reference.parent for reference in schema.foreign_keys]
    return [name for name in dict.fromkeys(names) if name != schema.name]


def stored_values(schema, values):
    """A dictionary of values by column, converted as storing them would."""
    return {name: schema.column(name).type.store(value) for name, value in values.items()}


def stored_key(schema, key):
    """A primary key as a tuple of converted values."""
    columns = key_columns(schema)
    parts = key if isinstance(key, tuple) else (key,)
    if len(parts) != len(columns):
        raise BindError(f"the key of {schema.name} has {len(columns)} columns")
    return tuple(stored_values(schema, dict(zip(columns, parts, strict=True))).values())


def public_key(key):
    """A key as callers see it."""
    return key[0] if len(key) == 1 else key


def pick(row, names):
    """The values that a dictionary has for some names."""
    return tuple(row[name] for name in names)


def source_columns(db, source):
    """The column names of a table, view or built query."""
    names = db.execute(f"SELECT * FROM {source_sql(source)} WHERE FALSE").columns
    if repeated(names) is not None:
        raise BindError(f"column {repeated(names)} is ambiguous")
    return names


def require_columns(available, names):
    """Refuse names that are not available or are given twice."""
    for name in names:
        if name not in available:
            raise BindError(f"no column {name}")
    if repeated(names) is not None:
        raise BindError(f"column {repeated(names)} is listed twice")


def require_count(name, value, least):
    """Return an option that must be a whole number of some size."""
    if type(value) is not int or value < least:
        raise ValueError(f"{name} must be an integer of at least {least}")
    return value
