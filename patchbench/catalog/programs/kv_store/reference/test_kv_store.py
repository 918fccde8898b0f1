import pytest
from kv_store import LogError, Store, TransactionError


def store_of(**values):
    store = Store()
    for key, value in values.items():
        store.set(key, value)
    return store


def test_falsy_values_are_values():
    store = store_of(a=0, b="")
    assert [store.get(key, "none") for key in "abc"] == [0, "", "none"]
    assert [store.delete("a"), store.delete("a")] == [True, False]
    assert store.scan() == [("b", "")]


def test_only_strings_and_ints_are_stored():
    for key, value in (("", 1), (5, 1), ("a", None), ("a", True)):
        with pytest.raises(ValueError):
            Store().set(key, value)


def test_counters_start_at_zero():
    store = store_of(name="x")
    assert [store.increment("n"), store.increment("n", 5)] == [1, 6]
    with pytest.raises(TypeError):
        store.increment("name")


def test_listing_comes_in_pages():
    store = store_of(ac=3, b=4, aa=1, ab=2)
    for view in (store, store.snapshot()):
        assert view.scan("a", after="aa") == [("ab", 2), ("ac", 3)]
        assert view.scan(limit=1) == [("aa", 1)]


def test_inner_rollback_keeps_outer_writes():
    store = store_of(a=1)
    assert store.begin() == 1
    store.set("a", 2)
    assert store.begin() == 2
    store.delete("a")
    assert (store.get("a", "gone"), store.scan()) == ("gone", [])
    store.rollback()
    store.commit()
    assert (store.get("a"), store.version) == (2, 2)


def test_outer_rollback_undoes_an_inner_commit():
    store = store_of(a=1)
    store.begin()
    store.begin()
    store.set("a", 2)
    store.commit()
    assert (store.get("a"), store.snapshot().get("a")) == (2, 1)
    store.rollback()
    assert store.get("a") == 1


def test_closing_needs_an_open_transaction():
    for call in (Store().commit, Store().rollback):
        with pytest.raises(TransactionError):
            call()


def test_writes_that_change_nothing_make_no_version():
    store = store_of(a=1)
    store.set("a", 1)
    store.begin()
    store.set("b", 1)
    store.delete("b")
    store.commit()
    assert store.version == 1


def test_past_versions_can_be_compared():
    store = store_of(a=1, b=2, same=0)
    old = store.snapshot()
    store.delete("a")
    store.set("c", 3)
    assert (old.version, old.get("c", "no"), store.snapshot(0).scan()) == (3, "no", [])
    assert old.changes(store.snapshot()) == {"a": (1, None), "c": (None, 3)}


def test_going_back_is_a_new_version():
    store = store_of(a=1, b=2, c=3)
    store.restore(1)
    assert (store.scan(), store.version) == ([("a", 1)], 4)
    store.begin()
    store.set("d", 4)
    store.restore(2)
    assert store.scan() == [("a", 1), ("b", 2)]


def test_forgotten_versions_are_refused():
    store = store_of(a=1, b=2, c=3, d=4)
    store.compact(1)
    store.compact(2)
    assert [len(store.snapshot(version).scan()) for version in (2, 3, 4)] == [2, 3, 4]
    for version in (1, 5):
        with pytest.raises(ValueError):
            store.snapshot(version)


def test_log_lists_committed_changes():
    store = store_of(b=-1)
    store.begin()
    store.delete("b")
    store.set("a a", "5%\n")
    store.commit()
    assert store.log() == "set b i-1\ncommit 1\nset a%20a s5%25%0A\ndel b\ncommit 2\n"


def test_replay_rebuilds_every_version():
    store = store_of(**{"k k": "%20 \n", "n": -12})
    store.delete("k k")
    copy = Store.replay(store.log())
    assert (copy.version, copy.scan(), copy.snapshot(0).scan()) == (3, [("n", -12)], [])
    assert copy.snapshot(1).scan() == [("k k", "%20 \n")]
    assert copy.log() == store.log()


def test_compacted_log_starts_with_everything():
    store = store_of(b=1, a=2, c=3)
    store.compact(1)
    assert store.log().startswith("set b i1\ncommit 1\n")
    store.compact(2)
    assert store.log() == "set a i2\nset b i1\ncommit 2\nset c i3\ncommit 3\n"
    copy = Store.replay(store.log())
    assert (copy.version, copy.scan(), copy.log()) == (3, store.scan(), store.log())


def test_unfinished_tail_is_ignored():
    copy = Store.replay("set a i1\ncommit 1\nset a i2\ncommit 2")
    assert (copy.version, copy.get("a")) == (1, 1)


def test_damaged_logs_are_refused():
    for text in (
        "put a i1",
        "set a",
        "set a x1",
        "set a i1x",
        "del ",
        "del a b",
        "commit",
        "commit 0",
        "commit 1\ncommit 3",
    ):
        with pytest.raises(LogError):
            Store.replay(text + "\n")
