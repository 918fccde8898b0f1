import pytest

from version_control import (
    CorruptError,
    RefError,
    RemoteError,
    Repository,
    RevisionError,
    bundle_info,
)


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


def team():
    seed = Repository()
    seed.record("base", {"a": "1\n"})
    hub = seed.clone(bare=True)
    return hub, hub.clone(), hub.clone()


def test_clone_follows_its_source():
    source = chain("ab")
    source.create_branch("x", "HEAD~")
    copy = source.clone()
    assert (copy.files, copy.time) == (source.files, 120)
    assert (copy.branches(), copy.branches(remote=True)) == (["main"], ["origin/main", "origin/x"])
    assert copy.format_status() == ["## main...origin/main"]
    assert source.clone("x").subjects() == ["a"]


def test_switching_to_a_remote_branch_starts_following_it():
    source = chain("ab")
    source.create_branch("x", "HEAD~")
    copy = source.clone()
    copy.switch("x")
    copy.rename_branch("x", "y")
    assert (copy.upstream(), copy.subjects("@{u}")) == ("origin/x", ["a"])
    copy.delete_branch("main")
    assert copy.upstream("main") is None


def test_empty_repository_adopts_a_remote_branch():
    repo = Repository()
    repo.add_remote("up", chain("a"))
    repo.fetch("up")
    repo.switch("main")
    assert (repo.files, repo.upstream()) == ({"a": "a\n"}, "up/main")


def test_pushed_work_is_pulled_by_a_colleague():
    hub, ann, bob = team()
    ann.record("more", {"b": "2"})
    assert ann.push() == "fast-forward"
    assert ann.push() == "up-to-date"
    assert bob.pull() == ("fast-forward", [])
    assert (bob.files, hub.files) == ({"a": "1\n", "b": "2"}, {})


def test_late_push_has_to_merge_first():
    hub, ann, bob = team()
    ann.record("A", {"b": "2"})
    ann.push()
    bob.record("B", {"c": "3"})
    with pytest.raises(RemoteError):
        bob.push()
    assert bob.fetch() == {"origin/main": "fast-forward"}
    assert bob.format_status() == ["## main...origin/main [ahead 1, behind 1]"]
    bob.pull()
    assert bob.ahead_behind() == (2, 0)


def test_pull_can_rebase():
    hub, ann, bob = team()
    ann.record("A", {"b": "2"})
    ann.push()
    bob.record("B", {"c": "3"})
    bob.config.set("pull.rebase", True)
    assert bob.pull().status == "done"
    assert bob.subjects() == ["B", "A", "base"]


def test_pull_survives_a_rewritten_upstream():
    hub, ann, bob = team()
    bob.record("B", {"c": "3"})
    ann.write({"a": "2\n"})
    ann.add()
    ann.amend("new base")
    assert ann.push(force=True) == "forced"
    assert bob.pull(rebase=True).status == "done"
    assert bob.subjects() == ["B", "new base"]


def test_lease_protects_unseen_work():
    hub, ann, bob = team()
    ann.record("A", {"b": "2"})
    ann.push()
    bob.record("B", {"c": "3"})
    with pytest.raises(RemoteError):
        bob.push(force="lease")
    bob.fetch()
    assert bob.push(force="lease") == "forced"
    assert ann.fetch() == {"origin/main": "forced"}


def test_server_can_forbid_rewrites():
    hub, ann, bob = team()
    hub.config.set("receive.rewrites", False)
    ann.push(to="x")
    ann.amend("other")
    with pytest.raises(RemoteError):
        ann.push(force=True)
    with pytest.raises(RemoteError):
        ann.delete_remote_branch("x")


def test_checked_out_branch_refuses_a_push():
    source = chain("a")
    copy = source.clone()
    copy.record("b", {"b": "1"})
    with pytest.raises(RemoteError):
        copy.push()
    assert copy.push(to="inbox", set_upstream=True) == "new"
    assert (copy.upstream(), copy.push()) == ("origin/inbox", "up-to-date")
    copy.detach()
    with pytest.raises(RefError):
        copy.push()


def test_deleted_branch_is_pruned():
    hub, ann, bob = team()
    ann.push(to="x")
    assert bob.fetch(branch="x") == {"origin/x": "new"}
    ann.delete_remote_branch("x")
    assert ann.branches(remote=True) == ["origin/main"]
    assert bob.fetch() == {}
    assert bob.fetch(prune=True) == {"origin/x": "pruned"}
    with pytest.raises(RemoteError):
        bob.fetch(branch="x")


def test_tags_travel_through_the_server():
    hub, ann, bob = team()
    ann.tag("v1", message="one")
    assert ann.push_tags() == ["v1"]
    assert bob.fetch(tags=False) == {}
    assert bob.fetch() == {"v1": "tag"}
    assert bob.annotation("v1").message == "one"
    bob.tag("v1", force=True)
    with pytest.raises(RemoteError):
        bob.push_tags()


