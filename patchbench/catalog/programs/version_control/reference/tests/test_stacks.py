import pytest

from version_control import Clash, RefError, Repository, Stack


def stacked():
    repo = Repository()
    repo.record("base", {"f": "0"})
    stack = Stack(repo)
    for name in "ab":
        stack.start(name)
        repo.record(name, {name: name})
    return repo, stack


def test_amended_parent_is_restacked():
    repo, s = stacked()
    repo.switch("a")
    repo.amend("A")
    assert s.format() == ["main", "  a (1) *", "    b (1) stale"]
    assert s.restack() == ["b"]
    assert repo.subjects("b") == ["b", "A", "base"]


def test_landed_branch_leaves_the_stack():
    repo, s = stacked()
    repo.switch("main")
    repo.merge("a", "landed", squash=True)
    assert s.prune() == ["a"]
    s.restack()
    assert repo.subjects("b") == ["b", "landed", "base"]


def test_branch_moves_down_to_the_trunk():
    repo, s = stacked()
    assert s.chain("b") == ["main", "a", "b"]
    s.move("b", "main")
    s.restack()
    assert repo.files == {"f": "0", "b": "b"}


def test_conflict_moves_no_branch():
    repo, s = stacked()
    repo.switch("main")
    repo.record("x", {"b": "x"})
    with pytest.raises(Clash):
        s.restack()
    assert repo.subjects("a") == ["a", "base"]


def test_stack_refuses_loops_and_strangers():
    _, s = stacked()
    with pytest.raises(RefError):
        s.move("a", "b")
    with pytest.raises(RefError):
        s.track("b", "a")
    with pytest.raises(RefError):
        s.drop("main")
