"""One job and its life cycle."""

from .retry import RetryPolicy


class Job:
    """`attempts` holds (start, end, succeeded) for each attempt that has ended."""

    def __init__(self, name, duration, priority, after, ready_at, retry, action, submitted_at):
        if duration <= 0:
            raise ValueError("duration must be positive")
        self.name = name
        self.duration = duration
        self.priority = priority
        self.after = list(after)
        self.ready_at = ready_at
        self.retry = retry or RetryPolicy()
        self.action = action
        self.submitted_at = submitted_at
        self.state = "pending"
        self.started_at = None
        self.ends_at = None
        self.attempts = []

    def start(self, now):
        """Begin an attempt."""
        self.state = "running"
        self.started_at = now
        self.ends_at = now + self.duration

    def _succeeds(self, attempt):
        if self.action is None:
            return True
        try:
            self.action(attempt)
        except Exception:
            return False
        return True

    def finish(self):
        """End the running attempt: the job becomes done, pending again or failed."""
        attempt = len(self.attempts) + 1
        succeeded = self._succeeds(attempt)
        self.attempts.append((self.started_at, self.ends_at, succeeded))
        if succeeded:
            self.state = "done"
            return
        next_start = self.retry.next_start(attempt, self.ends_at)
        if next_start is None:
            self.state = "failed"
        else:
            self.state = "pending"
            self.ready_at = next_start
