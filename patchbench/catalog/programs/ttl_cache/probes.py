from buggy_code import Cache


def attempt(call, *args):
    try:
        return call(*args)
    except KeyError:
        return "KeyError"
    except ValueError:
        return "ValueError"


def make(capacity=4, default_ttl=None, **ttls):
    now, log = [50], []
    cache = Cache(capacity, lambda: now[0], default_ttl, lambda *event: log.append(event))
    for key, ttl in ttls.items():
        cache.put(key, key * 2, ttl)
    return cache, now, log


def probe_deadline():
    cache, now, log = make(p=3)
    seen = []
    for now[0] in (52, 52.5, 53):
        seen.append((cache.get("p", -1), attempt(cache.remaining, "p")))
    return seen, log


def probe_default_ttl():
    cache, now, _ = make(4, 8, p=None, q=20, r=1)
    now[0] = 56
    return len(cache), [attempt(cache.remaining, key) for key in "pqr"]


def probe_unlimited_without_listener():
    cache = Cache(2, lambda: 9)
    for key in "pqr":
        cache.put(key, 0)
    return cache.remaining("r"), [key in cache for key in "pqr"], cache.get("p")


def probe_recency():
    cache, _, log = make(p=None, q=None, r=None, s=None)
    seen = [cache.get("q"), cache.peek("p"), cache.peek("t", "no"), cache.touch("p")]
    cache.put("t", 0)
    return seen, cache.keys(), log


def probe_weights():
    cache, _, log = make(9)
    trace = []
    for key, weight in zip("pqrst", (4, 3, 2, 5, 9)):
        cache.put(key, weight, weight=weight)
        trace.append((cache.keys(), cache.stats()["weight"]))
    return trace, log, cache.stats()


def probe_replacing():
    cache, _, log = make(p=2, q=None, r=None)
    cache.put("p", "new", weight=2)
    return cache.keys(), cache.remaining("p"), log, cache.stats()


def probe_expiry_order():
    cache, now, log = make(p=6, q=6, r=2, s=None)
    cache.get("p")
    now[0] = 70
    cache.put("p", 1)
    return log


def probe_sliding():
    cache, now, _ = make(fixed=9)
    cache.put("slide", 1, 9, sliding=True)
    now[0] = 57
    cache.get("fixed")
    cache.get("slide")
    now[0] = 58
    cache.peek("slide")
    return cache.remaining("fixed"), cache.remaining("slide")


def probe_touching():
    cache, now, _ = make(p=4, q=None, r=1)
    now[0] = 52
    found = [cache.touch("p"), cache.touch("q", 6), cache.touch("r")]
    now[0] = 55
    cache.touch("q")
    return found, cache.remaining("p"), cache.remaining("q")


def probe_loading():
    cache, _, _ = make(9)
    cache.put("nil", None)
    values = [cache.get_or_load("four", len, 6, 3), cache.get_or_load("nil", len)]
    values += [cache.get_or_load("four", str), cache.get_or_load("xy", len)]
    return values, cache.remaining("four"), cache.stats()


def probe_deleting():
    cache, now, log = make(5, p=None, q=1, r=None, s=None, t=None)
    now[0] = 51
    count = cache.delete_where(lambda key, value: key == "p" or value in ("qq", "ss"))
    return count, [cache.delete(key) for key in "qr"], log, cache.stats()


def probe_resizing():
    cache, now, log = make(p=None, q=None, r=None, s=2)
    now[0] = 53
    cache.resize(2)
    shrunk = list(log)
    cache.resize(7)
    cache.put("big", 0, weight=5)
    return shrunk, cache.keys()


def probe_statistics():
    cache, now, _ = make(p=2, q=5)
    for key in "pxqyz":
        cache.get(key)
    now[0] = 52
    before = cache.stats()
    now[0] = 55
    cache.reset_stats()
    return before, cache.stats()


def probe_bad_settings():
    return [attempt(lambda: len(make(*args)[0])) for args in ((-1,), (0, 3), (2, 0), (1, 1))]


def probe_bad_arguments():
    cache, _, log = make(p=5)
    answers = [attempt(cache.put, "p", 0, *args) for args in ((0,), (1, -1), (1, 0), (1, 5))]
    answers += [attempt(cache.get_or_load, "p", len, *args) for args in ((-1,), (1, -1))]
    answers += [attempt(cache.touch, "p", -2), attempt(cache.resize, -1)]
    return answers, cache.remaining("p"), log
