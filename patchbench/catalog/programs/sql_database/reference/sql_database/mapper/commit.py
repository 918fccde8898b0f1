"""Writes a session's changes in an order that the foreign keys accept."""

from ..errors import RecordError, StaleError
from ..toolkit.changes import differing
from ..toolkit.schemas import pick


def _points_at(child, parent, values_of):
    for reference in child.source.schema.foreign_keys:
        if reference.parent == parent.table and reference not in child.links:
            key = pick(values_of(child), reference.columns)
            if None not in key and key == pick(values_of(parent), reference.parent_columns):
                return True
    return False


def _needs_first(record, other):
    if other in record.links.values():
        return True
    return other is not record and _points_at(record, other, lambda entry: entry)


def _goes_after(record, other):
    return other is not record and _points_at(other, record, lambda entry: entry.stored)


def _ordered(records, waits_for):
    waiting = list(records)
    ordered = []
    while waiting:
        ready = (one for one in waiting if not any(waits_for(one, other) for other in waiting))
        record = next(ready, None)
        if record is None:
            raise RecordError("the records refer to one another in a circle")
        waiting.remove(record)
        ordered.append(record)
    return ordered


class Commit:
    """One attempt to write a session's records. It leaves the records themselves alone."""

    def __init__(self, records, versions):
        self._versions = versions
        self._new = [record for record in records if record.state == "new"]
        self._changed = [one for one in records if one.state == "stored" and one.dirty]
        self._deleted = [record for record in records if record.state == "deleted"]
        self.inserted = {}

    def run(self):
        """Write everything, and count the records of each kind."""
        for record in self._changed + self._deleted:
            self._require_fresh(record)
        for record in _ordered(self._new, _needs_first):
            self._insert(record)
        for record in self._changed:
            self._update(record)
        for record in _ordered(self._deleted, _goes_after):
            record.source.delete(record.full_key)
        return {
            "insert": len(self._new),
            "update": len(self._changed),
            "delete": len(self._deleted),
        }

    def _guarded_columns(self, record):
        if record.table in self._versions:
            return [self._versions[record.table]]
        if record.state == "deleted":
            return []
        linked = [name for reference in record.links for name in reference.columns]
        return [*record.unsaved(), *linked]

    def _require_fresh(self, record):
        current = record.source.get(record.full_key)
        if current is None:
            raise StaleError(record.table, record.key)
        moved = differing(record.stored, current)
        if any(name in moved for name in self._guarded_columns(record)):
            raise StaleError(record.table, record.key)

    def _values(self, record):
        values = record.unsaved()
        for reference, parent in record.links.items():
            if parent not in self.inserted:
                raise RecordError("a record is linked to one that was dropped")
            key = pick(self.inserted[parent], reference.parent_columns)
            values.update(zip(reference.columns, key, strict=True))
        return values

    def _insert(self, record):
        values = self._values(record)
        if record.table in self._versions:
            values[self._versions[record.table]] = 1
        self.inserted[record] = record.source.insert(values)

    def _update(self, record):
        values = self._values(record)
        if record.table in self._versions:
            column = self._versions[record.table]
            values[column] = (record.stored[column] or 0) + 1
        record.source.update(record.full_key, values)
