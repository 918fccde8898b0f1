"""A request to bring one branch into another."""

from ..errors import FormatError, ReviewError
from ..series.comparing import pair_commits
from ..support.edits import edits_between, fingerprint, touched_paths
from ..support.people import address
from ..support.replay import branch_tip, fork_point, plain_commits
from . import landing, suggestions, verdicts
from .threads import Discussion


class Review:
    """The rounds, comments and votes on a branch that is meant for another."""

    def __init__(self, repo, source, target="main", *, title=None, approvals=1, checks=()):
        if approvals < 0:
            raise FormatError("approvals cannot be negative")
        self.repo = repo
        self.source = source
        self.target = target
        self.approvals = approvals
        self.checks = sorted(set(checks))
        self.state = "open"
        self._rounds = [self._current_round()]
        self.title = title or self.commits()[0].subject
        self.ballot = verdicts.Ballot(address(repo.user))
        self.discussion = Discussion(repo)
        repo.holders.append(self)

    def _current_round(self):
        base, tip = branch_tip(self.repo, self.target), branch_tip(self.repo, self.source)
        fork_point(self.repo, base, tip)
        if not plain_commits(self.repo, tip, base):
            raise ReviewError(f"{self.source!r} has nothing new for {self.target!r}")
        return base, tip

    def round(self, number):
        if number is None:
            return self._rounds[-1]
        if not 1 <= number <= len(self._rounds):
            raise ReviewError(f"there is no round {number}")
        return self._rounds[number - 1]

    def roots(self):
        return [oid for pair in self._rounds for oid in pair]

    def require_open(self):
        if self.state != "open":
            raise ReviewError(f"the review is {self.state}")

    def edits(self, number=None):
        base, tip = self.round(number)
        repo = self.repo
        return edits_between(repo, fork_point(repo, base, tip), repo.store.snapshot(tip))

    @property
    def tip(self):
        """The commit under review."""
        return self._rounds[-1][1]

    def commits(self, number=None):
        """List the commits of a round."""
        base, tip = self.round(number)
        return plain_commits(self.repo, tip, base)

    def paths(self, number=None):
        """List the files that a round touches."""
        return touched_paths(self.edits(number))

    def update(self):
        """Put the branch's present state under review."""
        self.require_open()
        if branch_tip(self.repo, self.source) != self.tip:
            before = fingerprint(self.edits())
            self._rounds.append(self._current_round())
            self.ballot.new_round(before == fingerprint(self.edits()))
        return len(self._rounds)

    def compare(self, old, new=None):
        """Pair the commits of two rounds."""
        return pair_commits(self.repo, self.commits(old), self.commits(new))

    def comment(self, user, path, lines, text, suggestion=None):
        """Start a thread on some lines."""
        self.require_open()
        return self.discussion.start(self.tip, user, path, lines, text, suggestion)

    def reply(self, number, user, text):
        """Add to a thread."""
        self.discussion.reply(number, user, text)

    def resolve(self, number, user):
        """Mark a thread as settled."""
        self.discussion.resolve(number, user, self.ballot.author)

    def thread(self, number):
        """Return one `Thread`."""
        return self.discussion.view(number, self.tip)

    def threads(self, state=None):
        """List the threads."""
        return [found for found in self.discussion.views(self.tip) if state in (None, found.state)]

    def vote(self, user, verdict="approve"):
        """Record a reviewer's verdict."""
        self.require_open()
        self.ballot.cast(self.repo, user, verdict)

    def report(self, check, passed):
        """Record the result of a check."""
        self.require_open()
        self.ballot.results[check] = passed

    def close(self):
        """Give up the review."""
        self.require_open()
        self.state = "closed"

    blockers = verdicts.blockers
    land = landing.land
    preview_suggestions = suggestions.preview_suggestions
    apply_suggestions = suggestions.apply_suggestions
