"""Tables of totals that are brought up to date group by group."""

from ..builder.terms import Term
from ..builder.writes import Insert, Update
from ..operators import row_key
from ..syntax.tokens import quote_name
from ..toolkit.changes import compare_snapshots
from ..toolkit.keyed import KeyedTable, Watcher
from ..toolkit.measures import Grouping
from ..toolkit.schemas import pick
from ..toolkit.sqltext import as_names, disjunction, matching


class Summary:
    """A stored table with measures for each group of another table's rows."""

    def __init__(self, db, name, source, by, measures, *, where=None):
        self._db = db
        self._name = name
        self._by = as_names(by)
        if not self._by:
            raise ValueError("a summary needs a column to group by")
        self._watcher = Watcher(KeyedTable(db, source), where)
        self._grouping = Grouping(db, source, measures, where)
        self._headings = self._grouping.headings(self._by)
        with db.transaction():
            db.execute(self._create_sql())
            self.rebuild()

    def _create_sql(self):
        schema = self._watcher.table.schema
        types = [str(schema.column(name).type) for name in self._by]
        types += [measure.type_name(schema) for measure in self._grouping.measures.values()]
        pairs = zip(self._headings, types, strict=True)
        columns = ", ".join(f"{quote_name(name)} {kind}" for name, kind in pairs)
        return f"CREATE TABLE {quote_name(self._name)} ({columns})"

    def _matters(self, change):
        used = self._by + [measure.column for measure in self._grouping.measures.values()]
        return change.kind != "update" or any(name in used for name in change.columns)

    def _touched_groups(self, current):
        groups = {}
        for change in compare_snapshots(self._name, self._watcher.seen, current):
            if self._matters(change):
                for row in (change.before, change.after):
                    if row is not None:
                        groups[pick(row, self._by)] = None
        return list(groups)

    @property
    def stale(self):
        """Whether the source has changed in a way that concerns the summary."""
        return bool(self._touched_groups(self._watcher.look()))

    def _by_group(self, rows):
        return {row_key(row[: len(self._by)]): row for row in rows}

    def _test_for(self, row):
        return matching(self._by, row[: len(self._by)])

    def _store(self, old, new):
        values = dict(zip(self._headings, new, strict=True))
        if old is None:
            Insert(self._name).values(values).run(self._db)
            return "insert"
        Update(self._name).set(**values).where(Term(self._test_for(old))).run(self._db)
        return "update"

    def _recompute(self, only):
        table = quote_name(self._name)
        stored = self._by_group(self._db.query(f"SELECT * FROM {table} WHERE {only}"))
        fresh = self._by_group(self._grouping.rows(self._by, only))
        counts = {"insert": 0, "update": 0, "delete": 0}
        with self._db.transaction():
            for group, row in stored.items():
                if group not in fresh:
                    self._db.execute(f"DELETE FROM {table} WHERE {self._test_for(row)}")
                    counts["delete"] += 1
            for group, row in fresh.items():
                if stored.get(group) != row:
                    counts[self._store(stored.get(group), row)] += 1
        return counts

    def refresh(self):
        """Compute again the groups whose rows have changed."""
        current = self._watcher.look()
        groups = self._touched_groups(current)
        counts = self._recompute(disjunction(self._test_for(group) for group in groups))
        self._watcher.seen = current
        return counts

    def rebuild(self):
        """Compute all groups again."""
        counts = self._recompute("TRUE")
        self._watcher.advance()
        return counts
