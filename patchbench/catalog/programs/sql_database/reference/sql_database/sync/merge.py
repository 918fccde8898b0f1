"""Three-way merging of databases that grew apart."""

from ..datatypes import is_number
from ..toolkit.changes import Change, all_keys, differing, same_row
from ..toolkit.schemas import public_key, table_names
from ..toolkit.sqltext import as_names
from .tables import apply_changes, matching_tables


class Merge:
    """The outcome of a merge."""

    def __init__(self, prefer, counters):
        self._prefer = prefer
        self._counters = counters
        self.changes = []
        self.conflicts = []
        self.applied = False

    def _settle(self, table, key, column, ours, theirs):
        self.conflicts.append((table, public_key(key), column))
        return theirs if self._prefer == "theirs" else ours

    def _adds_up(self, column, values):
        return column in self._counters and all(is_number(value) for value in values)

    def _merge_columns(self, table, key, base, ours, theirs):
        merged = dict(ours)
        our_edits = differing(base, ours)
        their_edits = differing(base, theirs)
        for column in ours:
            if column not in their_edits:
                continue
            values = base[column], ours[column], theirs[column]
            if column not in our_edits:
                merged[column] = theirs[column]
            elif self._adds_up(column, values):
                merged[column] = ours[column] + theirs[column] - base[column]
            elif ours[column] != theirs[column]:
                merged[column] = self._settle(table, key, column, *values[1:])
        return merged

    def _merge_row(self, table, key, base, ours, theirs):
        if same_row(base, theirs):
            return ours
        if same_row(base, ours):
            return theirs
        if None not in (base, ours, theirs):
            return self._merge_columns(table, key, base, ours, theirs)
        if same_row(ours, theirs):
            return ours
        return self._settle(table, key, None, ours, theirs)

    def add_table(self, name, base, ours, theirs):
        """Work out the changes for one table from its three snapshots."""
        for key in all_keys(ours, theirs):
            row = self._merge_row(name, key, base.get(key), ours.get(key), theirs.get(key))
            if not same_row(ours.get(key), row):
                self.changes.append(Change(name, key, ours.get(key), row))


def merge_databases(base, ours, theirs, tables=None, *, prefer=None, counters=()):
    """Bring into one copy of a database what was changed in another."""
    if prefer not in (None, "ours", "theirs"):
        raise ValueError("prefer must be 'ours', 'theirs' or None")
    merge = Merge(prefer, as_names(counters))
    for name in table_names(base, tables):
        versions = matching_tables([base, ours, theirs], name)
        merge.add_table(name, *(version.snapshot() for version in versions))
    if prefer is not None or not merge.conflicts:
        apply_changes(ours, merge.changes)
        merge.applied = True
    return merge
