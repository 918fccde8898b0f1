"""Replaying commits one by one: cherry-pick and revert."""

from typing import NamedTuple

from . import worktree
from .commits import final_message, signature, write_commit
from .errors import DirtyError, MergeError
from .merging import Operation
from .objects import Outcome, add_trailer
from .revisions import expand_commits, head_commit
from .textmerge import check_favor
from .treemerge import TreeMerge


class Step(NamedTuple):
    """What to do with a commit, the parent to compare it with, and the new message."""

    action: str
    commit: str
    parent: str | None
    message: str


class Sequence(Operation):
    """Applies steps in order, and stops at a conflict."""

    def __init__(self, repo, kind, steps, favor):
        super().__init__(repo, kind)
        self.todo = list(steps)
        self.favor = favor
        self.current = None

    def roots(self):
        waiting = self.todo if self.current is None else [self.current, *self.todo]
        return [self.origin, *(step.commit for step in waiting)]

    def apply(self, step):
        repo = self.repo
        before, after = repo.store.snapshot(step.parent), repo.store.snapshot(step.commit)
        if step.action == "revert":
            before, after = after, before
        TreeMerge(repo, before, worktree.head_snapshot(repo), after, self.favor).install()

    def conclude(self, step, message):
        """Commit what a step has staged, unless that is nothing."""
        repo = self.repo
        if not worktree.staged_paths(repo):
            return
        original = repo.store.commit(step.commit)
        author = signature(repo) if step.action == "revert" else original.author
        text = message or step.message
        write_commit(repo, repo.index, [repo.refs.head], author, text, self.kind)

    def perform(self, step):
        self.apply(step)
        if not self.repo.unmerged:
            self.conclude(step, None)

    def pauses_after(self, step):
        return False

    def finish(self):
        self.repo.pending = None
        return Outcome("done", [])

    def run(self):
        while self.todo:
            step = self.todo[0]
            try:
                self.perform(step)
            except DirtyError:
                self.stop()
                raise
            del self.todo[0]
            if self.repo.unmerged:
                self.current = step
                return self.stop()
            if self.pauses_after(step):
                return self.stop("stopped")
        return self.finish()

    def _require_saved(self):
        dirty = worktree.unstaged_paths(self.repo)
        if self.current is None:
            dirty = {*dirty, *worktree.staged_paths(self.repo)}
        if dirty:
            raise DirtyError(dirty)

    def resume(self, message=None):
        self._require_saved()
        step = self.current
        if step is not None:
            self.conclude(step, None if message is None else final_message(self.repo, message))
            self.current = None
            if self.pauses_after(step):
                return self.stop("stopped")
        self.editing = False
        return self.run()

    def skip(self):
        worktree.overwrite(self.repo, worktree.head_snapshot(self.repo))
        self.current = None
        return self.resume()


def _compared_parent(commit, mainline):
    if len(commit.parents) < 2:
        return commit.parents[0] if commit.parents else None
    if mainline is None or not 1 <= mainline <= len(commit.parents):
        raise MergeError("a merge commit needs a valid mainline")
    return commit.parents[mainline - 1]


def _chosen(repo, revisions, oldest_first):
    worktree.require_clean(repo)
    head_commit(repo)
    ids = expand_commits(repo, revisions, oldest_first)
    if not ids:
        raise MergeError("there are no commits to apply")
    return [repo.store.commit(oid) for oid in ids]


def cherry_pick(repo, *revisions, mainline=None, favor=None, note=False):
    """Apply the changes of commits on top of HEAD, and return an `Outcome`.

    `mainline` numbers the parent that a merge is compared with, `favor` is as in
    `merge_text`, and `note` adds a trailer that names the original.
    """
    check_favor(favor)
    steps = []
    for commit in _chosen(repo, revisions, True):
        message = add_trailer(commit.message, "Picked-from", commit.id) if note else commit.message
        steps.append(Step("pick", commit.id, _compared_parent(commit, mainline), message))
    return Sequence(repo, "cherry-pick", steps, favor).run()


def _revert_message(commit):
    subject = commit.subject
    if subject.startswith('Revert "') and subject.endswith('"'):
        title = "Reapply " + subject.removeprefix("Revert ")
    else:
        title = f'Revert "{subject}"'
    return add_trailer(title, "Reverts", commit.id)


def revert(repo, *revisions, mainline=None, favor=None):
    """Make commits that undo other commits. The options are those of `cherry_pick`."""
    check_favor(favor)
    steps = [
        Step("revert", commit.id, _compared_parent(commit, mainline), _revert_message(commit))
        for commit in _chosen(repo, revisions, False)
    ]
    return Sequence(repo, "revert", steps, favor).run()
