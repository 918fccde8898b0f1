"""Differences between versions of a row."""

from ..operators import row_key, value_key
from .schemas import public_key


def differing(before, after):
    """The columns of `after` whose values are not those in `before`."""
    return [name for name in after if value_key(before.get(name)) != value_key(after[name])]


def _copy(row):
    return None if row is None else dict(row)


class Change:
    """One row of a table, before and after something happened to it."""

    def __init__(self, table, key, before, after):
        self.table = table
        self.full_key = key
        self._before = _copy(before)
        self._after = _copy(after)

    @property
    def key(self):
        """The row's primary key."""
        return public_key(self.full_key)

    @property
    def before(self):
        """The old row."""
        return _copy(self._before)

    @property
    def after(self):
        """The new row."""
        return _copy(self._after)

    @property
    def kind(self):
        """Whether the row came, changed or went."""
        if self._before is None:
            return "insert"
        return "delete" if self._after is None else "update"

    @property
    def columns(self):
        """The columns that the change touches."""
        if self.kind == "update":
            return differing(self._before, self._after)
        return list(self._after or self._before)

    def brief(self):
        """The change in a few plain values."""
        return self.kind, self.table, self.key

    def inverted(self):
        """The change that takes this one back."""
        return Change(self.table, self.full_key, self._after, self._before)


def same_row(first, second):
    """Whether two versions of a row, which may be missing, agree."""
    if first is None or second is None:
        return first is second
    return not differing(first, second)


def all_keys(*snapshots):
    """The keys that occur in any of some snapshots, in ascending order."""
    keys = dict.fromkeys(key for snapshot in snapshots for key in snapshot)
    return sorted(keys, key=row_key)


def compare_snapshots(table, before, after):
    """The changes that lead from one snapshot of a table to another."""
    return [
        Change(table, key, before.get(key), after.get(key))
        for key in all_keys(before, after)
        if not same_row(before.get(key), after.get(key))
    ]


def compact_changes(changes):
    """The net effect of a series of changes."""
    spans = {}
    for change in changes:
        identity = change.table, change.full_key
        first = spans[identity][0] if identity in spans else change.before
        spans[identity] = first, change.after
    return [
        Change(table, key, before, after)
        for (table, key), (before, after) in spans.items()
        if not same_row(before, after)
    ]


def invert_changes(changes):
    """The series of changes that takes another one back."""
    return [change.inverted() for change in reversed(list(changes))]


def count_changes(changes):
    """How many changes there are of each kind."""
    counts = {"insert": 0, "update": 0, "delete": 0}
    for change in changes:
        counts[change.kind] += 1
    return counts
