from datetime import date

import pytest

from sql_database import (
    BindError,
    CheckError,
    Database,
    DataError,
    NotNullError,
    ParseError,
    UniqueError,
)


def stock():
    db = Database()
    db.execute("CREATE TABLE t (id INT PRIMARY KEY, n INT DEFAULT 5 CHECK (n >= 0))")
    db.execute("INSERT INTO t VALUES (1, 10), (2, 20)")
    return db


def test_omitted_columns_get_their_defaults():
    db = stock()
    assert db.query("INSERT INTO t (id) VALUES (3) RETURNING *") == [(3, 5)]
    assert db.execute(
        "INSERT INTO t (n, id) VALUES (DEFAULT, 4), (NULL, 5) RETURNING n"
    ).column() == [5, None]


def test_a_default_is_computed_at_each_insert():
    db = Database(today=date(2024, 1, 1))
    db.execute("CREATE TABLE t (due DATE DEFAULT (CURRENT_DATE + 7), n INT DEFAULT -1, s TEXT)")
    db.set_today(date(2024, 2, 1))
    assert db.execute("INSERT INTO t DEFAULT VALUES RETURNING *").one() == (
        date(2024, 2, 8),
        -1,
        None,
    )


def test_form_text_is_converted_to_column_types():
    db = Database()
    db.execute("CREATE TABLE t (a INT, b REAL, c BOOL, d VARCHAR(2))")
    db.execute("INSERT INTO t VALUES ('+7', 2, 'YES', 'ab'), (3.0, '1e2', FALSE, ' a')")
    assert db.query("SELECT a || '', b || '', c, d FROM t") == [
        ("7", "2.0", True, "ab"),
        ("3", "100.0", False, " a"),
    ]


def test_lossy_values_are_not_stored():
    db = Database()
    db.execute("CREATE TABLE t (a INT, d VARCHAR(2))")
    with pytest.raises(DataError):
        db.execute("INSERT INTO t (a) VALUES (1.5)")
    with pytest.raises(DataError):
        db.execute("INSERT INTO t (a) VALUES (TRUE)")
    with pytest.raises(DataError):
        db.execute("INSERT INTO t (d) VALUES ('abc')")
    with pytest.raises(DataError):
        db.execute("INSERT INTO t (d) VALUES (1)")


def test_values_must_match_the_column_list():
    db = stock()
    with pytest.raises(BindError):
        db.execute("INSERT INTO t VALUES (3)")
    with pytest.raises(BindError):
        db.execute("INSERT INTO t (id) SELECT 3, 4")
    with pytest.raises(BindError):
        db.execute("INSERT INTO t (id, id) VALUES (3, 4)")
    with pytest.raises(BindError):
        db.execute("UPDATE t SET x = 1")


def test_a_table_is_copied_into_itself_once():
    db = stock()
    result = db.execute("INSERT INTO t (SELECT id + 2, n + 1 FROM t)")
    assert (result.rowcount, result.columns, result.rows) == (2, [], [])
    assert db.execute("SELECT n FROM t").column() == [10, 20, 11, 21]


def test_a_duplicate_undoes_the_whole_insert():
    db = stock()
    with pytest.raises(UniqueError) as caught:
        db.execute("INSERT INTO t VALUES (3, 1), (1, 1)")
    assert (caught.value.table, caught.value.columns) == ("t", ["id"])
    assert db.execute("SELECT id FROM t").column() == [1, 2]


def test_required_columns_refuse_null():
    db = Database()
    db.execute("CREATE TABLE t (id INT PRIMARY KEY, s TEXT NOT NULL)")
    with pytest.raises(NotNullError):
        db.execute("INSERT INTO t VALUES (NULL, 'a')")
    with pytest.raises(NotNullError):
        db.execute("INSERT INTO t (id) VALUES (1)")


def test_stock_cannot_go_negative():
    db = stock()
    with pytest.raises(CheckError):
        db.execute("UPDATE t SET n = 15 - n")
    assert db.execute("SELECT n FROM t").column() == [10, 20]
    assert db.execute("UPDATE t SET n = n - 10").rowcount == 2


def test_a_failed_check_names_its_columns():
    db = Database()
    db.execute("CREATE TABLE t (a INT, b INT, CHECK (b > a AND b < 9))")
    with pytest.raises(CheckError) as caught:
        db.execute("INSERT INTO t VALUES (2, 1)")
    assert caught.value.columns == ["b", "a"]


