"""Votes and check results, and what keeps a review from landing."""

from ..commits import signature
from ..errors import FormatError, ReviewError
from ..support.edits import touched_paths
from ..support.people import address
from ..support.replay import Clash, branch_tip, merged_snapshot
from .owners import owners_at

VERDICTS = ("approve", "reject", "withdraw")


class Ballot:
    """Each reviewer's latest vote, and the results of the checks on the latest round."""

    def __init__(self, author):
        self.author = author
        self.votes = {}
        self.results = {}

    def cast(self, repo, user, verdict):
        if verdict not in VERDICTS:
            raise FormatError(f"unknown verdict {verdict!r}")
        email = address(user)
        if email == self.author:
            raise ReviewError("authors cannot vote on their own work")
        if verdict == "withdraw":
            self.votes.pop(email, None)
        else:
            self.votes[email] = (verdict, signature(repo, user).identity)

    def voters(self, verdict):
        return sorted(email for email, vote in self.votes.items() if vote[0] == verdict)

    def approver_identities(self):
        return [self.votes[email][1] for email in self.voters("approve")]

    def new_round(self, same_change):
        self.results = {}
        if not same_change:
            for email in self.voters("approve"):
                del self.votes[email]


def _vote_blockers(review):
    ballot = review.ballot
    found = [("rejected", email) for email in ballot.voters("reject")]
    missing = review.approvals - len(ballot.voters("approve"))
    if missing > 0:
        found.append(("approvals", missing))
    return found


def _owner_blockers(review):
    owners = owners_at(review.repo, branch_tip(review.repo, review.target))
    approvers = review.ballot.voters("approve")
    lacking = owners.unapproved(touched_paths(review.edits()), approvers, review.ballot.author)
    return [("owners", path) for path in lacking]


def _check_blockers(review):
    found = []
    for name in review.checks:
        if name not in review.ballot.results:
            found.append(("pending", name))
        elif not review.ballot.results[name]:
            found.append(("failed", name))
    return found


def _conflict_blockers(review):
    try:
        merged_snapshot(review.repo, branch_tip(review.repo, review.target), review.tip)
    except Clash as clash:
        return [("conflict", path) for path in clash.paths]
    return []


def blockers(review):
    """List what keeps a review from landing."""
    if review.state != "open":
        return [("state", review.state)]
    found = []
    if branch_tip(review.repo, review.source) != review.tip:
        found.append(("moved", review.source))
    found += _vote_blockers(review) + _owner_blockers(review) + _check_blockers(review)
    found += [("thread", thread.number) for thread in review.threads("open")]
    return found + _conflict_blockers(review)
