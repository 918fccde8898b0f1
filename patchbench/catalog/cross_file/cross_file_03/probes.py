from kvstore.journal import Journal
from kvstore.recovery import Snapshot, rebuild
from kvstore.store import Store


def counting(*amounts):
    journal = Journal()
    for amount in amounts:
        journal.append("add", "n", amount)
    return journal


def rows(records):
    return [(r.sequence, r.operation, r.key, r.value) for r in records]


def probe_records_after_a_number():
    return [rows(counting(4, 5, 6).after(sequence)) for sequence in (0, 2, 3)]


def probe_numbers_after_a_partial_discard():
    journal = counting(1, 1, 1, 1)
    journal.discard_through(3)
    return [len(journal), journal.append("set", "k", "v"), rows(journal.after(0))]


def probe_numbers_after_discarding_everything():
    journal = counting(1, 1)
    journal.discard_through(50)
    return [journal.last_sequence, journal.append("delete", "n"), rows(journal.after(2))]


def probe_rebuild_without_a_snapshot():
    return [rebuild(None, Journal()), rebuild(None, counting(7, -2))]


def probe_rebuild_applies_only_later_records():
    return [rebuild(Snapshot(at, {"n": 1000}), counting(1, 10, 100)) for at in (1, 2, 3)]


def probe_snapshot_is_a_copy():
    journal = Journal()
    store = Store(journal)
    store.set("x", "old")
    snapshot = store.snapshot()
    store.set("x", "new")
    return [rebuild(snapshot, journal), snapshot.sequence, snapshot.data]


def probe_snapshot_just_after_a_delete():
    journal = Journal()
    store = Store(journal)
    store.set("gone", 1)
    store.set("kept", 2)
    store.delete("gone")
    return Store(journal, store.snapshot()).items()


def probe_repeated_crashes():
    journal = Journal()
    store = Store(journal)
    seen = []
    for amount in (1, 10, 100):
        store.add("total", amount)
        store.set("last", amount)
        snapshot = store.checkpoint()
        store.add("total", amount)
        store = Store(journal, snapshot)
        seen.append((snapshot.sequence, store.items()))
    return seen
