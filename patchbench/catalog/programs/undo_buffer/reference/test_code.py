import pytest
from buggy_code import Buffer


def shown(buffer):
    return buffer.text[: buffer.cursor] + "|" + buffer.text[buffer.cursor :]


def type_in(buffer, keys):
    for key in keys:
        buffer.insert(key)
    return buffer


def test_edit_can_be_taken_back_and_repeated():
    buffer = Buffer("one two")
    buffer.move(1)
    buffer.replace(4, 7, "three")
    assert buffer.undo() is True
    assert shown(buffer) == "o|ne two"
    assert buffer.redo() is True
    assert shown(buffer) == "one three|"
    assert buffer.history() == (1, 0)


def test_fresh_buffer_has_no_history():
    buffer = Buffer("a")
    assert (buffer.undo(), buffer.redo(), buffer.is_modified()) == (False, False, False)
    assert shown(buffer) == "|a"


def test_lines_and_columns_count_from_one():
    buffer = Buffer("ab\ncde\n")
    buffer.goto(2, 3)
    assert (buffer.cursor, buffer.position()) == (5, (2, 3))
    buffer.goto(3)
    assert (buffer.cursor, buffer.position()) == (7, (3, 1))
    buffer.goto(1)
    assert buffer.cursor == 0


def test_columns_are_clamped():
    buffer = Buffer("ab\ncde\nf")
    buffer.goto(2, 9)
    assert buffer.cursor == 6
    buffer.goto(2, 0)
    assert buffer.cursor == 3


def test_places_outside_the_text_are_refused():
    buffer = Buffer("ab")
    for call, value in ((buffer.move, -1), (buffer.move, 3), (buffer.goto, 0), (buffer.goto, 2)):
        with pytest.raises(IndexError):
            call(value)
    for start, end in ((-1, 1), (2, 1), (0, 3)):
        with pytest.raises(IndexError):
            buffer.replace(start, end, "x")


def test_erasing_stops_at_the_ends():
    buffer = Buffer("abcdef")
    buffer.move(3)
    assert (buffer.backspace(), buffer.delete()) == ("c", "d")
    assert (buffer.backspace(9), buffer.delete(9)) == ("ab", "ef")
    assert (buffer.backspace(), buffer.delete(0)) == ("", "")
    assert buffer.history() == (4, 0)


def test_typing_is_undone_a_line_at_a_time():
    buffer = type_in(Buffer(), "ab\ncd")
    assert buffer.history() == (3, 0)
    buffer.undo()
    assert shown(buffer) == "ab\n|"
    buffer.redo()
    assert shown(buffer) == "ab\ncd|"


def test_other_actions_end_a_run_of_typing():
    buffer = type_in(Buffer(), "a")
    buffer.move(1)
    type_in(buffer, ["b", "pasted", "c"])
    buffer.mark_saved()
    type_in(buffer, "d")
    buffer.replace(0, 1, "A")
    assert buffer.history() == (6, 0)


def test_new_edit_discards_redo():
    buffer = type_in(Buffer(), "a")
    buffer.undo()
    assert buffer.history() == (0, 1)
    buffer.insert("b")
    assert buffer.history() == (1, 0)


def test_oldest_steps_are_forgotten():
    buffer = type_in(Buffer(limit=1), ["aa", "bb"])
    assert [buffer.undo(), buffer.undo()] == [True, False]
    assert buffer.text == "aa"


def test_nested_groups_are_one_step():
    buffer = type_in(Buffer(), "a")
    buffer.begin()
    buffer.begin()
    buffer.insert("b")
    buffer.end()
    buffer.insert("c")
    buffer.end()
    assert buffer.history() == (2, 0)
    buffer.undo()
    assert shown(buffer) == "a|"


def test_groups_must_be_balanced():
    buffer = Buffer()
    with pytest.raises(RuntimeError):
        buffer.end()
    buffer.begin()
    for call in (buffer.undo, buffer.redo, buffer.mark_saved):
        with pytest.raises(RuntimeError):
            call()
    buffer.end()
    assert buffer.history() == (0, 0)


def test_substitution_does_not_rescan_its_output():
    buffer = Buffer("a-a.")
    assert buffer.replace_all("a", "aa") == 2
    assert shown(buffer) == "aa-aa|."
    assert buffer.replace_all("z", "y") == 0
    buffer.undo()
    assert shown(buffer) == "|a-a."


def test_saved_point_is_found_again():
    buffer = type_in(Buffer(), "a")
    assert buffer.is_modified()
    buffer.mark_saved()
    assert not buffer.is_modified()
    buffer.undo()
    assert buffer.is_modified()
    buffer.redo()
    assert not buffer.is_modified()
    buffer.undo()
    buffer.insert("a")
    assert buffer.is_modified()


def test_open_group_counts_as_a_change():
    buffer = Buffer()
    buffer.begin()
    buffer.insert("a")
    assert buffer.is_modified()
    buffer.end()
    buffer.undo()
    assert not buffer.is_modified()


def test_senseless_arguments_are_refused():
    for call in (
        lambda: Buffer(limit=0),
        lambda: Buffer().delete(-1),
        lambda: Buffer().backspace(-1),
        lambda: Buffer().replace_all("", "x"),
    ):
        with pytest.raises(ValueError):
            call()
