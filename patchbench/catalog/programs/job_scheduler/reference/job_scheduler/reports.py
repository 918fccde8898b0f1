"""Read-only views of a scheduler."""


def timeline(scheduler):
    """List ended attempts as (name, start, end, succeeded), by end and then submission."""
    rows = []
    for job in scheduler.graph.jobs.values():
        for start, end, succeeded in job.attempts:
            rows.append((job.name, start, end, succeeded))
    return sorted(rows, key=lambda row: row[2])


def utilisation(scheduler):
    """Return the share of all worker time so far that went into ended attempts."""
    if scheduler.now == 0:
        return 0.0
    busy = sum(end - start for _, start, end, _ in timeline(scheduler))
    return busy / (scheduler.workers * scheduler.now)


def waiting_time(scheduler, name):
    """Return the idle time between a job's submission and its last attempt's end, or None."""
    job = scheduler.graph.jobs[name]
    if not job.attempts:
        return None
    _, last_end, _ = job.attempts[-1]
    return last_end - job.submitted_at - job.duration * len(job.attempts)


def _longest(chains):
    best = (0, [])
    for chain in chains:
        if chain[0] > best[0]:
            best = chain
    return best


def critical_path(scheduler):
    """Return (total duration, names) of the longest dependency chain; the first wins a tie."""
    chains = {}
    for job in scheduler.graph.jobs.values():
        length, names = _longest(chains[name] for name in job.after)
        chains[job.name] = (length + job.duration, names + [job.name])
    return _longest(chains.values())
