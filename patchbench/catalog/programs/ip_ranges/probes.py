from buggy_code import (
    Allocator,
    NoSpace,
    collapse,
    contains,
    describe,
    exclude,
    format_address,
    overlaps,
    parse_address,
    subnets,
    summarize,
)


def attempt(call, *args):
    try:
        return call(*args)
    except NoSpace:
        return "NoSpace"
    except KeyError:
        return "KeyError"
    except ValueError:
        return "ValueError"


def lan(*tails):
    return [f"192.168.7.{tail}" for tail in tails]


def probe_parsing():
    texts = ["172.16.0.255", "9.9.9.9.9", "256.0.0.1", "9.00.9.9", "9. 9.9.9", "\u0669.9.9.9", ""]
    return [attempt(parse_address, text) for text in texts]


def probe_formatting():
    return [attempt(format_address, v) for v in (-2, 256, 0xC0A8FF01, 2**32 - 2, 2**32)]


def probe_descriptions():
    return [describe(block) for block in ["172.16.0.0/12", "0.0.0.0/0", *lan("8/30", "6/31", 5)]]


def probe_bad_blocks():
    return [attempt(describe, block) for block in lan("4/29", "0/40", "0/024", "1/")]


def probe_containment():
    return [contains("192.168.7.64/26", block) for block in lan(63, 64, 127, 128, "64/26", "0/25")]


def probe_overlap():
    return [overlaps("192.168.7.64/26", block) for block in lan("0/26", "0/25", "96/27", "128/25")]


def probe_subnets():
    return [attempt(subnets, "192.168.7.12/30", prefix) for prefix in (29, 30, 31, 32, 33)]


def probe_summaries():
    pairs = [lan(5, 24), lan(9, 9), lan(9, 8), ["0.0.0.0", "0.0.1.0"]]
    return [attempt(summarize, *pair) for pair in pairs]


def probe_collapsing():
    return collapse(lan(49, "32/29", "40/29", "36/30", "24/29", 49)), collapse([])


def probe_excluding():
    holes = [lan(22, 17), lan(23), lan(16), lan(3, 90), lan("0/25"), []]
    return [exclude("192.168.7.16/29", some) for some in holes]


def probe_best_fit():
    pool = Allocator("192.168.7.0/26")
    pool.reserve("gate", "192.168.7.48/29")
    given = [attempt(pool.allocate, o, p) for o, p in zip("abcde", (30, 28, 27, 27, 30))]
    return given, pool.free(), pool.usage()


def probe_lowest_on_a_tie():
    pool = Allocator("192.168.7.0/30")
    given = [pool.allocate(owner, 32) for owner in "wxyz"]
    return given, pool.release("z"), pool.release("x"), pool.allocate("z", 32), pool.free()


def probe_reserving():
    pool = Allocator("192.168.7.0/25")
    pool.reserve("first", "192.168.7.16/28")
    blocks = lan(16, 31, "0/26", 128, "0/24", 15, "32/27")
    answers = [attempt(pool.reserve, block, block) for block in blocks]
    return answers[:5], pool.free()


def probe_owners():
    pool = Allocator("192.168.7.0/24")
    pool.reserve("web", "192.168.7.32/28")
    pool.allocate("db", 29)
    return [pool.owner_of(address) for address in lan(31, 32, 47, 48, 55, 56)]


def probe_refusals():
    pool = Allocator("192.168.7.0/24")
    pool.allocate("web", 28)
    calls = [
        (pool.allocate, "web", 29),
        (pool.reserve, "web", "192.168.7.200"),
        (pool.release, "db"),
        (pool.allocate, "db", -1),
        (pool.allocate, "db", 0),
        (pool.allocate, "db", 33),
    ]
    return [attempt(*call) for call in calls], pool.usage()
