"""Time-limited claims on jobs."""

from itertools import count


class LeaseLost(Exception):
    """The lease has run out, has ended or never existed."""


class Leases:
    def __init__(self, timeout):
        self._timeout = timeout
        self._tokens = count(1)
        self._jobs = {}
        self._deadlines = {}

    def grant(self, job, now):
        """Start a lease on a job and return its token."""
        token = next(self._tokens)
        self._jobs[token] = job
        self._deadlines[token] = now + self._timeout
        return token

    def renew(self, token, now):
        """Keep a live lease going."""
        self._check(token, now)
        self._deadlines[token] += self._timeout

    def release(self, token, now):
        """End a live lease and return its job."""
        self._check(token, now)
        return self._remove(token)

    def reap(self, now):
        """Remove the leases that have run out and return their jobs."""
        expired = [token for token, deadline in self._deadlines.items() if deadline <= now]
        return [self._remove(token) for token in expired]

    def _check(self, token, now):
        if token not in self._deadlines or self._deadlines[token] <= now:
            raise LeaseLost(token)

    def _remove(self, token):
        del self._deadlines[token]
        return self._jobs.pop(token)
