import pytest

from sql_database import (
    Database,
    Feed,
    FeedError,
    Replica,
    Summary,
    TransactionError,
    extract_subset,
)


def sales():
    return Database.restore(
        "CREATE TABLE t (id INT PRIMARY KEY, g TEXT, n INT);"
        "INSERT INTO t VALUES (1, 'b', 5), (2, 'a', 7), (3, 'b', 1)"
    )


def test_quiet_poll_makes_no_batch():
    db = sales()
    feed = Feed(db)
    db.execute("DELETE FROM t WHERE id = 2")
    assert [change.brief() for change in feed.poll()] == [("delete", "t", 2)]
    assert (feed.poll(), feed.position) == ([], 1)


def test_earlier_rows_can_be_read():
    db = sales()
    feed = Feed(db, keep=1)
    for _ in range(2):
        db.execute("UPDATE t SET n = n + 1")
        feed.poll()
    assert [row["n"] for row in feed.rows_at("t", 1)] == [6, 8, 2]
    with pytest.raises(FeedError):
        feed.since(0)


def test_reader_gets_what_it_asked_for():
    db = sales()
    feed = Feed(db)
    feed.subscribe("r", kinds="insert")
    db.execute("UPDATE t SET id = 9 WHERE id = 1")
    feed.poll()
    assert feed.trim() == 0
    assert [change.key for change in feed.read("r", batches=2)] == [9]
    assert feed.trim() == 1


def test_reader_that_left_is_unknown():
    feed = Feed(sales())
    feed.subscribe("r")
    feed.unsubscribe("r")
    with pytest.raises(FeedError):
        feed.read("r")


def test_uncommitted_rows_are_not_published():
    db = sales()
    db.execute("BEGIN")
    with pytest.raises(TransactionError):
        Feed(db)


def test_replica_follows_and_rewinds():
    db = sales()
    replica = Replica(Feed(db))
    db.execute("DELETE FROM t WHERE g = 'b'")
    assert replica.pull() == {"insert": 0, "update": 0, "delete": 2}
    replica.move_to(0)
    assert (replica.lag, replica.db.scalar("SELECT sum(n) FROM t")) == (1, 13)


def test_delayed_replica_stays_behind():
    db = sales()
    replica = Replica(Feed(db), delay=1)
    for _ in range(2):
        db.execute("UPDATE t SET n = n * 2")
        replica.pull()
    assert replica.db.scalar("SELECT sum(n) FROM t") == 26


def test_edited_replica_is_repaired():
    db = sales()
    db.execute("CREATE INDEX i ON t (g)")
    replica = Replica(Feed(db))
    replica.db.execute("DELETE FROM t WHERE id = 3")
    assert [change.brief() for change in replica.drift()] == [("insert", "t", 3)]
    assert (replica.reload()["insert"], replica.db.indexes("t")) == (1, [("i", ["g"], False)])


def test_summary_follows_a_moved_sale():
    db = sales()
    summary = Summary(db, "s", "t", "g", {"total": "sum:n", "rows": "count"})
    db.execute("UPDATE t SET g = 'c' WHERE id = 2")
    assert summary.refresh() == {"insert": 1, "update": 0, "delete": 1}
    assert db.query("SELECT * FROM s") == [("b", 6, 2), ("c", 7, 1)]


def test_unmeasured_edit_leaves_summary_fresh():
    db = sales()
    summary = Summary(db, "s", "t", "g", {"rows": "count"}, where="n > 1")
    db.execute("UPDATE t SET n = 6 WHERE id = 1")
    assert summary.stale is False
    db.execute("UPDATE t SET n = 6")
    assert summary.stale is True


def test_rebuild_repairs_a_summary():
    db = sales()
    summary = Summary(db, "s", "t", "g", {"mean": "avg:n"})
    db.execute("UPDATE s SET mean = 3")
    assert (summary.refresh()["update"], summary.rebuild()["update"]) == (0, 1)
    assert db.query("SELECT * FROM s") == [("a", 7.0), ("b", 3.0)]


def test_subset_takes_children_and_parents():
    db = Database.restore("CREATE TABLE t (id INT PRIMARY KEY, up INT REFERENCES t)")
    db.execute("INSERT INTO t VALUES (1, NULL), (2, 1), (3, 2), (4, 3), (5, 1)")
    part = extract_subset(db, {"t": "id = 2"}, depth=1)
    assert part.query("SELECT id FROM t") == [(1,), (2,), (3,)]
