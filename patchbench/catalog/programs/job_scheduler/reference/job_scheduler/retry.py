"""When a failed job is tried again."""


class RetryPolicy:
    """Up to `attempts` tries, with pauses that grow from `delay` by `factor`."""

    def __init__(self, attempts=1, delay=1, factor=2, max_delay=60):
        if attempts < 1 or factor < 1:
            raise ValueError("attempts and factor must be at least 1")
        if not 0 <= delay <= max_delay:
            raise ValueError("delay must be between 0 and max_delay")
        self.attempts = attempts
        self.delay = delay
        self.factor = factor
        self.max_delay = max_delay

    def backoff(self, failures):
        """Return the pause after that many failures, at most `max_delay`."""
        return min(self.delay * self.factor ** (failures - 1), self.max_delay)

    def next_start(self, failures, now):
        """Return the earliest time of the next attempt, or None if none is left."""
        if failures >= self.attempts:
            return None
        return now + self.backoff(failures)
