"""Token-bucket and sliding-window rate limiters."""

from collections import deque


def _check_cost(cost, most):
    if cost < 1 or cost > most:
        raise ValueError(f"cost must be between 1 and {most}")


class TokenBucket:
    """Starts with `capacity` tokens and regains `rate` of them a second."""

    def __init__(self, capacity, rate, clock):
        if capacity < 1 or rate <= 0:
            raise ValueError("capacity must be at least 1 and rate positive")
        self.capacity = capacity
        self.rate = rate
        self._clock = clock
        self._tokens = capacity
        self._updated = clock()

    def _refill(self):
        now = self._clock()
        earned = (now - self._updated) * self.rate
        self._tokens = min(self.capacity, self._tokens + earned)
        self._updated = now

    def try_acquire(self, cost=1):
        """Spend `cost` tokens if that many are there, and say whether they were."""
        _check_cost(cost, self.capacity)
        self._refill()
        if self._tokens < cost:
            return False
        self._tokens -= cost
        return True

    def retry_after(self, cost=1):
        """Return the seconds until `cost` tokens are there, 0 if they are now."""
        _check_cost(cost, self.capacity)
        self._refill()
        missing = cost - self._tokens
        return max(0.0, missing / self.rate)

    def remaining(self):
        """Return the number of whole tokens available now."""
        self._refill()
        return int(self._tokens)

    def is_idle(self):
        """Say whether the bucket is full."""
        self._refill()
        return self._tokens >= self.capacity

    def refund(self, cost=1):
        """Give back `cost` tokens, never going past the capacity."""
        _check_cost(cost, self.capacity)
        self._tokens = min(self.capacity, self._tokens + cost)

    def set_rate(self, rate):
        """Change the rate from now on; time already passed earns at the old rate."""
        if rate <= 0:
            raise ValueError("rate must be positive")
        self._refill()
        self.rate = rate


class SlidingWindow:
    """Allows at most `limit` units in any `window` seconds."""

    def __init__(self, limit, window, clock):
        if limit < 1 or window <= 0:
            raise ValueError("limit must be at least 1 and window positive")
        self.limit = limit
        self.window = window
        self._clock = clock
        self._events = deque()
        self._used = 0

    def _expire(self):
        now = self._clock()
        while self._events and self._events[0][0] <= now:
            _, cost = self._events.popleft()
            self._used -= cost
        return now

    def try_acquire(self, cost=1):
        """Record a request of `cost` units if it fits, and say whether it did."""
        _check_cost(cost, self.limit)
        now = self._expire()
        if self._used + cost > self.limit:
            return False
        self._events.append((now + self.window, cost))
        self._used += cost
        return True

    def retry_after(self, cost=1):
        """Return the seconds until enough requests expire for `cost` to fit."""
        _check_cost(cost, self.limit)
        now = self._expire()
        excess = self._used + cost - self.limit
        wait = 0.0
        for expires, spent in self._events:
            if excess <= 0:
                break
            excess -= spent
            wait = expires - now
        return wait

    def remaining(self):
        """Return the units available now."""
        self._expire()
        return self.limit - self._used

    def is_idle(self):
        """Say whether no request counts any more."""
        return self.remaining() == self.limit

    def reset_after(self):
        """Return the seconds until the newest request expires, 0 when idle."""
        now = self._expire()
        if not self._events:
            return 0.0
        return self._events[-1][0] - now


def acquire_all(limiters, cost=1):
    """Charge every limiter and return 0, or charge none and return the longest wait."""
    wait = 0.0
    for limiter in limiters:
        wait = max(wait, limiter.retry_after(cost))
    if wait > 0:
        return wait
    for limiter in limiters:
        limiter.try_acquire(cost)
    return 0.0


class KeyedLimiter:
    """One limiter per key, for at most `max_keys` keys."""

    def __init__(self, factory, max_keys):
        if max_keys < 1:
            raise ValueError("max_keys must be at least 1")
        self._factory = factory
        self._max_keys = max_keys
        self._limiters = {}
        self._allowed = 0
        self._denied = 0
        self._evicted = 0

    def _make_room(self):
        if len(self._limiters) < self._max_keys:
            return
        if self.prune() == 0:
            oldest = next(iter(self._limiters))
            del self._limiters[oldest]
            self._evicted += 1

    def try_acquire(self, key, cost=1):
        """Charge the key's limiter, making one if needed, and mark the key as just used."""
        limiter = self._limiters.pop(key, None)
        if limiter is None:
            self._make_room()
            limiter = self._factory()
        self._limiters[key] = limiter
        allowed = limiter.try_acquire(cost)
        if allowed:
            self._allowed += 1
        else:
            self._denied += 1
        return allowed

    def keys(self):
        """List the keys, least recently used first."""
        return list(self._limiters)

    def prune(self):
        """Drop the keys whose limiter is idle, and return how many there were."""
        idle = [key for key, limiter in self._limiters.items() if limiter.is_idle()]
        for key in idle:
            del self._limiters[key]
        return len(idle)

    def stats(self):
        """Return the counts of allowed requests, denied requests and evicted keys."""
        return {"allowed": self._allowed, "denied": self._denied, "evicted": self._evicted}
