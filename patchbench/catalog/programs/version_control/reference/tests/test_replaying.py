import pytest

from version_control import DirtyError, FormatError, MergeError, RefError, Repository, StateError


def started(files, **options):
    repo = Repository(**options)
    repo.record("base", files)
    return repo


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


def test_picked_commit_keeps_its_author():
    repo = forked({"a": "1"}, {"b": "2"}, {"c": "3"})
    repo.user = "Bo <b@x>"
    assert repo.cherry_pick("topic", note=True) == ("done", [])
    assert (repo.show().author.name, repo.show().committer.name) == ("Anonymous", "Bo")
    assert repo.show().trailers == [("Picked-from", repo.resolve("topic"))]
    assert repo.files == {"a": "1", "b": "2", "c": "3"}


def test_range_is_picked_oldest_first():
    repo = chain("abcd")
    repo.switch("x", create=True, start="HEAD~3")
    repo.cherry_pick("main~2..main", "main")
    assert repo.subjects() == ["d", "c", "a"]
    with pytest.raises(MergeError):
        repo.cherry_pick("main..main")


def test_conflicting_pick_is_resumed():
    repo = forked({"f": "1"}, {"f": "2"}, {"f": "3"})
    assert repo.cherry_pick("topic") == ("conflict", ["f"])
    assert repo.operation == "cherry-pick"
    repo.take("f", "theirs")
    assert repo.resume("ported").status == "done"
    assert repo.subjects() == ["ported", "ours", "base"]


def test_abort_undoes_earlier_picks_too():
    repo = forked({"f": "1"}, {"f": "2"}, {"g": "3"})
    repo.switch("topic")
    repo.record("clash", {"f": "4"})
    repo.switch("main")
    repo.cherry_pick("..topic")
    assert repo.show().subject == "theirs"
    repo.abort()
    assert (repo.show().subject, repo.files) == ("ours", {"f": "2"})


def test_pick_waits_for_an_untracked_file_to_go():
    repo = forked({"a": "1"}, {"b": "2"}, {"c": "3"})
    repo.write({"c": "mine"})
    with pytest.raises(DirtyError):
        repo.cherry_pick("topic")
    repo.clean()
    assert repo.resume().status == "done"
    assert repo.read("c") == "3"


def test_revert_of_a_revert_reapplies():
    repo = chain("ab")
    repo.revert("HEAD")
    assert repo.files == {"a": "a\n"}
    assert repo.show().trailers == [("Reverts", repo.resolve("HEAD~"))]
    repo.revert("HEAD")
    assert repo.subjects(limit=2) == ['Reapply "b"', 'Revert "b"']


def test_range_is_reverted_newest_first():
    repo = chain("abc")
    repo.user = "Bo <b@x>"
    repo.revert("HEAD~2..", "HEAD~2")
    assert repo.subjects(author="Bo") == ['Revert "a"', 'Revert "b"', 'Revert "c"']
    assert repo.files == {}


def test_reverting_a_merge_needs_a_mainline():
    repo = forked({"a": "1"}, {"b": "2"}, {"c": "3"})
    repo.merge("topic")
    with pytest.raises(MergeError):
        repo.revert("HEAD")
    with pytest.raises(MergeError):
        repo.revert("HEAD", mainline=3)
    repo.revert("HEAD", mainline=2)
    assert repo.files == {"a": "1", "c": "3"}


def test_branch_is_rebased_on_another():
    repo = forked({"a": "1"}, {"b": "2"}, {"c": "3"})
    assert repo.rebase("topic") == ("done", [])
    assert (repo.branch, repo.subjects()) == ("main", ["ours", "theirs", "base"])
    assert repo.subjects("ORIG_HEAD") == ["ours", "base"]
    assert repo.rebase("topic").status == "up-to-date"


def test_rebase_drops_what_upstream_has():
    repo = forked({"a": "1"}, {"b": "2"}, {"b": "2"})
    repo.record("more", {"c": "3"})
    assert repo.rebase_plan("topic") == [("pick", repo.head)]
    repo.rebase("topic")
    assert repo.subjects() == ["more", "theirs", "base"]


def test_rebase_cuts_out_a_commit():
    repo = chain("abcd")
    repo.detach()
    repo.rebase("HEAD~2", onto="HEAD~3")
    assert (repo.branch, repo.subjects()) == (None, ["d", "c", "a"])


def test_conflicting_step_is_skipped():
    repo = forked({"f": "1"}, {"f": "2"}, {"f": "3"})
    repo.record("more", {"g": "4"})
    assert repo.rebase("topic").conflicts == ["f"]
    assert repo.conflicts()["f"].ours == "3"
    assert repo.skip().status == "done"
    assert repo.files == {"f": "3", "g": "4"}


def test_aborted_rebase_returns_to_the_branch():
    repo = forked({"f": "1"}, {"f": "2"}, {"f": "3"})
    repo.rebase("topic")
    assert repo.format_status()[0] == "## HEAD (rebase)"
    with pytest.raises(RefError):
        repo.rename_branch("main", "x")
    repo.abort()
    assert (repo.branch, repo.files) == ("main", {"f": "2"})


