import pytest

from buggy_code import LRUCache


def filled(capacity, keys):
    cache = LRUCache(capacity)
    for key in keys:
        cache.put(key, key.upper())
    return cache


def held(cache):
    return [key for key in "abcd" if key in cache]


def test_stored_value_is_returned():
    assert filled(2, "a").get("a") == "A"


def test_missing_key_gives_the_default():
    assert filled(2, "a").get("b", "none") == "none"


def test_capacity_must_be_positive():
    with pytest.raises(ValueError):
        LRUCache(0)


def test_size_never_exceeds_capacity():
    assert len(filled(2, "abcd")) == 2


def test_oldest_entry_is_evicted():
    assert held(filled(2, "abc")) == ["b", "c"]


def test_reading_an_entry_saves_it_from_eviction():
    cache = filled(2, "ab")
    cache.get("a")
    cache.put("c", "C")
    assert held(cache) == ["a", "c"]


def test_value_can_be_replaced():
    cache = filled(3, "ab")
    cache.put("a", "new")
    assert cache.get("a") == "new"


def test_replacing_a_value_evicts_nothing():
    cache = filled(2, "ab")
    cache.put("a", "new")
    assert held(cache) == ["a", "b"]


def test_replacing_a_value_saves_it_from_eviction():
    cache = filled(3, "ab")
    cache.put("a", "new")
    cache.put("c", "C")
    cache.put("d", "D")
    assert held(cache) == ["a", "c", "d"]
