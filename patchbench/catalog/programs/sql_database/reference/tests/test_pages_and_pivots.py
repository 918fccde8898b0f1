import pytest

from sql_database import Database, Paginator, ParameterError, Select, pivot, rollup, unpivot


def sales():
    return Database.restore(
        "CREATE TABLE t (id INT PRIMARY KEY, g TEXT, n INT);"
        "INSERT INTO t VALUES (1, 'b', 5), (2, 'a', NULL), (3, 'b', 1), (4, 'a', 5)"
    )


def test_pages_cover_ties_and_nulls():
    pager = Paginator(sales(), "t", "-n", size=1)
    assert [page.rows[0][0] for page in pager.pages()] == [1, 4, 3, 2]


def test_reader_pages_backwards():
    pager = Paginator(sales(), "t", "n", size=3)
    last = pager.last()
    assert (last.next, pager.page_count()) == (None, 2)
    assert pager.page(last.previous).rows == [(3, "b", 1)]


def test_cursor_outlives_its_row():
    db = sales()
    pager = Paginator(db, "t", size=2)
    cursor = pager.page().next
    db.execute("DELETE FROM t WHERE id < 3")
    page = pager.page(cursor)
    assert (page.rows[0][0], page.previous) == (3, None)


def test_foreign_cursor_is_refused():
    cursor = Paginator(sales(), "t", "g", size=1).page().next
    with pytest.raises(ParameterError):
        Paginator(sales(), "t", "-g").page(cursor)
    with pytest.raises(ParameterError):
        Paginator(sales(), "t").page("zz")


def test_query_is_paged_by_its_key():
    query = Select("t").where(n=0)
    assert Paginator(sales(), query, key="id").page().rows == []
    with pytest.raises(ValueError):
        Paginator(sales(), query)


def test_pivot_has_a_column_for_each_value():
    result = pivot(sales(), "t", "g", "n", "count", fill=0)
    assert result.columns == ["g", "1", "5", "NULL"]
    assert result.rows == [("a", 0, 1, 1), ("b", 1, 1, 0)]


def test_totals_cover_the_chosen_values():
    result = pivot(sales(), "t", "g", "n", "sum:id", values=[5, 1], totals=True)
    assert result.rows == [("a", 4, None, 4), ("b", 1, 3, 4), ("total", 5, 3, 8)]


def test_columns_become_rows():
    result = unpivot(sales(), Select("t").take(2), "id")
    assert result.rows == [(1, "g", "b"), (1, "n", 5), (2, "g", "a")]


def test_subtotals_follow_their_groups():
    result = rollup(sales(), "t", ["g", "n"], {"c": "count"}, where="g = 'b'")
    assert result.rows == [("b", 1, 1, 0), ("b", 5, 1, 0), ("b", None, 2, 1), (None, None, 2, 2)]


def test_measure_can_count_different_values():
    assert rollup(sales(), "t", [], {"c": "count:distinct:n"}).rows == [(2, 0)]
    with pytest.raises(ValueError):
        rollup(sales(), "t", "g", {"c": "sum"})
