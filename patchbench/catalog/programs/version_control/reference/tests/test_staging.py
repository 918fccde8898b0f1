import pytest

from version_control import DirtyError, FormatError, PathError, Repository, normalize_path


def started(files, **options):
    repo = Repository(**options)
    repo.record("base", files)
    return repo


def lines(letters):
    return "".join(letter + "\n" for letter in letters)


def test_first_commit_takes_a_file_from_untracked_to_clean():
    repo = Repository({"./docs//a.txt": "1\n"})
    assert repo.status() == {"docs/a.txt": "??"}
    assert repo.add() == ["docs/a.txt"]
    assert repo.format_status() == ["## main (no commits)", "A  docs/a.txt"]
    repo.commit("first")
    assert repo.status() == {}
    assert repo.tree() == {"docs/a.txt": "1\n"}


def test_file_edited_after_staging_shows_both_changes():
    repo = started({"a": "1\n", "b": "2\n"})
    repo.write({"a": "3\n"})
    assert repo.add() == ["a"]
    repo.write({"a": "4\n", "b": None})
    assert repo.status() == {"a": "MM", "b": " D"}
    assert repo.read("a", None) == "3\n"
    assert repo.status("b") == {"b": " D"}


def test_adding_a_folder_leaves_out_excluded_files():
    repo = Repository({"src/a.py": "1", "src/x/b.py": "2", "src/c.md": "3", "src2": "4"})
    assert repo.add("src", "!**/*.md") == ["src/a.py", "src/x/b.py"]
    with pytest.raises(PathError):
        repo.add("lib")
    assert repo.add("!src2") == ["src/c.md"]


def test_updating_tracked_files_leaves_new_ones_alone():
    repo = started({"a": "1", "b": "2"})
    repo.write({"a": None, "b": "3", "c": "4"})
    assert repo.add(".", tracked_only=True) == ["a", "b"]
    assert repo.status() == {"a": "D ", "b": "M ", "c": "??"}


def test_file_becomes_a_folder_and_back():
    repo = started({"a": "1"})
    repo.write({"a": None, "a/b": "2"})
    repo.add("a/b")
    assert repo.tree(None) == {"a/b": "2"}
    with pytest.raises(PathError):
        repo.unstage("!a/b")
    repo.record("back", {"a": "3", "a/b": None})
    assert repo.tree() == {"a": "3"}


def test_bad_writes_change_nothing():
    repo = Repository({"a": "1"})
    with pytest.raises(PathError):
        repo.write({"b": "2", "a/c": "3"})
    with pytest.raises(PathError):
        repo.write({".": "2"})
    assert repo.files == {"a": "1"}
    repo.files["x//y"] = "4"
    with pytest.raises(PathError):
        repo.add()


def test_paths_stay_inside_the_repository():
    assert normalize_path("a/./b/../c/") == "a/c"
    with pytest.raises(PathError):
        normalize_path("a/../..")
    with pytest.raises(PathError):
        normalize_path("/a")
    with pytest.raises(PathError):
        normalize_path("a\tb")


def test_only_the_second_hunk_is_staged():
    repo = started({"f": lines("abcde")})
    repo.write({"f": lines("XYbcdZ")})
    repo.add_hunks("f", [2], context=1)
    assert repo.read("f", None) == lines("abcdZ")
    with pytest.raises(FormatError):
        repo.add_hunks("f", [2])
    with pytest.raises(PathError):
        repo.add_hunks("g", [1])
    repo.add_hunks("f", [1])
    assert repo.status() == {"f": "M "}


def test_unstaging_keeps_the_edits():
    repo = started({"a": "1"})
    repo.write({"a": "2", "b": "3"})
    repo.add()
    repo.unstage("b")
    assert repo.status() == {"a": "M ", "b": "??"}
    repo.unstage()
    assert repo.status() == {"a": " M", "b": "??"}


def test_restoring_brings_back_the_staged_text():
    repo = started({"a": "1", "b": "1"})
    repo.write({"a": "2"})
    repo.add()
    repo.write({"a": None, "b": "3"})
    repo.restore("a")
    assert repo.files == {"a": "2", "b": "3"}


def test_restoring_from_an_old_commit_stages_it():
    repo = started({"a": "1"})
    repo.record("next", {"a": "2", "b": "3"})
    repo.restore(source="HEAD~")
    assert repo.files == {"a": "1"}
    assert repo.status() == {"a": "M ", "b": "D "}
    with pytest.raises(PathError):
        repo.read("b", "HEAD~")


def test_removing_an_edited_file_needs_force():
    repo = started({"a": "1", "b": "2"})
    repo.write({"a": "3"})
    with pytest.raises(DirtyError):
        repo.remove("a")
    assert repo.remove("b") == ["b"]
    assert repo.remove("a", force=True) == ["a"]
    assert repo.files == {}


def test_untracking_keeps_the_working_file():
    repo = started({"a": "1", "b": "2"})
    repo.write({"a": "3", "b": "4"})
    repo.add("b")
    with pytest.raises(DirtyError):
        repo.remove("b")
    repo.write({"b": "5"})
    with pytest.raises(DirtyError):
        repo.remove("b", keep=True)
    repo.remove("a", keep=True)
    assert repo.status() == {"a": "D?", "b": "MM"}


def test_moved_folder_shows_as_renames():
    repo = started({"old/a": "1\n", "old/x/b": "2\n"})
    assert repo.move("old", "new") == {"old/a": "new/a", "old/x/b": "new/x/b"}
    assert repo.status() == {"new/a": "R ", "new/x/b": "R "}


def test_files_move_into_folders_and_out_again():
    repo = started({"a": "1", "d/b": "2"})
    assert repo.move("a", "d") == {"a": "d/a"}
    assert repo.move("d/b", "e/") == {"d/b": "e/b"}
    assert repo.move("d/a", ".") == {"d/a": "a"}
    assert repo.files == {"a": "1", "e/b": "2"}


def test_move_does_not_overwrite_by_accident():
    repo = started({"a": "1", "b": "2", "d/c": "3"})
    with pytest.raises(PathError):
        repo.move("a", "b")
    with pytest.raises(PathError):
        repo.move("d", "d/e")
    with pytest.raises(PathError):
        repo.move("z", "y")
    with pytest.raises(PathError):
        repo.move("a", "b/c")
    repo.move("a", "b", force=True)
    assert repo.files == {"b": "1", "d/c": "3"}


def test_cleaning_spares_ignored_files_unless_asked():
    repo = started({".vcignore": "*.o\n"})
    repo.write({"a.o": "", "b": "", "c": ""})
    assert repo.clean(dry_run=True) == ["b", "c"]
    assert repo.clean("b") == ["b"]
    assert repo.clean(ignored=True) == ["a.o", "c"]
    assert list(repo.files) == [".vcignore"]


def test_searching_covers_tracked_text_files():
    repo = started({"a": "x\nTodo\r\n", "b": "todo\0"})
    repo.write({"a": "todo 2\n", "c": "todo"})
    assert repo.grep("todo") == [("a", 1, "todo 2")]
    assert repo.grep("todo", "HEAD") == []
    assert repo.grep("^todo$", "HEAD", ignore_case=True) == [("a", 2, "Todo")]
