"""Rebuild the data after a restart."""


class Snapshot:
    """A copy of the data as it stood at one point in the journal."""

    def __init__(self, sequence, data):
        self.sequence = sequence
        self.data = dict(data)


def apply(data, operation, key, value):
    """Carry out one write on a dict."""
    if operation == "set":
        data[key] = value
    elif operation == "add":
        data[key] = data.get(key, 0) + value
    else:
        del data[key]


def rebuild(snapshot, journal):
    """Return the data that a snapshot and a journal stand for."""
    if snapshot is None:
        snapshot = Snapshot(0, {})
    data = dict(snapshot.data)
    for record in journal.after(snapshot.sequence - 1):
        apply(data, record.operation, record.key, record.value)
    return data
