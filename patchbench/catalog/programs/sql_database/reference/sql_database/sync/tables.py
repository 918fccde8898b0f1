"""Comparing the rows of two databases, and applying changes to one."""

from ..commands.integrity import Writer, overlay
from ..errors import SchemaError, StaleError
from ..toolkit.changes import Change, compact_changes, compare_snapshots, differing
from ..toolkit.keyed import KeyedTable
from ..toolkit.schemas import catalog_of, context_of, key_columns, table_names
from ..toolkit.sqltext import as_names

_CONFLICT_RULES = ("fail", "skip", "overwrite")


class _Target:
    def __init__(self, db, change):
        self.table = catalog_of(db).table(change.table)
        schema = self.table.schema
        numbers = self.table.find(key_columns(schema), change.full_key)
        self.number = numbers[0] if numbers else None
        self.row = None
        if numbers:
            self.row = dict(zip(schema.names(), self.table.rows[self.number], strict=True))

    def holds(self, row, columns):
        if self.row is None or row is None:
            return self.row is row
        self.table.schema.positions(columns)
        return not differing(self.row, {name: row[name] for name in columns})


def _wanted_row(change, target):
    after = change.after
    if after is None or target.row is None:
        return after
    return {**target.row, **{name: after[name] for name in change.columns}}


def _should_write(change, target, on_conflict):
    if target.holds(change.after, change.columns):
        return False
    if target.holds(change.before, change.columns):
        return True
    if on_conflict == "fail":
        raise StaleError(change.table, change.key)
    return on_conflict == "overwrite"


def _write(writer, target, row):
    table = target.table
    if row is None:
        writer.change(table, {target.number: None})
        return
    positions = table.schema.positions(list(row))
    if target.number is None:
        given = dict(zip(positions, row.values(), strict=True))
        writer.insert(table, writer.new_row(table, given))
    else:
        values = overlay(table.rows[target.number], positions, row.values())
        writer.change(table, {target.number: values})


def apply_changes(db, changes, *, on_conflict="fail"):
    """Make changes in a database, and return those that it needed."""
    if on_conflict not in _CONFLICT_RULES:
        raise ValueError(f"on_conflict must be one of {_CONFLICT_RULES}")
    done = []
    with db.transaction():
        writer = Writer(context_of(db))
        for change in compact_changes(changes):
            target = _Target(db, change)
            if _should_write(change, target, on_conflict):
                row = _wanted_row(change, target)
                _write(writer, target, row)
                done.append(Change(change.table, change.full_key, target.row, row))
        writer.finish()
    return done


def _column_types(table, ignore):
    columns = table.schema.columns
    return {column.name: column.type.name for column in columns if column.name not in ignore}


def matching_tables(databases, name, ignore=()):
    """The table of one name in several databases, which must agree on its columns and key."""
    first, *others = tables = [KeyedTable(db, name) for db in databases]
    if any(column in ignore for column in first.key_names):
        raise SchemaError("a key column cannot be ignored")
    for other in others:
        if other.key_names != first.key_names:
            raise SchemaError(f"the tables named {name} have different keys")
        if _column_types(other, ignore) != _column_types(first, ignore):
            raise SchemaError(f"the tables named {name} have different columns")
    return tables


def _without(snapshot, ignore):
    return {
        key: {name: value for name, value in row.items() if name not in ignore}
        for key, row in snapshot.items()
    }


def _in_scope(old, new, where):
    everything = old.snapshot(), new.snapshot()
    if where is None:
        return everything
    chosen = {*old.snapshot(where), *new.snapshot(where)}
    return [{key: row for key, row in rows.items() if key in chosen} for rows in everything]


def _diff_table(db, wanted, name, ignore, where):
    old, new = matching_tables([db, wanted], name, ignore)
    before, after = _in_scope(old, new, where)
    return compare_snapshots(name, _without(before, ignore), _without(after, ignore))


def diff_tables(db, wanted, tables=None, *, ignore=(), where=None):
    """The changes that would give a database the rows of another."""
    return [
        change
        for name in table_names(wanted, tables)
        for change in _diff_table(db, wanted, name, as_names(ignore), where)
    ]


def sync_tables(db, wanted, tables=None, *, ignore=(), where=None, update=True, delete=True):
    """Give a database the rows of another."""
    allowed = {"insert": True, "update": update, "delete": delete}
    changes = diff_tables(db, wanted, tables, ignore=ignore, where=where)
    return apply_changes(db, [change for change in changes if allowed[change.kind]])
