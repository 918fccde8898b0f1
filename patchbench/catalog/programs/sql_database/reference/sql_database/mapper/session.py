"""The unit of work."""

from ..builder.selects import Select
from ..errors import RecordError, ResultError, SchemaError
from ..toolkit.keyed import KeyedTable
from ..toolkit.ordering import Order
from ..toolkit.schemas import schema_of
from .commit import Commit
from .records import Record
from .relations import Navigator


class Session(Navigator):
    """Holds records, and writes all their changes at once."""

    def __init__(self, db, *, versions=None):
        self._db = db
        self._versions = dict(versions or {})
        self._records = []
        self._by_key = {}
        for table, column in self._versions.items():
            if schema_of(db, table).column(column).type.name != "integer":
                raise SchemaError("a version column must be an INTEGER")

    def __enter__(self):
        return self

    def __exit__(self, kind, error, trace):
        if kind is None:
            self.commit()
        else:
            self.rollback()

    def _table(self, name):
        return KeyedTable(self._db, name)

    def _require_own(self, record):
        if record not in self._records:
            raise RecordError("the record is not in this session")

    def _adopt(self, name, row):
        table = self._table(name)
        identity = name, table.key_of(row)
        if identity not in self._by_key:
            self._by_key[identity] = Record(table, row)
            self._records.append(self._by_key[identity])
        return self._by_key[identity]

    def _sorted(self, table, records, order_by):
        source = self._table(table)
        order = Order.parse(order_by, source.schema.names()).completed(source.key_names)
        return order.sort(records, Record.__getitem__)

    def get(self, table, key):
        """The record with a primary key."""
        source = self._table(table)
        key = source.normal_key(key)
        record = self._by_key.get((table, key))
        if record is None:
            row = source.get(key)
            return None if row is None else self._adopt(table, row)
        return None if record.state == "deleted" else record

    def find(self, table, /, *conditions, order_by=(), **lookups):
        """The records whose stored rows pass some tests."""
        rows = Select(table).where(*conditions, **lookups).run(self._db).dicts()
        records = [self._adopt(table, row) for row in rows]
        return self._sorted(table, [one for one in records if one.state != "deleted"], order_by)

    def one(self, table, /, *conditions, **lookups):
        """The only record that passes some tests."""
        records = self.find(table, *conditions, **lookups)
        if len(records) != 1:
            raise ResultError(f"expected one record, got {len(records)}")
        return records[0]

    def add(self, table, /, **values):
        """A new record."""
        record = Record(self._table(table))
        record.update(**values)
        self._records.append(record)
        return record

    def delete(self, record):
        """Have a record's row removed."""
        self._require_own(record)
        if record.state == "new":
            record.settle(None)
            self._reindex()
        else:
            record.state = "deleted"

    def pending(self):
        """The records that a commit would write."""
        return [record for record in self._records if record.dirty]

    def commit(self):
        """Write all changes, or none."""
        commit = Commit(self._records, self._versions)
        with self._db.transaction():
            counts = commit.run()
        for record in self._records:
            if record.state == "deleted":
                record.settle(None)
            else:
                self._reload(record, commit.inserted.get(record, record.stored))
        self._reindex()
        return counts

    def rollback(self):
        """Forget all changes and read the records afresh."""
        for record in self._records:
            self._reload(record, record.stored)
        self._reindex()

    def _reload(self, record, row):
        source = record.source
        record.settle(None if row is None else source.get(source.key_of(row)))

    def _reindex(self):
        self._records = [record for record in self._records if record.state != "gone"]
        self._by_key = {
            (record.table, record.full_key): record for record in self._records if record.stored
        }
