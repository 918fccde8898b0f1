"""A row that remembers how it was changed."""

from ..errors import RecordError
from ..toolkit.changes import differing
from ..toolkit.schemas import public_key


class Record:
    """A row of a table, held by a session."""

    def __init__(self, table, stored=None):
        self.source = table
        self.table = table.name
        self.stored = stored
        self.edits = {}
        self.links = {}
        self.state = "new" if stored is None else "stored"

    def __getitem__(self, name):
        self.source.schema.position(name)
        return self.edits[name] if name in self.edits else (self.stored or {}).get(name)

    def __setitem__(self, name, value):
        self.update(**{name: value})

    def update(self, /, **values):
        """Set several columns."""
        self.require_live()
        converted = self.source.converted(values)
        self._protect_key(converted)
        self.edits.update(converted)
        self.links = {
            reference: parent
            for reference, parent in self.links.items()
            if not any(name in converted for name in reference.columns)
        }

    def _protect_key(self, values):
        if self.stored is None:
            return
        for name in differing(self.stored, values):
            if name in self.source.key_names:
                raise RecordError("the key of a stored record cannot change")

    def require_live(self):
        """Refuse a record that was deleted or dropped."""
        if self.state in ("deleted", "gone"):
            raise RecordError(f"the record is {self.state}")

    @property
    def full_key(self):
        """The key under which the row is stored."""
        return self.source.key_of(self.stored)

    @property
    def key(self):
        """The record's primary key."""
        return None if self.stored is None else public_key(self.full_key)

    def to_dict(self):
        """The record's present values."""
        return {name: self[name] for name in self.source.schema.names()}

    def unsaved(self):
        """The values that a commit would write."""
        if self.stored is None:
            return dict(self.edits)
        return {name: self.edits[name] for name in differing(self.stored, self.edits)}

    def changes(self):
        """The old and the new value of each changed column."""
        stored = self.stored or {}
        unsaved = self.unsaved()
        return {
            name: (stored.get(name), unsaved[name])
            for name in self.source.schema.names()
            if name in unsaved
        }

    @property
    def dirty(self):
        """Whether a commit has something to do for the record."""
        if self.state == "stored":
            return bool(self.unsaved() or self.links)
        return self.state != "gone"

    def settle(self, row):
        """Forget all edits and stand for this row, or for none."""
        self.edits = {}
        self.links = {}
        if row is None:
            self.state = "gone"
        else:
            self.stored = row
            self.state = "stored"
