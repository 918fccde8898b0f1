import pytest

from sql_database import Database, RecordError, ResultError, Session, StaleError


def tree():
    return Database.restore(
        "CREATE TABLE t (id INT PRIMARY KEY AUTOINCREMENT, n INT DEFAULT 5, up INT REFERENCES t);"
        "INSERT INTO t VALUES (1, 10, NULL), (2, 20, 1), (3, 30, 2)"
    )


def test_one_row_is_one_record():
    session = Session(tree())
    assert session.get("t", "2") is session.one("t", n=20)
    assert session.get("t", 9) is None
    with pytest.raises(ResultError):
        session.one("t")


def test_edits_wait_for_the_commit():
    db = tree()
    session = Session(db)
    session.get("t", 1)["n"] = "11"
    assert [record.changes() for record in session.pending()] == [{"n": (10, 11)}]
    assert session.commit() == {"insert": 0, "update": 1, "delete": 0}
    assert db.scalar("SELECT sum(n) FROM t") == 61


def test_new_record_learns_its_key_and_defaults():
    with Session(tree()) as session:
        record = session.add("t")
    assert (record.key, record.to_dict()) == (4, {"id": 4, "n": 5, "up": None})


def test_new_parent_is_inserted_first():
    session = Session(tree())
    child, parent = session.add("t"), session.add("t")
    session.link(child, parent)
    assert session.parent(child, "t") is parent
    session.commit()
    assert (child.key, child["up"]) == (5, 4)


def test_children_are_deleted_first():
    session = Session(tree())
    for record in session.find("t"):
        session.delete(record)
    assert session.find("t") == []
    assert session.commit() == {"insert": 0, "update": 0, "delete": 3}


def test_unsaved_move_shows_in_relations():
    session = Session(tree())
    root = session.get("t", 1)
    session.link(session.get("t", 3), root)
    assert [child.key for child in session.children(root, "t", order_by="-n")] == [3, 2]


def test_family_is_walked_both_ways():
    session = Session(tree())
    assert [one.key for one in session.ancestors(session.get("t", 3))] == [2, 1]
    assert [one.key for one in session.descendants(session.get("t", 1))] == [2, 3]


def test_rollback_forgets_everything():
    session = Session(tree())
    old, new = session.get("t", 2), session.add("t")
    session.unlink(old, "t")
    session.rollback()
    assert (old["up"], new.state, session.pending()) == (1, "gone", [])


def test_lost_update_is_refused():
    db = tree()
    session = Session(db)
    session.get("t", 1)["n"] = 0
    db.execute("UPDATE t SET n = 1")
    with pytest.raises(StaleError):
        session.commit()


def test_version_counts_the_updates():
    with Session(tree(), versions={"t": "n"}) as session:
        old, new = session.get("t", 3), session.add("t")
        old["up"] = 1
    assert (old["n"], new["n"]) == (31, 1)


def test_stored_key_is_fixed():
    record = Session(tree()).get("t", 1)
    with pytest.raises(RecordError):
        record["id"] = 7


def test_circle_of_new_records_is_refused():
    session = Session(tree())
    session.add("t", id=7, up=8)
    session.add("t", id=8, up=7)
    with pytest.raises(RecordError):
        session.commit()


def test_dropped_parent_cannot_be_linked():
    session = Session(tree())
    parent = session.add("t")
    session.link(session.get("t", 1), parent)
    session.delete(parent)
    with pytest.raises(RecordError):
        session.commit()


def test_linking_table_gives_partners():
    db = tree()
    db.execute("CREATE TABLE g (id INT PRIMARY KEY)")
    db.execute("CREATE TABLE l (t INT PRIMARY KEY REFERENCES t, g INT REFERENCES g)")
    s = Session(db)
    s.add("l", t=2, g=s.add("g", id=1)["id"])
    assert [g["id"] for g in s.related(s.get("t", 2), "g", through="l")] == [1]
