import pytest

from version_control import (
    DirtyError,
    FormatError,
    MergeError,
    PathError,
    Repository,
    RevisionError,
    StateError,
    conflict_lines,
    merge_text,
)


def forked(base, ours, theirs):
    repo = Repository()
    repo.record("base", base)
    repo.switch("topic", create=True)
    repo.record("theirs", theirs)
    repo.switch("main")
    repo.record("ours", ours)
    return repo


def chain(names):
    repo = Repository()
    for name in names:
        repo.tick()
        repo.record(name, {name: name + "\n"})
    return repo


def lines(letters):
    return "".join(letter + "\n" for letter in letters)


def test_separate_edits_are_combined():
    assert merge_text(lines("abc"), lines("Xbc"), lines("abYZ")) == (lines("XbYZ"), 0)
    assert merge_text(lines("abc"), lines("Xbc"), lines("Xb")) == (lines("Xb"), 0)
    assert merge_text(lines("ab"), lines("Xb"), lines("aY"))[1] == 1


def test_shared_lines_stay_outside_the_markers():
    text, count = merge_text("a\n", lines("sXe"), lines("sYe"), labels=("me", "you"))
    assert text == "s\n<<<<<<< me\nX\n=======\nY\n>>>>>>> you\ne\n"
    assert (count, conflict_lines(text)) == (1, [(2, 6)])
    assert conflict_lines("=======\n<<<<<<< a\n>>>>>>> b\n") == []


def test_favoured_side_settles_only_conflicts():
    assert merge_text(lines("abc"), lines("Xbc"), lines("YbZ"), favor="ours") == (lines("XbZ"), 0)
    assert merge_text("a", "s\nX", "s\nY", favor="union") == ("s\nX\nY", 0)
    with pytest.raises(FormatError):
        merge_text("", "", "", favor="mine")
    with pytest.raises(FormatError):
        merge_text("", "", "", style="zig")


def test_branch_ahead_is_fast_forwarded():
    repo = chain("ab")
    repo.switch("x", create=True, start="HEAD~")
    assert repo.merge("main") == ("fast-forward", [])
    assert repo.files == {"a": "a\n", "b": "b\n"}
    assert repo.merge("main~") == ("up-to-date", [])
    assert repo.show("ORIG_HEAD").subject == "a"


def test_merge_commit_can_be_demanded():
    repo = chain("ab")
    repo.tag("v1")
    repo.switch("x", create=True, start="HEAD~")
    assert repo.merge("v1", ff="never").status == "merged"
    assert repo.subjects() == ["Merge tag 'v1' into x", "b", "a"]


def test_diverged_branches_are_joined():
    repo = forked(
        {"f": lines("abc"), "g": "1"}, {"f": lines("Xbc")}, {"f": lines("abY"), "g": None}
    )
    with pytest.raises(MergeError):
        repo.merge("topic", ff="only")
    assert repo.merge("topic") == ("merged", [])
    assert repo.files == {"f": lines("XbY")}
    assert repo.subjects() == ["Merge branch 'topic'", "ours", "theirs", "base"]


def test_conflict_is_resolved_by_hand():
    repo = forked({"f": "1\n"}, {"f": "2\n"}, {"f": "3\n", "g": "4"})
    assert repo.merge("topic") == ("conflict", ["f"])
    assert repo.format_status() == ["## main (merge)", "UU f", "A  g"]
    with pytest.raises(StateError):
        repo.resume()
    repo.write({"f": "5\n"})
    repo.add("f")
    assert repo.resume("joined") == ("merged", [])
    assert (repo.tree(), repo.show().subject) == ({"f": "5\n", "g": "4"}, "joined")


def test_conflict_can_show_the_base():
    repo = forked({"f": "1"}, {"f": "2"}, {"f": "3"})
    repo.config.set("merge.style", "diff3")
    repo.merge("topic")
    assert repo.files["f"] == "<<<<<<< ours\n2\n||||||| base\n1\n=======\n3\n>>>>>>> theirs\n"
    assert repo.conflicts() == {"f": ("UU", "1", "2", "3")}
    assert repo.read("f", None) == "2"


def test_aborted_merge_leaves_no_trace():
    repo = forked({"f": "1"}, {"f": "2"}, {"f": "3", "g": "4"})
    repo.merge("topic")
    repo.abort()
    assert (repo.files, repo.status(), repo.operation) == ({"f": "2"}, {}, None)
    with pytest.raises(StateError):
        repo.abort()


def test_other_work_waits_for_the_merge():
    repo = forked({"f": "1"}, {"f": "2"}, {"f": "3"})
    repo.merge("topic")
    with pytest.raises(StateError):
        repo.restore("f")
    repo.take("f", "base")
    with pytest.raises(StateError):
        repo.commit("early")
    with pytest.raises(StateError):
        repo.amend()
    with pytest.raises(StateError):
        repo.reset()
    with pytest.raises(StateError):
        repo.skip()


