from buggy_code import CircuitBreaker, CircuitOpen, call_with_retry, failover


def attempt(function, *args, **kwargs):
    try:
        return function(*args, **kwargs)
    except CircuitOpen:
        return "CircuitOpen"
    except ValueError:
        return "ValueError"
    except TimeoutError:
        return "TimeoutError"


class Clock:
    def __init__(self):
        self.now = 30
        self.pauses = []

    def __call__(self):
        return self.now

    def sleep(self, seconds):
        self.pauses.append(seconds)
        self.now += seconds


def service(*replies):
    pending = list(replies)

    def answer():
        reply = pending.pop(0)
        if reply is None:
            raise TimeoutError
        return reply

    return answer


def play(script, **settings):
    """Run steps: a number waits, "+" and "-" report outcomes, other words name methods."""
    clock = Clock()
    breaker = CircuitBreaker(clock, **settings)
    trace = []
    for step in script.split():
        if step.isdigit():
            clock.now += int(step)
        elif step in ("+", "-"):
            breaker.record(step == "+")
            trace.append((breaker.state(), breaker.failure_rate()))
        elif step in ("trip", "reset"):
            getattr(breaker, step)()
        else:
            trace.append(getattr(breaker, step)())
    return trace


def probe_fresh_breaker():
    return play("state allow allow failure_rate retry_after history stats")


def probe_default_settings():
    return play("+ - retry_after 10 allow allow + + + + + + - -")


def probe_minimum_calls():
    return play("- - - + +", window=6, min_calls=4, threshold=0.75)


def probe_rolling_window():
    return play("- + + + - + - -", window=3, min_calls=3, threshold=0.6)


def probe_cooldown():
    return play(
        "trip 2 retry_after 3 allow state 1 state retry_after trip 9 retry_after", cooldown=6
    )


def probe_trial_slots():
    return play("trip 12 allow allow allow allow + + + allow stats", trials=3)


def probe_repeated_trials():
    return play("trip 10 allow allow allow + + - 25 allow allow allow allow + + +", trials=3)


def probe_growing_cooldown():
    script = "trip" + " 99 - retry_after" * 3 + " 99 + - - retry_after"
    return play(script, cooldown=3, max_cooldown=14), play(script, cooldown=18)


def probe_outcomes_while_open():
    return play("- - + - 4 - retry_after allow stats")


def probe_manual_control():
    return play("- reset failure_rate trip 5 trip retry_after 20 trip 12 reset state history")


def probe_history():
    return play("- - 17 history - 50 + history")


def probe_reports_are_copies():
    breaker = CircuitBreaker(Clock())
    breaker.trip()
    breaker.history().append("x")
    breaker.stats()["failures"] = 9
    return breaker.history(), breaker.stats()


def probe_calls():
    clock = Clock()
    breaker = CircuitBreaker(clock, min_calls=3)
    trace = [breaker.call(pow, 2, 5)] + [attempt(breaker.call, service(None)) for _ in range(3)]
    clock.now += 4
    try:
        trace.append(breaker.call(list))
    except CircuitOpen as refusal:
        trace.append(refusal.retry_after)
    return trace, breaker.stats()


def probe_ignored_errors():
    breaker = CircuitBreaker(Clock(), min_calls=4)
    kinds = [(OSError,), (KeyError, TimeoutError), (KeyError,)]
    return [attempt(breaker.call, service(None), ignore=kind) for kind in kinds], breaker.stats()


def probe_retries():
    results = []
    for attempts in 0, 1, 3, 4, 7:
        clock = Clock()
        breaker = CircuitBreaker(clock, min_calls=3, cooldown=9)
        function = service(None, None, None, "up")
        results.append(
            (attempt(call_with_retry, breaker, function, attempts, clock.sleep), clock.pauses)
        )
    return results


def probe_retry_waits_for_an_open_breaker():
    clock = Clock()
    breaker = CircuitBreaker(clock, cooldown=2)
    breaker.trip()
    return call_with_retry(breaker, service(None, 8), 5, clock.sleep, 1.5), clock.pauses


def probe_failover():
    breakers = [CircuitBreaker(Clock()) for _ in range(3)]
    services = [service("a", None, None), service("b", None, None), service("c", None)]
    routes = list(zip(breakers, services))
    answers = [attempt(failover, routes) for _ in range(5)]
    return answers, [breaker.stats() for breaker in breakers], attempt(failover, [])


def probe_settings():
    choices = {
        "min_calls": (0, 1, 4, 5),
        "threshold": (0, 1, 1.01),
        "cooldown": (0, 0.5, 60, 60.5),
        "trials": (0, 1),
    }
    return {
        name: [attempt(play, "state", **{name: value}) for value in values]
        for name, values in choices.items()
    }
