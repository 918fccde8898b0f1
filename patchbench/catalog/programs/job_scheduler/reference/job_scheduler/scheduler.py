"""The event loop."""

from .graph import JobGraph
from .jobs import Job


class Scheduler:
    """Runs jobs on `workers` workers. `now` is the simulated time."""

    def __init__(self, workers=1):
        if workers < 1:
            raise ValueError("need at least one worker")
        self.workers = workers
        self.now = 0
        self.graph = JobGraph()

    def submit(self, name, duration, priority=0, after=(), not_before=0, retry=None, action=None):
        """Add a job; it is skipped at once if a dependency can never be done."""
        self.graph.add(Job(name, duration, priority, after, not_before, retry, action, self.now))
        self.graph.skip_doomed()

    def state(self, name):
        """Return a job's state; KeyError if it is unknown."""
        return self.graph.jobs[name].state

    def cancel(self, name):
        """Cancel a pending job, skipping those that depend on it; say whether it was pending."""
        job = self.graph.jobs[name]
        if job.state != "pending":
            return False
        job.state = "cancelled"
        self.graph.skip_doomed()
        return True

    def _finish_due(self):
        for job in self.graph.in_state("running"):
            if job.ends_at <= self.now:
                job.finish()
        self.graph.skip_doomed()

    def _start_ready(self):
        free = self.workers - len(self.graph.in_state("running"))
        ready = [job for job in self.graph.unblocked() if job.ready_at <= self.now]
        ready.sort(key=lambda job: -job.priority)
        for job in ready[:free]:
            job.start(self.now)

    def _next_event(self):
        times = [job.ends_at for job in self.graph.in_state("running")]
        times.extend(job.ready_at for job in self.graph.unblocked())
        return min((time for time in times if time > self.now), default=None)

    def run(self, until=None):
        """Simulate up to and including `until`, or to the last event, and return the time."""
        if until is not None and until < self.now:
            raise ValueError("the clock cannot run backwards")
        moment = self.now
        while moment is not None and (until is None or moment <= until):
            self.now = moment
            self._finish_due()
            self._start_ready()
            moment = self._next_event()
        if until is not None:
            self.now = until
        return self.now
