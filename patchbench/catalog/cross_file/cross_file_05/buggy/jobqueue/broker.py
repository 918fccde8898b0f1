"""Hand jobs to workers and track what becomes of them."""

from jobqueue.backlog import Backlog
from jobqueue.leases import Leases


class Broker:
    def __init__(self, timeout, max_attempts):
        self._backlog = Backlog()
        self._leases = Leases(timeout)
        self._max_attempts = max_attempts
        self.done = []
        self.dead = []

    def submit(self, job):
        """Queue a new job."""
        self._backlog.push(job)

    def claim(self, now):
        """Return the next job and its lease token, or None."""
        for job in self._leases.reap(now):
            self._backlog.push(job)
        if not self._backlog:
            return None
        job = self._backlog.take()
        return job, self._leases.grant(job, now)

    def heartbeat(self, token, now):
        """Report that a job is still being worked on."""
        self._leases.renew(token, now)

    def finish(self, token, now):
        """Report that a job succeeded."""
        self.done.append(self._leases.release(token, now))

    def fail(self, token, now):
        """Report that a job failed."""
        self._retry(self._leases.release(token, now))

    def _retry(self, job):
        if self._backlog.attempts(job) >= self._max_attempts:
            self.dead.append(job)
        else:
            self._backlog.push(job)
