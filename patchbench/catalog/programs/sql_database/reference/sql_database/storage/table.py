"""Rows and the ordered indexes over them."""

from bisect import bisect_left, bisect_right, insort

from ..operators import row_key


class Index:
    """The row numbers of a table, sorted by the values in a key's columns."""

    def __init__(self, key, positions):
        self.key = key
        self._positions = positions
        self._entries = []

    def _entry(self, number, row):
        return row_key(row[position] for position in self._positions), number

    def add(self, number, row):
        """Enter a row."""
        insort(self._entries, self._entry(number, row))

    def remove(self, number, row):
        """Take out a row that was entered with these values."""
        del self._entries[bisect_left(self._entries, self._entry(number, row))]

    def _edge(self, values, after):
        search = bisect_right if after else bisect_left
        return search(self._entries, row_key(values), key=lambda entry: entry[0][: len(values)])

    def search(self, prefix, limits=()):
        """The numbers, ascending, of the rows whose key starts with `prefix`.

        `limits` holds (operator, value) pairs that the next column must satisfy.
        """
        start = self._edge(prefix, after=False)
        stop = self._edge(prefix, after=True)
        if limits:
            start = self._edge([*prefix, None], after=True)
        for op, value in limits:
            edge = self._edge([*prefix, value], after=op in (">", "<="))
            if op in (">", ">="):
                start = max(start, edge)
            else:
                stop = min(stop, edge)
        return sorted(number for _, number in self._entries[start:stop])


class Table:
    """Numbered rows. Every change is written to a journal; no constraint is checked here."""

    def __init__(self, schema, journal):
        self.schema = schema
        self.indexes = [Index(key, schema.positions(key.columns)) for key in schema.keys]
        self.rows = {}
        self._journal = journal
        self._next_number = 0
        position = schema.serial_position()
        self.next_serial = None if position is None else schema.columns[position].first_serial

    def scan(self):
        """The numbers of all rows, in the order of their insertion."""
        return sorted(self.rows)

    def all_rows(self):
        """All rows, in the order of their insertion."""
        return [self.rows[number] for number in self.scan()]

    def find(self, names, values):
        """The numbers of the rows with these values. NULL matches nothing."""
        if None in values:
            return []
        wanted = dict(zip(names, values, strict=True))
        for index in self.indexes:
            leading = index.key.columns[: len(names)]
            if sorted(leading) == sorted(names):
                return index.search([wanted[name] for name in leading])
        return [
            number for number in self.scan() if self.schema.pick(self.rows[number], names) == values
        ]

    def append(self, row):
        """Add a row at the end and return its number."""
        number = self._next_number
        self._next_number += 1
        self.write(number, row)
        return number

    def write(self, number, row):
        """Set the row with this number; None deletes it."""
        previous = self.rows.get(number)
        serial = self.next_serial
        self._journal.record(lambda: self._revert(number, previous, serial))
        self._put(number, row)
        if row is not None and serial is not None:
            used = row[self.schema.serial_position()]
            if used is not None and used >= serial:
                self.next_serial = used + 1

    def _revert(self, number, row, serial):
        self._put(number, row)
        self.next_serial = serial

    def _put(self, number, row):
        previous = self.rows.pop(number, None)
        if previous is not None:
            for index in self.indexes:
                index.remove(number, previous)
        if row is not None:
            self.rows[number] = row
            for index in self.indexes:
                index.add(number, row)