def test_unassigned_seats_do_not_collide():
    db = Database()
    db.execute("CREATE TABLE t (a INT, b INT, UNIQUE (a, b))")
    assert db.execute("INSERT INTO t VALUES (1, NULL), (1, NULL), (1, 2), (2, 1)").rowcount == 4
    with pytest.raises(UniqueError):
        db.execute("INSERT INTO t VALUES (1, 2)")


def test_two_keys_are_swapped_in_one_update():
    db = stock()
    db.execute("UPDATE t SET id = 3 - id, n = id")
    assert db.query("SELECT * FROM t") == [(2, 1), (1, 2)]
    with pytest.raises(UniqueError):
        db.execute("UPDATE t SET id = 1")


def test_an_update_sees_the_old_totals():
    db = stock()
    assert db.execute("UPDATE t SET n = (SELECT sum(n) FROM t) RETURNING n").column() == [30, 30]
    assert db.query("UPDATE t SET n = DEFAULT WHERE id = 1 RETURNING *") == [(1, 5)]


def test_deleted_rows_are_handed_back():
    db = stock()
    assert db.query("DELETE FROM t WHERE n > 10 RETURNING id, t.n * 2") == [(2, 40)]
    assert db.execute("DELETE FROM t").rowcount == 1


def test_ticket_numbers_are_never_reused():
    db = Database()
    db.execute("CREATE TABLE t (s TEXT, id INT PRIMARY KEY AUTOINCREMENT)")
    assert db.execute(
        "INSERT INTO t (id) VALUES (NULL), (7), (3), (DEFAULT) RETURNING id"
    ).column() == [1, 7, 3, 8]
    db.execute("DELETE FROM t")
    assert db.scalar("INSERT INTO t (s) VALUES ('a') RETURNING id") == 9


def test_invoice_numbers_start_where_asked():
    db = Database()
    db.execute("CREATE TABLE t (id INT AUTOINCREMENT(100))")
    assert db.scalar("INSERT INTO t DEFAULT VALUES RETURNING id") == 100
    db.execute_script("UPDATE t SET id = 200; UPDATE t SET id = NULL")
    assert db.scalar("INSERT INTO t DEFAULT VALUES RETURNING id") == 201


def test_known_items_are_skipped():
    db = stock()
    assert (
        db.execute("INSERT INTO t VALUES (1, 0), (3, 1), (3, 2) ON CONFLICT DO NOTHING").rowcount
        == 1
    )
    assert db.execute("SELECT n FROM t").column() == [10, 20, 1]


def test_a_delivery_adds_to_existing_stock():
    db = stock()
    assert db.query(
        "INSERT INTO t VALUES (3, 1), (1, 4) ON CONFLICT (id) DO UPDATE SET n = n + "
        "excluded.n RETURNING *"
    ) == [(3, 1), (1, 14)]
    assert db.execute("SELECT n FROM t").column() == [14, 20, 1]


def test_only_higher_bids_replace_stored_ones():
    db = stock()
    assert (
        db.execute(
            "INSERT INTO t VALUES (1, 15), (2, 15) ON CONFLICT (id) DO UPDATE SET n = excluded.n "
            "WHERE excluded.n > t.n"
        ).rowcount
        == 1
    )
    assert db.execute("SELECT n FROM t").column() == [15, 20]


def test_bad_upserts_are_refused():
    db = stock()
    with pytest.raises(BindError):
        db.execute("INSERT INTO t VALUES (1, 1) ON CONFLICT (n) DO NOTHING")
    with pytest.raises(ParseError):
        db.execute("INSERT INTO t VALUES (1, 1) ON CONFLICT DO UPDATE SET n = 1")
    with pytest.raises(DataError):
        db.execute("INSERT INTO t VALUES (1, 1), (1, 2) ON CONFLICT (id) DO UPDATE SET n = 1")


def test_a_conflict_target_covers_only_its_own_key():
    db = Database()
    db.execute("CREATE TABLE t (a INT, b INT, c INT UNIQUE, PRIMARY KEY (a, b))")
    assert (
        db.execute(
            "INSERT INTO t VALUES (1, 2, 3), (1, 2, 4) ON CONFLICT (b, a) DO NOTHING"
        ).rowcount
        == 1
    )
    with pytest.raises(UniqueError):
        db.execute("INSERT INTO t VALUES (2, 2, 3) ON CONFLICT (a, b) DO NOTHING")
