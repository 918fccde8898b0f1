"""A numbered log of the changes to some tables."""

from ..errors import FeedError, TransactionError
from ..toolkit.changes import compare_snapshots
from ..toolkit.keyed import KeyedTable, Watcher
from ..toolkit.schemas import require_count, table_names
from ..toolkit.sqltext import as_names


class Feed:
    """Notices what happens to the rows of a database."""

    def __init__(self, db, tables=None, *, keep=None):
        self.db = db
        self.tables = table_names(db, tables)
        self._keep = None if keep is None else require_count("keep", keep, 1)
        self._watchers = [Watcher(KeyedTable(db, name)) for name in self.tables]
        self._batches = []
        self._readers = {}
        self.position = 0
        self._capture()

    def _capture(self):
        if self.db.in_transaction:
            raise TransactionError("a feed cannot look inside a transaction")
        current = [watcher.look() for watcher in self._watchers]
        changes = []
        for watcher, rows in zip(self._watchers, current, strict=True):
            changes += compare_snapshots(watcher.table.name, watcher.seen, rows)
            watcher.seen = rows
        return changes

    @property
    def oldest(self):
        """The earliest position that can still be read from."""
        return self.position - len(self._batches)

    def poll(self):
        """Record and return what has changed since the last look."""
        changes = self._capture()
        if changes:
            self._batches.append(changes)
            self.position += 1
            if self._keep is not None:
                del self._batches[: -self._keep]
        return list(changes)

    def _require_known(self, position):
        if not self.oldest <= position <= self.position:
            raise FeedError(f"the feed has no position {position}")

    def since(self, position, *, until=None):
        """The changes between two positions."""
        until = self.position if until is None else until
        self._require_known(position)
        self._require_known(until)
        batches = self._batches[position - self.oldest : until - self.oldest]
        return [change for batch in batches for change in batch]

    def rows_at(self, table, position):
        """What a table held at a position."""
        if table not in self.tables:
            raise FeedError(f"the feed does not follow {table}")
        rows = dict(self._watchers[self.tables.index(table)].seen)
        for change in reversed(self.since(position)):
            if change.table == table:
                rows[change.full_key] = change.before
        return [change.after for change in compare_snapshots(table, {}, rows)]

    def subscribe(self, name, *, tables=None, kinds=("insert", "update", "delete")):
        """Register a reader."""
        if name in self._readers:
            raise FeedError(f"reader {name} already exists")
        wanted = self.tables if tables is None else as_names(tables)
        self._readers[name] = _Reader(self.position, wanted, as_names(kinds))

    def _reader(self, name):
        if name not in self._readers:
            raise FeedError(f"no reader {name}")
        return self._readers[name]

    def unsubscribe(self, name):
        """Forget a reader."""
        self._reader(name)
        del self._readers[name]

    def read(self, name, *, batches=None):
        """The changes that a reader has not had yet."""
        reader = self._reader(name)
        until = self.position
        if batches is not None:
            until = min(until, reader.position + require_count("batches", batches, 1))
        changes = self.since(reader.position, until=until)
        reader.position = until
        return [change for change in changes if reader.wants(change)]

    def trim(self):
        """Forget the batches that no reader needs."""
        needed = min((reader.position for reader in self._readers.values()), default=self.position)
        count = max(needed - self.oldest, 0)
        del self._batches[:count]
        return count


class _Reader:
    def __init__(self, position, tables, kinds):
        self.position = position
        self._tables = tables
        self._kinds = kinds

    def wants(self, change):
        return change.table in self._tables and change.kind in self._kinds