def test_edit_meets_deletion():
    repo = forked({"a": "1", "b": "2"}, {"a": "3", "b": None}, {"a": None, "b": "4"})
    assert repo.preview_merge("topic") == {"a": "UD", "b": "DU"}
    repo.merge("topic")
    assert repo.files == {"a": "3", "b": "4"}
    repo.take("a", "theirs")
    repo.remove("b")
    repo.resume()
    assert repo.tree() == {}


def test_both_sides_add_the_same_path():
    repo = forked({"a": "1"}, {"n": "x\n"}, {"n": "y\n"})
    repo.merge("topic")
    assert repo.status() == {"n": "AA"}
    with pytest.raises(FormatError):
        repo.take("n", "both")
    with pytest.raises(PathError):
        repo.take("a", "ours")
    repo.take("n", "union")
    assert repo.files["n"] == "x\ny\n"


def test_edit_follows_their_rename():
    repo = forked({"a": lines("wxyz")}, {"a": lines("Wxyz")}, {"a": None, "b": lines("wxyZ")})
    assert repo.merge("topic").status == "merged"
    assert repo.files == {"b": lines("WxyZ")}


def test_edit_follows_our_rename():
    repo = forked({"a": lines("wxyz")}, {"a": None, "b": lines("wxyz")}, {"a": lines("Wxyz")})
    repo.merge("topic")
    assert repo.files == {"b": lines("Wxyz")}


def test_two_different_renames_conflict():
    repo = forked({"a": "1\n"}, {"a": None, "b": "1\n"}, {"a": None, "c": "1\n"})
    repo.merge("topic")
    assert repo.conflicts() == {"b": ("AU", "1\n", "1\n", None), "c": ("UA", "1\n", None, "1\n")}


def test_rename_meets_deletion():
    repo = forked(
        {"a": "1", "b": "2"}, {"a": None, "b": None, "x": "1"}, {"a": None, "b": None, "y": "2"}
    )
    assert repo.merge("topic").conflicts == ["x", "y"]
    assert repo.status() == {"x": "UD", "y": "DU"}


def test_file_gives_way_to_a_folder():
    repo = forked({"a": "1"}, {"d": "2", "e/x": "4"}, {"d/x": "3", "e": "5"})
    assert repo.merge("topic").conflicts == ["d~ours", "e~theirs"]
    assert repo.files == {"a": "1", "d~ours": "2", "d/x": "3", "e/x": "4", "e~theirs": "5"}


def test_attributes_choose_how_files_merge():
    repo = forked({"a": "1\n", "b": "1\n"}, {"a": "2\n", "b": "2\n"}, {"a": "3\n", "b": "3\n"})
    repo.record("rules", {".vcattributes": "a merge=union\nb merge=ours"})
    assert repo.merge("topic").status == "merged"
    assert (repo.files["a"], repo.files["b"]) == ("2\n3\n", "2\n")


def test_binary_conflict_keeps_our_file():
    repo = forked({"a": "\0a"}, {"a": "\0b"}, {"a": "\0c"})
    assert repo.merge("topic").conflicts == ["a"]
    assert repo.files == {"a": "\0b"}
    repo.abort()
    repo.merge("topic", favor="theirs")
    assert repo.tree() == {"a": "\0c"}


def test_squash_is_reviewed_before_it_is_committed():
    repo = forked({"a": "1"}, {"b": "2"}, {"c": "3"})
    assert repo.merge("topic^0", squash=True, commit=False) == ("stopped", [])
    assert repo.status() == {"c": "A "}
    repo.resume()
    assert repo.subjects() == ["Squash commit 'topic^0'", "ours", "base"]


def test_merge_needs_clean_files():
    repo = forked({"a": "1"}, {"b": "2"}, {"c": "3"})
    repo.write({"a": "9"})
    with pytest.raises(DirtyError):
        repo.merge("topic")
    repo.write({"a": "1", "c": "mine"})
    with pytest.raises(DirtyError):
        repo.merge("topic")
    assert repo.operation is None


def test_unrelated_projects_are_joined_on_request():
    repo = chain("a")
    repo.add_remote("lib", chain("z"))
    repo.fetch("lib")
    with pytest.raises(MergeError):
        repo.merge("lib/main")
    with pytest.raises(RevisionError):
        repo.diff("...lib/main")
    repo.merge("lib/main", unrelated=True)
    assert (repo.show().subject, list(repo.tree())) == (
        "Merge remote branch 'lib/main'",
        ["a", "z"],
    )


def test_criss_cross_history_merges_from_both_bases():
    repo = forked({"a": "1", "b": "1"}, {"a": "2"}, {"b": "2"})
    repo.merge("topic")
    repo.record("a3", {"a": "3", "b": "3"})
    repo.switch("topic")
    repo.merge("main~2")
    assert len(repo.merge_bases("main", "topic")) == 2
    assert repo.merge("main").status == "merged"
    assert repo.files == {"a": "3", "b": "3"}
