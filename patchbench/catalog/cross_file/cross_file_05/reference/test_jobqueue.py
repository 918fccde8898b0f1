import pytest

from jobqueue import Broker, LeaseLost


def broker_with(*jobs):
    broker = Broker(timeout=10, max_attempts=2)
    for job in jobs:
        broker.submit(job)
    return broker


def test_jobs_are_claimed_in_order():
    broker = broker_with("a", "b")
    assert [broker.claim(0)[0], broker.claim(0)[0], broker.claim(0)] == ["a", "b", None]


def test_finished_job_is_not_handed_out_again():
    broker = broker_with("a")
    broker.finish(broker.claim(0)[1], 5)
    assert (broker.claim(100), broker.done) == (None, ["a"])


def test_job_of_a_silent_worker_is_handed_out_again():
    broker = broker_with("a")
    broker.claim(0)
    assert broker.claim(9) is None
    assert broker.claim(10)[0] == "a"


def test_late_worker_cannot_finish():
    broker = broker_with("a")
    _, token = broker.claim(0)
    with pytest.raises(LeaseLost):
        broker.finish(token, 10)


def test_heartbeat_keeps_a_job():
    broker = broker_with("a")
    broker.heartbeat(broker.claim(0)[1], 8)
    assert broker.claim(15) is None


def test_job_returns_one_timeout_after_the_last_heartbeat():
    broker = broker_with("a")
    _, token = broker.claim(0)
    for now in (1, 2, 3):
        broker.heartbeat(token, now)
    assert broker.claim(13) is not None


def test_job_that_keeps_failing_is_set_aside():
    broker = broker_with("a")
    for now in (0, 1):
        broker.fail(broker.claim(now)[1], now)
    assert (broker.claim(2), broker.dead) == (None, ["a"])


def test_job_that_kills_its_workers_is_set_aside():
    broker = broker_with("a")
    broker.claim(0)
    broker.claim(10)
    assert (broker.claim(20), broker.dead) == (None, ["a"])
