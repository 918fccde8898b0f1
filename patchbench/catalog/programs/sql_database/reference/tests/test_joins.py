import pytest

from sql_database import BindError, Database


def pair():
    db = Database()
    db.execute_script("CREATE TABLE a (k INT, x TEXT); CREATE TABLE b (k INT, y INT)")
    db.execute("INSERT INTO a VALUES (1, 'p'), (2, 'q'), (NULL, 'r')")
    db.execute("INSERT INTO b VALUES (3, 30), (1, 10), (NULL, 0), (1, 11)")
    return db


def test_customers_are_listed_with_their_orders():
    db = pair()
    assert db.query("SELECT x, y FROM a JOIN b ON a.k = b.k") == [("p", 10), ("p", 11)]
    assert db.query("SELECT x, y FROM a, b WHERE b.k = a.k AND y > 10") == [("p", 11)]


def test_customers_without_orders_stay_in_place():
    db = pair()
    assert db.query("SELECT x, y FROM a LEFT OUTER JOIN b ON a.k = b.k") == [
        ("p", 10),
        ("p", 11),
        ("q", None),
        ("r", None),
    ]
    assert db.execute("SELECT x FROM a LEFT JOIN b ON a.k = b.k WHERE y IS NULL").column() == [
        "q",
        "r",
    ]


def test_orders_without_customers_come_last():
    db = pair()
    assert db.execute("SELECT y FROM a RIGHT JOIN b ON a.k = b.k").column() == [10, 11, 30, 0]
    assert db.execute("SELECT y FROM a RIGHT JOIN b ON a.k = b.k WHERE x IS NULL").column() == [
        30,
        0,
    ]


def test_reconciliation_keeps_both_sides():
    db = pair()
    assert db.execute("SELECT k FROM a FULL JOIN b USING (k)").column() == [1, 1, 2, None, 3, None]
    assert db.query("SELECT * FROM a FULL JOIN b USING (k) WHERE k = 3") == [(3, None, 30)]
    assert db.query("SELECT a.k, b.* FROM a FULL JOIN b USING (k) WHERE y = 30") == [(None, 3, 30)]


def test_an_on_condition_does_not_drop_kept_rows():
    db = pair()
    assert db.execute("SELECT y FROM a LEFT JOIN b ON a.k = b.k AND x = 'q'").column() == [
        None,
        None,
        None,
    ]
    assert db.execute("SELECT y FROM a LEFT JOIN b ON a.k = b.k AND y = 11").column() == [
        11,
        None,
        None,
    ]
    assert db.execute("SELECT x FROM a RIGHT JOIN b ON a.k = b.k AND y = 11").column() == [
        "p",
        None,
        None,
        None,
    ]


def test_a_natural_join_merges_shared_columns():
    db = pair()
    result = db.execute("SELECT * FROM b NATURAL JOIN a")
    assert result.columns == ["k", "y", "x"]
    assert result.rows == [(1, 10, "p"), (1, 11, "p")]


def test_three_tables_share_one_key():
    db = pair()
    assert db.query("SELECT * FROM a JOIN b USING (k) NATURAL JOIN (SELECT 1 k, 11 y) c") == [
        (1, 11, "p")
    ]
    assert db.execute(
        "SELECT c.y FROM a LEFT JOIN (b JOIN b c ON b.y < c.y) ON a.k = b.k"
    ).column() == [30, 11, 30, None, None]


def test_every_size_comes_in_every_colour():
    db = pair()
    assert db.execute("SELECT x || y FROM a CROSS JOIN b LIMIT 5").column() == [
        "p30",
        "p10",
        "p0",
        "p11",
        "q30",
    ]
    assert db.execute("SELECT x || y FROM a INNER JOIN b ON a.k > b.k").column() == ["q10", "q11"]


def test_unclear_join_names_are_refused():
    db = pair()
    with pytest.raises(BindError):
        db.execute("SELECT k FROM a, b")
    with pytest.raises(BindError):
        db.execute("SELECT 1 FROM a, a")
    with pytest.raises(BindError):
        db.execute("SELECT 1 FROM a JOIN b USING (x)")
    with pytest.raises(BindError):
        db.execute("SELECT 1 FROM a JOIN b USING (k, k)")


def test_a_subquery_in_a_condition_sees_both_sides():
    db = pair()
    assert db.execute("SELECT y FROM a, b WHERE a.k = (SELECT b.k)").column() == [10, 11]
    assert db.execute("SELECT y FROM a JOIN b ON a.k + 2 = b.k").column() == [30]


def test_dates_join_with_text_dates():
    db = Database()
    db.execute_script("CREATE TABLE a (d DATE); CREATE TABLE b (d TEXT)")
    db.execute_script("INSERT INTO a VALUES ('2024-01-01'); INSERT INTO b VALUES ('2024-01-01')")
    assert db.scalar("SELECT count(*) FROM a JOIN b ON a.d = b.d") == 1
    assert db.explain("SELECT * FROM a JOIN b USING (d)") == [
        "LOOP INNER JOIN",
        "  SCAN a",
        "  SCAN b",
    ]


def test_filters_move_below_an_inner_join():
    db = pair()
    plan = db.explain("SELECT * FROM a, b WHERE b.k = a.k AND x = 'p' AND y BETWEEN 1 AND 2")
    assert plan == ["HASH INNER JOIN", "  SCAN a FILTER 1", "  SCAN b FILTER 2"]


def test_filters_stay_above_the_optional_side():
    db = pair()
    plan = db.explain("SELECT * FROM a LEFT JOIN b USING (k) WHERE x = 'p' AND y = 1")
    assert plan == ["HASH LEFT JOIN FILTER 1", "  SCAN a FILTER 1", "  SCAN b"]


def test_filters_move_into_the_kept_right_side():
    db = pair()
    plan = db.explain("SELECT * FROM a RIGHT JOIN b ON a.k < b.k AND x = 'p' WHERE y = 1")
    assert plan == ["LOOP RIGHT JOIN", "  SCAN a FILTER 1", "  SCAN b FILTER 1"]


def test_plans_show_nested_queries():
    db = pair()
    db.execute("CREATE VIEW v AS SELECT * FROM a")
    assert db.explain("SELECT k FROM v WHERE k = 1 UNION ALL SELECT 1") == [
        "UNION ALL",
        "  VIEW v FILTER 1",
        "    SCAN a",
        "  CONSTANT",
    ]
    assert db.explain("WITH c AS (SELECT 1) SELECT * FROM (SELECT * FROM c) s") == [
        "SUBQUERY s",
        "  CTE c",
    ]
    with pytest.raises(BindError):
        db.explain("DELETE FROM a")
