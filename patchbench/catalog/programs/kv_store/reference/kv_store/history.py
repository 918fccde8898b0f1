"""Committed versions: the oldest one whole, and a batch for each one after it."""

from .views import difference, overlay


class History:
    """Every version from oldest to latest; current holds the latest contents."""

    def __init__(self, oldest=0, data=()):
        self._oldest = oldest
        self._base = dict(data)
        self._batches = []
        self.current = dict(data)

    @property
    def latest(self):
        """The number of the newest version."""
        return self._oldest + len(self._batches)

    def append(self, batch):
        """Make a batch the next version."""
        self._batches.append(batch)
        self.current = overlay(self.current, [batch])

    def commit(self, writes):
        """Make a version of the writes that change something, if any do."""
        batch = difference(self.current, overlay(self.current, [writes]))
        if batch:
            self.append(batch)

    def contents(self, version):
        """Return a copy of a version's contents; ValueError if it is not kept."""
        if not self._oldest <= version <= self.latest:
            raise ValueError(f"version {version} is not available")
        return overlay(self._base, self._batches[: version - self._oldest])

    def compact(self, version):
        """Forget all versions before this one."""
        self._base = self.contents(version)
        del self._batches[: version - self._oldest]
        self._oldest = version

    def records(self):
        """List (version, batch), starting with the oldest contents unless those are version 0."""
        records = list(enumerate(self._batches, self._oldest + 1))
        if self._oldest > 0:
            records.insert(0, (self._oldest, self._base))
        return records
