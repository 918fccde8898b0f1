"""Binary search for the commit that introduced a fault."""

from typing import NamedTuple

from . import graph, worktree
from .branches import check_out
from .errors import FormatError, StateError
from .revisions import head_commit, resolve


class BisectStep(NamedTuple):
    """Where a search stands: "testing", "found" or "stuck", with the commits concerned."""

    status: str
    commits: list
    remaining: int


class Search(NamedTuple):
    """The verdicts so far, and the place to return to."""

    branch: str | None
    origin: str
    bad: str
    good: tuple
    skipped: tuple

    def roots(self):
        return [self.origin, self.bad, *self.good]


def _midpoint(store, suspects, testable):
    pool = set(suspects)

    def evenness(oid):
        behind = len(graph.ancestors(store, [oid]) & pool)
        return min(behind, len(pool) - behind)

    return max(reversed(testable), key=evenness)


def _next_step(store, search):
    suspects = graph.walk(store, [search.bad], search.good)
    if not suspects:
        raise StateError("the bad commit is behind a good one")
    testable = [oid for oid in suspects[1:] if oid not in search.skipped]
    if testable:
        chosen = _midpoint(store, suspects, testable)
        return BisectStep("testing", [store.commit(chosen)], len(suspects))
    status = "found" if len(suspects) == 1 else "stuck"
    return BisectStep(status, [store.commit(oid) for oid in suspects], len(suspects))


def _adopt(repo, search):
    step = _next_step(repo.store, search)
    if step.status == "testing":
        oid = step.commits[0].id
        check_out(repo, oid)
        repo.refs.detach(oid, "bisect", repo.time)
    repo.search = search
    return step


def _current(repo):
    worktree.require_idle(repo)
    if repo.search is None:
        raise StateError("no bisection is in progress")
    return repo.search


def bisect_start(repo, bad, good, *more_good):
    """Start a search between a bad revision and good ones, and return the first step."""
    if repo.search is not None:
        raise StateError("a bisection is already in progress")
    worktree.require_clean(repo)
    known = tuple(resolve(repo, revision) for revision in (good, *more_good))
    return _adopt(repo, Search(repo.refs.branch, head_commit(repo), resolve(repo, bad), known, ()))


def bisect_mark(repo, verdict, revision="HEAD"):
    """Mark a revision "good", "bad" or "skip", and return the next step."""
    search = _current(repo)
    oid = resolve(repo, revision)
    if verdict == "good":
        return _adopt(repo, search._replace(good=(*search.good, oid)))
    if verdict == "bad":
        return _adopt(repo, search._replace(bad=oid))
    if verdict == "skip":
        return _adopt(repo, search._replace(skipped=(*search.skipped, oid)))
    raise FormatError(f"unknown verdict {verdict!r}")


def bisect_reset(repo):
    """End the search and return to where it began."""
    search = _current(repo)
    if search.branch is None:
        check_out(repo, search.origin)
        repo.refs.detach(search.origin, "bisect", repo.time)
    else:
        check_out(repo, resolve(repo, f"heads/{search.branch}"))
        repo.refs.attach(search.branch, "bisect", repo.time)
    repo.search = None


def _verdict(answer):
    if answer is None:
        return "skip"
    return "good" if answer else "bad"


def bisect_run(repo, bad, good, test):
    """Run a whole search and return its last step.

    `test` gets a copy of the working files and answers true (good), false or None (skip).
    """
    step = bisect_start(repo, bad, good)
    try:
        while step.status == "testing":
            step = bisect_mark(repo, _verdict(test(dict(repo.files))))
    finally:
        bisect_reset(repo)
    return step
