"""Copies of a database: ones that follow a feed, and ones with only some rows."""

from collections import deque

from ..database import Database
from ..errors import SchemaError
from ..migrations.shapes import Shape, create_table_sql
from ..toolkit.changes import compare_snapshots, count_changes, invert_changes
from ..toolkit.keyed import KeyedTable
from ..toolkit.schemas import catalog_of, context_of, parents_of, pick, require_count, table_names
from .tables import apply_changes


def empty_copy(db, tables):
    """A new database with some of the tables of another, and their indexes."""
    shape = Shape(db)
    settings = context_of(db).settings
    copy = Database(today=settings.today, max_recursion=settings.max_recursion)
    context_of(copy).settings.functions.update(settings.functions)
    for name, schema in shape.tables.items():
        if name in tables:
            _require_parents(schema, tables)
            copy.execute(create_table_sql(schema))
            for index in shape.indexes.values():
                if index.table == name:
                    copy.execute(index.sql)
    return copy


def _require_parents(schema, tables):
    for parent in parents_of(schema):
        if parent not in tables:
            raise SchemaError(f"table {schema.name} cannot be copied without {parent}")


class Replica:
    """A database that follows a feed."""

    def __init__(self, feed, *, delay=0, on_conflict="fail"):
        self._feed = feed
        self._delay = require_count("delay", delay, 0)
        self._on_conflict = on_conflict
        self.db = empty_copy(feed.db, feed.tables)
        self.reload()

    @property
    def lag(self):
        """How many batches the replica is behind."""
        return self._feed.position - self.position

    def _changes_to(self, position):
        if position < self.position:
            return invert_changes(self._feed.since(position, until=self.position))
        return self._feed.since(self.position, until=position)

    def move_to(self, position):
        """Bring the replica to a position, earlier or later."""
        done = apply_changes(self.db, self._changes_to(position), on_conflict=self._on_conflict)
        self.position = position
        return count_changes(done)

    def pull(self):
        """Catch up with the source."""
        self._feed.poll()
        return self.move_to(max(self.position, self._feed.position - self._delay))

    def _repairs(self, position):
        changes = []
        for name in self._feed.tables:
            table = KeyedTable(self.db, name)
            wanted = {table.key_of(row): row for row in self._feed.rows_at(name, position)}
            changes += compare_snapshots(name, table.snapshot(), wanted)
        return changes

    def drift(self):
        """The changes that would undo what was done to the replica directly."""
        return self._repairs(self.position)

    def reload(self):
        """Start again from the feed's latest position."""
        done = apply_changes(self.db, self._repairs(self._feed.position))
        self.position = self._feed.position
        return count_changes(done)


class Selection:
    """Chosen rows of a database, which can spread along foreign keys."""

    def __init__(self, db):
        self._db = db
        self._rows = {name: {} for name in table_names(db)}

    def _choose(self, name, rows):
        table = KeyedTable(self._db, name)
        fresh = [row for row in rows if table.key_of(row) not in self._rows[name]]
        self._rows[name].update((table.key_of(row), row) for row in fresh)
        return [(name, row) for row in fresh]

    def _chosen(self):
        return [(name, row) for name, rows in self._rows.items() for row in rows.values()]

    def add(self, name, where):
        """Choose the rows of a table that pass a condition."""
        self._choose(name, KeyedTable(self._db, name).snapshot(where).values())

    def _follow(self, name, columns, values):
        return self._choose(name, KeyedTable(self._db, name).having(columns, values))

    def _children(self, name, row, skip):
        found = []
        for child, reference in catalog_of(self._db).references_to(name):
            if child.schema.name not in skip:
                values = pick(row, reference.parent_columns)
                found += self._follow(child.schema.name, reference.columns, values)
        return found

    def add_children(self, depth, skip):
        """Choose the rows that refer to chosen ones."""
        level = self._chosen()
        steps = 0
        while level and (depth is None or steps < depth):
            level = [child for name, row in level for child in self._children(name, row, skip)]
            steps += 1

    def add_parents(self):
        """Choose the rows that chosen ones refer to."""
        waiting = deque(self._chosen())
        while waiting:
            name, row = waiting.popleft()
            for reference in catalog_of(self._db).table(name).schema.foreign_keys:
                values = pick(row, reference.columns)
                waiting += self._follow(reference.parent, reference.parent_columns, values)

    def inserts(self):
        """The changes that put the chosen rows into empty tables."""
        return [
            change
            for name, rows in self._rows.items()
            for change in compare_snapshots(name, {}, rows)
        ]


def extract_subset(db, seeds, *, depth=None, skip=()):
    """A new database with some rows and those that belong with them."""
    if depth is not None:
        require_count("depth", depth, 0)
    selection = Selection(db)
    for name, where in seeds.items():
        selection.add(name, where)
    selection.add_children(depth, table_names(db, skip))
    selection.add_parents()
    copy = empty_copy(db, table_names(db))
    apply_changes(copy, selection.inserts())
    return copy
