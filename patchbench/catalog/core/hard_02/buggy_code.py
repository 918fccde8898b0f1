"""A cache that evicts its least recently used entry."""

from collections import OrderedDict


class LRUCache:
    def __init__(self, capacity):
        if capacity < 1:
            raise ValueError("capacity must be at least 1")
        self.capacity = capacity
        self._entries = OrderedDict()

    def __len__(self):
        return len(self._entries)

    def __contains__(self, key):
        return key in self._entries

    def get(self, key, default=None):
        """Return the value stored under a key, or the default."""
        if key not in self._entries:
            return default
        self._entries.move_to_end(key, last=False)
        return self._entries[key]

    def put(self, key, value):
        """Store a value, making room for it if need be."""
        if len(self._entries) >= self.capacity:
            self._entries.popitem()
        self._entries[key] = value
