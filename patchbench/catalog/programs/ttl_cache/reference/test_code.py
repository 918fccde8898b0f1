import pytest
from buggy_code import Cache


def make(capacity=3, default_ttl=None):
    now, log = [100], []
    cache = Cache(capacity, lambda: now[0], default_ttl, lambda *event: log.append(event))
    return cache, now, log


def test_entry_dies_exactly_at_its_deadline():
    cache, now, log = make()
    cache.put("a", 1, ttl=5)
    now[0] = 104
    assert cache.get("a") == 1
    now[0] = 105
    assert cache.get("a", "gone") == "gone"
    assert log == [("a", 1, "expired")]


def test_default_lifetime_can_be_overridden():
    cache, now, _ = make(default_ttl=10)
    cache.put("a", 1)
    cache.put("b", 2, ttl=1)
    assert (cache.remaining("a"), cache.remaining("b")) == (10, 1)
    now[0] = 101
    assert len(cache) == 1
    with pytest.raises(KeyError):
        cache.remaining("b")


def test_entry_without_lifetime_stays():
    cache = Cache(1, lambda: 5)
    cache.put("a", 1)
    cache.put("b", 2)
    assert cache.remaining("b") is None
    assert "b" in cache and "a" not in cache


def test_reading_protects_from_eviction_but_peeking_does_not():
    cache, _, log = make()
    for key in "abc":
        cache.put(key, key.upper())
    cache.get("a")
    assert (cache.peek("b"), cache.peek("z", 0)) == ("B", 0)
    cache.put("d", "D")
    assert cache.keys() == ["c", "a", "d"]
    assert log == [("b", "B", "evicted")]


def test_heavy_entry_pushes_out_several():
    cache, _, _ = make(5)
    for key, weight in zip("abcd", (1, 2, 2, 3)):
        cache.put(key, 0, weight=weight)
    assert cache.keys() == ["c", "d"]
    assert (cache.stats()["weight"], cache.stats()["evicted"]) == (5, 2)


def test_replacing_frees_the_old_weight():
    cache, _, log = make()
    cache.put("a", 1, weight=2)
    cache.put("b", 2)
    cache.put("a", 3, weight=2)
    assert cache.keys() == ["b", "a"]
    assert log == [("a", 1, "replaced")]


def test_expired_entries_make_room_in_deadline_order():
    cache, now, log = make()
    for key, ttl in zip("abc", (None, 4, 2)):
        cache.put(key, 0, ttl)
    now[0] = 110
    cache.put("d", 0)
    assert log == [("c", 0, "expired"), ("b", 0, "expired")]


def test_sliding_entry_lives_while_it_is_read():
    cache, now, _ = make()
    cache.put("a", 1, 5, sliding=True)
    now[0] = 104
    cache.get("a")
    assert cache.remaining("a") == 5


def test_renewal_remembers_a_new_lifetime():
    cache, now, _ = make()
    cache.put("a", 1, 5)
    assert cache.touch("a", 20) is True
    now[0] = 110
    cache.touch("a")
    assert cache.remaining("a") == 20
    assert cache.touch("b") is False


def test_loader_runs_once_even_for_none():
    cache, _, _ = make()
    calls = []
    assert [cache.get_or_load("a", calls.append, 7, 2) for _ in range(2)] == [None, None]
    assert calls == ["a"]
    assert (cache.remaining("a"), cache.stats()["weight"]) == (7, 2)
    assert cache.get_or_load("b", str.upper) == "B"
    assert cache.stats()["weight"] == 3


def test_deletions_are_reported():
    cache, _, log = make()
    for value, key in enumerate("abc"):
        cache.put(key, value)
    assert [cache.delete("a"), cache.delete("a")] == [True, False]
    assert cache.delete_where(lambda key, value: value == 2) == 1
    assert log == [("a", 0, "deleted"), ("c", 2, "deleted")]


def test_shrinking_drops_expired_then_oldest():
    cache, now, log = make()
    for key, ttl in zip("abc", (None, None, 1)):
        cache.put(key, 0, ttl)
    now[0] = 101
    cache.resize(1)
    assert log == [("c", 0, "expired"), ("a", 0, "evicted")]
    cache.put("d", 0)
    assert cache.keys() == ["d"]


def test_counters_follow_use():
    cache, now, _ = make()
    cache.put("a", 1, 1)
    for key in "aaab":
        cache.get(key)
    now[0] = 101
    assert cache.stats() == dict(hits=3, misses=1, evicted=0, expired=1, weight=0, hit_rate=0.75)
    cache.put("b", 1, 1)
    now[0] = 102
    cache.reset_stats()
    assert set(cache.stats().values()) == {0}


def test_bad_numbers_change_nothing():
    cache, _, log = make()
    cache.put("a", 1)
    for call in (
        lambda: make(0),
        lambda: make(1, 0),
        lambda: cache.put("a", 2, ttl=0),
        lambda: cache.put("a", 2, weight=0),
        lambda: cache.put("a", 2, weight=4),
        lambda: cache.get_or_load("a", str, ttl=0),
        lambda: cache.get_or_load("a", str, weight=0),
        lambda: cache.touch("a", 0),
        lambda: cache.resize(0),
    ):
        with pytest.raises(ValueError):
            call()
    assert (cache.peek("a"), log) == (1, [])
