"""The numbered record of writes."""

from collections import namedtuple

Record = namedtuple("Record", "sequence operation key value")
OPERATIONS = ("set", "add", "delete")


class Journal:
    def __init__(self):
        self._records = []
        self._discarded = 0

    def __len__(self):
        return len(self._records)

    @property
    def last_sequence(self):
        """The latest sequence number given out, or 0."""
        return self._discarded + len(self._records)

    def append(self, operation, key, value=None):
        """Record a write and return its sequence number."""
        if operation not in OPERATIONS:
            raise ValueError(f"unknown operation {operation}")
        self._records.append(Record(self.last_sequence + 1, operation, key, value))
        return self.last_sequence

    def after(self, sequence):
        """Return the kept records with a greater sequence number, oldest first."""
        return [record for record in self._records if record.sequence > sequence]

    def discard_through(self, sequence):
        """Drop the records up to and including a sequence number."""
        kept = self.after(sequence)
        self._discarded += len(self._records) - len(kept)
        self._records = kept
