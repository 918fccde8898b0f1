from datetime import date

import pytest

from sql_database import CheckError, Database, DataError, UniqueError


def contacts():
    db = Database()
    db.execute("CREATE TABLE t (id INT PRIMARY KEY, s TEXT DEFAULT 'x')")
    return db


def test_a_spreadsheet_is_imported_by_header():
    db = contacts()
    assert db.import_csv("t", "s,id\r\nann,1\r\n,2") == 2
    assert db.import_csv("t", "id\n3\n") == 1
    assert db.query("SELECT * FROM t") == [(1, "ann"), (2, None), (3, "x")]


def test_quoted_fields_keep_commas_and_breaks():
    db = contacts()
    db.import_csv("t", '1,"a,""b""\nc"\n2,""\n', header=False)
    assert db.execute("SELECT s FROM t").column() == ['a,"b"\nc', ""]


def test_another_csv_dialect_is_read():
    db = contacts()
    db.import_csv("t", 'id;s\n1;NA\n2;"NA"\n3;\n', delimiter=";", null="NA")
    assert db.execute("SELECT s FROM t").column() == [None, "NA", ""]
    assert db.import_csv("t", "") == 0


def test_a_bad_file_imports_nothing():
    db = contacts()
    with pytest.raises(DataError):
        db.import_csv("t", "id\n1\nx\n")
    with pytest.raises(DataError):
        db.import_csv("t", "id,s\n1\n")
    with pytest.raises(DataError):
        db.import_csv("t", 'id,s\n1,a"b\n')
    assert db.query("SELECT * FROM t") == []


def test_repeated_contacts_can_be_skipped():
    db = contacts()
    with pytest.raises(UniqueError):
        db.import_csv("t", "id,s\n1,a\n1,b\n")
    assert db.import_csv("t", "id,s\n1,a\n1,b\n", skip_conflicts=True) == 1
    assert db.execute("SELECT s FROM t").column() == ["a"]


def test_an_export_tells_empty_from_missing():
    db = Database()
    assert db.export_csv("SELECT '' a, NULL b, TRUE c, 'x,y' d") == 'a,b,c,d\n"",,true,"x,y"\n'
    text = db.export_csv("SELECT ?, NULL, '-'", ['a"b'], header=False, delimiter="|", null="-")
    assert text == '"a""b"|-|"-"\n'


def test_odd_delimiters_are_refused():
    db = contacts()
    with pytest.raises(ValueError):
        db.export_csv("SELECT 1", delimiter='"')
    with pytest.raises(ValueError):
        db.import_csv("t", "", delimiter=";;")


def test_a_dump_lists_schema_and_rows():
    db = contacts()
    db.execute("INSERT INTO t VALUES (1, 'o''k'), (2, NULL)")
    schema = "CREATE TABLE t (id INTEGER, s TEXT DEFAULT 'x', PRIMARY KEY (id));\n"
    assert db.dump(data=False) == schema
    assert db.dump() == schema + "INSERT INTO t VALUES (1, 'o''k'), (2, NULL);\n"


def test_a_dump_quotes_awkward_names():
    db = Database()
    db.execute('CREATE TABLE "order" ("A""b" BOOL NOT NULL)')
    db.execute('CREATE UNIQUE INDEX i ON "order" ("A""b")')
    assert db.dump().splitlines() == [
        'CREATE TABLE "order" ("A""b" BOOLEAN NOT NULL);',
        'CREATE UNIQUE INDEX i ON "order" ("A""b");',
    ]


def test_a_restored_copy_has_the_same_values():
    db = Database()
    db.execute("CREATE TABLE t AS VALUES (-1.5, TRUE, DATE '2024-01-01')")
    db.execute_script(
        "CREATE VIEW v (a, b, c) AS SELECT * FROM t; CREATE VIEW w AS SELECT c, b, a FROM v"
    )
    copy = Database.restore(db.dump(), today=date(2024, 1, 3))
    assert copy.query("SELECT CURRENT_DATE - c, b, a FROM w") == [(2, True, -1.5)]


def test_a_restored_copy_keeps_rules_and_counters():
    db = Database()
    db.execute("CREATE TABLE t (id INT AUTOINCREMENT UNIQUE CHECK (id < 9))")
    db.execute_script("INSERT INTO t VALUES (5); DELETE FROM t")
    db = Database.restore(db.dump())
    assert db.scalar("INSERT INTO t DEFAULT VALUES RETURNING id") == 6
    with pytest.raises(CheckError):
        db.execute("INSERT INTO t VALUES (9)")


def test_a_restored_copy_still_cascades():
    db = contacts()
    db.execute("CREATE TABLE c (t INT REFERENCES t ON DELETE CASCADE)")
    db.execute_script("INSERT INTO t (id) VALUES (1), (2); INSERT INTO c VALUES (1), (2)")
    db = Database.restore(db.dump() + "DELETE FROM t WHERE id = 1")
    assert db.execute("SELECT t FROM c").column() == [2]
