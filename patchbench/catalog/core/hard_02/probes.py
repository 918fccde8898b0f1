from buggy_code import LRUCache


def filled(capacity, count):
    cache = LRUCache(capacity)
    for key in range(count):
        cache.put(key, key * 10)
    return cache


def held(cache):
    return [key for key in range(10) if key in cache]


def eviction_order(cache):
    """Push out every entry with new keys, noting what is left after each."""
    left = []
    for key in range(100, 100 + len(cache)):
        cache.put(key, None)
        left.append(held(cache))
    return left


def probe_long_run_of_new_keys():
    return held(filled(3, 8))


def probe_reads_reorder_eviction():
    cache = filled(4, 4)
    return [cache.get(2), cache.get(0), eviction_order(cache)]


def probe_replacement_in_a_full_cache():
    cache = filled(3, 3)
    cache.put(1, "changed")
    return [len(cache), held(cache), eviction_order(cache)]


def probe_membership_and_misses_are_not_use():
    cache = filled(3, 3)
    return [0 in cache, cache.get(9), len(cache), eviction_order(cache)]


def probe_reading_none_counts_as_use():
    cache = LRUCache(2)
    cache.put(1, None)
    cache.put(2, 20)
    value = cache.get(1, "missing")
    cache.put(3, 30)
    return [value, held(cache)]


def probe_capacity_of_one():
    cache = filled(1, 3)
    cache.put(2, "again")
    return [len(cache), cache.get(1), cache.get(2)]


def probe_room_to_spare():
    cache = filled(5, 4)
    return [len(cache), [cache.get(key, -1) for key in range(5)]]


def probe_negative_capacity():
    return len(LRUCache(-3))
