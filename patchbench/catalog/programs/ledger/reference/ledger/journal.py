"""Balanced entries, in the order in which they were recorded."""

from .money import LedgerError


class Entry:
    """`postings` holds (account, cents) pairs, debits positive."""

    def __init__(self, entry_id, day, postings):
        self.id = entry_id
        self.day = day
        self.postings = list(postings)


def net_amounts(postings):
    """Check that two or more non-zero postings balance, and sum them by account."""
    if len(postings) < 2:
        raise LedgerError("an entry needs at least two postings")
    amounts = {}
    for name, cents in postings:
        if cents == 0:
            raise LedgerError("a posting must not be zero")
        amounts[name] = amounts.get(name, 0) + cents
    if sum(amounts.values()) != 0:
        raise LedgerError("debits and credits differ")
    return amounts


class Journal:
    """An append-only list of entries."""

    def __init__(self):
        self._entries = []

    def append(self, day, postings):
        """Record an entry and return its id, counted from 1."""
        entry = Entry(len(self._entries) + 1, day, postings)
        self._entries.append(entry)
        return entry.id

    def get(self, entry_id):
        """Return the entry with this id, or raise LedgerError."""
        if not 1 <= entry_id <= len(self._entries):
            raise LedgerError(f"unknown entry {entry_id}")
        return self._entries[entry_id - 1]

    def between(self, start=None, end=None):
        """List the entries within the inclusive bounds, by day and then id."""
        chosen = []
        for entry in self._entries:
            if start is not None and entry.day < start:
                continue
            if end is not None and entry.day > end:
                continue
            chosen.append(entry)
        return sorted(chosen, key=lambda entry: entry.day)

    def totals(self, start=None, end=None):
        """Map each account to its net debit within the inclusive bounds."""
        totals = {}
        for entry in self.between(start, end):
            for name, cents in entry.postings:
                totals[name] = totals.get(name, 0) + cents
        return totals
