"""The store that applications use."""

from kvstore.recovery import Snapshot, apply, rebuild


class Store:
    def __init__(self, journal, snapshot=None):
        self._journal = journal
        self._data = rebuild(snapshot, journal)

    def items(self):
        """Return a copy of the data."""
        return dict(self._data)

    def set(self, key, value):
        """Store a value."""
        self._write("set", key, value)

    def add(self, key, amount):
        """Add to a counter, which starts at 0."""
        self._write("add", key, amount)

    def delete(self, key):
        """Remove a key, or raise KeyError."""
        self._write("delete", key, None)

    def snapshot(self):
        """Return a snapshot of the present data."""
        return Snapshot(self._journal.last_sequence, self._data)

    def checkpoint(self):
        """Return a snapshot and discard the records that it covers."""
        snapshot = self.snapshot()
        self._journal.discard_through(snapshot.sequence)
        return snapshot

    def _write(self, operation, key, value):
        apply(self._data, operation, key, value)
        self._journal.append(operation, key, value)
