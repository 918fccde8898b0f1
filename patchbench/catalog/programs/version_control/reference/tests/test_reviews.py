import pytest

from version_control import (
    FormatError,
    Owners,
    Repository,
    Review,
    ReviewError,
    changes_since,
    format_review,
    review_size,
    suggest_reviewers,
)

BO = "Bo <bo@x>"


def proposed(base, change, **options):
    repo = Repository()
    repo.record("base", base)
    repo.switch("t", create=True)
    repo.record("work", change)
    return repo, Review(repo, "t", **options)


def test_last_owner_rule_wins():
    o = Owners("* a@x\ndocs/ @w 2\n@w B@x c@x")
    assert o.of("docs/a/b") == (["b@x", "c@x"], 2)
    assert o.of("src") == (["a@x"], 1)


def test_author_is_not_needed_as_owner():
    o = Owners("*.py a@x b@x 2")
    assert o.unapproved(["m.py", "n"], ["B@x"]) == ["m.py"]
    assert o.unapproved(["m.py"], ["b@x"], "a@x") == []
    assert o.unowned(["m.py", "n"]) == ["n"]


def test_broken_owner_files_are_refused():
    with pytest.raises(FormatError):
        Owners("@a @b\n@b @a\n* @a")
    with pytest.raises(FormatError):
        Owners("* @a")
    with pytest.raises(FormatError):
        Owners("* ann")
    with pytest.raises(FormatError):
        Owners("* a@x 0")


def test_few_owners_cover_many_files():
    assert Owners("a a@x z@x\nb b@x z@x\nc c@x").cover(["a", "b", "c"]) == ["z@x", "c@x"]


def test_approved_review_lands_as_merge():
    repo, r = proposed({"a": "1"}, {"b": "2"})
    assert r.blockers() == [("approvals", 1)]
    r.vote(BO)
    assert repo.show(r.land()).message == "Merge t: work\n\nReviewed-by: Bo <bo@x>"
    assert r.blockers() == [("state", "landed")]


def test_squash_credits_everyone():
    repo, r = proposed({"a": "1"}, {"b": "2"}, approvals=0, title="T")
    repo.record("more", {"c": "3"}, author=BO)
    r.update()
    assert repo.show(r.land("squash")).message == "T\n\n- work\n- more\n\nCo-authored-by: Bo <bo@x>"


def test_rebase_lands_on_moved_target():
    repo, r = proposed({"a": "1"}, {"b": "2"}, approvals=0)
    repo.switch("main")
    repo.record("other", {"a": "3"})
    r.land("rebase")
    assert repo.subjects() == ["work", "other", "base"]
    assert repo.files == {"a": "3", "b": "2"}


def test_rejection_blocks_until_withdrawn():
    _, r = proposed({"a": "1"}, {"b": "2"}, approvals=0)
    r.vote(BO, "reject")
    assert r.blockers() == [("rejected", "bo@x")]
    with pytest.raises(ReviewError):
        r.land()
    r.vote(BO, "withdraw")
    assert r.blockers() == []


def test_odd_votes_are_refused():
    repo, r = proposed({"a": "1"}, {"b": "2"})
    with pytest.raises(ReviewError):
        r.vote(repo.user)
    with pytest.raises(FormatError):
        r.vote(BO, "maybe")


def test_owners_come_from_the_target():
    _, r = proposed({".vcowners": "* o@x"}, {".vcowners": ""})
    r.vote(BO)
    assert r.blockers() == [("owners", ".vcowners")]


def test_checks_have_to_pass():
    _, r = proposed({"a": "1"}, {"b": "2"}, approvals=0, checks=["z", "ci", "ok"])
    r.report("z", False)
    r.report("ok", True)
    assert r.blockers() == [("pending", "ci"), ("failed", "z")]


def test_new_work_clears_approvals():
    repo, r = proposed({"a": "1"}, {"b": "2"})
    r.vote(BO)
    repo.record("more", {"b": "3"})
    assert r.blockers() == [("moved", "t")]
    assert r.update() == 2
    assert r.blockers() == [("approvals", 1)]


def test_rewording_keeps_approvals():
    repo, r = proposed({"a": "1"}, {"b": "2"})
    r.vote(BO)
    repo.amend("better")
    r.update()
    assert r.blockers() == []
    assert r.compare(1) == [("!", 1, 1, "better", ["message"])]


def test_conflict_blocks_landing():
    repo, r = proposed({"a": "1"}, {"a": "2"}, approvals=0)
    repo.switch("main")
    repo.record("other", {"a": "3"})
    assert r.blockers() == [("conflict", "a")]


