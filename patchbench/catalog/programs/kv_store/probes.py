from kv_store import LogError, Store, TransactionError


def attempt(call, *args):
    try:
        return call(*args)
    except LogError:
        return "LogError"
    except TransactionError:
        return "TransactionError"
    except TypeError:
        return "TypeError"
    except ValueError:
        return "ValueError"


def store_of(**values):
    store = Store()
    for key, value in values.items():
        store.set(key, value)
    return store


def versions(store):
    return [attempt(lambda: store.snapshot(v).scan()) for v in range(-1, store.version + 2)]


def probe_reading_and_deleting():
    store = store_of(empty="", zero=0, word="hi")
    deleted = [store.delete(key) for key in ("empty", "empty", "other")]
    return deleted, [store.get(key, -1) for key in ("empty", "zero", "word")], store.version


def probe_bad_writes():
    store = Store()
    writes = (("", "v"), (b"k", "v"), ("k", 1.5), ("k", False), ("k", None))
    return [attempt(store.set, *write) for write in writes], store.version


def probe_counters():
    store = store_of(hits=9, label="7")
    return (
        store.increment("hits"),
        store.increment("new", -4),
        attempt(store.increment, "label"),
        store.scan(),
    )


def probe_scanning():
    store = store_of(u3=3, u1=1, v1=4, u2=2, t=0)
    queries = (("u",), ("u", "u1", 1), ("", "u3"), ("", None, 2), ("u", None, 0))
    return [view.scan(*query) for view in (store, store.snapshot()) for query in queries]


def probe_nesting():
    store = store_of(x=0, y=0)
    trace = []
    for value in (1, 2, 3):
        trace.append(store.begin())
        store.set("x", value)
    store.delete("y")
    for close in (store.rollback, store.commit, store.commit):
        trace.append((store.get("x"), store.get("y", "absent"), store.scan(), store.version))
        close()
    return trace, store.scan(), store.version


def probe_isolation():
    store = store_of(x="old")
    store.begin()
    store.begin()
    store.delete("x")
    store.commit()
    inside = store.scan(), store.snapshot().scan(), store.log()
    store.rollback()
    return inside, store.scan(), attempt(store.commit), attempt(store.rollback)


def probe_idle_writes():
    store = store_of(x=5)
    store.increment("x", 0)
    store.begin()
    store.set("x", 6)
    store.set("x", 5)
    store.commit()
    store.set("x", "5")
    return store.version, store.log()


def probe_snapshots():
    store = store_of(x=1, y=2, z=3)
    store.set("x", "one")
    store.delete("z")
    old, new = store.snapshot(3), store.snapshot()
    store.compact(5)
    return old.version, new.version, new.get("z", 0), old.changes(new), new.changes(old)


def probe_restoring():
    store = store_of(x=1, y=2)
    store.delete("x")
    store.restore(1)
    store.begin()
    store.set("w", 9)
    store.restore(2)
    return store.scan(), attempt(store.restore, 9), versions(store)


def probe_compacting():
    store = store_of(z=1, y=2, x=3, w=4, v=5)
    logs = []
    for version in (0, 1, 3):
        store.compact(version)
        logs.append(store.log())
    return logs, attempt(store.compact, 2), versions(store)


def probe_log_escaping():
    store = store_of(**{"two words": "a\nb 100%", "n%": -30})
    store.delete("two words")
    return store.log()


def probe_replaying():
    store = Store.replay(
        "set p%20q s%250A%0A\nset n i-70\ncommit 1\ndel p%20q\nset e s\ncommit 2\n"
    )
    store.increment("n")
    return versions(store), store.log()


def probe_replaying_compacted():
    store = Store.replay("set x i1\nset y sb\ncommit 3\ndel x\ncommit 4\n")
    return store.version, store.scan(), versions(store)


def probe_torn_logs():
    texts = ("", "set x i1\n", "set x i4\ncommit 1\ndel x\ncomm", "set x i4\ncommit 1")
    return [Store.replay(text).scan() for text in texts]


def probe_damaged_logs():
    lines = (
        "get x",
        "set x i1 i2",
        "set x 5",
        "set x i",
        "set  i1",
        "del",
        "commit x",
        "commit 1 2",
        "commit 0",
        "commit -1",
        "commit 4\ncommit 4",
        "commit 2\ncommit 5",
    )
    return [attempt(lambda: Store.replay(f"set k i0\n{line}\n").version) for line in lines]
