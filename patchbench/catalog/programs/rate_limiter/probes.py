from buggy_code import KeyedLimiter, SlidingWindow, TokenBucket, acquire_all


def attempt(function, *args, **kwargs):
    try:
        return function(*args, **kwargs)
    except ValueError:
        return "ValueError"


class Clock:
    now = 40.0

    def __call__(self):
        return self.now


def replay(limiter, clock, requests):
    trace = []
    for pause, cost in requests:
        clock.now += pause
        trace.append((limiter.try_acquire(cost), limiter.remaining()))
    return trace


def probe_bucket_burst():
    bucket = TokenBucket(4, 0.5, Clock())
    return [(bucket.try_acquire(), bucket.remaining()) for _ in range(6)]


def probe_bucket_refill():
    clock = Clock()
    requests = [(0, 7), (0.5, 2), (0.25, 2), (1, 4), (0.25, 4), (50, 1), (0, 7)]
    return replay(TokenBucket(7, 3, clock), clock, requests)


def probe_bucket_waits():
    clock = Clock()
    bucket = TokenBucket(6, 2, clock)
    bucket.try_acquire(6)
    first = bucket.retry_after()
    clock.now += 1.25
    return first, [bucket.retry_after(cost) for cost in range(1, 7)]


def probe_idleness():
    clock = Clock()
    limiters = [TokenBucket(9, 2, clock), SlidingWindow(9, 3, clock)]
    trace = [[limiter.try_acquire(4) for limiter in limiters]]
    for _ in range(4):
        clock.now += 1
        trace.append([limiter.is_idle() for limiter in limiters])
    return trace


def probe_refunds():
    bucket = TokenBucket(9, 2, Clock())
    bucket.try_acquire(8)
    trace = []
    for args in (), (3,), (9,):
        bucket.refund(*args)
        trace.append(bucket.remaining())
    return trace


def probe_rate_changes():
    clock = Clock()
    bucket = TokenBucket(50, 2, clock)
    bucket.try_acquire(50)
    trace = []
    for rate in 5, 0.5, 1:
        clock.now += 3
        bucket.set_rate(rate)
        trace.append((bucket.remaining(), bucket.retry_after(40)))
    return trace


def probe_window_slides():
    clock = Clock()
    requests = [(0, 2), (1, 2), (1, 1), (3.5, 1), (0.5, 2), (1, 3), (0, 1), (20, 4)]
    return replay(SlidingWindow(4, 6, clock), clock, requests)


def probe_window_waits():
    clock = Clock()
    window = SlidingWindow(9, 5, clock)
    replay(window, clock, [(0, 1), (1, 3), (1.5, 2), (1, 2)])
    before = [window.retry_after(cost) for cost in range(1, 10)]
    clock.now += 2.5
    return before, [window.retry_after(cost) for cost in range(1, 10)]


def probe_window_default_cost():
    clock = Clock()
    window = SlidingWindow(3, 7, clock)
    trace = [(window.try_acquire(), window.retry_after()) for _ in range(4)]
    clock.now += 7
    return trace, window.remaining()


def probe_window_reset():
    clock = Clock()
    window = SlidingWindow(8, 4, clock)
    replay(window, clock, [(0, 1), (0.5, 2), (1, 3)])
    trace = []
    for _ in range(4):
        clock.now += 1.5
        trace.append(window.reset_after())
    return trace


def probe_combined_limits():
    clock = Clock()
    limiters = [SlidingWindow(9, 12, clock), TokenBucket(6, 4, clock)]
    trace = []
    for args in (), (4,), (2,), (6,), ():
        trace.append((acquire_all(limiters, *args), [one.remaining() for one in limiters]))
    return trace, acquire_all([])


def probe_keys_are_independent():
    keyed = KeyedLimiter(lambda: SlidingWindow(3, 5, Clock()), 4)
    answers = [keyed.try_acquire(key, 2) for key in "xyxzx"]
    return answers, [keyed.try_acquire("y") for _ in range(2)], keyed.keys(), keyed.stats()


def probe_eviction_order():
    results = []
    for size in 1, 3:
        keyed = KeyedLimiter(lambda: TokenBucket(1, 1, Clock()), size)
        results.append(
            ([(keyed.try_acquire(key), keyed.keys()) for key in "pqrpsq"], keyed.stats())
        )
    return results


def probe_idle_keys_make_room():
    clock = Clock()
    keyed = KeyedLimiter(lambda: TokenBucket(8, 2, clock), 3)
    for key, cost in ("x", 8), ("y", 2), ("z", 1):
        keyed.try_acquire(key, cost)
    clock.now += 1
    keyed.try_acquire("w")
    trace = [keyed.keys(), keyed.stats(), keyed.prune()]
    clock.now += 1
    return trace, keyed.prune(), keyed.keys()


def probe_cost_limits():
    bucket, window = TokenBucket(5, 2, Clock()), SlidingWindow(5, 2, Clock())
    methods = [bucket.try_acquire, bucket.retry_after, window.try_acquire, window.retry_after]
    answers = [[attempt(method, cost) for cost in (-1, 0, 5, 6)] for method in methods]
    return answers, attempt(bucket.refund, 0), attempt(bucket.refund, 6)


def probe_settings():
    def build(kind, size, pace):
        return kind(size, pace, Clock()).remaining()

    settings = [(0, 2), (2, 0), (1, 0.25), (3, -1)]
    return (
        [attempt(build, kind, *pair) for kind in (TokenBucket, SlidingWindow) for pair in settings],
        [attempt(TokenBucket(2, 2, Clock()).set_rate, rate) for rate in (0, -2)],
        [attempt(lambda: KeyedLimiter(list, size).keys()) for size in (-1, 0, 1)],
    )
