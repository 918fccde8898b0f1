import pytest

from sql_database import (
    Database,
    DataError,
    ParameterError,
    ParseError,
    ResultError,
    TransactionError,
    UniqueError,
)


def ledger():
    db = Database()
    db.execute("CREATE TABLE t (n INT UNIQUE)")
    db.execute("INSERT INTO t VALUES (1), (2)")
    return db


def test_rollback_restores_rows_in_their_places():
    db = ledger()
    db.execute_script(
        "BEGIN; DELETE FROM t WHERE n = 1; UPDATE t SET n = 5; INSERT INTO t VALUES (1)"
    )
    assert db.in_transaction is True
    db.execute("ROLLBACK")
    assert db.execute("SELECT n FROM t WHERE n > 0").column() == [1, 2]
    assert db.in_transaction is False


def test_committed_work_survives_a_later_rollback():
    db = ledger()
    db.execute_script(
        "BEGIN TRANSACTION; INSERT INTO t VALUES (3); COMMIT; BEGIN; ROLLBACK TRANSACTION"
    )
    assert db.execute("SELECT n FROM t").column() == [1, 2, 3]


def test_a_migration_is_rolled_back():
    db = ledger()
    db.execute_script("BEGIN; INSERT INTO t VALUES (3); ALTER TABLE t ADD s TEXT; DROP TABLE t")
    db.execute_script("CREATE VIEW v AS SELECT 1; ROLLBACK")
    assert db.query("SELECT * FROM t") == [(1,), (2,)]
    assert db.views() == []


def test_rollback_gives_back_ticket_numbers():
    db = Database()
    db.execute("CREATE TABLE t (id INT AUTOINCREMENT)")
    db.execute_script("BEGIN; INSERT INTO t VALUES (NULL), (NULL); ROLLBACK")
    assert db.scalar("INSERT INTO t DEFAULT VALUES RETURNING id") == 1


def test_a_failed_statement_leaves_the_transaction_open():
    db = ledger()
    db.execute_script("BEGIN; INSERT INTO t VALUES (3)")
    with pytest.raises(UniqueError):
        db.execute("INSERT INTO t VALUES (4), (1)")
    db.execute("COMMIT")
    assert db.execute("SELECT n FROM t").column() == [1, 2, 3]


def test_a_savepoint_can_be_returned_to_twice():
    db = ledger()
    db.execute_script("BEGIN; INSERT INTO t VALUES (3); SAVEPOINT a; DELETE FROM t; SAVEPOINT b")
    db.execute_script("ROLLBACK TO a; DELETE FROM t; ROLLBACK TO SAVEPOINT a")
    assert db.execute("SELECT n FROM t").column() == [1, 2, 3]
    with pytest.raises(TransactionError):
        db.execute("RELEASE b")


def test_a_repeated_savepoint_name_means_the_latest():
    db = ledger()
    db.execute_script("BEGIN; SAVEPOINT a; INSERT INTO t VALUES (3); SAVEPOINT a; ROLLBACK TO a")
    assert db.scalar("SELECT count(*) FROM t") == 3
    db.execute_script("RELEASE SAVEPOINT a; ROLLBACK TO a")
    assert db.scalar("SELECT count(*) FROM t") == 2


def test_transaction_commands_need_the_right_state():
    db = Database()
    with pytest.raises(TransactionError):
        db.execute("COMMIT")
    with pytest.raises(TransactionError):
        db.execute("SAVEPOINT a")
    db.execute_script("BEGIN; SAVEPOINT a; COMMIT; BEGIN")
    with pytest.raises(TransactionError):
        db.execute("BEGIN")
    with pytest.raises(TransactionError):
        db.execute("ROLLBACK TO a")


def test_a_failing_inner_block_spares_the_outer_one():
    db = ledger()
    with db.transaction():
        db.execute("INSERT INTO t VALUES (3)")
        with pytest.raises(UniqueError), db.transaction():
            db.execute_script("INSERT INTO t VALUES (4); INSERT INTO t VALUES (1)")
    assert db.execute("SELECT n FROM t").column() == [1, 2, 3]
    assert db.in_transaction is False


