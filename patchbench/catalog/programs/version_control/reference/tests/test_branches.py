import pytest

from version_control import DirtyError, FormatError, RefError, Repository, RevisionError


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


def test_switching_swaps_the_files():
    repo = forked({"a": "1"}, {"b": "2"}, {"a": None, "c": "3"})
    repo.switch("topic")
    assert repo.files == {"c": "3"}
    repo.switch("-")
    assert (repo.branch, repo.files) == ("main", {"a": "1", "b": "2"})


def test_unrelated_edit_travels_along():
    repo = forked({"a": "1"}, {"b": "2"}, {"c": "3"})
    repo.write({"a": "9", "c": "3"})
    repo.switch("topic")
    assert repo.status() == {"a": " M"}


def test_switch_protects_an_edited_file():
    repo = forked({"a": "1"}, {"a": "2"}, {"a": "3"})
    repo.write({"a": "9", "new": "0"})
    with pytest.raises(DirtyError):
        repo.switch("topic")
    assert repo.branch == "main"
    repo.switch("topic", force=True)
    assert repo.files == {"a": "3", "new": "0"}


def test_untracked_file_blocks_a_folder():
    repo = forked({"a": "1"}, {"b": "2"}, {"d/x": "3"})
    repo.write({"d": "mine"})
    with pytest.raises(DirtyError):
        repo.switch("topic")
    repo.switch("topic", force=True)
    assert repo.files == {"a": "1", "d/x": "3"}


def test_detached_work_leaves_branches_alone():
    repo = chain("ab")
    repo.detach("HEAD~")
    repo.record("c", {"c": "1"})
    assert repo.branch is None
    repo.switch("main")
    assert repo.subjects() == ["b", "a"]
    repo.switch("-")
    assert (repo.branch, repo.subjects()) == (None, ["c", "a"])


def test_odd_branch_names_are_refused():
    repo = chain("a")
    with pytest.raises(RefError):
        repo.create_branch("a..b")
    with pytest.raises(RefError):
        repo.create_branch("a b")
    with pytest.raises(RefError):
        repo.create_branch("x/.y")
    with pytest.raises(RefError):
        repo.create_branch("HEAD")
    with pytest.raises(RefError):
        repo.switch("nowhere")


def test_branch_names_cannot_nest():
    repo = chain("a")
    repo.create_branch("fix/one")
    with pytest.raises(RefError):
        repo.create_branch("fix")
    with pytest.raises(RefError):
        repo.create_branch("fix/one/b")
    repo.rename_branch("fix/one", "fix")
    assert repo.branches() == ["fix", "main"]


def test_force_moves_another_branch():
    repo = chain("ab")
    repo.create_branch("x")
    with pytest.raises(RefError):
        repo.create_branch("x", "HEAD~")
    repo.create_branch("x", "HEAD~", force=True)
    assert repo.subjects("x") == ["a"]
    with pytest.raises(RefError):
        repo.create_branch("main", "x", force=True)


def test_unmerged_branch_is_kept():
    repo = forked({"a": "1"}, {"b": "2"}, {"c": "3"})
    tip = repo.resolve("topic")
    with pytest.raises(RefError):
        repo.delete_branch("topic")
    with pytest.raises(RefError):
        repo.delete_branch("main", force=True)
    assert repo.delete_branch("topic", force=True) == tip
    with pytest.raises(RefError):
        repo.delete_branch("topic")


def test_renamed_branch_keeps_its_past():
    repo = chain("ab")
    repo.switch("x", create=True, start="HEAD~")
    repo.rename_branch("main", "trunk")
    repo.rename_branch("x", "y")
    assert repo.branch == "y"
    repo.switch("-")
    assert (repo.branch, repo.show("trunk@{1}").subject) == ("trunk", "a")


