import pytest

from sql_database import (
    BindError,
    Database,
    MigrationError,
    Migrator,
    compare_schemas,
    upgrade_schema,
)


def made(columns, more=""):
    return Database.restore(f"CREATE TABLE t ({columns}); {more}")


def test_spelling_makes_no_difference():
    old = made("a INT CHECK (a>0), b TEXT")
    assert compare_schemas(old, made("b TEXT, a INTEGER, check (a > 0)")) == []


def test_column_differences_are_listed():
    found = compare_schemas(made("a INT, b INT"), made("a REAL NOT NULL, c INT"))
    assert [action for action, _ in found] == [
        "change type",
        "set not null",
        "add column",
        "drop column",
    ]


def test_upgrade_fills_required_column():
    db = made("a INT", "INSERT INTO t VALUES (NULL), (2)")
    upgrade_schema(db, made("a REAL DEFAULT 1 NOT NULL, b TEXT DEFAULT 'x'"))
    assert db.query("SELECT * FROM t") == [(1.0, "x"), (2.0, "x")]


def test_rename_keeps_values_under_a_view():
    db = made("a INT", "INSERT INTO t VALUES (4); CREATE VIEW v AS SELECT a FROM t")
    wanted = made("b INT", "CREATE VIEW v AS SELECT b FROM t")
    done = upgrade_schema(db, wanted, renames={"t.a": "b"})
    assert done == [("rename", "t.a"), ("drop view", "v"), ("create view", "v")]
    assert db.query("SELECT b FROM v") == [(4,)]


def test_loss_needs_permission():
    db = made("a VARCHAR(5), b INT DEFAULT 1")
    with pytest.raises(MigrationError):
        upgrade_schema(db, made("a VARCHAR(4), b INT"))
    assert upgrade_schema(db, made("b INT"), allow_loss=True) == [
        ("drop default", "t.b"),
        ("drop column", "t.a"),
    ]


def test_dry_run_changes_nothing():
    db = made("a INT", "CREATE INDEX i ON t (a)")
    wanted = made("a INT", "CREATE UNIQUE INDEX i ON t (a); CREATE TABLE u (x INT)")
    done = upgrade_schema(db, wanted, dry_run=True)
    assert done == [("drop index", "i"), ("create table", "u"), ("create index", "i")]
    assert db.tables() == ["t"]


def test_new_key_is_refused():
    with pytest.raises(MigrationError):
        upgrade_schema(made("a INT"), made("a INT UNIQUE"))


def test_migrations_run_up_and_down():
    db = Database()
    steps = Migrator(db).add(2, "CREATE TABLE b (x INT)", "DROP TABLE b")
    assert steps.add(1, "CREATE TABLE a (x INT)").migrate() == [("up", 1), ("up", 2)]
    assert steps.migrate(1) == [("down", 2)]
    assert (steps.version, db.tables()) == (1, ["a", "migrations"])
    with pytest.raises(MigrationError):
        steps.migrate(0)


def test_failed_step_leaves_earlier_ones():
    db = made("a INT")
    steps = Migrator(db).add(1, lambda db: db.execute("INSERT INTO t VALUES (1)"))
    with pytest.raises(BindError):
        steps.add(2, "DELETE FROM t; DROP TABLE nothing").migrate()
    assert (steps.status(), db.query("SELECT a FROM t")) == (
        [(1, "applied"), (2, "pending")],
        [(1,)],
    )


def test_edited_script_is_noticed():
    db = Database()
    Migrator(db).add(1, "SELECT 1").migrate()
    assert Migrator(db).add(1, "select  1;").status() == [(1, "applied")]
    assert Migrator(db).add(1, "SELECT 2").status() == [(1, "edited")]
    assert Migrator(db).status() == [(1, "unknown")]


def test_late_migration_needs_permission():
    steps = Migrator(Database()).add(5, "SELECT 5")
    steps.migrate()
    with pytest.raises(MigrationError):
        steps.add(3, "SELECT 3").plan()
    assert steps.migrate(allow_skipped=True) == [("up", 3)]
