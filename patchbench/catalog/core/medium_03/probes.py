from buggy_code import retry


def play(script, calls=1, **options):
    """Wrap a function that raises or returns each item of the script, and trace what happens."""
    items = iter(script)
    trace = []

    @retry(sleep=lambda seconds: trace.append(("wait", float(seconds))), **options)
    def fetch():
        item = next(items)
        trace.append("call")
        if isinstance(item, Exception):
            raise item
        return item

    for _ in range(calls):
        try:
            trace.append(("returned", fetch()))
        except Exception as error:
            trace.append(("raised", script.index(error) if error in script else None))
    return trace


def outage(length):
    return [OSError() for _ in range(length)]


def probe_waits_triple():
    return play([*outage(4), "up"], attempts=6, delay=0.5, backoff=3)


def probe_waits_grow_up_to_the_cap():
    return play([*outage(5), "up"], attempts=6, delay=2, backoff=2, max_delay=20)


def probe_constant_waits():
    return play([*outage(3), "up"], attempts=4, delay=4, backoff=1)


def probe_last_error_is_the_one_raised():
    return play(outage(9), attempts=4, delay=3, backoff=1)


def probe_single_attempt():
    return play(outage(2), attempts=1)


def probe_other_error_after_a_retry():
    return play([TimeoutError(), ValueError(), "up"], attempts=5, delay=7, retry_on=OSError)


def probe_each_call_starts_afresh():
    return play([*outage(2), 0, *outage(1), None], calls=2, attempts=3, delay=5, backoff=2)


def probe_no_attempts():
    return retry(attempts=0, sleep=[].append)(lambda: "up")()
