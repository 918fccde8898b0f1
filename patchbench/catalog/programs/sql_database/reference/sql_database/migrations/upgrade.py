"""Turns the differences between schemas into statements."""

from ..errors import MigrationError
from ..syntax.tokens import quote_name
from .shapes import Shape, column_sql, create_table_sql, find_differences, loses_data, rename_sql


def _column_clause(action, column):
    name = quote_name(column.name)
    if action == "add column":
        return f"ADD COLUMN {column_sql(column)}"
    if action == "change type":
        return f"ALTER COLUMN {name} TYPE {column.type}"
    if action == "set default":
        return f"ALTER COLUMN {name} SET DEFAULT {column.default.text}"
    return f"ALTER COLUMN {name} {action.upper()}"


def _alter_sql(difference, new):
    prefix = f"ALTER TABLE {quote_name(difference.name)}"
    if difference.action == "drop column":
        return f"{prefix} DROP COLUMN {quote_name(difference.column)}"
    column = new.tables[difference.name].column(difference.column)
    return f"{prefix} {_column_clause(difference.action, column)}"


def _backfill_sql(difference, new):
    column = new.tables[difference.name].column(difference.column)
    if column.default is None:
        return []
    name = quote_name(column.name)
    return [f"UPDATE {quote_name(difference.name)} SET {name} = DEFAULT WHERE {name} IS NULL"]


def _statements(difference, new):
    action, name = difference.action, difference.name
    if action == "set not null":
        return [*_backfill_sql(difference, new), _alter_sql(difference, new)]
    if difference.column is not None:
        return [_alter_sql(difference, new)]
    if action == "create table":
        return [create_table_sql(new.tables[name])]
    if action == "create index":
        return [new.indexes[name].sql]
    return [f"{action.upper()} {quote_name(name)}"]


def _refuse_impossible(differences, old, new, allow_loss):
    for difference in differences:
        action, subject = difference.brief()
        if action == "change constraints":
            raise MigrationError(f"the constraints of {subject} cannot be changed")
        if not allow_loss and loses_data(difference, old, new):
            raise MigrationError(f"{action} {subject} could lose data")


def _drop_views(db, shape):
    for name in reversed(shape.views):
        db.execute(f"DROP VIEW {quote_name(name)}")


def _create_views(db, shape):
    for view in shape.views.values():
        db.execute(view.sql)


class _Rehearsal(Exception):
    pass


def _upgrade(db, new, renames, allow_loss):
    original = Shape(db)
    _drop_views(db, original)
    for old_name, new_name in renames.items():
        db.execute(rename_sql(old_name, new_name))
    old = Shape(db)
    old.views = original.views
    differences = find_differences(old, new)
    _refuse_impossible(differences, old, new, allow_loss)
    for difference in differences:
        if not difference.action.endswith("view"):
            for statement in _statements(difference, new):
                db.execute(statement)
    _create_views(db, new)
    done = [("rename", name) for name in renames]
    return done + [difference.brief() for difference in differences]


def upgrade_schema(db, wanted, *, renames=None, allow_loss=False, dry_run=False):
    """Give a database the schema of another, keeping its rows."""
    new = Shape(wanted)
    try:
        with db.transaction():
            done = _upgrade(db, new, renames or {}, allow_loss)
            if dry_run:
                raise _Rehearsal
    except _Rehearsal:
        pass
    return done
