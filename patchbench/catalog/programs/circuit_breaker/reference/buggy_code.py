"""A circuit breaker, with retries and failover built on it."""

from collections import deque

CLOSED = "closed"
OPEN = "open"
HALF_OPEN = "half_open"


class CircuitOpen(Exception):
    """The breaker refused a call; `retry_after` is the cooldown left."""

    def __init__(self, retry_after):
        super().__init__("the circuit is open")
        self.retry_after = retry_after


class CircuitBreaker:
    """Stops calls to a failing service, and lets a few through after a cooldown."""

    def __init__(
        self, clock, window=4, min_calls=2, threshold=0.5, cooldown=10, max_cooldown=60, trials=1
    ):
        if not 1 <= min_calls <= window:
            raise ValueError("min_calls must be between 1 and window")
        if not 0 < threshold <= 1:
            raise ValueError("threshold must be above 0 and at most 1")
        if not 0 < cooldown <= max_cooldown:
            raise ValueError("cooldown must be positive and at most max_cooldown")
        if trials < 1:
            raise ValueError("trials must be at least 1")
        self._clock = clock
        self._min_calls = min_calls
        self._threshold = threshold
        self._base_cooldown = cooldown
        self._max_cooldown = max_cooldown
        self._trials = trials
        self._cooldown = cooldown
        self._state = CLOSED
        self._open_until = None
        self._outcomes = deque(maxlen=window)
        self._admitted = 0
        self._passed = 0
        self._history = []
        self._stats = {"successes": 0, "failures": 0, "rejected": 0}

    def _enter(self, state, when):
        if state != self._state:
            self._history.append((when, state))
        self._state = state
        self._outcomes.clear()
        self._admitted = 0
        self._passed = 0

    def _advance(self):
        now = self._clock()
        if self._state == OPEN and now >= self._open_until:
            self._enter(HALF_OPEN, self._open_until)
        return now

    def _record_closed(self, success):
        self._outcomes.append(success)
        if len(self._outcomes) >= self._min_calls and self.failure_rate() >= self._threshold:
            self.trip()

    def _record_trial(self, success):
        if not success:
            self._cooldown = min(self._cooldown * 2, self._max_cooldown)
            self.trip()
            return
        self._passed += 1
        if self._passed >= self._trials:
            self.reset()

    def state(self):
        """Return "closed", "open" or "half_open", as of now."""
        self._advance()
        return self._state

    def failure_rate(self):
        """Return the failing share of the kept outcomes, 0 if there are none."""
        if not self._outcomes:
            return 0.0
        failures = sum(1 for success in self._outcomes if not success)
        return failures / len(self._outcomes)

    def retry_after(self):
        """Return the seconds of cooldown left, 0 unless the breaker is open."""
        now = self._advance()
        if self._state != OPEN:
            return 0
        return self._open_until - now

    def allow(self):
        """Say whether a request may go ahead; when half open, this takes a trial slot."""
        state = self.state()
        if state == CLOSED:
            return True
        if state == HALF_OPEN and self._admitted < self._trials:
            self._admitted += 1
            return True
        self._stats["rejected"] += 1
        return False

    def record(self, success):
        """Report a request's outcome, which may change the state. Ignored while open."""
        state = self.state()
        if state == OPEN:
            return
        self._stats["successes" if success else "failures"] += 1
        if state == HALF_OPEN:
            self._record_trial(success)
        else:
            self._record_closed(success)

    def trip(self):
        """Open the breaker for the current cooldown, counted from now."""
        now = self._advance()
        self._enter(OPEN, now)
        self._open_until = now + self._cooldown

    def reset(self):
        """Close the breaker, forget its outcomes and restore the original cooldown."""
        now = self._advance()
        self._enter(CLOSED, now)
        self._cooldown = self._base_cooldown

    def call(self, function, *args, ignore=()):
        """Run `function(*args)` and record how it went, or raise CircuitOpen.

        Exceptions are re-raised; those of a type in `ignore` count as successes.
        """
        if not self.allow():
            raise CircuitOpen(self.retry_after())
        try:
            result = function(*args)
        except Exception as error:
            self.record(isinstance(error, ignore))
            raise
        self.record(True)
        return result

    def history(self):
        """List the changes of state so far as (time, new state)."""
        self._advance()
        return list(self._history)

    def stats(self):
        """Return the lifetime counts of successes, failures and rejected requests."""
        return dict(self._stats)


def call_with_retry(breaker, function, attempts, sleep, delay=1):
    """Call through the breaker up to `attempts` times, re-raising the last error.

    Each pause is the longer of the cooldown left and a backoff that doubles from `delay`.
    """
    if attempts < 1:
        raise ValueError("attempts must be at least 1")
    for _ in range(attempts - 1):
        try:
            return breaker.call(function)
        except Exception:
            sleep(max(delay, breaker.retry_after()))
            delay *= 2
    return breaker.call(function)


def failover(routes):
    """Return the first result from (breaker, function) pairs, or raise the last error."""
    if not routes:
        raise ValueError("need at least one route")
    for breaker, function in routes[:-1]:
        try:
            return breaker.call(function)
        except Exception:
            continue
    breaker, function = routes[-1]
    return breaker.call(function)
