"""The ways in which a reviewed branch joins its target."""

from ..errors import FormatError, ReviewError
from ..objects import add_trailer
from ..support.people import known_people
from ..support.replay import (
    branch_tip,
    make_commit,
    merged_snapshot,
    move_branches,
    plain_commits,
    replay,
)


def _with_reviewers(review, message):
    for identity in review.ballot.approver_identities():
        message = add_trailer(message, "Reviewed-by", identity)
    return message


def _by_merge(review, onto):
    repo = review.repo
    message = _with_reviewers(review, f"Merge {review.source}: {review.title}")
    snapshot = merged_snapshot(repo, onto, review.tip)
    return make_commit(repo, snapshot, [onto, review.tip], message)


def _squash_message(review, commits):
    message = review.title
    if len(commits) > 1:
        message += "\n\n" + "\n".join(f"- {commit.subject}" for commit in commits)
    people = known_people(review.repo)
    main = people.signature(commits[0].author).identity
    for commit in commits:
        for identity in people.authors(commit):
            if identity != main:
                message = add_trailer(message, "Co-authored-by", identity)
    return _with_reviewers(review, message)


def _by_squash(review, onto):
    repo = review.repo
    snapshot = merged_snapshot(repo, onto, review.tip)
    if snapshot == repo.store.snapshot(onto):
        return onto
    commits = plain_commits(repo, review.tip, onto)
    return make_commit(repo, snapshot, [onto], _squash_message(review, commits), commits[0].author)


def _by_rebase(review, onto):
    return replay(review.repo, plain_commits(review.repo, review.tip, onto), onto)


METHODS = {"merge": _by_merge, "squash": _by_squash, "rebase": _by_rebase}


def check_method(method):
    if method not in METHODS:
        raise FormatError(f"unknown method {method!r}")


def build(review, onto, method):
    if not plain_commits(review.repo, review.tip, onto):
        return onto
    return METHODS[method](review, onto)


def require_ready(review):
    reasons = review.blockers()
    if reasons:
        raise ReviewError(f"the review is blocked: {reasons[0][0]}")


def land(review, method="merge"):
    """Bring the reviewed work into the target branch."""
    check_method(method)
    require_ready(review)
    oid = build(review, branch_tip(review.repo, review.target), method)
    move_branches(review.repo, {review.target: oid}, "merge")
    review.state = "landed"
    return oid
