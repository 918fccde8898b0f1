import pytest

from buggy_code import retry


def flaky(failures, error=ConnectionError):
    calls = []

    def fetch():
        calls.append(None)
        if len(calls) <= failures:
            raise error(len(calls))
        return "ok"

    return fetch, calls


def test_success_needs_no_wait():
    waits = []
    fetch, calls = flaky(0)
    assert retry(sleep=waits.append)(fetch)() == "ok"
    assert (len(calls), waits) == (1, [])


def test_recovers_after_one_failure():
    waits = []
    fetch, _ = flaky(1)
    assert retry(delay=0.5, sleep=waits.append)(fetch)() == "ok"
    assert waits == [0.5]


def test_waits_double():
    waits = []
    fetch, _ = flaky(4)
    retry(attempts=5, delay=1, backoff=2, sleep=waits.append)(fetch)()
    assert waits == [1, 2, 4, 8]


def test_waits_are_capped():
    waits = []
    fetch, _ = flaky(3)
    retry(attempts=4, delay=10, backoff=3, max_delay=25, sleep=waits.append)(fetch)()
    assert waits == [10, 25, 25]


def test_error_reaches_the_caller_when_every_attempt_fails():
    fetch, calls = flaky(10)
    with pytest.raises(ConnectionError):
        retry(attempts=3, sleep=[].append)(fetch)()
    assert len(calls) == 3


def test_no_wait_after_the_last_attempt():
    waits = []
    fetch, _ = flaky(10)
    with pytest.raises(ConnectionError):
        retry(attempts=2, delay=1, sleep=waits.append)(fetch)()
    assert waits == [1]


def test_other_errors_are_not_retried():
    fetch, calls = flaky(1, KeyError)
    with pytest.raises(KeyError):
        retry(retry_on=ConnectionError, sleep=[].append)(fetch)()
    assert len(calls) == 1


def test_arguments_are_passed_on():
    add = retry(sleep=[].append)(lambda a, b: a + b)
    assert add(2, b=3) == 5