def test_removed_remote_takes_its_names_along():
    hub, ann, bob = team()
    ann.add_remote("bob", bob)
    ann.fetch("bob")
    with pytest.raises(RemoteError):
        ann.add_remote("bob", hub)
    ann.remove_remote("origin")
    assert (ann.remotes(), ann.branches(remote=True), ann.upstream()) == (
        ["bob"],
        ["bob/main"],
        None,
    )
    with pytest.raises(RemoteError):
        ann.pull()
    with pytest.raises(RemoteError):
        ann.fetch()


def test_upstream_is_changed_by_hand():
    hub, ann, bob = team()
    ann.create_branch("x")
    ann.set_upstream("x", "origin/main")
    assert ann.resolve("x@{upstream}") == hub.head
    ann.set_upstream("x", None)
    assert ann.upstream("x") is None
    with pytest.raises(RefError):
        ann.set_upstream("x", "origin/y")


def test_clone_of_an_empty_source_pulls_later():
    source = Repository()
    copy = source.clone()
    source.record("a", {"a": "1"})
    assert copy.pull(rebase=True).status == "fast-forward"
    assert copy.files == {"a": "1"}


def test_bundle_carries_a_whole_project():
    source = chain("ab")
    source.tag("v1", message="one")
    text = source.bundle()
    assert bundle_info(text) == {"branches": ["main"], "tags": ["v1"], "commits": 2, "requires": []}
    repo = Repository()
    assert repo.unbundle(text + "\n") == {"bundle/main": "new", "v1": "tag"}
    assert repo.tree("v1") == source.files


def test_partial_bundle_needs_its_basis():
    source = chain("abc")
    text = source.bundle("main", since="HEAD~")
    assert bundle_info(text)["requires"] == [source.resolve("HEAD~")]
    with pytest.raises(CorruptError):
        chain("a").unbundle(text)
    repo = chain("ab")
    repo.unbundle(text, "usb")
    assert repo.subjects("usb/main") == ["c", "b", "a"]


def test_damaged_bundle_is_refused():
    repo = chain("a")
    with pytest.raises(CorruptError):
        bundle_info(repo.bundle().replace("main", "mane"))
    with pytest.raises(CorruptError):
        bundle_info("hello")
    with pytest.raises(RefError):
        repo.bundle("x")
    with pytest.raises(RefError):
        Repository().bundle()


def test_equal_content_is_stored_once():
    repo = started({"a/f": "1", "b/f": "1"})
    repo.tag("v1", message="one")
    assert repo.count_objects() == {"commits": 1, "trees": 2, "blobs": 1, "tags": 1}


def test_lost_work_lives_until_its_reflog_expires():
    repo = chain("abc")
    repo.reset("HEAD~2", "hard")
    assert [commit.subject for commit in repo.lost_commits()] == ["c"]
    assert repo.gc(expire=180)["commits"] == 0
    repo.tick(90 * 86400 + 1)
    assert repo.gc() == {"commits": 2, "trees": 2, "blobs": 2, "tags": 0}
    with pytest.raises(RevisionError):
        repo.resolve("ORIG_HEAD")


def test_collection_spares_stashes_and_the_index():
    repo = started({"a": "1"})
    repo.write({"a": "2"})
    repo.stash()
    repo.write({"b": "3"})
    repo.add()
    assert repo.gc("now")["blobs"] == 0
    repo.stash_pop()
    assert repo.files == {"a": "2", "b": "3"}


def test_collection_spares_a_stopped_merge():
    repo = forked({"f": "1"}, {"f": "2"}, {"f": "3"})
    repo.merge("topic")
    repo.delete_branch("topic", force=True)
    repo.gc(expire=1)
    repo.take("f", "ours")
    repo.resume()
    assert repo.read("f", "HEAD^2") == "3"


def test_collection_spares_a_stopped_pick():
    repo = forked({"f": "1"}, {"f": "2"}, {"f": "3"})
    repo.cherry_pick("topic")
    repo.delete_branch("topic", force=True)
    assert repo.gc(expire=1)["commits"] == 0
    assert repo.lost_commits() == []


def test_old_versions_are_packed_as_deltas():
    repo = started({"f": "x" * 15 + "\n"})
    repo.record("two", {"f": "x" * 15 + "\na\n"})
    repo.record("three", {"f": "x" * 15 + "\na\nb\n"})
    repo.gc()
    assert repo.storage() == {"deltas": 2, "chain": 2, "size": 36}
    assert repo.clone().read("f", "@~2") == "x" * 15 + "\n"
    repo.config.set("gc.depth", 1)
    repo.gc()
    assert repo.storage() == {"deltas": 1, "chain": 1, "size": 44}
