import pytest

from version_control import (
    CommitError,
    MergeError,
    PathError,
    People,
    Repository,
    absorb,
    absorb_plan,
    add_subtree,
    drop_larger,
    keep_paths,
    map_people,
    move_path,
    replace_text,
    rewrite_history,
    split_commit,
    split_subtree,
    subtrees,
    tidy_messages,
    update_subtree,
)


def grown(*changes):
    repo = Repository()
    for number, files in enumerate(changes):
        repo.record(f"c{number}", files)
    return repo


def test_dropped_file_takes_its_commit_along():
    repo = grown({"a": "1"}, {"key": "2"}, {"b": "3"})
    assert rewrite_history(repo, keep_paths("!key"))[1:] == (1, 1)
    assert repo.subjects() == ["c2", "c0"]
    assert repo.files == {"a": "1", "b": "3"}


def test_tags_follow_a_rewrite():
    repo = grown({"big": "12345"}, {"a": "1234"})
    repo.tag("old", "@~")
    repo.tag("v1", message="One")
    repo.tag("v2")
    rewrite_history(repo, drop_larger(4))
    assert repo.tags(contains="HEAD") == ["v1", "v2"]
    assert repo.annotation("v1").message == "One"


def test_whole_project_moves_into_a_folder():
    repo = grown({"a": "1", "d/b": "2"})
    rewrite_history(repo, move_path("", "lib"), move_path("lib/d", ""))
    assert repo.files == {"lib/a": "1", "b": "2"}
    with pytest.raises(PathError):
        rewrite_history(repo, move_path("b", "lib/a"))


def test_word_is_replaced_after_a_point():
    repo = grown({"a": "c1"}, {"b": "c1", "z": "c1\0"})
    rewrite_history(repo, replace_text("c1", "x", messages=True), after="@~")
    assert repo.tree() == {"a": "x", "b": "x", "z": "c1\0"}
    assert repo.tree("@~") == {"a": "c1"}
    assert repo.subjects() == ["x", "c0"]


def test_authors_and_messages_are_tidied():
    repo = grown()
    repo.record("s\n\na b\n\nId: 1\nBug: 2", {"a": ""}, author="b <b@x>")
    rewrite_history(repo, map_people(People("Bo <b@x>")), tidy_messages(1, ["id"]))
    assert repo.show().author.name == "Bo"
    assert repo.show().message == "s\n\na\nb\n\nBug: 2"


def test_branch_cannot_be_emptied():
    with pytest.raises(CommitError):
        rewrite_history(grown({"a": ""}), keep_paths("b"))


def test_emptied_side_branch_loses_its_merge():
    repo = grown({"a": ""}, {"b": ""})
    repo.switch("t", create=True, start="@~")
    repo.record("side", {"x": ""})
    repo.merge("main")
    rewrite_history(repo, keep_paths("!x"))
    assert repo.subjects() == ["c1", "c0"]


def test_last_commit_is_split_by_file():
    repo = grown({"a": "1"}, {"a": None, "b": "2", "c": "3"})
    split_commit(repo, [("one", ["a", "b"])])
    assert repo.subjects() == ["c1", "one", "c0"]
    assert repo.tree("@~") == {"b": "2"}
    with pytest.raises(CommitError):
        split_commit(repo, [("none", "b")])


def test_corrections_find_their_commits():
    repo = grown({"z": "0"}, {"a": "1"}, {"b": "2"})
    repo.write({"a": "3", "b": "4", "z": "5"})
    repo.add()
    assert absorb_plan(repo, "@~2") == [("a", 1, "c1"), ("b", 1, "c2"), ("z", 1, None)]
    absorb(repo, "@~2")
    assert repo.subjects(limit=2) == ["fixup! c2", "fixup! c1"]
    assert repo.status() == {"z": "M "}


def test_insertion_between_two_commits_is_not_absorbed():
    repo = grown({"z": ""}, {"a": "1\n"}, {"a": "1\n2\n"})
    repo.write({"a": "1\nx\n2\ny\n"})
    repo.add()
    assert absorb_plan(repo, "@~2") == [("a", 2, None), ("a", 3, "c2")]


def test_folder_becomes_its_own_history():
    repo = grown({"a": ""}, {"lib/x": "1"}, {"b": ""})
    split_subtree(repo, "lib", branch="lib")
    assert repo.subjects("lib") == ["c1"]
    assert repo.tree("lib") == {"x": "1"}
    with pytest.raises(PathError):
        split_subtree(repo, "a")


def test_subtree_update_keeps_local_work():
    repo = grown({"a": ""})
    repo.add_remote("o", grown({"x": "1"}, {"x": "2"}))
    repo.fetch("o")
    add_subtree(repo, "v", "o/main~")
    repo.record("mine", {"v/y": ""})
    update_subtree(repo, "v", "o/main")
    assert repo.files == {"a": "", "v/x": "2", "v/y": ""}
    assert subtrees(repo) == {"v": ["y"]}


def test_subtree_is_added_once():
    repo = grown({"a": ""}, {"b": ""})
    add_subtree(repo, "v", "@~")
    assert update_subtree(repo, "v", "@^2") is None
    with pytest.raises(PathError):
        add_subtree(repo, "v", "@")
    with pytest.raises(MergeError):
        update_subtree(repo, "w", "@")
