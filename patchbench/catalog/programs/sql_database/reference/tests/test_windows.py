import pytest

from sql_database import BindError, Database, DataError, ParseError


def scores():
    db = Database()
    db.execute("CREATE TABLE t (g TEXT, n INT)")
    db.execute("INSERT INTO t VALUES ('a', 1), ('b', 2), ('a', 2), ('b', 5), ('a', 6)")
    return db


def test_tied_players_share_a_rank():
    db = scores()
    assert db.execute("SELECT rank() OVER (ORDER BY n DESC) FROM t").column() == [5, 3, 3, 2, 1]
    assert db.execute("SELECT dense_rank() OVER (ORDER BY n) FROM t").column() == [1, 2, 2, 3, 4]


def test_players_are_numbered_within_teams():
    db = scores()
    assert db.execute(
        "SELECT row_number() OVER (PARTITION BY g ORDER BY n DESC) FROM t"
    ).column() == [3, 2, 2, 1, 1]
    assert db.execute("SELECT sum(n) OVER (PARTITION BY g) FROM t").column() == [9, 7, 9, 7, 9]


def test_relative_standing():
    db = scores()
    assert db.execute("SELECT percent_rank() OVER (ORDER BY n) FROM t").column() == [
        0.0,
        0.25,
        0.25,
        0.75,
        1.0,
    ]
    assert db.execute("SELECT cume_dist() OVER (ORDER BY n) FROM t").column() == [
        0.2,
        0.6,
        0.6,
        0.8,
        1.0,
    ]
    assert db.scalar("SELECT percent_rank() OVER ()") == 0.0


def test_heats_are_as_even_as_possible():
    db = scores()
    assert db.execute("SELECT ntile(3) OVER () FROM t").column() == [1, 1, 2, 2, 3]
    assert db.execute("SELECT ntile(4) OVER () FROM t").column() == [1, 1, 2, 3, 4]
    assert db.execute("SELECT ntile(9) OVER () FROM t").column() == [1, 2, 3, 4, 5]
    with pytest.raises(DataError):
        db.execute("SELECT ntile(0) OVER () FROM t")


def test_scores_are_compared_with_neighbours():
    db = scores()
    assert db.execute("SELECT lag(n) OVER () FROM t").column() == [None, 1, 2, 2, 5]
    assert db.execute("SELECT lead(n, 2, -n) OVER () FROM t").column() == [2, 5, 6, -5, -6]
    assert db.execute("SELECT lag(n, 0) OVER () FROM t").column() == [1, 2, 2, 5, 6]


def test_a_running_total_includes_ties():
    db = scores()
    assert db.execute("SELECT sum(n) OVER (ORDER BY n) FROM t").column() == [1, 5, 5, 10, 16]
    assert db.execute(
        "SELECT sum(n) OVER (ORDER BY n ROWS UNBOUNDED PRECEDING) FROM t"
    ).column() == [1, 3, 5, 10, 16]


def test_a_moving_total_over_nearby_rows():
    db = scores()
    assert db.execute(
        "SELECT sum(n) OVER (ROWS BETWEEN 1 PRECEDING AND 1 FOLLOWING) FROM t"
    ).column() == [3, 5, 9, 13, 11]
    assert db.execute(
        "SELECT sum(n) OVER (ROWS BETWEEN 2 FOLLOWING AND UNBOUNDED FOLLOWING) FROM t"
    ).column() == [13, 11, 6, None, None]


def test_frames_by_peer_group_and_by_distance():
    db = scores()
    assert db.execute("SELECT sum(n) OVER (ORDER BY n GROUPS 1 PRECEDING) FROM t").column() == [
        1,
        5,
        5,
        9,
        11,
    ]
    assert db.execute("SELECT sum(n) OVER (ORDER BY n RANGE 1 PRECEDING) FROM t").column() == [
        1,
        5,
        5,
        5,
        11,
    ]
    assert db.execute("SELECT sum(n) OVER (ORDER BY n DESC RANGE 1 PRECEDING) FROM t").column() == [
        5,
        4,
        4,
        11,
        6,
    ]
    assert db.execute("SELECT count(*) OVER (ORDER BY g RANGE CURRENT ROW) FROM t").column() == [
        3,
        2,
        3,
        2,
        3,
    ]


def test_visits_within_a_week_leave_out_undated_ones():
    db = Database()
    db.execute("CREATE TABLE t (d DATE)")
    db.execute(
        "INSERT INTO t VALUES ('2024-01-01'), (NULL), ('2024-01-08'), ('2024-01-16'), (NULL)"
    )
    assert db.execute(
        "SELECT count(*) OVER (ORDER BY d RANGE BETWEEN 7 PRECEDING AND 7 FOLLOWING) FROM t"
    ).column() == [2, 2, 2, 1, 2]


def test_first_and_last_scores_of_a_frame():
    db = scores()
    assert db.execute("SELECT first_value(n) OVER (PARTITION BY g) FROM t").column() == [
        1,
        2,
        1,
        2,
        1,
    ]
    assert db.execute("SELECT last_value(g) OVER (ORDER BY n) FROM t").column() == [
        "a",
        "a",
        "a",
        "b",
        "a",
    ]
    assert db.execute("SELECT nth_value(n, 4) OVER (ORDER BY n) FROM t").column() == [
        None,
        None,
        None,
        5,
        5,
    ]
    assert db.scalar("SELECT last_value(1) OVER (ROWS BETWEEN 1 FOLLOWING AND 1 FOLLOWING)") is None


def test_misplaced_window_calls_are_refused():
    db = scores()
    with pytest.raises(BindError):
        db.execute("SELECT n FROM t WHERE rank() OVER () = 1")
    with pytest.raises(BindError):
        db.execute("SELECT upper(g) OVER () FROM t")
    with pytest.raises(BindError):
        db.execute("SELECT rank(n) OVER () FROM t")
    with pytest.raises(BindError):
        db.execute("SELECT lag(DISTINCT n) OVER () FROM t")


def test_impossible_frames_are_refused():
    db = scores()
    with pytest.raises(ParseError):
        db.execute("SELECT sum(n) OVER (ROWS 1 FOLLOWING) FROM t")
    with pytest.raises(ParseError):
        db.execute("SELECT sum(n) OVER (ROWS UNBOUNDED FOLLOWING) FROM t")
    with pytest.raises(BindError):
        db.execute("SELECT sum(n) OVER (RANGE 1 PRECEDING) FROM t")
