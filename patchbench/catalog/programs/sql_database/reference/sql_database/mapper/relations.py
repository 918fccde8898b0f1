"""Following foreign keys between records."""

from ..errors import BindError, RecordError
from ..toolkit.schemas import pick, schema_of
from ..toolkit.sqltext import as_names


def find_reference(db, child, parent, via):
    """The one foreign key that leads from a table to another."""
    found = [
        reference
        for reference in schema_of(db, child).foreign_keys
        if reference.parent == parent and (via is None or reference.columns == as_names(via))
    ]
    if len(found) != 1:
        raise BindError(f"{len(found)} foreign keys lead from {child} to {parent}")
    return found[0]


def _refers_to(child, reference, parent):
    if reference in child.links:
        return child.links[reference] is parent
    values = pick(child, reference.columns)
    return None not in values and values == pick(parent, reference.parent_columns)


def _first_live(records):
    return next((record for record in records if record.state in ("new", "stored")), None)


class Navigator:
    """The part of a session that moves between related records."""

    def _candidates(self, table, names, values):
        stored = [self._adopt(table, row) for row in self._table(table).having(names, values)]
        held = [record for record in self._records if record.table == table]
        return list(dict.fromkeys(stored + held))

    def parent(self, record, table, *, via=None):
        """The record that another one refers to."""
        self._require_own(record)
        reference = find_reference(self._db, record.table, table, via)
        values = pick(record, reference.columns)
        candidates = self._candidates(table, reference.parent_columns, values)
        return _first_live(other for other in candidates if _refers_to(record, reference, other))

    def children(self, record, table, *, via=None, order_by=()):
        """The records that refer to one."""
        self._require_own(record)
        reference = find_reference(self._db, table, record.table, via)
        values = pick(record, reference.parent_columns)
        found = [
            child
            for child in self._candidates(table, reference.columns, values)
            if child.state in ("new", "stored") and _refers_to(child, reference, record)
        ]
        return self._sorted(table, found, order_by)

    def related(self, record, table, *, through):
        """The records that a linking table pairs with one."""
        partners = [self.parent(link, table) for link in self.children(record, through)]
        return [partner for partner in dict.fromkeys(partners) if partner is not None]

    def ancestors(self, record, *, via=None):
        """The chain of records above one in its own table."""
        chain = [record]
        while True:
            above = self.parent(chain[-1], record.table, via=via)
            if above is None or above in chain:
                return chain[1:]
            chain.append(above)

    def descendants(self, record, *, via=None):
        """All records below one in its own table."""
        found = [record]
        for current in found:
            below = self.children(current, record.table, via=via)
            found += [child for child in below if child not in found]
        return found[1:]

    def link(self, child, parent, *, via=None):
        """Make one record refer to another, even before that has a key."""
        for record in (child, parent):
            self._require_own(record)
            record.require_live()
        reference = find_reference(self._db, child.table, parent.table, via)
        if parent.state == "new":
            if child.stored and any(name in child.source.key_names for name in reference.columns):
                raise RecordError("the key of a stored record cannot change")
            child.links[reference] = parent
        else:
            values = pick(parent, reference.parent_columns)
            child.update(**dict(zip(reference.columns, values, strict=True)))

    def unlink(self, child, table, *, via=None):
        """Make a record refer to nothing."""
        self._require_own(child)
        reference = find_reference(self._db, child.table, table, via)
        child.update(**dict.fromkeys(reference.columns))