def test_branches_are_filtered_by_history():
    repo = forked({"a": "1"}, {"b": "2"}, {"c": "3"})
    repo.create_branch("old", "HEAD~")
    assert repo.branches(merged="HEAD") == ["main", "old"]
    assert repo.branches(contains="topic") == ["topic"]
    assert repo.branches("*i*") == ["main", "topic"]
    repo.delete_branch("old")


def test_soft_and_mixed_resets_keep_the_work():
    repo = chain("abc")
    repo.reset("HEAD~", "soft")
    assert repo.status() == {"c": "A "}
    repo.reset("HEAD~")
    assert repo.status() == {"b": "??", "c": "??"}
    with pytest.raises(FormatError):
        repo.reset(mode="firm")


def test_hard_reset_can_be_undone():
    repo = chain("abc")
    repo.write({"a": "edit"})
    repo.reset("HEAD~2", "hard")
    assert repo.files == {"a": "a\n"}
    repo.reset("ORIG_HEAD", "hard")
    assert repo.subjects() == ["c", "b", "a"]


def test_keep_reset_saves_local_edits():
    repo = chain("abc")
    repo.write({"b": "edit"})
    repo.reset("HEAD~", "keep")
    assert repo.files == {"a": "a\n", "b": "edit"}
    with pytest.raises(DirtyError):
        repo.reset("HEAD~", "keep")


def test_reflog_records_moves_and_switches():
    repo = chain("ab")
    repo.switch("x", create=True)
    repo.reset()
    repo.reset("HEAD~", "hard")
    assert [entry.action for entry in repo.reflog()] == ["reset", "switch", "commit", "commit"]
    assert [entry[1:] for entry in repo.reflog("x")] == [("reset", 120), ("branch", 120)]
    with pytest.raises(RevisionError):
        repo.reflog("y")


def test_annotated_tag_remembers_its_maker():
    repo = chain("ab")
    repo.tag("v1", "HEAD~", "First \n")
    repo.tag("plain")
    assert repo.annotation("v1").message == "First"
    assert repo.annotation("v1").tagger.time == 120
    assert repo.annotation("plain") is None
    assert repo.subjects("v1") == ["a"]


def test_tag_moves_only_by_force():
    repo = chain("ab")
    repo.tag("v1")
    with pytest.raises(RefError):
        repo.tag("v1", "HEAD~")
    repo.tag("v1", "HEAD~", force=True)
    assert repo.tags(contains="HEAD") == []
    repo.delete_tag("v1")
    assert repo.tags() == []


def test_releases_sort_by_version():
    repo = chain("a")
    repo.tag("v1.10")
    repo.tag("v1.9")
    repo.tag("v1.10-rc10")
    repo.tag("v1.10-rc2")
    assert repo.tags(sort="version") == ["v1.9", "v1.10-rc2", "v1.10-rc10", "v1.10"]
    assert repo.tags("v1.?") == ["v1.9"]
    with pytest.raises(FormatError):
        repo.tags(sort="size")


def test_tags_sort_by_time():
    repo = chain("abc")
    repo.tag("x", "HEAD~2", "late note")
    repo.tag("y", "HEAD~")
    repo.tag("z", "HEAD~2")
    assert repo.tags(sort="-time") == ["x", "y", "z"]


def test_build_is_described_by_the_nearest_release():
    repo = chain("abc")
    repo.tag("v1", "HEAD~2", "one")
    repo.tag("wip")
    assert repo.describe() == "v1-2-" + repo.head[:7]
    assert repo.describe(plain=True) == "wip"
    assert repo.describe(plain=True, long=True) == "wip-0-" + repo.head[:7]
    with pytest.raises(RevisionError):
        repo.describe(pattern="r*")


def test_newer_tag_describes_an_edited_tree():
    repo = chain("ab")
    repo.tag("a1", "HEAD~", "old")
    repo.tick()
    repo.tag("b1", "HEAD~", "new")
    repo.tag("c1", message="ahead")
    assert repo.describe("HEAD~", dirty=True) == "b1"
    repo.write({"a": "edit"})
    assert repo.describe(dirty=True) == "c1-dirty"
