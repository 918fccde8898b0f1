"""The named objects of a database, and transactions over them."""

from contextlib import contextmanager

from ..errors import BindError, SchemaError, TransactionError


class Journal:
    """A stack of undo steps, with the marks that transactions and savepoints set in it."""

    def __init__(self):
        self.active = False
        self._steps = []
        self._savepoints = []

    def record(self, undo):
        """Remember how to take back a change."""
        self._steps.append(undo)

    def _unwind(self, mark):
        while len(self._steps) > mark:
            self._steps.pop()()

    @contextmanager
    def atomic(self):
        """Take back the block's changes if it raises."""
        mark = len(self._steps)
        try:
            yield
        except BaseException:
            self._unwind(mark)
            raise
        if not self.active:
            self._steps.clear()

    def _require_active(self):
        if not self.active:
            raise TransactionError("no transaction is open")

    def begin(self):
        """Open a transaction."""
        if self.active:
            raise TransactionError("a transaction is already open")
        self.active = True

    def commit(self):
        """Close the transaction and keep its changes."""
        self._require_active()
        self.active = False
        self._steps.clear()
        self._savepoints.clear()

    def rollback(self):
        """Close the transaction and take back its changes."""
        self._unwind(0)
        self.commit()

    def savepoint(self, name):
        """Mark the present state."""
        self._require_active()
        self._savepoints.append((name, len(self._steps)))

    def _locate(self, name):
        for position in reversed(range(len(self._savepoints))):
            if self._savepoints[position][0] == name:
                return position
        raise TransactionError(f"no savepoint {name}")

    def release(self, name):
        """Forget a savepoint and all later ones."""
        del self._savepoints[self._locate(name) :]

    def rollback_to(self, name):
        """Return to a savepoint, which stays set."""
        position = self._locate(name)
        self._unwind(self._savepoints[position][1])
        del self._savepoints[position + 1 :]

    @contextmanager
    def block(self):
        """Run a block as a transaction, or under a private savepoint inside one."""
        outermost = not self.active
        if outermost:
            self.begin()
        token = object()
        self.savepoint(token)
        try:
            yield
        except BaseException:
            self.rollback_to(token)
            raise
        finally:
            self.release(token)
            if outermost:
                self.commit()


class Catalog:
    """Tables and views by name, each in the order of their creation."""

    def __init__(self):
        self.journal = Journal()
        self.tables = {}
        self.views = {}

    def table(self, name):
        """The stored table with this name."""
        if name not in self.tables:
            raise BindError(f"no table {name}")
        return self.tables[name]

    def index_owner(self, name):
        """The table that has an index with this name, or None."""
        for table in self.tables.values():
            if any(key.name == name for key in table.schema.keys):
                return table
        return None

    def kind_of(self, name):
        """Whether a name belongs to a "table", "view" or "index"; None if it is free."""
        if name in self.tables:
            return "table"
        if name in self.views:
            return "view"
        return None if self.index_owner(name) is None else "index"

    def require_free(self, name):
        """Refuse a name that is in use."""
        if self.kind_of(name) is not None:
            raise SchemaError(f"{self.kind_of(name)} {name} already exists")

    def references_to(self, name):
        """The (table, foreign key) pairs that point at a table."""
        return [
            (table, reference)
            for table in self.tables.values()
            for reference in table.schema.foreign_keys
            if reference.parent == name
        ]

    def put_table(self, table, replacing=None):
        """Add a table, or let it take the place of the one named `replacing`."""
        tables = [table if name == replacing else old for name, old in self.tables.items()]
        if replacing is None:
            tables.append(table)
        self._switch({entry.schema.name: entry for entry in tables}, self.views)

    def put_view(self, view):
        """Add a view."""
        self._switch(self.tables, {**self.views, view.name: view})

    def remove(self, name):
        """Take away a table or a view."""
        self._switch(
            {key: table for key, table in self.tables.items() if key != name},
            {key: view for key, view in self.views.items() if key != name},
        )

    def _switch(self, tables, views):
        before = self.tables, self.views
        self.journal.record(lambda: self._assign(*before))
        self._assign(tables, views)

    def _assign(self, tables, views):
        self.tables = tables
        self.views = views
