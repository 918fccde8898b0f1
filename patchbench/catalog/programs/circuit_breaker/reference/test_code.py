import pytest
from buggy_code import CircuitBreaker, CircuitOpen, call_with_retry, failover


class Clock:
    def __init__(self):
        self.now = 100
        self.pauses = []

    def __call__(self):
        return self.now

    def sleep(self, seconds):
        self.pauses.append(seconds)
        self.now += seconds


def flaky(failures):
    errors = [OSError() for _ in range(failures)]

    def service():
        if errors:
            raise errors.pop()
        return "ok"

    return service


def tripped(**settings):
    clock = Clock()
    breaker = CircuitBreaker(clock, **settings)
    breaker.trip()
    return breaker, clock


def test_a_new_breaker_lets_everything_through():
    breaker = CircuitBreaker(Clock())
    assert breaker.allow() is True
    assert (breaker.state(), breaker.failure_rate(), breaker.retry_after()) == ("closed", 0, 0)


def test_it_opens_once_there_is_enough_evidence():
    breaker = CircuitBreaker(Clock())
    breaker.record(False)
    assert (breaker.state(), breaker.failure_rate()) == ("closed", 1)
    breaker.record(True)
    assert (breaker.state(), breaker.failure_rate()) == ("open", 0)


def test_old_outcomes_leave_the_window():
    breaker = CircuitBreaker(Clock())
    for success in True, True, True, True, False:
        breaker.record(success)
    assert breaker.failure_rate() == 0.25
    breaker.record(False)
    assert breaker.state() == "open"


def test_the_cooldown_ends_exactly_on_time():
    breaker, clock = tripped()
    clock.now += 9
    assert breaker.allow() is False
    assert breaker.retry_after() == 1
    clock.now += 1
    assert breaker.state() == "half_open"


def test_only_a_few_trials_are_admitted():
    breaker, clock = tripped(trials=2)
    clock.now += 15
    assert breaker.retry_after() == 0
    assert [breaker.allow() for _ in range(3)] == [True, True, False]
    breaker.record(True)
    assert breaker.state() == "half_open"
    breaker.record(True)
    assert breaker.state() == "closed"


def test_each_round_of_trials_starts_afresh():
    breaker, clock = tripped(trials=2)
    clock.now += 10
    for success in True, False:
        breaker.allow()
        breaker.record(success)
    clock.now += 20
    assert [breaker.allow() for _ in range(3)] == [True, True, False]
    breaker.record(True)
    assert breaker.state() == "half_open"


def test_failed_trials_double_the_cooldown_until_recovery():
    breaker, clock = tripped()
    for expected in 20, 40, 60:
        clock.now += breaker.retry_after()
        breaker.record(False)
        assert breaker.retry_after() == expected
    clock.now += 60
    breaker.record(True)
    breaker.trip()
    assert breaker.retry_after() == 10


def test_late_outcomes_are_ignored_while_open():
    breaker, _ = tripped()
    breaker.record(False)
    breaker.stats().clear()
    assert breaker.stats() == {"successes": 0, "failures": 0, "rejected": 0}


def test_changes_are_logged_when_they_happened():
    breaker, clock = tripped()
    clock.now += 4
    breaker.trip()
    clock.now += 30
    breaker.history().clear()
    breaker.reset()
    breaker.reset()
    breaker.trip()
    clock.now += 11
    assert breaker.history() == [
        (100, "open"),
        (114, "half_open"),
        (134, "closed"),
        (134, "open"),
        (144, "half_open"),
    ]


def test_a_refused_call_says_how_long_to_wait():
    breaker = CircuitBreaker(Clock(), cooldown=7)
    assert breaker.call(int, "12") == 12
    with pytest.raises(ValueError):
        breaker.call(int, "x")
    with pytest.raises(CircuitOpen) as caught:
        breaker.call(int, "3")
    assert caught.value.retry_after == 7
    assert breaker.stats() == {"successes": 1, "failures": 1, "rejected": 1}


def test_expected_errors_count_as_successes():
    breaker = CircuitBreaker(Clock())
    with pytest.raises(ValueError):
        breaker.call(int, "x", ignore=(ValueError,))
    assert breaker.stats() == {"successes": 1, "failures": 0, "rejected": 0}


def test_retries_back_off_and_wait_out_the_cooldown():
    clock = Clock()
    breaker = CircuitBreaker(clock, min_calls=4)
    assert call_with_retry(breaker, flaky(4), 9, clock.sleep) == "ok"
    assert clock.pauses == [1, 2, 4, 10]


def test_there_is_no_pause_after_the_last_attempt():
    clock = Clock()
    with pytest.raises(OSError):
        call_with_retry(CircuitBreaker(clock), flaky(2), 2, clock.sleep, delay=3)
    assert clock.pauses == [3]
    assert call_with_retry(CircuitBreaker(clock), flaky(0), 1, clock.sleep) == "ok"


def test_the_first_healthy_route_answers():
    down, clock = tripped()
    up = CircuitBreaker(clock, min_calls=4)
    assert failover([(down, int), (up, flaky(1)), (up, str), (up, list)]) == ""
    assert failover([(down, int), (down, str), (up, list)]) == []
    with pytest.raises(CircuitOpen):
        failover([(up, flaky(1)), (down, int)])
    assert down.stats()["rejected"] == 4


def test_extreme_settings_are_accepted():
    breaker = CircuitBreaker(
        Clock(), window=1, min_calls=1, threshold=1, cooldown=1, max_cooldown=1
    )
    breaker.record(False)
    assert breaker.retry_after() == 1


def test_nonsense_settings_are_rejected():
    for name, value in (
        ("min_calls", 0),
        ("min_calls", 5),
        ("threshold", 0),
        ("threshold", 1.5),
        ("cooldown", 0),
        ("cooldown", 61),
        ("trials", 0),
    ):
        with pytest.raises(ValueError):
            CircuitBreaker(Clock(), **{name: value})
    with pytest.raises(ValueError):
        call_with_retry(CircuitBreaker(Clock()), int, 0, print)
    with pytest.raises(ValueError):
        failover([])
