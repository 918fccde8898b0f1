import pytest

from sql_database import (
    Database,
    SchemaError,
    StaleError,
    apply_changes,
    diff_tables,
    invert_changes,
    merge_databases,
    sync_tables,
)


def stock(rows):
    return Database.restore(
        f"CREATE TABLE t (id INT PRIMARY KEY, a INT UNIQUE, b INT); INSERT INTO t VALUES {rows}"
    )


def test_differences_come_in_key_order():
    changes = diff_tables(stock("(3, 3, 0), (2, 2, 0)"), stock("(2, 2, 1), (1, 1, 0)"))
    assert [(c.kind, c.key) for c in changes] == [("insert", 1), ("update", 2), ("delete", 3)]
    assert changes[1].columns == ["b"]


def test_sync_swaps_unique_values():
    db = stock("(1, 1, 0), (2, 2, 0)")
    sync_tables(db, stock("(1, 2, 9), (2, 1, 9)"), ignore="b")
    assert db.query("SELECT * FROM t") == [(1, 2, 0), (2, 1, 0)]


def test_sync_can_spare_rows():
    db = stock("(1, 1, 0), (2, 2, 0)")
    sync_tables(db, stock("(2, 2, 5), (3, 3, 0)"), where="id < 3", delete=False)
    assert db.query("SELECT * FROM t") == [(1, 1, 0), (2, 2, 5)]


def test_sync_is_taken_back():
    db = stock("(1, 1, 0)")
    apply_changes(db, invert_changes(sync_tables(db, stock("(2, 1, 5)"))))
    assert db.query("SELECT * FROM t") == [(1, 1, 0)]


def test_patch_meets_edit():
    changes = diff_tables(stock("(1, 1, 0)"), stock("(1, 1, 5)"))
    db = stock("(1, 8, 2)")
    with pytest.raises(StaleError):
        apply_changes(db, changes)
    assert apply_changes(db, changes, on_conflict="skip") == []
    assert apply_changes(db, changes, on_conflict="overwrite")[0].after == {"id": 1, "a": 8, "b": 5}


def test_patch_is_applied_only_once():
    changes = diff_tables(stock("(1, 1, 0)"), stock("(2, 1, 5)"))
    assert apply_changes(stock("(2, 1, 5)"), changes) == []


def test_unlike_tables_are_refused():
    other = Database.restore("CREATE TABLE t (id INT PRIMARY KEY)")
    with pytest.raises(SchemaError):
        diff_tables(stock("(1, 1, 0)"), other)


def test_edits_of_different_columns_merge():
    ours = stock("(1, 2, 0)")
    merge = merge_databases(stock("(1, 1, 0)"), ours, stock("(1, 1, 7), (2, 5, 5)"))
    assert (merge.applied, ours.query("SELECT * FROM t")) == (True, [(1, 2, 7), (2, 5, 5)])


def test_conflict_blocks_the_merge():
    merge = merge_databases(
        stock("(1, 1, 0)"), stock("(1, 2, 0), (2, 7, 0)"), stock("(1, 3, 0), (2, 8, 0)")
    )
    assert (merge.applied, merge.conflicts) == (False, [("t", 1, "a"), ("t", 2, None)])


def test_counters_add_up():
    ours = stock("(1, 2, 12)")
    merge_databases(stock("(1, 1, 10)"), ours, stock("(1, 3, 12)"), prefer="theirs", counters="b")
    assert ours.query("SELECT * FROM t") == [(1, 3, 14)]