def test_aborted_rebase_returns_to_a_detached_commit():
    repo = forked({"f": "1"}, {"f": "2"}, {"f": "3"})
    repo.detach()
    repo.rebase("topic")
    repo.abort()
    assert (repo.branch, repo.show().subject) == (None, "ours")


def test_plan_reorders_and_rewords():
    repo = chain("abcd")
    repo.rebase("@~3", plan=[("pick", "@"), ("drop", "@~"), ("reword", "@~2", "B")])
    assert repo.subjects() == ["B", "d", "a"]
    assert list(repo.tree()) == ["a", "b", "d"]


def test_plan_folds_commits_together():
    repo = chain("abcd")
    repo.rebase("@~3", plan=[("pick", "@~2"), ("squash", "@~"), ("fixup", "@")])
    assert [commit.message for commit in repo.log()] == ["b\n\nc", "a"]
    assert (repo.show().author.time, len(repo.tree())) == (120, 4)


def test_fixups_find_their_commits():
    repo = chain(["a", "bee", "c", "fixup! be", "fixup! zz"])
    repo.rebase("@~4", autosquash=True)
    assert repo.subjects() == ["fixup! zz", "c", "bee", "a"]
    assert list(repo.tree("@~2")) == ["a", "bee", "fixup! be"]


def test_rebase_pauses_for_an_edit():
    repo = chain("abc")
    assert repo.rebase("@~2", plan=[("edit", "@~"), ("pick", "@")]) == ("stopped", [])
    assert repo.head == repo.resolve("main~")
    repo.write({"b": "new"})
    repo.add()
    with pytest.raises(DirtyError):
        repo.resume()
    repo.amend("B")
    repo.resume()
    assert (repo.subjects(), repo.read("b")) == (["c", "B", "a"], "new")


def test_edit_pauses_again_after_its_conflict():
    repo = forked({"f": "1"}, {"f": "2"}, {"f": "3"})
    repo.rebase("topic", plan=[("edit", "main")])
    repo.take("f", "theirs")
    assert repo.resume().status == "stopped"
    assert repo.resume().status == "done"
    assert repo.tree() == {"f": "2"}


def test_bad_plans_are_refused():
    repo = chain("ab")
    with pytest.raises(FormatError):
        repo.rebase("@~", plan=[("melt", "@")])
    with pytest.raises(FormatError):
        repo.rebase("@~", plan=[("reword", "@")])
    with pytest.raises(FormatError):
        repo.rebase("@~", plan=[("drop", "@"), ("fixup", "@")])
    assert repo.branch == "main"


def test_stashed_work_comes_back_unstaged():
    repo = started({"a": "1"})
    repo.write({"a": "2", "b": "3"})
    repo.add()
    assert repo.stash() == "WIP on main: base"
    assert repo.files == {"a": "1"}
    assert repo.stash_pop() == ("done", [])
    assert (repo.status(), repo.stashes()) == ({"a": " M", "b": "A "}, [])


def test_stash_restores_the_index_on_request():
    repo = started({"a": "1"})
    repo.write({"a": "2"})
    repo.add()
    repo.write({"a": "3"})
    repo.stash(keep_index=True)
    assert repo.files == {"a": "2"}
    repo.reset(mode="hard")
    repo.stash_apply(index=True)
    assert (repo.read("a", None), repo.files["a"]) == ("2", "3")


def test_untracked_files_are_stashed_on_request():
    repo = started({"a": "1"})
    repo.write({"n": "2"})
    assert repo.stash() is None
    assert repo.stash("new", untracked=True) == "On main: new"
    assert (repo.files, repo.stash_changes()) == ({"a": "1"}, [("A", None, "n")])
    repo.stash_apply()
    assert repo.status() == {"n": "??"}
    with pytest.raises(DirtyError):
        repo.stash_apply()


def test_stashes_are_numbered_from_the_newest():
    repo = started({"a": "1", "b": "1"})
    repo.write({"a": "2", "b": None})
    repo.stash("A", paths="a")
    repo.stash("B")
    assert repo.stashes() == ["On main: B", "On main: A"]
    repo.stash_pop(1)
    assert repo.files == {"a": "2", "b": "1"}
    assert repo.stash_drop() == "On main: B"
    with pytest.raises(StateError):
        repo.stash_drop()


def test_conflicting_stash_is_kept():
    repo = started({"a": "1"})
    repo.write({"a": "2"})
    repo.add()
    repo.stash()
    repo.record("next", {"a": "3"})
    with pytest.raises(MergeError):
        repo.stash_pop(index=True)
    assert repo.stash_pop() == ("conflict", ["a"])
    assert (len(repo.stashes()), repo.operation) == (1, None)
    with pytest.raises(StateError):
        repo.commit("early")
