import pytest

from sql_database import (
    BindError,
    CheckError,
    Database,
    DataError,
    NotNullError,
    ParseError,
    SchemaError,
    UniqueError,
)


def people():
    db = Database()
    db.execute("CREATE TABLE t (id INT PRIMARY KEY AUTOINCREMENT, s TEXT, n REAL)")
    db.execute("INSERT INTO t (s, n) VALUES ('ann', 1.5), (NULL, 2.4)")
    return db


def test_a_table_describes_its_columns():
    db = Database()
    db.execute("CREATE TABLE t (a INT PRIMARY KEY, b VARCHAR(4) DEFAULT 'x')")
    assert list(db.describe("t")[0].values()) == ["a", "INTEGER", False, None, True]
    assert db.describe("t")[1] == {
        "name": "b",
        "type": "VARCHAR(4)",
        "nullable": True,
        "default": "'x'",
        "primary_key": False,
    }


def test_setup_can_be_run_twice():
    db = people()
    db.execute_script("CREATE TABLE IF NOT EXISTS t (x INT); DROP VIEW IF EXISTS v")
    db.execute_script("CREATE INDEX i ON t (s); CREATE INDEX IF NOT EXISTS i ON t (n)")
    db.execute_script("CREATE VIEW v AS SELECT 1; CREATE VIEW IF NOT EXISTS v AS SELECT 2")
    assert db.query("SELECT count(*) FROM t UNION ALL SELECT * FROM v") == [(2,), (1,)]


def test_names_cannot_be_shared_or_mistaken():
    db = people()
    with pytest.raises(SchemaError):
        db.execute("CREATE TABLE t (x INT)")
    with pytest.raises(SchemaError):
        db.execute("CREATE VIEW IF NOT EXISTS t AS SELECT 1")
    with pytest.raises(BindError):
        db.execute("DROP VIEW IF EXISTS t")
    with pytest.raises(BindError):
        db.execute("DROP TABLE u")


def test_contradictory_tables_are_refused():
    db = Database()
    with pytest.raises(SchemaError):
        db.execute("CREATE TABLE t (a INT, a TEXT)")
    with pytest.raises(SchemaError):
        db.execute("CREATE TABLE t (a INT PRIMARY KEY, b INT PRIMARY KEY)")
    with pytest.raises(BindError):
        db.execute("CREATE TABLE t (a INT, FOREIGN KEY (b) REFERENCES t)")


def test_counters_need_one_plain_integer_column():
    db = Database()
    with pytest.raises(SchemaError):
        db.execute("CREATE TABLE t (a TEXT AUTOINCREMENT)")
    with pytest.raises(SchemaError):
        db.execute("CREATE TABLE t (a INT AUTOINCREMENT DEFAULT 1)")
    with pytest.raises(SchemaError):
        db.execute("CREATE TABLE t (a INT AUTOINCREMENT, b INT AUTOINCREMENT)")


def test_defaults_and_checks_stand_alone():
    db = Database()
    with pytest.raises(SchemaError):
        db.execute("CREATE TABLE t (a INT DEFAULT (SELECT 1))")
    with pytest.raises(SchemaError):
        db.execute("CREATE TABLE t (a INT CHECK (a IN (SELECT 1)))")
    with pytest.raises(BindError):
        db.execute("CREATE TABLE t (a INT CHECK (b > 0))")
    with pytest.raises(BindError):
        db.execute("CREATE TABLE t (a INT DEFAULT a)")


def test_a_snapshot_table_takes_its_types_from_values():
    db = Database()
    db.execute("CREATE TABLE t AS VALUES (1, NULL, TRUE), (2.5, NULL, NULL)")
    assert [column["type"] for column in db.describe("t")] == ["REAL", "TEXT", "BOOLEAN"]
    with pytest.raises(DataError):
        db.execute("CREATE TABLE u AS VALUES (1), ('a')")


def test_a_view_shows_current_rows():
    db = people()
    db.execute("CREATE VIEW big (who) AS SELECT id FROM t WHERE n > 2")
    db.execute("INSERT INTO t (n) VALUES (9)")
    assert db.execute("SELECT who FROM big").column() == [2, 3]
    with pytest.raises(BindError):
        db.execute("DELETE FROM big")


def test_a_view_ignores_the_surrounding_query():
    db = people()
    db.execute("CREATE VIEW v AS SELECT id FROM t")
    assert db.execute("WITH t AS (SELECT 9 id) SELECT * FROM v").column() == [1, 2]
    assert db.execute("SELECT (SELECT sum(id) FROM v WHERE id >= t.id) FROM t").column() == [3, 2]


