import pytest

from sql_database import Database, Policy, SchemaError, UniqueError, anonymize


def single(kind, rows):
    return Database.restore(f"CREATE TABLE t (a {kind} UNIQUE); INSERT INTO t VALUES {rows}")


def test_cards_keep_one_end():
    db = single("TEXT", "('12345'), ('12'), (NULL)")
    assert anonymize(db, {"t.a": "last:2"}).query("SELECT a FROM t") == [
        ("***45",),
        ("**",),
        (None,),
    ]
    assert anonymize(db, {"t.a": "first:1"}).query("SELECT a FROM t") == [
        ("1****",),
        ("1*",),
        (None,),
    ]


def test_address_keeps_its_domain():
    db = single("TEXT", "('al@x.org'), ('@x')")
    db.execute("CREATE VIEW v AS SELECT a FROM t")
    assert anonymize(db, {"t.a": "email"}).query("SELECT a FROM v") == [("a***@x.org",), ("**",)]


def test_birthday_keeps_its_month():
    db = single("DATE", "('1990-07-19')")
    assert anonymize(db, {"t.a": "month"}).export_csv("SELECT a FROM t") == "a\n1990-07-01\n"
    with pytest.raises(SchemaError):
        anonymize(db, {"t.a": "stars"})


def test_references_follow_pseudonyms():
    db = single("TEXT", "('x'), ('y')")
    db.execute_script(
        "CREATE TABLE c (r TEXT REFERENCES t (a)); INSERT INTO c VALUES ('y'), (NULL)"
    )
    assert anonymize(db, {"t.a": "pseudonym"}).query("SELECT r FROM c") == [("a2",), (None,)]


def test_masked_values_must_stay_unique():
    with pytest.raises(UniqueError):
        anonymize(single("INT", "(-1), (-9)"), {"t.a": "step:10"})


def test_view_is_masked_unless_trusted():
    db = single("TEXT", "('abc')")
    db.execute("CREATE VIEW v (b) AS SELECT a FROM t")
    policy = Policy(db)
    policy.add_role("u")
    policy.add_role("hr", includes="u")
    policy.allow("u", "t")
    policy.mask("t", "a", "stars", unless="hr")
    assert [policy.connect(role).scalar("SELECT b FROM v") for role in ("u", "hr")] == [
        "***",
        "abc",
    ]
