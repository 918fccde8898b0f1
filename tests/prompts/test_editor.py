import pytest
from hypothesis import given
from hypothesis import strategies as st

from patchbench import load_task
from patchbench.changes import edit_files
from patchbench.limits import EDITOR_CHARS
from patchbench.prompts.editor import COMMANDS, apply_patch, str_replace_editor

TASK = load_task("cross_file_01")
FILES = {"pkg/a.py": "a = 1\nb = 2  \nb = 2\n", "pkg/deep/b.py": "x\n", ".git/HEAD": "", "t.py": ""}
A = "/testbed/pkg/a.py"


def played(result, files):
    if result.action is None:
        return files
    assert result.action.grade is False
    changes, _ = edit_files(TASK, files, result.action.as_edit(), graded=False)
    return {path: text for path, text in {**files, **changes}.items() if text is not None}


def test_a_view_is_numbered_like_cat_and_a_folder_is_listed():
    view = str_replace_editor({"command": "view", "path": A, "view_range": [2, -1]}, FILES)
    title = f"Here's the result of running `cat -n` on {A}:\n"
    assert (view.message, view.action) == (f"{title}     2\tb = 2  \n     3\tb = 2\n", None)
    listing = str_replace_editor({"command": "view", "path": "/testbed"}, FILES).message
    rows = ["", "/pkg", "/pkg/a.py", "/pkg/deep", "/t.py"]
    assert listing.split("\n")[1:] == [f"/testbed{row}" for row in rows]
    long = str_replace_editor({"command": "view", "path": "a"}, {"a": "x\n" * 9000}).message
    assert "<response clipped>" in long and len(long) < EDITOR_CHARS + 300


def test_edits_are_made_and_undone_in_turn():
    calls = [
        {"command": "str_replace", "path": A, "old_str": "a = 1", "new_str": "a = 3"},
        {"command": "create", "path": "tests/conftest.py", "file_text": "y"},
        {"command": "insert", "path": A, "insert_line": 1, "new_str": "c = 4"},
    ]
    states, history = [FILES], ()
    for call in calls:
        result = str_replace_editor(call, states[-1], history)
        states, history = [*states, played(result, states[-1])], result.history
    assert "has been edited" in result.message and "     2\tc = 4\n" in result.message
    files = states.pop()
    assert files == {
        **FILES,
        "pkg/a.py": "a = 3\nc = 4\nb = 2  \nb = 2\n",
        "tests/conftest.py": "y\n",
    }
    for call in reversed(calls):
        result = str_replace_editor({**call, "command": "undo_edit"}, files, history)
        files, history = played(result, files), result.history
        assert files == states.pop()


@pytest.mark.parametrize(
    ("call", "why"),
    [
        ({"command": "str_replace", "old_str": "z"}, "`z` did not appear verbatim"),
        ({"command": "str_replace", "old_str": "b = 2"}, "in lines [2, 3]"),
        ({"command": "str_replace"}, "`old_str` is required"),
        ({"command": "create", "file_text": ""}, "already exists"),
        ({"command": "create", "path": "t.py/a.py", "file_text": ""}, "both a file"),
        ({"command": "create", "path": "/tmp/a.py", "file_text": ""}, "Use bash"),
        ({"command": "insert", "insert_line": 4, "new_str": ""}, "[0, 3]"),
        ({"command": "insert", "path": "pkg"}, "is a directory"),
        ({"command": "view", "view_range": [4, 5]}, "[1, 3]"),
        ({"command": "view", "path": "b.py"}, "does not exist"),
        ({"command": "undo_edit"}, "No edit history"),
        ({"command": "open"}, "Unrecognized command"),
    ],
)
def test_a_refused_call_says_why_and_does_nothing(call, why):
    result = str_replace_editor({"path": A, **call}, FILES)
    assert why in result.message and result.action is None


VALUES = st.sampled_from([None, 0, -1, 2, "", "a", "2", "[1, 2]", [1, "x"], [2, 1], {}, "\0\ud800"])
NAMES = ["path", "old_str", "new_str", "file_text", "insert_line", "view_range", "command"]


@given(st.sampled_from(COMMANDS), st.dictionaries(st.sampled_from(NAMES), VALUES))
def test_any_call_is_answered_and_its_action_applies(command, arguments):
    result = str_replace_editor({"command": command, "path": A, **arguments}, FILES)
    assert result.message
    assert played(result, FILES).keys() >= FILES.keys()


def patch(*lines):
    return "\n".join(["*** Begin Patch", *lines, "*** End Patch"])


def test_a_patch_adds_moves_and_deletes():
    result = apply_patch(
        patch(
            *("*** Add File: conftest.py", "+one", "+", "+two", "*** Delete File: t.py"),
            *("*** Update File: pkg/deep/b.py", "*** Move to: b.py", "@@", "-x", "+y"),
        ),
        FILES,
    )
    rows = "A conftest.py\nA b.py\nD t.py\nD pkg/deep/b.py"
    assert result.message == f"Success. Updated the following files:\n{rows}"
    kept = {path: FILES[path] for path in ("pkg/a.py", ".git/HEAD")}
    assert played(result, FILES) == {**kept, "conftest.py": "one\n\ntwo\n", "b.py": "y\n"}


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        (["@@", "-b = 2", "+c"], "a = 1\nb = 2  \nc\n"),
        (["@@", " a = 1", "-b = 2", "+c"], "a = 1\nc\nb = 2\n"),
        (["@@", "+c"], "a = 1\nb = 2  \nb = 2\nc\n"),
    ],
    ids=["exact first", "then without trailing space", "no context means the end"],
)
def test_an_update_is_placed_as_codex_places_it(lines, text):
    result = apply_patch(patch(f"*** Update File: {A}", *lines), FILES)
    assert played(result, FILES)["pkg/a.py"] == text


@pytest.mark.parametrize(
    "text",
    [
        patch("*** Delete File: t.py", "*** Update File: pkg/a.py", "@@", "-z", "+y"),
        patch("*** Delete File: none.py"),
        patch("*** Add File: ../a.py", "+x"),
        "*** Begin Patch\n*** Add File: a.py\n+cut o",
        "",
    ],
)
def test_a_patch_that_fails_anywhere_does_nothing(text):
    result = apply_patch(text, FILES)
    assert result.message.startswith("apply_patch verification failed") and not result.action