def test_a_block_cannot_commit_by_itself():
    db = ledger()
    with pytest.raises(TransactionError), db.transaction():
        db.execute_script("DELETE FROM t; COMMIT")
    db.execute_script("BEGIN; COMMIT")
    assert db.execute("SELECT n FROM t").column() == [1, 2]


def test_a_batch_is_all_or_nothing():
    db = ledger()
    assert db.execute_many("INSERT INTO t VALUES (?)", [[3], [4]]) == 2
    with pytest.raises(UniqueError):
        db.execute_many("INSERT INTO t VALUES (?)", [[5], [1]])
    assert db.execute("SELECT n FROM t").column() == [1, 2, 3, 4]


def test_a_script_returns_each_result():
    db = ledger()
    results = db.execute_script(";DELETE FROM t WHERE n = 1;; SELECT n FROM t;")
    assert [(result.rowcount, result.rows) for result in results] == [(1, []), (0, [(2,)])]
    with pytest.raises(ParseError):
        db.execute_script("DELETE FROM t; SELECT 1 SELECT 2")
    assert db.scalar("SELECT count(*) FROM t") == 1


def test_values_are_passed_as_parameters():
    db = Database()
    assert db.query("SELECT ? - ?, ?", (5, 2, "a'b")) == [(3, "a'b")]
    assert db.scalar("SELECT :a * :a + :b", {"a": 3, "b": 1, "c": []}) == 10
    with pytest.raises(ParseError):
        db.execute("SELECT ?, :a", [1])


def test_parameters_must_fit_the_placeholders():
    db = Database()
    with pytest.raises(ParameterError):
        db.execute("SELECT ?", [1, 2])
    with pytest.raises(ParameterError):
        db.execute("SELECT :a", {"b": 1})
    with pytest.raises(ParameterError):
        db.execute("SELECT :a", [1])
    with pytest.raises(ParameterError):
        db.execute("SELECT ?", {0: 1})


def test_odd_parameter_values_are_refused():
    db = Database()
    with pytest.raises(ParameterError):
        db.execute("SELECT ?", "a")
    with pytest.raises(ParameterError):
        db.execute("SELECT ?", [b"a"])
    with pytest.raises(DataError):
        db.execute("SELECT ?", [2**63])


def test_bad_options_are_refused():
    assert Database(max_recursion=1).tables() == []
    with pytest.raises(ValueError):
        Database(max_recursion=0)
    with pytest.raises(ValueError):
        Database(today="2024-01-01")


def test_a_result_is_read_in_several_shapes():
    db = ledger()
    result = db.execute("SELECT n, -n AS m FROM t")
    assert (len(result), list(result), result.first()) == (2, [(1, -1), (2, -2)], (1, -1))
    assert result.column("m") == [-1, -2]
    assert result.dicts() == [{"n": 1, "m": -1}, {"n": 2, "m": -2}]
    assert db.execute("SELECT n FROM t LIMIT 0").first() is None


def test_a_result_refuses_the_wrong_shape():
    db = ledger()
    with pytest.raises(ResultError):
        db.scalar("SELECT n FROM t")
    with pytest.raises(ResultError):
        db.scalar("SELECT 1, 2")
    with pytest.raises(ResultError):
        db.execute("SELECT n FROM t").column(1)
    with pytest.raises(ResultError):
        db.execute("SELECT n, n FROM t").dicts()


def test_a_result_prints_as_a_table():
    db = Database()
    result = db.execute("SELECT * FROM (VALUES (5, 'ab'), (100, NULL)) v (n, s)")
    assert result.render() == "n   | s\n----+-----\n  5 | ab\n100 | NULL"
    assert result.render(max_rows=1) == "n | s\n--+---\n5 | ab\n(1 more)"
    assert db.execute("SELECT NULL a").render(null="?") == "a\n-\n?"
