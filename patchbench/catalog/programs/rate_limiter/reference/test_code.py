import pytest
from buggy_code import KeyedLimiter, SlidingWindow, TokenBucket, acquire_all


class Clock:
    now = 100.0

    def __call__(self):
        return self.now


def test_a_burst_is_allowed_up_to_capacity():
    bucket = TokenBucket(3, 1, Clock())
    assert [bucket.try_acquire() for _ in range(4)] == [True, True, True, False]


def test_tokens_return_gradually_and_stop_at_capacity():
    clock = Clock()
    bucket = TokenBucket(10, 2, clock)
    assert bucket.try_acquire(10)
    clock.now += 1.75
    assert [bucket.remaining(), bucket.remaining()] == [3, 3]
    assert bucket.is_idle() is False
    clock.now += 60
    assert bucket.is_idle() is True
    assert bucket.remaining() == 10


def test_a_refusal_spends_nothing():
    clock = Clock()
    for limiter in TokenBucket(5, 1, clock), SlidingWindow(5, 9, clock):
        assert limiter.try_acquire(3) is True
        assert limiter.try_acquire(3) is False
        assert limiter.remaining() == 2


def test_waiting_the_advertised_time_is_enough():
    clock = Clock()
    bucket = TokenBucket(8, 4, clock)
    assert bucket.retry_after(2) == 0
    bucket.try_acquire(8)
    assert bucket.retry_after() == 0.25
    clock.now += 0.5
    assert bucket.retry_after(5) == 0.75
    clock.now += 0.75
    assert bucket.try_acquire(5)


def test_returned_tokens_never_overfill():
    bucket = TokenBucket(6, 1, Clock())
    bucket.try_acquire(5)
    bucket.refund()
    bucket.refund(2)
    assert bucket.remaining() == 4
    bucket.refund(6)
    assert bucket.remaining() == 6


def test_a_new_rate_is_not_retroactive():
    clock = Clock()
    bucket = TokenBucket(20, 3, clock)
    bucket.try_acquire(20)
    clock.now += 2
    bucket.set_rate(1)
    clock.now += 4
    assert bucket.remaining() == 10


def test_a_request_expires_exactly_at_the_window_edge():
    clock = Clock()
    window = SlidingWindow(1, 10, clock)
    assert window.try_acquire()
    clock.now += 9.5
    assert not window.try_acquire()
    assert window.retry_after() == 0.5
    clock.now += 0.5
    assert window.try_acquire()


def test_a_large_request_waits_for_several_to_expire():
    clock = Clock()
    window = SlidingWindow(7, 10, clock)
    for cost in 2, 1, 3:
        window.try_acquire(cost)
        clock.now += 2
    assert [window.retry_after(cost) for cost in range(1, 8)] == [0, 4, 4, 6, 8, 8, 8]
    clock.now += 6
    assert window.remaining() == 4


def test_the_window_clears_when_its_newest_request_does():
    clock = Clock()
    window = SlidingWindow(4, 10, clock)
    assert window.reset_after() == 0
    for _ in range(3):
        window.try_acquire()
        clock.now += 1
    assert (window.reset_after(), window.is_idle()) == (9, False)
    clock.now += 12
    assert (window.reset_after(), window.is_idle()) == (0, True)


def test_combined_limits_charge_all_or_none():
    clock = Clock()
    bucket, window = TokenBucket(4, 2, clock), SlidingWindow(5, 30, clock)
    assert acquire_all([window, bucket], 3) == 0
    assert acquire_all([window, bucket], 3) == 30
    assert acquire_all([window, bucket], 2) == 0.5
    assert (bucket.remaining(), window.remaining()) == (1, 2)
    assert acquire_all([window, bucket]) == 0
    assert window.remaining() == 1


def test_clients_have_separate_allowances():
    keyed = KeyedLimiter(lambda: TokenBucket(2, 1, Clock()), 5)
    assert keyed.try_acquire("a", 2)
    assert [keyed.try_acquire(key) for key in "bba"] == [True, True, False]
    assert keyed.keys() == ["b", "a"]
    assert keyed.stats() == {"allowed": 3, "denied": 1, "evicted": 0}


def test_a_full_table_forgets_the_stalest_client():
    keyed = KeyedLimiter(lambda: SlidingWindow(5, 1, Clock()), 2)
    for key in "abac":
        keyed.try_acquire(key)
    assert keyed.keys() == ["a", "c"]
    assert keyed.stats()["evicted"] == 1


def test_idle_clients_go_before_busy_ones():
    clock = Clock()
    keyed = KeyedLimiter(lambda: TokenBucket(5, 1, clock), 2)
    keyed.try_acquire("busy", 5)
    keyed.try_acquire("quiet")
    clock.now += 2
    keyed.try_acquire("new")
    assert keyed.keys() == ["busy", "new"]
    assert keyed.stats()["evicted"] == 0
    clock.now += 3
    assert keyed.prune() == 2
    assert keyed.keys() == []


def test_impossible_costs_are_rejected():
    bucket, window = TokenBucket(3, 1, Clock()), SlidingWindow(3, 8, Clock())
    for method in (
        bucket.try_acquire,
        bucket.retry_after,
        bucket.refund,
        window.try_acquire,
        window.retry_after,
    ):
        for cost in 0, 4:
            with pytest.raises(ValueError):
                method(cost)


def test_nonsense_settings_are_rejected():
    for kind in TokenBucket, SlidingWindow:
        assert kind(1, 0.5, Clock()).remaining() == 1
        for size, pace in (0, 1), (1, 0):
            with pytest.raises(ValueError):
                kind(size, pace, Clock())
    with pytest.raises(ValueError):
        TokenBucket(1, 1, Clock()).set_rate(0)
    with pytest.raises(ValueError):
        KeyedLimiter(dict, 0)
    assert KeyedLimiter(dict, 1).keys() == []
