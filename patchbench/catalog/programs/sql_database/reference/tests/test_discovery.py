from sql_database import (
    Database,
    Select,
    candidate_keys,
    dependencies,
    find_duplicates,
    suggest_references,
)


def people():
    return Database.restore(
        "CREATE TABLE t (id INT PRIMARY KEY, name TEXT, up INT);"
        "INSERT INTO t VALUES (1, 'Zoé', 2), (2, 'zo-e', 9), (3, 'Zoé', 2), (4, NULL, 1)"
    )


def test_keys_are_found_in_the_rows():
    assert candidate_keys(people(), "t") == [("id",)]
    assert candidate_keys(people(), Select("t").skip(1)) == [("id",), ("up",)]


def test_one_column_decides_another():
    assert dependencies(people(), "t") == [("name", "up"), ("up", "name")]


def test_nearly_valid_reference_is_suggested():
    assert suggest_references(people(), "t") == []
    assert suggest_references(people(), "t", min_share=0.75) == [("up", "t", 1)]


def test_similar_names_are_duplicates():
    assert find_duplicates(people(), "t", "name") == [[1, 3]]
    assert find_duplicates(people(), "t", "name", loose=True) == [[1, 2, 3]]
