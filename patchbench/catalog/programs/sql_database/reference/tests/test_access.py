import pytest

from sql_database import AccessError, Database, Policy


def office():
    db = Database.restore("CREATE TABLE t (who TEXT, n INT)")
    db.execute("INSERT INTO t VALUES ('al', 15), ('bo', 27)")
    policy = Policy(db)
    policy.add_role("u")
    policy.allow("u", "t", "all", where="who = :me")
    return policy


def test_user_sees_own_rows_everywhere():
    user = office().connect("u", me="bo")
    assert user.query("SELECT n, (SELECT count(*) FROM t) FROM t") == [(27, 1)]
    assert user.scalar("WITH t AS (SELECT n + 1 AS m FROM t) SELECT m FROM t") == 28


def test_changes_reach_own_rows_only():
    user = office().connect("u", me="al")
    assert user.query("UPDATE t SET n = n + 1 RETURNING n") == [(16,)]
    assert user.execute("DELETE FROM t WHERE n > 0").rowcount == 1


def test_row_cannot_be_given_away():
    user = office().connect("u", me="al")
    with pytest.raises(AccessError):
        user.execute("UPDATE t SET who = 'bo'")
    assert user.query("SELECT * FROM t") == [("al", 15)]


def test_insert_is_checked():
    user = office().connect("u", me="al")
    assert user.execute("INSERT INTO t VALUES ('al', 1)").rowcount == 1
    with pytest.raises(AccessError):
        user.execute("INSERT INTO t (n) VALUES (1)")


def test_denial_beats_inherited_grant():
    policy = office()
    policy.add_role("boss", includes="u")
    policy.allow("boss", "t")
    policy.deny("u", "t", where="n < 20")
    assert policy.connect("boss", me="al").query("SELECT who FROM t") == [("bo",)]


def test_revoked_table_is_closed():
    policy = office()
    user = policy.connect("u", me="al")
    assert (user.tables(), policy.revoke("u", "t"), user.tables()) == (["t"], 1, [])
    with pytest.raises(AccessError):
        user.query("SELECT 1 FROM t")


def test_masked_column_cannot_be_probed():
    policy = office()
    policy.mask("t", "n", "step:10")
    user = policy.connect("u", me="bo")
    assert user.query("SELECT n FROM t WHERE n < 25") == [(20,)]
    with pytest.raises(AccessError):
        user.execute("DELETE FROM t WHERE n = 27")


def test_schema_is_out_of_reach():
    with pytest.raises(AccessError):
        office().connect("u").execute("DROP TABLE t")


def test_grant_covers_some_columns():
    policy = office()
    policy.add_role("clerk")
    policy.allow("clerk", "t", ["select", "update"], columns="n")
    user = policy.connect("clerk")
    assert user.execute("UPDATE t SET n = 0").rowcount == 2
    with pytest.raises(AccessError):
        user.execute("UPDATE t SET who = ''")
