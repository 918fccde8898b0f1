import pytest

from kvstore import Journal, Store


def new_store():
    journal = Journal()
    return Store(journal), journal


def test_writes_are_numbered_from_one():
    journal = Journal()
    assert [journal.append("set", "a", 1), journal.append("delete", "a")] == [1, 2]


def test_writes_change_the_data():
    store, _ = new_store()
    store.set("a", 1)
    store.add("a", 2)
    store.add("b", 5)
    store.delete("b")
    assert store.items() == {"a": 3}


def test_failed_delete_is_not_journalled():
    store, journal = new_store()
    with pytest.raises(KeyError):
        store.delete("missing")
    assert len(journal) == 0


def test_recovery_from_the_journal_alone():
    store, journal = new_store()
    store.add("hits", 2)
    store.add("hits", 3)
    assert Store(journal).items() == {"hits": 5}


def test_checkpoint_empties_the_journal():
    store, journal = new_store()
    store.set("a", 1)
    store.checkpoint()
    assert len(journal) == 0


def test_one_write_on_each_side_of_a_checkpoint():
    store, journal = new_store()
    store.set("a", 1)
    snapshot = store.checkpoint()
    store.set("b", 2)
    assert Store(journal, snapshot).items() == {"a": 1, "b": 2}


def test_write_after_a_busy_checkpoint_survives():
    store, journal = new_store()
    for value in range(3):
        store.set("a", value)
    snapshot = store.checkpoint()
    store.set("b", 9)
    assert Store(journal, snapshot).items() == {"a": 2, "b": 9}


def test_counter_is_the_same_after_recovery():
    store, journal = new_store()
    store.add("hits", 10)
    snapshot = store.snapshot()
    store.add("hits", 1)
    assert Store(journal, snapshot).items() == {"hits": 11}
