import pytest

from sql_database import BindError, Database, DataError, ParseError


def shop():
    db = Database()
    db.execute("CREATE TABLE t (name TEXT, qty INT)")
    db.execute("INSERT INTO t VALUES ('pen', 4), ('ink', NULL), ('cap', 9), ('bag', 4)")
    return db


def test_stock_filter_drops_unknown_quantities():
    db = shop()
    assert db.execute("SELECT name FROM t WHERE qty < 9").column() == ["pen", "bag"]
    assert db.execute("SELECT ALL name FROM t WHERE NOT qty = 4").column() == ["cap"]


def test_unknown_quantities_sort_last_both_ways():
    db = shop()
    assert db.execute("SELECT name FROM t ORDER BY qty ASC").column() == [
        "pen",
        "bag",
        "cap",
        "ink",
    ]
    assert db.execute("SELECT name FROM t ORDER BY qty DESC").column() == [
        "cap",
        "pen",
        "bag",
        "ink",
    ]
    assert db.execute("SELECT name FROM t ORDER BY qty NULLS FIRST, name").column() == [
        "ink",
        "bag",
        "pen",
        "cap",
    ]


def test_sorting_by_position_or_output_name():
    db = shop()
    assert db.execute("SELECT name, qty FROM t ORDER BY 2 DESC NULLS LAST, 1").column() == [
        "cap",
        "bag",
        "pen",
        "ink",
    ]
    assert db.execute("SELECT -qty AS qty FROM t ORDER BY qty").column() == [-9, -4, -4, None]
    assert db.execute("SELECT -qty AS qty FROM t ORDER BY t.qty").column() == [-4, -4, -9, None]


def test_sorting_on_a_bad_output_is_refused():
    db = shop()
    with pytest.raises(BindError):
        db.execute("SELECT name FROM t ORDER BY 2")
    with pytest.raises(BindError):
        db.execute("SELECT name FROM t ORDER BY 0")
    with pytest.raises(BindError):
        db.execute("SELECT name AS x, qty AS x FROM t ORDER BY x")


def test_a_listing_is_paged():
    db = shop()
    assert db.execute("SELECT name FROM t LIMIT 2 OFFSET 1").column() == ["ink", "cap"]
    assert db.execute("SELECT name FROM t LIMIT NULL OFFSET 1 + 2").column() == ["bag"]
    assert db.query("SELECT name FROM t LIMIT 0") == []


def test_page_sizes_must_be_whole_and_not_negative():
    db = shop()
    with pytest.raises(DataError):
        db.execute("SELECT name FROM t LIMIT -1")
    with pytest.raises(DataError):
        db.execute("SELECT name FROM t OFFSET 1.0")


def test_distinct_quantities_keep_first_appearance():
    db = shop()
    assert db.execute("SELECT DISTINCT qty FROM t").column() == [4, None, 9]
    assert db.execute("SELECT DISTINCT qty + 1 FROM t ORDER BY t.qty + 1 DESC").column() == [
        10,
        5,
        None,
    ]
    with pytest.raises(BindError):
        db.execute("SELECT DISTINCT qty FROM t ORDER BY name")


def test_stars_expand_in_column_order():
    db = shop()
    result = db.execute("SELECT s.*, s.qty * 2 twice, s.name FROM t s LIMIT 1")
    assert result.columns == ["name", "qty", "twice", "name"]
    assert result.rows == [("pen", 4, 8, "pen")]


def test_unknown_names_fail_without_rows():
    db = shop()
    with pytest.raises(BindError):
        db.execute("SELECT price FROM t WHERE FALSE")
    with pytest.raises(BindError):
        db.execute("SELECT t.name FROM t AS s")
    with pytest.raises(BindError):
        db.execute("SELECT x.* FROM t")
    with pytest.raises(BindError):
        db.execute("SELECT * FROM nowhere")


def test_mixed_values_sort_by_type():
    db = Database()
    assert db.execute("VALUES ('a'), (2), (TRUE), (1.5) ORDER BY column1").column() == [
        True,
        1.5,
        2,
        "a",
    ]
    assert db.scalar("SELECT count(DISTINCT x) FROM (VALUES (1), (1.0), (TRUE)) v (x)") == 2
    with pytest.raises(BindError):
        db.execute("VALUES (1), (2, 3)")


def test_a_nested_query_gets_new_column_names():
    db = shop()
    assert db.execute("SELECT a FROM (SELECT * FROM t) AS s (a, b) WHERE b > 4").column() == ["cap"]
    with pytest.raises(BindError):
        db.execute("SELECT * FROM (SELECT * FROM t) s (a)")
    with pytest.raises(ParseError):
        db.execute("SELECT * FROM (SELECT 1)")


def test_items_above_the_average():
    db = shop()
    assert db.execute("SELECT name FROM t WHERE qty > (SELECT avg(qty) FROM t)").column() == ["cap"]
    assert db.scalar("SELECT (SELECT qty FROM t WHERE FALSE)") is None
    with pytest.raises(DataError):
        db.execute("SELECT (SELECT qty FROM t WHERE qty = 4)")
    with pytest.raises(BindError):
        db.execute("SELECT (SELECT * FROM t)")


