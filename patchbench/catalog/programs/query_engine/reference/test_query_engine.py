import pytest
from query_engine import Query, QueryError

STAFF = [
    {"name": "ann", "team": 1, "pay": 50},
    {"name": "bob", "team": 2, "pay": 30},
    {"name": "anna", "team": 1, "pay": None},
    {"name": "cy", "pay": 40},
    {"name": "dan", "team": 1, "pay": 30},
]


def names(query):
    return [row["name"] for row in query.rows()]


def matching(*condition):
    return names(Query(STAFF).where(condition))


def test_comparisons_skip_empty_cells():
    assert matching("=", "pay", 30) == matching("<", "pay", 40) == ["bob", "dan"]
    assert matching("!=", "pay", 30) == matching(">=", "pay", 40) == ["ann", "cy"]
    assert matching("!=", "pay", None) == []
    assert matching("null", "team") == ["cy"]


def test_ranges_and_lists():
    assert matching("between", "pay", (40, 50)) == ["ann", "cy"]
    assert matching("between", "pay", (31, 49)) == ["cy"]
    assert matching("in", "team", [2, 3]) == ["bob"]


def test_patterns_cover_the_whole_text():
    assert matching("like", "name", "ann%") == ["ann", "anna"]
    assert matching("like", "name", "%n") == ["ann", "dan"]
    assert matching("like", "name", "a%n_") == ["ann", "anna"]
    assert matching("like", "name", "___") == ["ann", "bob", "dan"]


def test_unknown_is_neither_true_nor_false():
    rich, first = (">", "pay", 35), ("=", "team", 1)
    assert matching("and", rich, first) == ["ann"]
    assert matching("or", rich, first) == ["ann", "anna", "cy", "dan"]
    assert matching("not", ("and", rich, first)) == ["bob", "dan"]
    assert matching("not", ("or", rich, ("=", "team", 2))) == ["dan"]


def test_columns_can_be_picked_and_renamed():
    query = Query(STAFF[3:4])
    assert query.select("name", "team").rows() == [{"name": "cy", "team": None}]
    assert query.select(wage="pay").rows() == [{"wage": 40}]


def test_empty_cells_sort_last_both_ways():
    assert names(Query(STAFF).order_by("pay")) == ["bob", "dan", "cy", "ann", "anna"]
    assert names(Query(STAFF).order_by("-pay")) == ["ann", "cy", "bob", "dan", "anna"]


def test_later_sort_columns_break_ties():
    assert names(Query(STAFF).order_by("team", "-name")) == ["dan", "anna", "ann", "bob", "cy"]


def test_first_of_equal_rows_is_kept():
    rows = [{"a": 1}, {"a": 1, "b": 2}, {"b": None, "a": 1}, {"b": 2, "a": 1}]
    assert Query(rows).distinct().rows() == rows[:2]


def test_paging():
    assert names(Query(STAFF).limit(2)) == ["ann", "bob"]
    assert names(Query(STAFF).limit(3, offset=1)) == ["bob", "anna", "cy"]
    assert names(Query(STAFF).limit(0)) == []


def test_every_matching_pair_is_joined():
    desks = Query([{"team": 2, "desk": "x"}, {"desk": "y"}, {"team": 2, "desk": "z"}])
    assert Query(STAFF).join(desks, "team").rows() == [
        {**STAFF[1], "desk": "x"},
        {**STAFF[1], "desk": "z"},
    ]


def test_unmatched_left_rows_can_stay():
    teams = Query([{"id": 9, "name": "idle"}, {"id": 1, "name": "ops"}])
    assert Query(STAFF[3:]).join(teams, "team", "id", how="left").rows() == [
        {"name": "cy", "pay": 40, "team": None, "id": None, "name_right": None},
        {"name": "dan", "pay": 30, "team": 1, "id": 1, "name_right": "ops"},
    ]


def test_unmatched_right_rows_come_last():
    left = Query([{"k": 1, "v": "a"}, {"k": 2, "v": "b"}])
    right = Query([{"k": 3, "v": "c"}, {"k": 2, "v": "d"}])
    assert left.join(right, "k", how="full").rows() == [
        {"k": 1, "v": "a", "v_right": None},
        {"k": 2, "v": "b", "v_right": "d"},
        {"k": 3, "v": None, "v_right": "c"},
    ]


def test_groups_appear_in_order():
    query = Query(STAFF).group_by(
        "team", heads=("count", "*"), paid=("count", "pay"), cost=("sum", "pay")
    )
    assert query.rows() == [
        {"team": 1, "heads": 3, "paid": 2, "cost": 80},
        {"team": 2, "heads": 1, "paid": 1, "cost": 30},
        {"team": None, "heads": 1, "paid": 1, "cost": 40},
    ]


def test_summaries_of_a_whole_table():
    functions = ["min", "max", "avg", "median", "count_distinct", "list"]
    [row] = Query(STAFF).group_by(**{name: (name, "pay") for name in functions}).rows()
    assert [row[name] for name in functions] == [30, 50, 37.5, 35, 3, [50, 30, 40, 30]]
    assert Query(STAFF[:4]).group_by(mid=("median", "pay")).rows() == [{"mid": 40}]


def test_summaries_of_nothing():
    assert Query([]).group_by(n=("count", "x"), total=("sum", "x")).rows() == [
        {"n": 0, "total": None}
    ]
    assert Query([]).group_by("x", n=("count", "*")).rows() == []


def test_rows_are_not_shared_with_the_caller():
    source = [{"a": 1}]
    query = Query(source)
    source[0]["a"] = 2
    query.rows()[0]["a"] = 3
    assert query.rows() == [{"a": 1}]


def test_misuse_is_reported_without_any_rows():
    empty = Query([])
    for misuse in [
        lambda: empty.where(("not", ("~", "a", 1))),
        lambda: empty.select(),
        lambda: empty.limit(-1),
        lambda: empty.limit(1, -1),
        lambda: empty.join(empty, "a", how="cross"),
        lambda: empty.group_by("a", x=("mode", "a")),
    ]:
        with pytest.raises(QueryError):
            misuse()
