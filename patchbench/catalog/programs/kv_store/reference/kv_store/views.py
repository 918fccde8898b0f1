"""Reading and comparing contents. In a batch of writes, None deletes its key."""


def overlay(data, batches):
    """Return a copy of data with the batches applied in order."""
    result = dict(data)
    for batch in batches:
        result.update(batch)
    return {key: value for key, value in result.items() if value is not None}


def difference(old, new):
    """Return the smallest batch that turns old into new."""
    keys = sorted(old.keys() | new.keys())
    return {key: new.get(key) for key in keys if old.get(key) != new.get(key)}


def select(data, prefix, after, limit):
    """List up to limit (key, value) by key, with the prefix and strictly after a key."""
    keys = sorted(key for key in data if key.startswith(prefix))
    if after is not None:
        keys = [key for key in keys if key > after]
    return [(key, data[key]) for key in keys[:limit]]


class Snapshot:
    """The contents of one committed version."""

    def __init__(self, version, data):
        self.version = version
        self._data = data

    def get(self, key, default=None):
        """Return the key's value in this version, or the default."""
        return self._data.get(key, default)

    def scan(self, prefix="", after=None, limit=None):
        """List up to limit (key, value) by key, with the prefix and strictly after a key."""
        return select(self._data, prefix, after, limit)

    def changes(self, other):
        """Map each differing key to (value here, value in other), with None for absent."""
        batch = difference(self._data, other._data)
        return {key: (self.get(key), value) for key, value in batch.items()}