def test_closed_review_takes_no_votes():
    _, r = proposed({"a": "1"}, {"b": "2"})
    r.close()
    with pytest.raises(ReviewError):
        r.vote(BO)
    with pytest.raises(ReviewError):
        r.commits(2)


def test_review_needs_new_work():
    repo, _ = proposed({"a": "1"}, {"b": "2"})
    with pytest.raises(ReviewError):
        Review(repo, "main", "t")
    with pytest.raises(FormatError):
        Review(repo, "t", approvals=-1)


def test_comment_follows_its_line():
    repo, r = proposed({"a": "1"}, {"b": "x\ny\n"})
    r.comment(BO, "b", 2, "why")
    repo.record("more", {"b": None, "c": "w\nx\ny\n"})
    r.update()
    assert r.thread(1)[:4] == (1, "open", ("c", 3, 3), "y\n")


def test_changed_line_outdates_comment():
    repo, r = proposed({"a": "1"}, {"b": "x\n"})
    r.comment(BO, "b", 1, "why")
    repo.record("more", {"b": "y\n"})
    r.update()
    assert format_review(r)[2:] == ["#1 (gone) [outdated]", "  Bo: why"]


def test_reply_reopens_thread():
    repo, r = proposed({"a": "1"}, {"b": "x\n"}, approvals=0)
    r.comment(BO, "b", 1, "why")
    r.resolve(1, repo.user)
    assert r.blockers() == []
    r.reply(1, BO, "still")
    assert r.blockers() == [("thread", 1)]


def test_stranger_cannot_resolve():
    _, r = proposed({"a": "1"}, {"b": "x\n"})
    r.comment(BO, "b", 1, "why")
    with pytest.raises(ReviewError):
        r.resolve(1, "Cy <cy@x>")
    with pytest.raises(ReviewError):
        r.reply(1, BO, " ")


def test_suggestions_become_a_commit():
    repo, r = proposed({"a": "1"}, {"b": "x\ny\nz\n"})
    r.comment(BO, "b", 1, "cut", "")
    r.comment(BO, "b", 3, "so", "Z")
    r.apply_suggestions(1, 2)
    assert repo.files["b"] == "y\nZ\n"
    assert repo.show().message == "Apply 2 suggestions\n\nCo-authored-by: Bo <bo@x>"


def test_overlapping_suggestions_are_refused():
    _, r = proposed({"a": "1"}, {"b": "x\ny\n"})
    r.comment(BO, "b", (1, 2), "so", "q")
    r.comment(BO, "b", 2, "so", "Y")
    assert r.preview_suggestions(2, context=0) == {"b": "@@ -2 +2 @@\n-y\n+Y\n"}
    with pytest.raises(ReviewError):
        r.apply_suggestions(1, 2)


def test_plain_comment_cannot_be_applied():
    _, r = proposed({"a": "1"}, {"b": "x\n"})
    r.comment(BO, "b", 1, "why")
    with pytest.raises(ReviewError):
        r.apply_suggestions(1)
    with pytest.raises(ReviewError):
        r.apply_suggestions()


def test_review_summary_shows_votes_and_threads():
    _, r = proposed({"a": "1"}, {"b": "x\ny\n"})
    r.vote(BO)
    r.comment(BO, "b", (1, 2), "a\nb")
    assert format_review(r)[:3] == ["work (t -> main, open)", "1 commit, 1 file, +2 -0", "+ bo@x"]
    assert format_review(r)[3:] == ["#1 b:1-2 [open]", "  Bo: a", "    b"]


def test_reviewers_are_owners_and_line_authors():
    repo, _ = proposed({".vcowners": "a o@x", "a": "1\n2\n"}, {"a": "1\nx\n2\n", "n": ""})
    repo.user = BO
    assert suggest_reviewers(Review(repo, "t")) == [("o@x", 5), ("anonymous@example.org", 2)]


def test_ten_lines_make_a_small_review():
    assert review_size(proposed({"a": ""}, {"a": "x\n" * 9})[1]) == "XS"
    assert review_size(proposed({"a": ""}, {"a": "x\n" * 10})[1]) == "S"


def test_second_round_hides_the_rebase():
    repo, r = proposed({"a": "1"}, {"b": "x\n"})
    repo.switch("main")
    repo.record("other", {"a": "3"})
    repo.switch("t")
    repo.rebase("main")
    repo.record("more", {"b": "y\n"})
    r.update()
    assert changes_since(r, 1) == {"b": "@@ -1 +1 @@\n-x\n+y\n"}
