"""Finds the keys, references and duplicates that the rows themselves show."""

from itertools import combinations

from ..datatypes import to_text
from ..operators import row_key
from ..search.words import fold
from ..toolkit.keyed import KeyedTable
from ..toolkit.schemas import (
    pick,
    public_key,
    require_columns,
    require_count,
    schema_of,
    source_columns,
    table_names,
)
from ..toolkit.sqltext import as_names, source_sql


def _rows(db, source):
    return db.execute(f"SELECT * FROM {source_sql(source)}").dicts()


def _identifies(rows, names):
    keys = [pick(row, names) for row in rows]
    if any(None in key for key in keys):
        return False
    return len({row_key(key) for key in keys}) == len(keys)


def candidate_keys(db, source, *, max_columns=2):
    """The smallest sets of columns that could be a primary key."""
    require_count("max_columns", max_columns, 1)
    names = source_columns(db, source)
    rows = _rows(db, source)
    found = []
    for size in range(1, max_columns + 1):
        for columns in combinations(names, size):
            minimal = not any(set(key) <= set(columns) for key in found)
            if minimal and _identifies(rows, columns):
                found.append(columns)
    return found


def _determines(rows, left, right):
    seen = {}
    for row in rows:
        value = row_key([row[right]])
        if seen.setdefault(row_key([row[left]]), value) != value:
            return False
    return len(seen) < len(rows) and len(set(seen.values())) > 1


def dependencies(db, source):
    """The pairs of columns in which the first decides the second."""
    names = source_columns(db, source)
    rows = _rows(db, source)
    return [
        (left, right)
        for left in names
        for right in names
        if left != right and _determines(rows, left, right)
    ]


def _undeclared_columns(schema):
    declared = [name for reference in schema.foreign_keys for name in reference.columns]
    return [
        column
        for column in schema.columns
        if column.name not in declared and [column.name] != schema.primary_key()
    ]


def _possible_parents(db, column):
    for name in table_names(db):
        schema = schema_of(db, name)
        key = schema.primary_key()
        if len(key) == 1 and schema.column(key[0]).type.name == column.type.name:
            yield name, {row[key[0]] for row in _rows(db, name)}


def suggest_references(db, table, *, min_share=1.0):
    """The foreign keys that a table's values hint at."""
    rows = _rows(db, table)
    found = []
    for column in _undeclared_columns(schema_of(db, table)):
        values = [row[column.name] for row in rows if row[column.name] is not None]
        for parent, keys in _possible_parents(db, column):
            missing = sum(value not in keys for value in values)
            if values and (len(values) - missing) / len(values) >= min_share:
                found.append((column.name, parent, missing))
    return found


def _loosely(value):
    return "".join(letter for letter in fold(to_text(value)) if letter.isalnum())


def find_duplicates(db, table, columns, *, loose=False):
    """The keys of rows that look like one another."""
    source = KeyedTable(db, table)
    columns = as_names(columns)
    require_columns(source.schema.names(), columns)
    groups = {}
    for key, row in source.snapshot().items():
        values = pick(row, columns)
        if None not in values:
            if loose:
                values = [_loosely(value) if isinstance(value, str) else value for value in values]
            groups.setdefault(row_key(values), []).append(public_key(key))
    return [keys for keys in groups.values() if len(keys) > 1]
