import pytest

from sql_database import BindError, Database, DataError


def sales():
    db = Database()
    db.execute("CREATE TABLE t (g TEXT, n INT)")
    db.execute(
        "INSERT INTO t VALUES ('b', 4), ('a', 1), ('b', 2), (NULL, 7), ('b', 4), ('a', NULL)"
    )
    return db


def test_regions_are_totalled_in_order_of_appearance():
    db = sales()
    assert db.query("SELECT g, sum(n) FROM t GROUP BY g") == [("b", 10), ("a", 1), (None, 7)]
    assert db.query("SELECT count(*), count(n) FROM t GROUP BY t.g") == [(3, 3), (2, 1), (1, 1)]


def test_an_empty_period_still_has_one_total_row():
    db = sales()
    assert db.execute("SELECT count(*), sum(n), max(n) FROM t WHERE n > 9").one() == (0, None, None)
    assert db.query("SELECT count(*) FROM t WHERE n > 9 GROUP BY g") == []


def test_small_regions_are_left_out():
    db = sales()
    assert db.execute(
        "SELECT g FROM t GROUP BY g HAVING count(*) > 1 ORDER BY sum(n)"
    ).column() == ["a", "b"]
    assert db.execute("SELECT 1 FROM t HAVING TRUE").column() == [1]


def test_grouping_by_an_expression_or_its_name():
    db = sales()
    assert db.query("SELECT n % 2 + 1, count(*) FROM t GROUP BY n % 2") == [
        (1, 3),
        (2, 2),
        (None, 1),
    ]
    assert db.execute("SELECT n > 2 AS big FROM t GROUP BY big").column() == [True, False, None]
    assert db.execute("SELECT CAST(n / 4 AS TEXT) FROM t GROUP BY 1").column() == ["1", "0", None]


def test_a_source_column_wins_in_group_by():
    db = sales()
    assert db.execute("SELECT count(*) AS g FROM t GROUP BY g").column() == [3, 2, 1]
    assert db.query("SELECT * FROM t WHERE g = 'b' GROUP BY n, g") == [("b", 4), ("b", 2)]


def test_loose_columns_and_misplaced_totals_are_refused():
    db = sales()
    with pytest.raises(BindError):
        db.execute("SELECT n FROM t GROUP BY g")
    with pytest.raises(BindError):
        db.execute("SELECT g FROM t WHERE sum(n) > 1")
    with pytest.raises(BindError):
        db.execute("SELECT sum(count(*)) FROM t")
    with pytest.raises(BindError):
        db.execute("SELECT sum(n, 1) FROM t")


def test_summary_statistics():
    db = sales()
    assert db.execute("SELECT min(n), max(n), avg(n), median(n), min(g) FROM t").one() == (
        1,
        7,
        3.6,
        4.0,
        "a",
    )
    with pytest.raises(DataError):
        db.execute("SELECT sum(g) FROM t")


def test_percentiles_interpolate():
    db = sales()
    assert db.execute(
        "SELECT percentile(n, 0), percentile(n, 0.875), percentile(n, 1) FROM t"
    ).one() == (1.0, 5.5, 7.0)
    with pytest.raises(DataError):
        db.execute("SELECT percentile(n, 1.5) FROM t")


def test_spread_needs_two_values():
    db = sales()
    assert db.execute("SELECT variance(n), stddev(n) FROM t WHERE n IN (1, 7)").one() == (
        18.0,
        18**0.5,
    )
    assert db.execute("SELECT variance(n), stddev(n) FROM t WHERE n = 7").one() == (None, None)


def test_filtered_and_distinct_totals():
    db = sales()
    assert db.execute(
        "SELECT sum(DISTINCT n), sum(n) FILTER (WHERE g = 'b'), sum(n) FROM t"
    ).one() == (14, 10, 18)
    assert db.execute("SELECT bool_and(n > 1), bool_or(n > 6) FROM t").one() == (False, True)


def test_labels_are_joined_in_order():
    db = sales()
    assert db.scalar("SELECT string_agg(n, '+') FROM t") == "4+1+2+7+4"
    assert db.scalar("SELECT string_agg(DISTINCT n, '' ORDER BY n DESC) FROM t") == "7421"


def test_a_subquery_uses_the_group_key():
    db = sales()
    assert db.execute(
        "SELECT (SELECT max(n) FROM t u WHERE u.g = t.g) FROM t GROUP BY g"
    ).column() == [4, 1, None]
    with pytest.raises(BindError):
        db.execute("SELECT (SELECT t.n) FROM t GROUP BY g")


def test_region_totals_are_ranked():
    db = sales()
    assert db.query(
        "SELECT rank() OVER (ORDER BY sum(n)), sum(sum(n)) OVER () FROM t GROUP BY g"
    ) == [(3, 18), (1, 18), (2, 18)]
    assert db.execute(
        "SELECT g FROM t GROUP BY g ORDER BY row_number() OVER (ORDER BY g)"
    ).column() == ["a", "b", None]
