import pytest

from sql_database import Analyzer, Database, SearchError, SearchIndex


def notes():
    return Database.restore(
        "CREATE TABLE t (id INT PRIMARY KEY, a TEXT, b TEXT); INSERT INTO t VALUES"
        "(1, 'Red foxes', 'A fox in the red barn.'), (2, 'Barns', NULL), (3, 'Cats', 'red cat')"
    )


def test_words_become_terms():
    assert Analyzer().terms("The Café's ponies, boxes and bus") == ["cafe", "pony", "box", "bus"]
    assert Analyzer(synonyms={"Cars": "auto"}, stop_words=[]).terms("a car") == ["a", "auto"]


def test_title_weighs_more():
    index = SearchIndex(notes(), "t", {"a": 3, "b": 1})
    assert index.search("barn") == [(2, 4.5), (1, 1.5)]
    assert index.search("barn", where="id = 1") == [(1, 1.5)]


def test_phrase_keeps_its_gaps():
    index = SearchIndex(notes(), "t", "b")
    assert index.search('"fox of a red"') == [(1, 3.0)]
    assert index.search('"fox red"') == []


def test_clauses_combine():
    index = SearchIndex(notes(), "t", ["a", "b"])
    assert index.search("red -a:fox the") == [(3, 1.5)]
    assert index.search("cat OR barn", limit=2) == [(3, 6.0), (1, 1.5)]


def test_prefix_and_typo_match():
    index = SearchIndex(notes(), "t", "a")
    assert index.search("BA*") == [(2, 3.0)]
    assert index.search("cot~") == [(3, 3.0)]


def test_index_follows_the_table():
    db = notes()
    index = SearchIndex(db, "t", "a")
    assert index.search("cat") == [(3, 3.0)]
    db.execute_script("DELETE FROM t WHERE id = 3; UPDATE t SET a = 'cat' WHERE id = 1")
    assert index.search("cat") == [(1, 2.0)]


def test_unfinished_queries_are_refused():
    index = SearchIndex(notes(), "t", "a")
    with pytest.raises(SearchError):
        index.search('red "fox')
    with pytest.raises(SearchError):
        index.search("red OR")


def test_matches_are_marked():
    index = SearchIndex(notes(), "t", "b")
    assert index.highlight("barn red fox", 1, "b") == "A [fox] in the [red barn]."
    assert index.highlight("barn red fox", 1, "b", words=2) == "...[red barn]."
    assert index.highlight("red", 2, "b") is None


def test_typing_is_completed_and_corrected():
    index = SearchIndex(notes(), "t", ["a", "b"])
    assert index.complete("", limit=3) == ["barn", "red", "cat"]
    assert index.correct("rod bran") == ["red", "bran"]


def test_matches_are_counted_by_column():
    assert SearchIndex(notes(), "t", "b").facets("red", "a") == [("Red foxes", 1), ("Cats", 1)]
