from editor.document import Document
from editor.edits import Edit
from editor.history import History


def rows(edits):
    return [(edit.start, edit.removed, edit.inserted) for edit in edits]


def probe_edit_and_its_inverse():
    edit = Edit(2, "ll", "r")
    return [edit.apply("hello"), edit.inverse().apply("hero")]


def probe_positions_around_an_insertion():
    return [Edit(2, "", "xyz").move(position) for position in range(5)]


def probe_positions_around_a_deletion():
    return [Edit(1, "abcd", "").move(position) for position in range(8)]


def probe_positions_around_a_replacement():
    return [Edit(3, "old", "brand new").move(position) for position in range(2, 9)]


def probe_step_of_several_edits():
    history = History()
    history.record([Edit(0, "", "ab"), Edit(1, "b", "cd"), Edit(0, "a", "")])
    return [rows(history.undo()), rows(history.redo()), rows(history.undo())]


def probe_empty_steps():
    history = History()
    history.record([Edit(4, "x", "y")])
    undone = [rows(history.undo()), rows(history.undo())]
    history.record([])
    return [undone, rows(history.redo()), rows(history.redo())]


def probe_replacement_is_not_searched_again():
    document = Document("aaaaa")
    return [document.replace_all("aa", "baa"), document.replace_all("z", "y"), document.text]


def probe_walk_through_the_history():
    document = Document("x=1; x=x+1")
    document.replace_all("x", "count")
    document.delete(0, 9)
    texts = []
    for action in (document.undo, document.undo, document.undo, document.redo, document.redo):
        action()
        texts.append(document.text)
    return texts


def probe_marks_through_replace_all_and_undo():
    document = Document("<<a>> <<b>> end")
    document.marks.update(a=2, inside=7, end=12)
    document.replace_all("<<", "")
    moved = dict(document.marks)
    document.undo()
    return [moved, document.text, dict(document.marks)]
