"""Jobs in submission order, which always puts a job after its dependencies."""

DEAD_ENDS = ("failed", "cancelled", "skipped")


class JobGraph:
    """Jobs by name, with the dependencies between them."""

    def __init__(self):
        self.jobs = {}

    def add(self, job):
        """Add a job; ValueError if its name is taken, KeyError for an unknown dependency."""
        if job.name in self.jobs:
            raise ValueError(f"{job.name} was already submitted")
        for name in job.after:
            if name not in self.jobs:
                raise KeyError(name)
        self.jobs[job.name] = job

    def in_state(self, state):
        """List the jobs in a state, in submission order."""
        return [job for job in self.jobs.values() if job.state == state]

    def unblocked(self):
        """List the pending jobs whose dependencies are all done, in submission order."""
        pending = self.in_state("pending")
        return [
            job for job in pending if all(self.jobs[name].state == "done" for name in job.after)
        ]

    def skip_doomed(self):
        """Skip every pending job that depends on one which can never be done."""
        for job in self.in_state("pending"):
            if any(self.jobs[name].state in DEAD_ENDS for name in job.after):
                job.state = "skipped"