def test_each_item_counts_the_smaller_ones():
    db = shop()
    assert db.execute("SELECT (SELECT count(*) FROM t u WHERE u.qty < t.qty) FROM t").column() == [
        0,
        0,
        2,
        0,
    ]
    assert db.execute(
        "SELECT name FROM t WHERE NOT EXISTS (SELECT 1 FROM t u WHERE qty > t.qty)"
    ).column() == ["ink", "cap"]


def test_an_inner_alias_hides_the_outer_one():
    db = shop()
    assert db.execute("SELECT (SELECT (SELECT qty + x) FROM (SELECT 1 x) s) FROM t").column() == [
        5,
        None,
        10,
        5,
    ]
    with pytest.raises(BindError):
        db.execute("SELECT (SELECT t.qty FROM (SELECT 1 x) t) FROM t")


def test_comparing_with_any_or_all_quantities():
    db = shop()
    assert db.execute("SELECT 5 > ANY (SELECT qty FROM t), 5 > ALL (SELECT qty FROM t)").one() == (
        True,
        False,
    )
    assert db.execute("SELECT 4 IN (SELECT qty FROM t), 5 NOT IN (SELECT qty FROM t)").one() == (
        True,
        None,
    )
    assert db.scalar("SELECT NULL > ALL (SELECT qty FROM t WHERE FALSE)") is True


def test_common_tables_build_on_each_other():
    db = shop()
    assert db.execute(
        "WITH t AS (SELECT qty FROM t LIMIT 1), u (n) AS (SELECT qty + 1 FROM t) SELECT n FROM u"
    ).column() == [5]
    with pytest.raises(BindError):
        db.execute("WITH a AS (SELECT 1), a AS (SELECT 2) SELECT * FROM a")


def test_a_common_table_is_used_inside_a_subquery():
    db = shop()
    assert db.execute(
        "WITH m AS (SELECT max(qty) x FROM t) SELECT (SELECT x - qty FROM m) FROM t"
    ).column() == [5, None, 0, 5]
    assert db.execute(
        "SELECT (WITH m AS (SELECT qty q) SELECT (SELECT q FROM m)) FROM t"
    ).column() == [4, None, 9, 4]


def test_counting_up_stops_at_the_recursion_limit():
    db = Database(max_recursion=3)
    sql = "WITH RECURSIVE c (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < ?) "
    assert db.query(sql + "SELECT n FROM c", [3]) == [(1,), (2,), (3,)]
    with pytest.raises(DataError):
        db.query(sql + "SELECT n FROM c", [4])


def test_a_route_with_a_loop_is_walked_once():
    db = Database()
    db.execute("CREATE TABLE e (a INT, b INT)")
    db.execute("INSERT INTO e VALUES (1, 2), (1, 3), (2, 4), (3, 4), (4, 1)")
    assert db.execute(
        "WITH RECURSIVE r (a) AS (SELECT 1 UNION SELECT b FROM r JOIN e USING (a)) SELECT * FROM r"
    ).column() == [1, 2, 3, 4]


def test_recursion_needs_a_bare_union():
    db = Database()
    assert db.scalar("WITH RECURSIVE c AS (SELECT 7) SELECT * FROM c") == 7
    with pytest.raises(BindError):
        db.execute("WITH RECURSIVE c AS (SELECT * FROM c) SELECT 1")
    with pytest.raises(BindError):
        db.execute("WITH RECURSIVE c AS (SELECT 1 UNION SELECT * FROM c LIMIT 1) SELECT 1")


def test_two_lists_are_merged():
    db = shop()
    assert db.execute("SELECT qty FROM t UNION VALUES (NULL), (1)").column() == [4, None, 9, 1]
    assert db.execute(
        "SELECT qty FROM t UNION ALL SELECT 5 ORDER BY qty DESC LIMIT 3"
    ).column() == [9, 5, 4]
    with pytest.raises(BindError):
        db.execute("SELECT * FROM t UNION SELECT 1")


def test_sold_items_are_taken_off_the_list():
    db = shop()
    assert db.execute("SELECT qty FROM t EXCEPT SELECT 4").column() == [None, 9]
    assert db.execute("SELECT qty FROM t EXCEPT ALL SELECT 4").column() == [None, 9, 4]
    assert db.execute("SELECT qty FROM t EXCEPT SELECT 9").column() == [4, None]


def test_shared_quantities_are_matched_one_for_one():
    db = shop()
    assert db.execute("SELECT qty FROM t INTERSECT VALUES (NULL), (4), (4)").column() == [4, None]
    assert db.execute("SELECT qty FROM t INTERSECT ALL VALUES (4), (4), (4)").column() == [4, 4]


def test_intersect_binds_tighter_than_union():
    db = Database()
    assert db.execute("SELECT 1 UNION SELECT 2 INTERSECT SELECT 3").column() == [1]
    assert db.execute("(SELECT 1 UNION SELECT 2) INTERSECT SELECT 2").column() == [2]
    assert db.execute("(VALUES (1), (2) LIMIT 1) UNION ALL SELECT 1").column() == [1, 1]
