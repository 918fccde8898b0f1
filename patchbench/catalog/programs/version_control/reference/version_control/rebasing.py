"""Rebuilding a branch on another base, by default or by a plan."""

from . import graph, worktree
from .branches import check_out
from .commits import final_message, write_commit
from .errors import FormatError, MergeError
from .history import unapplied
from .objects import Outcome
from .refs import BRANCHES
from .revisions import head_commit, resolve, show
from .sequencer import Sequence, Step
from .textmerge import check_favor

FOLDS = ("squash", "fixup")
ACTIONS = ("pick", "reword", "edit", "drop", *FOLDS)


class _Rebase(Sequence):
    def __init__(self, repo, steps, favor, onto):
        super().__init__(repo, "rebase", steps, favor)
        self.onto = onto

    def perform(self, step):
        repo = self.repo
        if step.action in ("pick", "edit") and step.parent == repo.refs.head:
            check_out(repo, step.commit)
            repo.refs.advance(step.commit, "rebase", repo.time)
        else:
            super().perform(step)

    def conclude(self, step, message):
        repo = self.repo
        if step.action not in FOLDS or repo.refs.head == self.onto:
            super().conclude(step, message)
            return
        last = show(repo)
        joined = f"{last.message}\n\n{step.message}" if step.action == "squash" else last.message
        write_commit(repo, repo.index, last.parents, last.author, message or joined, "rebase")

    def pauses_after(self, step):
        self.editing = step.action == "edit"
        return self.editing

    def finish(self):
        refs = self.repo.refs
        if self.branch is not None:
            refs.update(BRANCHES + self.branch, refs.head, "rebase", self.repo.time)
            refs.attach(self.branch, "rebase", self.repo.time)
        refs.original = self.origin
        return super().finish()

    def abort(self):
        repo = self.repo
        if self.branch is None:
            super().abort()
        else:
            worktree.overwrite(repo, repo.store.snapshot(self.origin))
            repo.refs.attach(self.branch, "abort", repo.time)


def _fold_target(groups, commit):
    action, mark, wanted = commit.subject.partition("! ")
    if mark and action in FOLDS:
        for group in groups:
            if group[0][1].subject.startswith(wanted):
                return action, group
    return "pick", None


def _autosquash(commits):
    groups = []
    for commit in commits:
        action, group = _fold_target(groups, commit)
        if group is None:
            groups.append([(action, commit)])
        else:
            group.append((action, commit))
    return [(action, commit.id) for group in groups for action, commit in group]


def rebase_plan(repo, upstream="@{upstream}", autosquash=False):
    """List the (action, id) steps that `rebase` would take.

    `autosquash` moves "fixup! " and "squash! " commits behind the commits they name.
    """
    marks = unapplied(repo.store, resolve(repo, upstream), head_commit(repo))
    commits = [repo.store.commit(oid) for oid, is_new in marks if is_new]
    if autosquash:
        return _autosquash(commits)
    return [("pick", commit.id) for commit in commits]


def _step(repo, action, revision, message=None):
    if action not in ACTIONS:
        raise FormatError(f"unknown action {action!r}")
    if (action == "reword") != (message is not None):
        raise FormatError("reword takes a message, and no other action does")
    commit = show(repo, revision)
    if len(commit.parents) > 1:
        raise MergeError("a merge commit cannot be replayed")
    text = commit.message if message is None else final_message(repo, message)
    return Step(action, commit.id, commit.parents[0] if commit.parents else None, text)


def _steps(repo, plan):
    steps = [_step(repo, *entry) for entry in plan]
    kept = [step for step in steps if step.action != "drop"]
    if kept and kept[0].action in FOLDS:
        raise FormatError("the first step has nothing to fold into")
    return kept


def rebase(repo, upstream="@{upstream}", *, onto=None, plan=None, autosquash=False, favor=None):
    """Replay the commits that `upstream` lacks on top of it, and return an `Outcome`.

    `onto` is another place to build on. `plan` replaces the steps of `rebase_plan`,
    `autosquash` is passed to it, and `favor` is as in `merge_text`.
    """
    worktree.require_clean(repo)
    check_favor(favor)
    base = resolve(repo, onto or upstream)
    if plan is None:
        ordinary = onto is None and not autosquash
        if ordinary and graph.reaches(repo.store, head_commit(repo), base):
            return Outcome("up-to-date", [])
        plan = rebase_plan(repo, upstream, autosquash)
    operation = _Rebase(repo, _steps(repo, plan), favor, base)
    check_out(repo, base)
    repo.refs.detach(base, "rebase", repo.time)
    return operation.run()
