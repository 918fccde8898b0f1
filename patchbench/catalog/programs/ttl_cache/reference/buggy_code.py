"""A least-recently-used cache with weights, expiry and statistics."""

from collections import OrderedDict

_MISSING = object()
_COUNTERS = ("hits", "misses", "evicted", "expired")


def _require_positive(name, value):
    if value is not None and value <= 0:
        raise ValueError(f"{name} must be positive")


class _Entry:
    def __init__(self, value, weight, ttl, sliding):
        self.value = value
        self.weight = weight
        self.ttl = ttl
        self.sliding = sliding
        self.deadline = None

    def restart(self, now):
        """Count the time to live from now."""
        if self.ttl is not None:
            self.deadline = now + self.ttl

    def is_expired(self, now):
        """Tell whether the deadline has been reached."""
        return self.deadline is not None and now >= self.deadline


class Cache:
    """Holds entries up to a total weight, each until its deadline."""

    def __init__(self, capacity, clock, default_ttl=None, on_remove=None):
        _require_positive("capacity", capacity)
        _require_positive("ttl", default_ttl)
        self._capacity = capacity
        self._clock = clock
        self._default_ttl = default_ttl
        self._on_remove = on_remove
        self._entries = OrderedDict()
        self._weight = 0
        self._counts = dict.fromkeys(_COUNTERS, 0)

    def _remove(self, key, reason):
        entry = self._entries.pop(key)
        self._weight -= entry.weight
        if reason in self._counts:
            self._counts[reason] += 1
        if self._on_remove is not None:
            self._on_remove(key, entry.value, reason)

    def _expire(self):
        now = self._clock()
        due = [key for key, entry in self._entries.items() if entry.is_expired(now)]
        for key in sorted(due, key=lambda key: self._entries[key].deadline):
            self._remove(key, "expired")

    def _find(self, key):
        self._expire()
        return self._entries.get(key)

    def _evict_down_to(self, limit):
        while self._weight > limit:
            self._remove(next(iter(self._entries)), "evicted")

    def __len__(self):
        return len(self.keys())

    def __contains__(self, key):
        return self._find(key) is not None

    def keys(self):
        """List the live keys, least recently used first."""
        self._expire()
        return list(self._entries)

    def put(self, key, value, ttl=None, weight=1, sliding=False):
        """Store an entry as most recent, replacing the old one and evicting to make room."""
        _require_positive("ttl", ttl)
        _require_positive("weight", weight)
        if weight > self._capacity:
            raise ValueError("the entry is heavier than the whole cache")
        if key in self:
            self._remove(key, "replaced")
        self._evict_down_to(self._capacity - weight)
        entry = _Entry(value, weight, self._default_ttl if ttl is None else ttl, sliding)
        entry.restart(self._clock())
        self._entries[key] = entry
        self._weight += weight

    def get(self, key, default=None):
        """Look a key up, counting a hit or miss; a hit renews recency and a sliding ttl."""
        entry = self._find(key)
        if entry is None:
            self._counts["misses"] += 1
            return default
        self._counts["hits"] += 1
        self._entries.move_to_end(key)
        if entry.sliding:
            entry.restart(self._clock())
        return entry.value

    def get_or_load(self, key, loader, ttl=None, weight=1):
        """Like get, but on a miss store and return loader(key)."""
        _require_positive("ttl", ttl)
        _require_positive("weight", weight)
        value = self.get(key, _MISSING)
        if value is _MISSING:
            value = loader(key)
            self.put(key, value, ttl, weight)
        return value

    def peek(self, key, default=None):
        """Look a key up without counting it as a use."""
        entry = self._find(key)
        return default if entry is None else entry.value

    def remaining(self, key):
        """Return the time left, or None if unlimited; KeyError if the key is absent."""
        entry = self._find(key)
        if entry is None:
            raise KeyError(key)
        if entry.deadline is None:
            return None
        return entry.deadline - self._clock()

    def touch(self, key, ttl=None):
        """Restart the entry's ttl, replacing it if given; return whether the key was present."""
        _require_positive("ttl", ttl)
        entry = self._find(key)
        if entry is None:
            return False
        if ttl is not None:
            entry.ttl = ttl
        entry.restart(self._clock())
        return True

    def delete(self, key):
        """Remove an entry; return whether it was present."""
        if key not in self:
            return False
        self._remove(key, "deleted")
        return True

    def delete_where(self, predicate):
        """Delete entries where predicate(key, value) holds, oldest first; return how many."""
        doomed = [key for key in self.keys() if predicate(key, self._entries[key].value)]
        for key in doomed:
            self._remove(key, "deleted")
        return len(doomed)

    def resize(self, capacity):
        """Change the capacity, evicting the least recently used until the rest fits."""
        _require_positive("capacity", capacity)
        self._expire()
        self._capacity = capacity
        self._evict_down_to(capacity)

    def stats(self):
        """Return hits, misses, evicted, expired, weight and hit_rate."""
        self._expire()
        hits = self._counts["hits"]
        lookups = hits + self._counts["misses"]
        hit_rate = hits / lookups if lookups else 0.0
        return {**self._counts, "weight": self._weight, "hit_rate": hit_rate}

    def reset_stats(self):
        """Zero the counters, after removing whatever has expired."""
        self._expire()
        self._counts = dict.fromkeys(_COUNTERS, 0)
