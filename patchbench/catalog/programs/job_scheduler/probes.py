from job_scheduler import RetryPolicy, Scheduler, critical_path, timeline, utilisation, waiting_time


def attempt(function, *args, **kwargs):
    try:
        return function(*args, **kwargs)
    except ValueError:
        return "ValueError"
    except KeyError:
        return "KeyError"


STAGES = ["fetch", "lint", "build", "test", "ship"]


def works_on(lucky):
    def action(attempt):
        if attempt != lucky:
            raise RuntimeError

    return action


def pipeline(*workers, **build):
    scheduler = Scheduler(*workers)
    scheduler.submit("fetch", 3)
    scheduler.submit("lint", 7)
    scheduler.submit("build", 4, after=["fetch"], **build)
    scheduler.submit("test", 2, after=["lint", "build"])
    scheduler.submit("ship", 1, after=["test"])
    return scheduler


def states(scheduler):
    return [scheduler.state(name) for name in STAGES]


def outcome(scheduler):
    return scheduler.run(), timeline(scheduler)


def probe_backoff():
    policies = [RetryPolicy(), RetryPolicy(5, 3, 4, 50), RetryPolicy(delay=7, factor=1)]
    return [[policy.backoff(failures) for failures in (1, 2, 3, 4, 8)] for policy in policies]


def probe_settings():
    cases = [(0, 1, 1, 1), (1, 1, 0, 1), (1, -0.5, 1, 1), (1, 3, 1, 2), (1, 2, 1, 2), (1, 0, 1, 2)]
    return [attempt(lambda: RetryPolicy(*case).backoff(1)) for case in cases], [
        attempt(lambda: Scheduler(workers).run()) for workers in (-1, 0, 1)
    ]


def probe_priorities():
    scheduler = Scheduler()
    scheduler.submit("y", 2, -1)
    scheduler.submit("x", 1, 0)
    scheduler.submit("w", 3)
    scheduler.submit("v", 2, 0)
    scheduler.submit("u", 1, 5)
    return outcome(scheduler)


def probe_workers_and_dependencies():
    return outcome(pipeline()), outcome(pipeline(2)), outcome(pipeline(4))


def probe_busy_workers():
    scheduler = Scheduler(3)
    for name, duration in zip("tsrqpo", (6, 2, 4, 4, 0.5, 3)):
        scheduler.submit(name, duration)
    return outcome(scheduler)


def probe_release_times():
    return [outcome(pipeline(priority=4, not_before=time)) for time in (3, 4, 30)]


def probe_retries():
    return outcome(pipeline(2, retry=RetryPolicy(4, 2, 3), action=works_on(3)))


def probe_immediate_retry():
    return outcome(pipeline(priority=1, retry=RetryPolicy(2, 0), action=works_on(2)))


def probe_running_out_of_attempts():
    schedulers = [pipeline(2, retry=retry, action=works_on(4)) for retry in (None, RetryPolicy(3))]
    return [(outcome(scheduler), states(scheduler)) for scheduler in schedulers]


def probe_cancelling():
    scheduler = pipeline()
    scheduler.run(4)
    answers = [scheduler.cancel(name) for name in STAGES]
    return answers, states(scheduler), outcome(scheduler), attempt(scheduler.cancel, "docs")


def probe_submitting_after_a_dead_end():
    scheduler = pipeline()
    scheduler.cancel("test")
    for name in STAGES:
        scheduler.submit("after " + name, 1, after=[name])
    return [scheduler.state("after " + name) for name in STAGES]


def probe_stepping():
    scheduler = pipeline(2)
    return [(attempt(scheduler.run, until), states(scheduler)) for until in (0, 2, 3, 3, 2, 8, 40)]


def probe_utilisation():
    scheduler = pipeline(3)
    trace = []
    for until in 0, 1, 5, 10, 20:
        scheduler.run(until)
        trace.append(utilisation(scheduler))
    return trace


def probe_waiting_times():
    scheduler = pipeline(retry=RetryPolicy(3, 4), action=works_on(3))
    scheduler.run(5)
    scheduler.submit("docs", 2)
    early = [waiting_time(scheduler, name) for name in STAGES]
    scheduler.run()
    return early, [waiting_time(scheduler, name) for name in STAGES + ["docs"]]


def probe_critical_paths():
    scheduler = pipeline()
    trace = [critical_path(Scheduler(2)), critical_path(scheduler)]
    scheduler.submit("audit", 3, after=["build"])
    trace.append(critical_path(scheduler))
    scheduler.submit("sign", 5, after=["fetch", "audit"])
    return trace, critical_path(scheduler)


def probe_bad_submissions():
    scheduler = pipeline()
    cases = [("lint", 2), ("docs", 0), ("docs", -1), ("docs", 2, 0, ["lint", "docs"])]
    return (
        [attempt(scheduler.submit, *case) for case in cases],
        attempt(scheduler.state, "docs"),
        scheduler.run(),
    )
