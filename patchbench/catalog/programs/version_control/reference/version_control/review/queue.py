"""Landing reviews in order, each tested together with those ahead of it."""

from ..errors import FormatError, ReviewError
from ..support.replay import Clash, branch_tip, move_branches
from . import landing


class MergeQueue:
    """Reviews that wait to be tested and landed on one branch."""

    def __init__(self, repo, target="main", *, method="merge", batch=1):
        landing.check_method(method)
        branch_tip(repo, target)
        if batch < 1:
            raise FormatError("a batch holds at least one review")
        self.repo = repo
        self.target = target
        self.method = method
        self.batch = batch
        self._entries = []

    def _reviews(self):
        return [review for _, review in self._entries]

    def waiting(self):
        """List the source branches in the order in which they will be tried."""
        return [review.source for review in self._reviews()]

    def add(self, review, priority=0):
        """Put a review in the queue."""
        if review.repo is not self.repo or review.target != self.target:
            raise ReviewError("the review is for another branch")
        if review.source in self.waiting():
            raise ReviewError(f"{review.source!r} is already queued")
        landing.require_ready(review)
        place = sum(other >= priority for other, _ in self._entries)
        self._entries.insert(place, (priority, review))
        return place + 1

    def remove(self, review):
        """Take a review out of the queue."""
        if review not in self._reviews():
            raise ReviewError("the review is not queued")
        del self._entries[self._reviews().index(review)]

    def _leave(self, review, result, results):
        self.remove(review)
        results.append((review.source, result))

    def _assemble(self, size, results):
        tip = branch_tip(self.repo, self.target)
        members = []
        for review in self._reviews():
            if len(members) == size:
                break
            if any(reason != "conflict" for reason, _ in review.blockers()):
                self._leave(review, "blocked", results)
                continue
            try:
                tip = landing.build(review, tip, self.method)
            except Clash:
                if members:
                    break
                self._leave(review, "conflict", results)
            else:
                members.append(review)
        return members, tip

    def _land(self, members, tip, results):
        move_branches(self.repo, {self.target: tip}, "merge")
        for review in members:
            review.state = "landed"
            self._leave(review, "landed", results)

    def step(self, test):
        """Settle the front of the queue."""
        store = self.repo.store
        results = []
        members, tip = self._assemble(self.batch, results)
        while members:
            if test(store.texts(store.snapshot(tip))):
                self._land(members, tip, results)
                break
            if len(members) == 1:
                self._leave(members[0], "failed", results)
                break
            members, tip = self._assemble(len(members) // 2, results)
        return results

    def run(self, test):
        """Work through the whole queue."""
        results = []
        while self._entries:
            results.extend(self.step(test))
        return results
