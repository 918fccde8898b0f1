"""Jobs that wait for a worker."""

from collections import Counter, deque


class Backlog:
    def __init__(self):
        self._waiting = deque()
        self._attempts = Counter()

    def __len__(self):
        return len(self._waiting)

    def push(self, job):
        """Put a job at the back of the queue."""
        self._waiting.append(job)

    def take(self):
        """Remove and return the job at the front, counting one attempt at it."""
        job = self._waiting.popleft()
        self._attempts[job] += 1
        return job

    def attempts(self, job):
        """Return how often a job has been taken."""
        return self._attempts[job]
