import pytest

from sql_database import Database, ForeignKeyError, NotNullError, SchemaError


def family(rule=""):
    db = Database()
    db.execute_script("CREATE TABLE p (id INT PRIMARY KEY); INSERT INTO p VALUES (1), (2), (3)")
    db.execute(f"CREATE TABLE c (p INT DEFAULT 3 REFERENCES p {rule})")
    db.execute("INSERT INTO c VALUES (1), (2), (1), (NULL)")
    return db


def test_an_order_needs_a_customer():
    db = family()
    with pytest.raises(ForeignKeyError) as caught:
        db.execute("INSERT INTO c VALUES (9)")
    assert (caught.value.table, caught.value.columns) == ("c", ["p"])
    with pytest.raises(ForeignKeyError):
        db.execute("UPDATE c SET p = 9")


def test_a_customer_with_orders_cannot_go():
    db = family()
    with pytest.raises(ForeignKeyError):
        db.execute("DELETE FROM p WHERE id = 1")
    with pytest.raises(ForeignKeyError):
        db.execute("UPDATE p SET id = 9 WHERE id = 2")
    assert db.execute("DELETE FROM p WHERE id = 3").rowcount == 1


def test_another_customer_may_take_over_a_key():
    db = family()
    assert db.execute("UPDATE p SET id = 4 - id").rowcount == 3
    assert db.execute("SELECT p FROM c").column() == [1, 2, 1, None]


def test_restrict_forbids_even_a_takeover():
    db = family("ON UPDATE RESTRICT")
    assert db.execute("UPDATE p SET id = id").rowcount == 3
    with pytest.raises(ForeignKeyError):
        db.execute("UPDATE p SET id = 4 - id")


def test_orders_go_with_their_customer():
    db = family("ON DELETE CASCADE")
    assert db.execute("DELETE FROM p WHERE id = 1").rowcount == 1
    assert db.execute("SELECT p FROM c").column() == [2, None]
    with pytest.raises(ForeignKeyError):
        db.execute("UPDATE p SET id = 9 WHERE id = 2")


def test_orders_follow_renumbered_customers():
    db = family("ON UPDATE CASCADE")
    db.execute("UPDATE p SET id = id + 1")
    assert db.execute("SELECT p FROM c").column() == [2, 3, 2, None]


def test_orphans_are_cleared_or_reassigned():
    db = family("ON DELETE SET NULL ON UPDATE SET DEFAULT")
    db.execute_script("DELETE FROM p WHERE id = 1; UPDATE p SET id = 7 WHERE id = 2")
    assert db.execute("SELECT p FROM c").column() == [None, 3, None, None]


def test_a_default_parent_must_exist():
    db = family("ON DELETE SET DEFAULT")
    with pytest.raises(ForeignKeyError):
        db.execute("DELETE FROM p WHERE id <> 2")
    assert db.execute("SELECT p FROM c").column() == [1, 2, 1, None]


def test_a_required_link_cannot_be_cleared():
    db = Database()
    db.execute_script("CREATE TABLE p (id INT PRIMARY KEY); INSERT INTO p VALUES (1)")
    db.execute("CREATE TABLE c (p INT NOT NULL REFERENCES p ON DELETE SET NULL)")
    db.execute("INSERT INTO c VALUES (1)")
    with pytest.raises(NotNullError):
        db.execute("DELETE FROM p")


def test_a_folder_tree_is_deleted_from_its_root():
    db = Database()
    db.execute("CREATE TABLE f (id INT PRIMARY KEY, up INT REFERENCES f ON DELETE CASCADE)")
    db.execute("INSERT INTO f VALUES (3, 2), (2, 1), (1, NULL), (4, 4)")
    assert db.execute("DELETE FROM f WHERE id = 1").rowcount == 1
    assert db.execute("SELECT id FROM f").column() == [4]


def test_a_renumbered_tree_returns_its_final_rows():
    db = Database()
    db.execute("CREATE TABLE f (id INT PRIMARY KEY, up INT REFERENCES f ON UPDATE CASCADE)")
    db.execute("INSERT INTO f VALUES (1, NULL), (2, 1)")
    assert db.query("UPDATE f SET id = id * 10 RETURNING *") == [(10, None), (20, 10)]


def test_a_two_column_reference_in_another_order():
    db = Database()
    db.execute_script("CREATE TABLE p (a INT, b INT, UNIQUE (a, b)); INSERT INTO p VALUES (1, 2)")
    db.execute(
        "CREATE TABLE c (x INT, y INT, FOREIGN KEY (x, y) REFERENCES p (b, a) ON UPDATE CASCADE)"
    )
    db.execute_script("INSERT INTO c VALUES (2, 1), (9, NULL); UPDATE p SET a = 5")
    assert db.query("SELECT * FROM c") == [(2, 5), (9, None)]


def test_references_need_a_fitting_key():
    db = family()
    with pytest.raises(SchemaError):
        db.execute("CREATE TABLE d (x TEXT REFERENCES p)")
    with pytest.raises(SchemaError):
        db.execute("CREATE TABLE d (x INT REFERENCES c (p))")
    with pytest.raises(SchemaError):
        db.execute("CREATE TABLE d (x INT REFERENCES nowhere)")
    assert db.tables() == ["c", "p"]


def test_a_parent_table_is_dropped_after_its_child():
    db = family()
    with pytest.raises(SchemaError):
        db.execute("DROP TABLE p")
    db.execute_script("DROP TABLE c; DROP TABLE p")
    assert db.tables() == []


def test_references_follow_renames():
    db = family("ON DELETE CASCADE")
    db.execute_script("ALTER TABLE p RENAME TO q; ALTER TABLE q RENAME id TO k")
    db.execute_script("ALTER TABLE c RENAME COLUMN p TO r; DELETE FROM q WHERE k = 1")
    assert db.execute("SELECT r FROM c").column() == [2, None]


def test_linked_columns_keep_their_type():
    db = family()
    with pytest.raises(SchemaError):
        db.execute("ALTER TABLE p ALTER id TYPE TEXT")
    with pytest.raises(SchemaError):
        db.execute("ALTER TABLE c ALTER p TYPE INT")
    with pytest.raises(SchemaError):
        db.execute("ALTER TABLE c DROP p")
