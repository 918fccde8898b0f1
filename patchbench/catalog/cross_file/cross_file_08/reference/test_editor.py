import pytest

from editor import Document, Edit


def test_edit_that_does_not_fit_is_refused():
    with pytest.raises(ValueError):
        Edit(0, "dog", "cat").apply("bird")


def test_insert_can_be_undone_and_redone():
    document = Document("ac")
    document.insert(1, "b")
    document.undo()
    assert document.text == "ac"
    document.redo()
    assert document.text == "abc"


def test_new_step_forgets_what_could_be_redone():
    document = Document("abc")
    document.delete(0, 1)
    document.undo()
    document.insert(3, "d")
    document.redo()
    assert document.text == "abcd"


def test_replace_all_counts_its_replacements():
    document = Document("a-b-c")
    assert (document.replace_all("-", "--"), document.text) == (2, "a--b--c")


def test_replacement_of_the_same_length_is_undone():
    document = Document("cat and cat")
    document.replace_all("cat", "dog")
    document.undo()
    assert document.text == "cat and cat"


def test_shorter_replacement_is_undone():
    document = Document("one, two, three")
    document.replace_all(", ", "")
    document.undo()
    assert document.text == "one, two, three"


def test_bookmark_follows_its_text():
    document = Document("world")
    document.marks["r"] = 2
    document.insert(0, "hello ")
    assert document.marks == {"r": 8}


def test_bookmark_in_deleted_text_stays_at_the_gap():
    document = Document("keep THIS GOES keep")
    document.marks["here"] = 7
    document.delete(5, 15)
    assert document.marks == {"here": 5}
