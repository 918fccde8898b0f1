from datetime import date

import pytest

from sql_database import BindError, Database, DataError, SchemaError, UniqueError


def indexed():
    db = Database()
    db.execute("CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT)")
    db.execute("INSERT INTO t VALUES (4, 1, 30), (2, 1, 10), (3, 2, 20), (1, 1, NULL), (5, 1, 20)")
    db.execute("CREATE INDEX ab ON t (a, b)")
    return db


def test_lookup_by_primary_key():
    db = indexed()
    assert db.query("SELECT a, b FROM t WHERE id = 3") == [(2, 20)]
    assert db.explain("SELECT * FROM t WHERE a = 1 AND b = 2 AND 3 = id") == [
        "SEARCH t USING PRIMARY KEY FILTER 2"
    ]


def test_ranges_keep_insertion_order():
    db = indexed()
    assert db.execute("SELECT id FROM t WHERE id > 2").column() == [4, 3, 5]
    assert db.execute("SELECT id FROM t WHERE id BETWEEN 2 AND 4").column() == [4, 2, 3]
    assert db.execute("SELECT id FROM t WHERE id < 2.5").column() == [2, 1]


def test_ranges_can_be_written_backwards():
    db = indexed()
    assert db.execute("SELECT id FROM t WHERE 4 < id").column() == [5]
    assert db.execute("SELECT id FROM t WHERE 4 <= id").column() == [4, 5]
    assert db.execute("SELECT id FROM t WHERE 2 > id").column() == [1]
    assert db.execute("SELECT id FROM t WHERE 2 >= id").column() == [2, 1]


def test_a_range_after_a_prefix_skips_nulls():
    db = indexed()
    assert db.execute("SELECT id FROM t WHERE a = 1 AND b < 30").column() == [2, 5]
    assert db.execute("SELECT id FROM t WHERE a = 1 AND b >= 20").column() == [4, 5]
    assert db.execute("SELECT id FROM t WHERE a = 1").column() == [4, 2, 1, 5]
    assert db.query("SELECT id FROM t WHERE a = 1 AND b = NULL") == []


def test_the_tightest_limits_win():
    db = indexed()
    assert db.execute(
        "SELECT id FROM t WHERE id > 2 AND id > 1 AND id < 4 AND id < 9"
    ).column() == [3]
    assert db.query("SELECT id FROM t WHERE id = 1 AND id = 2") == []
    assert db.execute("SELECT id FROM t WHERE id > 1 AND b = 20").column() == [3, 5]


def test_equalities_beat_ranges():
    db = indexed()
    assert db.explain("SELECT * FROM t WHERE id > 1 AND a = 1 AND b < 5") == [
        "SEARCH t USING ab FILTER 1"
    ]
    assert db.explain("SELECT * FROM t WHERE a > 1 AND id > 1") == [
        "SEARCH t USING PRIMARY KEY FILTER 1"
    ]
    assert db.explain("SELECT * FROM t WHERE b = 1") == ["SCAN t FILTER 1"]


def test_some_conditions_cannot_use_an_index():
    db = indexed()
    assert db.explain("SELECT * FROM t WHERE id <> 1 AND id = a AND id = (SELECT 1)") == [
        "SCAN t FILTER 3"
    ]
    assert db.execute("SELECT id FROM t WHERE id = a").column() == [1]
    with pytest.raises(DataError):
        db.execute("SELECT * FROM t WHERE id = 'x'")


def test_an_index_follows_changes():
    db = indexed()
    db.execute_script("UPDATE t SET a = 2 WHERE id = 4; DELETE FROM t WHERE b = 20")
    assert db.execute("SELECT id FROM t WHERE a = 2").column() == [4]
    assert db.execute("SELECT id FROM t WHERE a = 1").column() == [2, 1]


def test_an_outer_row_drives_a_lookup():
    db = indexed()
    assert db.execute("SELECT (SELECT b FROM t u WHERE u.id = t.id + 1) FROM t").column() == [
        20,
        20,
        30,
        10,
        None,
    ]
    assert db.execute(
        "SELECT id FROM t WHERE EXISTS (SELECT 1 FROM t u WHERE t.id = 2)"
    ).column() == [2]


def test_bookings_are_searched_by_text_date():
    db = Database()
    db.execute("CREATE TABLE t (d DATE UNIQUE)")
    db.execute("INSERT INTO t VALUES ('2024-03-01'), ('2024-01-01')")
    assert db.execute("SELECT d FROM t WHERE d < '2024-02-01'").column() == [date(2024, 1, 1)]
    assert db.explain("SELECT d FROM t WHERE d < '2024-02-01'") == ["SEARCH t USING UNIQUE (d)"]


def test_indexes_are_listed_and_dropped():
    db = indexed()
    db.execute("CREATE UNIQUE INDEX ba ON t (b, a)")
    assert db.indexes("t") == [("ab", ["a", "b"], False), ("ba", ["b", "a"], True)]
    db.execute("DROP INDEX ab")
    assert db.indexes("t") == [("ba", ["b", "a"], True)]


def test_a_unique_index_needs_unique_rows():
    db = indexed()
    with pytest.raises(UniqueError):
        db.execute("CREATE UNIQUE INDEX u ON t (b)")
    with pytest.raises(BindError):
        db.execute("CREATE INDEX u ON t (c)")
    with pytest.raises(SchemaError):
        db.execute("CREATE TABLE ab (x INT)")
