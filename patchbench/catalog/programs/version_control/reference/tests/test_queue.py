import pytest

from version_control import FormatError, MergeQueue, Repository, Review, ReviewError


def offer(repo, name, files):
    repo.switch(name, create=True, start="main")
    repo.record(name, files)
    return Review(repo, name, approvals=0)


def queued(**options):
    repo = Repository()
    repo.record("base", {"f": "0"})
    return repo, MergeQueue(repo, **options)


def test_urgent_review_goes_first():
    repo, q = queued()
    q.add(offer(repo, "a", {"a": ""}))
    assert q.add(offer(repo, "b", {"b": ""}), 1) == 1
    assert q.run(bool) == [("b", "landed"), ("a", "landed")]


def test_failing_batch_is_halved():
    repo, q = queued(batch=2, method="squash")
    q.add(offer(repo, "a", {"a": ""}))
    q.add(offer(repo, "b", {"b": ""}))
    assert q.run(lambda files: "b" not in files) == [("a", "landed"), ("b", "failed")]
    assert repo.subjects("main") == ["a", "base"]


def test_conflicting_review_waits_then_leaves():
    repo, q = queued(batch=2)
    q.add(offer(repo, "a", {"f": "1"}))
    q.add(offer(repo, "b", {"f": "2"}))
    assert q.step(bool) == [("a", "landed")]
    assert q.step(bool) == [("b", "conflict")]


def test_pushed_branch_loses_its_place():
    repo, q = queued()
    q.add(offer(repo, "a", {"a": ""}))
    repo.record("late", {"a": "2"})
    assert q.run(bool) == [("a", "blocked")]


def test_review_is_queued_once():
    repo, q = queued()
    r = offer(repo, "a", {"a": ""})
    q.add(r)
    with pytest.raises(ReviewError):
        q.add(r)
    q.remove(r)
    assert q.waiting() == []


def test_queue_options_are_checked():
    with pytest.raises(FormatError):
        queued(batch=0)
    with pytest.raises(FormatError):
        queued(method="zip")
