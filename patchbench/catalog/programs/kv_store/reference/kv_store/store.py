"""The store and its stack of open transactions."""

from . import journal
from .history import History
from .views import Snapshot, difference, overlay, select


class TransactionError(Exception):
    """No transaction is open."""


class Store:
    """Strings and ints by key, with every committed version kept until compacted."""

    def __init__(self):
        self._history = History()
        self._open = []

    @classmethod
    def replay(cls, text):
        """Rebuild a store from a log, ignoring an unfinished tail."""
        store = cls()
        store._history = journal.load(text)
        return store

    @property
    def version(self):
        """The number of the latest committed version."""
        return self._history.latest

    def _visible(self):
        return overlay(self._history.current, self._open)

    def _write(self, batch):
        if self._open:
            self._open[-1].update(batch)
        else:
            self._history.commit(batch)

    def get(self, key, default=None):
        """Return the key's value, uncommitted writes included, or the default."""
        for layer in (*reversed(self._open), self._history.current):
            if key in layer:
                return default if layer[key] is None else layer[key]
        return default

    def scan(self, prefix="", after=None, limit=None):
        """List up to limit (key, value) by key, with the prefix and strictly after a key."""
        return select(self._visible(), prefix, after, limit)

    def set(self, key, value):
        """Write a string or int under a non-empty string; ValueError otherwise."""
        if not isinstance(key, str) or not key:
            raise ValueError("a key is a non-empty string")
        if type(value) not in (str, int):
            raise ValueError("a value is a string or an int")
        self._write({key: value})

    def delete(self, key):
        """Remove a key; return whether it existed."""
        if self.get(key) is None:
            return False
        self._write({key: None})
        return True

    def increment(self, key, by=1):
        """Add to an int, 0 if absent, and return the sum; TypeError on a string."""
        total = self.get(key, 0) + by
        self.set(key, total)
        return total

    def begin(self):
        """Open a transaction and return how many are open."""
        self._open.append({})
        return len(self._open)

    def _close(self):
        if not self._open:
            raise TransactionError("no transaction is open")
        return self._open.pop()

    def commit(self):
        """Hand the innermost transaction's writes to the one around it, or commit them."""
        self._write(self._close())

    def rollback(self):
        """Discard the innermost transaction."""
        self._close()

    def snapshot(self, version=None):
        """Return a view of a committed version, by default the latest."""
        if version is None:
            version = self.version
        return Snapshot(version, self._history.contents(version))

    def restore(self, version):
        """Bring back a version's contents as a single write."""
        self._write(difference(self._visible(), self._history.contents(version)))

    def compact(self, version):
        """Forget the versions before this one."""
        self._history.compact(version)

    def log(self):
        """Return the committed versions as text that replay accepts."""
        return journal.dump(self._history)