def test_a_view_protects_what_it_uses():
    db = people()
    db.execute("CREATE VIEW v AS SELECT s FROM t")
    with pytest.raises(SchemaError):
        db.execute("ALTER TABLE t DROP s")
    with pytest.raises(SchemaError):
        db.execute("DROP TABLE t")
    assert db.views() == ["v"]


def test_broken_views_are_not_created():
    db = people()
    with pytest.raises(BindError):
        db.execute("CREATE VIEW v AS SELECT x FROM t")
    with pytest.raises(SchemaError):
        db.execute("CREATE VIEW v AS SELECT s, s FROM t")
    with pytest.raises(ParseError):
        db.execute("CREATE VIEW v AS SELECT ?", [1])


def test_a_new_column_is_filled_with_its_default():
    db = people()
    db.execute("CREATE VIEW v AS SELECT * FROM t")
    db.execute("ALTER TABLE t ADD COLUMN k INT NOT NULL DEFAULT '7' CHECK (k > 0)")
    assert db.query("SELECT * FROM v") == [(1, "ann", 1.5, 7), (2, None, 2.4, 7)]
    with pytest.raises(CheckError):
        db.execute("UPDATE t SET k = 0")


def test_a_new_column_must_suit_present_rows():
    db = people()
    with pytest.raises(NotNullError):
        db.execute("ALTER TABLE t ADD k INT NOT NULL")
    with pytest.raises(UniqueError):
        db.execute("ALTER TABLE t ADD k INT DEFAULT 1 UNIQUE")
    with pytest.raises(SchemaError):
        db.execute("ALTER TABLE t ADD k INT REFERENCES t")


def test_a_dropped_column_leaves_the_counter_alone():
    db = people()
    db.execute_script("DELETE FROM t WHERE id = 2; ALTER TABLE t DROP COLUMN s")
    db.execute("INSERT INTO t (n) VALUES (3)")
    assert db.query("SELECT * FROM t") == [(1, 1.5), (3, 3.0)]


def test_needed_columns_cannot_be_dropped_or_renamed():
    db = Database()
    db.execute_script("CREATE TABLE t (a INT UNIQUE, b INT CHECK (b > 0)); CREATE TABLE u (x INT)")
    with pytest.raises(SchemaError):
        db.execute("ALTER TABLE t DROP a")
    with pytest.raises(SchemaError):
        db.execute("ALTER TABLE t RENAME b TO c")
    with pytest.raises(SchemaError):
        db.execute("ALTER TABLE u DROP x")
    with pytest.raises(SchemaError):
        db.execute("ALTER TABLE u RENAME TO t")


def test_an_index_follows_a_renamed_column():
    db = people()
    db.execute_script("CREATE INDEX i ON t (s, n); ALTER TABLE t RENAME s TO name")
    assert db.indexes("t") == [("i", ["name", "n"], False)]
    assert db.execute("SELECT id FROM t WHERE name = 'ann'").column() == [1]


def test_a_changed_type_converts_old_values():
    db = people()
    db.execute_script(
        "ALTER TABLE t ALTER COLUMN n TYPE INT; ALTER TABLE t ALTER s TYPE VARCHAR(2)"
    )
    assert db.query("SELECT s, n FROM t") == [("an", 2), (None, 2)]
    with pytest.raises(DataError):
        db.execute("ALTER TABLE t ALTER s TYPE DATE")


def test_a_default_is_set_and_removed():
    db = people()
    db.execute_script("ALTER TABLE t ALTER s SET DEFAULT 'x'; INSERT INTO t DEFAULT VALUES")
    db.execute_script("ALTER TABLE t ALTER s DROP DEFAULT; INSERT INTO t DEFAULT VALUES")
    assert db.execute("SELECT s FROM t").column() == ["ann", None, "x", None]


def test_a_column_becomes_required_and_optional_again():
    db = people()
    with pytest.raises(NotNullError):
        db.execute("ALTER TABLE t ALTER s SET NOT NULL")
    db.execute_script("ALTER TABLE t ALTER n SET NOT NULL; ALTER TABLE t ALTER n DROP NOT NULL")
    assert db.execute("UPDATE t SET n = NULL").rowcount == 2
    with pytest.raises(SchemaError):
        db.execute("ALTER TABLE t ALTER id DROP NOT NULL")
