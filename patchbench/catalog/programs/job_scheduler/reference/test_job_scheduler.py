import pytest
from job_scheduler import RetryPolicy, Scheduler, critical_path, timeline, utilisation, waiting_time


def fails(times):
    def action(attempt):
        if attempt <= times:
            raise OSError

    return action


def starts(scheduler):
    scheduler.run()
    return {name: start for name, start, _, _ in timeline(scheduler)}


def test_pauses_grow_up_to_a_cap():
    assert [RetryPolicy().backoff(n) for n in (1, 2, 3, 7)] == [1, 2, 4, 60]
    assert [RetryPolicy(4, 2, 3, 20).backoff(n) for n in (1, 2, 3, 4)] == [2, 6, 18, 20]
    assert RetryPolicy(1, 0, 1, 0).backoff(2) == 0


def test_urgent_jobs_go_first_and_ties_keep_their_order():
    scheduler = Scheduler()
    scheduler.submit("low", 1, priority=-1)
    scheduler.submit("z", 2)
    scheduler.submit("a", 3, priority=0)
    scheduler.submit("high", 4, priority=1)
    assert starts(scheduler) == {"high": 0, "z": 4, "a": 6, "low": 9}


def test_workers_share_the_load():
    scheduler = Scheduler(2)
    for name, duration in ("c", 5), ("b", 2), ("a", 3), ("d", 1):
        scheduler.submit(name, duration)
    assert scheduler.run() == 6
    assert timeline(scheduler) == [
        ("b", 0, 2, True),
        ("c", 0, 5, True),
        ("a", 2, 5, True),
        ("d", 5, 6, True),
    ]


def test_a_job_waits_for_all_its_dependencies():
    scheduler = Scheduler(3)
    scheduler.submit("a", 2)
    scheduler.submit("b", 5)
    scheduler.submit("c", 1, after=["a", "b"])
    assert starts(scheduler) == {"a": 0, "b": 0, "c": 5}


def test_a_late_urgent_job_does_not_interrupt():
    scheduler = Scheduler()
    scheduler.submit("urgent", 1, priority=9, not_before=2)
    scheduler.submit("slow", 4)
    scheduler.submit("night", 1, not_before=20)
    assert starts(scheduler) == {"slow": 0, "urgent": 4, "night": 20}


def test_failures_are_retried_after_a_pause():
    scheduler = Scheduler()
    scheduler.submit("a", 2, retry=RetryPolicy(3, delay=5), action=fails(2))
    scheduler.run()
    assert timeline(scheduler) == [("a", 0, 2, False), ("a", 7, 9, False), ("a", 19, 21, True)]
    assert scheduler.state("a") == "done"


def test_attempts_run_out():
    scheduler = Scheduler(2)
    scheduler.submit("once", 1, action=fails(1))
    scheduler.submit("twice", 1, retry=RetryPolicy(2), action=fails(2))
    assert scheduler.run() == 3
    assert [scheduler.state("once"), scheduler.state("twice")] == ["failed", "failed"]


def test_a_failure_skips_everything_downstream():
    scheduler = Scheduler()
    scheduler.submit("ok", 1)
    scheduler.submit("a", 1, action=fails(1))
    scheduler.submit("b", 1, after=["ok", "a"])
    scheduler.submit("c", 1, after=["b"])
    scheduler.run()
    assert [scheduler.state(name) for name in "bc"] == ["skipped", "skipped"]
    scheduler.submit("d", 1, after=["c"])
    assert scheduler.state("d") == "skipped"


def test_only_pending_jobs_can_be_cancelled():
    scheduler = Scheduler()
    scheduler.submit("a", 3)
    scheduler.submit("b", 3)
    scheduler.submit("c", 3, after=["b"])
    scheduler.run(until=0)
    assert [scheduler.cancel(name) for name in "abb"] == [False, True, False]
    assert [scheduler.state(name) for name in "abc"] == ["running", "cancelled", "skipped"]


def test_the_clock_can_be_stopped_and_resumed():
    scheduler = Scheduler()
    scheduler.submit("a", 4)
    scheduler.submit("b", 4)
    assert scheduler.run(until=3) == 3
    assert [scheduler.state(name) for name in "ab"] == ["running", "pending"]
    scheduler.run(until=4)
    assert [scheduler.state(name) for name in "ab"] == ["done", "running"]
    assert scheduler.run(until=50) == 50
    with pytest.raises(ValueError):
        scheduler.run(until=49)


def test_idle_workers_lower_the_load():
    scheduler = Scheduler(2)
    assert utilisation(scheduler) == 0
    scheduler.submit("a", 3, not_before=1)
    scheduler.run()
    assert utilisation(scheduler) == 0.375


def test_waiting_counts_from_submission_and_includes_pauses():
    scheduler = Scheduler()
    scheduler.run(until=10)
    scheduler.submit("a", 3, not_before=12, retry=RetryPolicy(3), action=fails(2))
    assert waiting_time(scheduler, "a") is None
    scheduler.run()
    assert waiting_time(scheduler, "a") == 5


def test_the_longest_chain_is_found():
    scheduler = Scheduler()
    assert critical_path(scheduler) == (0, [])
    scheduler.submit("a", 1)
    scheduler.submit("b", 4)
    scheduler.submit("c", 3, after=["a"])
    scheduler.submit("d", 2, after=["a", "c", "b"])
    scheduler.submit("e", 6)
    assert critical_path(scheduler) == (6, ["a", "c", "d"])


def test_bad_submissions_leave_no_job_behind():
    scheduler = Scheduler()
    scheduler.submit("a", 1)
    for name, duration in ("a", 1), ("b", 0):
        with pytest.raises(ValueError):
            scheduler.submit(name, duration)
    with pytest.raises(KeyError):
        scheduler.submit("b", 1, after=["b"])
    with pytest.raises(KeyError):
        scheduler.state("b")


def test_nonsense_settings_are_rejected():
    for settings in {"attempts": 0}, {"factor": 0.5}, {"delay": -1}, {"delay": 61}:
        with pytest.raises(ValueError):
            RetryPolicy(**settings)
    with pytest.raises(ValueError):
        Scheduler(0)
