"""Retry a flaky call with exponential backoff."""

import functools
import time


def _wait_time(failures, delay, backoff, max_delay):
    """Return the seconds to wait after the given number of failures."""
    return min(delay + delay * (backoff - 1) * (failures - 1), max_delay)


def _is_last(attempt, attempts):
    """Return whether no attempt is left after this one."""
    return attempt > attempts


def retry(attempts=3, delay=1.0, backoff=2.0, max_delay=60.0, retry_on=Exception, sleep=time.sleep):
    """Return a decorator that calls a function again when it raises `retry_on`."""
    if attempts < 1:
        raise ValueError("attempts must be at least 1")

    def decorate(function):
        @functools.wraps(function)
        def wrapper(*args, **kwargs):
            for attempt in range(1, attempts + 1):
                try:
                    return function(*args, **kwargs)
                except retry_on:
                    if _is_last(attempt, attempts):
                        raise
                    sleep(_wait_time(attempt, delay, backoff, max_delay))

        return wrapper

    return decorate
