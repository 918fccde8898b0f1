"""Merging branches, resolving conflicts, and finishing interrupted operations."""

from . import graph, rules, staging, worktree
from .branches import check_out
from .commits import final_message, signature, write_commit
from .errors import FormatError, MergeError, PathError, StateError
from .objects import Outcome
from .paths import file_path
from .refs import BRANCHES, REMOTES, TAGS, short_name
from .revisions import head_commit, resolve
from .textmerge import check_favor, merge_text
from .treemerge import TreeMerge, base_snapshot


class Operation:
    """Work that has stopped for the user, who may resume or abort it."""

    editing = False

    def __init__(self, repo, kind):
        self.repo = repo
        self.kind = kind
        self.branch = repo.refs.branch
        self.origin = repo.refs.head

    def stop(self, status="conflict"):
        self.repo.pending = self
        return Outcome(status, sorted(self.repo.unmerged))

    def skip(self):
        raise StateError(f"a {self.kind} has no steps to skip")

    def abort(self):
        repo = self.repo
        worktree.overwrite(repo, repo.store.snapshot(self.origin))
        repo.refs.advance(self.origin, "abort", repo.time)


class _Merge(Operation):
    def __init__(self, repo, other, message, squash):
        super().__init__(repo, "merge")
        self.other = other
        self.message = message
        self.squash = squash

    def roots(self):
        return [self.other]

    def resume(self, message=None):
        repo = self.repo
        text = final_message(repo, self.message if message is None else message)
        parents = [self.origin] if self.squash else [self.origin, self.other]
        write_commit(repo, repo.index, parents, signature(repo), text, "merge")
        repo.pending = None
        return Outcome("merged", [])


def _default_message(repo, revision, squash):
    full = repo.refs.expand(revision) or ""
    what = f"commit '{revision}'"
    for prefix, noun in ((BRANCHES, "branch"), (TAGS, "tag"), (REMOTES, "remote branch")):
        if full.startswith(prefix):
            what = f"{noun} '{short_name(full)}'"
    text = f"{'Squash' if squash else 'Merge'} {what}"
    if repo.refs.branch in ("main", None):
        return text
    return f"{text} into {repo.refs.branch}"


def _fast_forward(repo, other):
    check_out(repo, other)
    repo.refs.original = repo.refs.head
    repo.refs.advance(other, "fast-forward", repo.time)
    return Outcome("fast-forward", [])


def _three_way(repo, head, other, favor, unrelated):
    store = repo.store
    bases = graph.best_common(store, [head], [other])
    if not bases and not unrelated:
        raise MergeError("the histories are unrelated")
    base = base_snapshot(repo, bases)
    return TreeMerge(repo, base, store.snapshot(head), store.snapshot(other), favor)


def merge(
    repo, revision, message=None, *, ff=None, favor=None, squash=False, commit=True, unrelated=False
):
    """Merge a revision into HEAD and return an `Outcome`.

    `ff` overrides `merge.ff`, and `favor` is as in `merge_text`. `squash` makes a commit
    with one parent, `commit=False` stops before committing, and `unrelated` permits
    histories with no common ancestor.
    """
    worktree.require_idle(repo)
    check_favor(favor)
    ff = repo.config.choose("merge.ff", ff)
    head, other = repo.refs.head, resolve(repo, revision)
    if head is None:
        return _fast_forward(repo, other)
    if graph.reaches(repo.store, head, other):
        return Outcome("up-to-date", [])
    if graph.reaches(repo.store, other, head):
        if ff != "never" and not squash:
            return _fast_forward(repo, other)
    elif ff == "only":
        raise MergeError("a fast-forward is not possible")
    worktree.require_clean(repo)
    text = final_message(repo, message or _default_message(repo, revision, squash))
    _three_way(repo, head, other, favor, unrelated).install()
    repo.refs.original = head
    operation = _Merge(repo, other, text, squash)
    if repo.unmerged:
        return operation.stop()
    return operation.resume() if commit else operation.stop("stopped")


def preview_merge(repo, revision):
    """Return the {path: code} of the conflicts that a merge would have, changing nothing."""
    result = _three_way(repo, head_commit(repo), resolve(repo, revision), None, True)
    return {path: result.conflicts[path].code for path in sorted(result.conflicts)}


def conflicts(repo):
    """Return {path: `Conflict`} for the files that are still unmerged."""
    return dict(sorted(repo.unmerged.items()))


def _chosen_text(conflict, side):
    if side == "union":
        texts = (conflict.base or "", conflict.ours or "", conflict.theirs or "")
        return merge_text(*texts, favor="union")[0]
    if side not in ("base", "ours", "theirs"):
        raise FormatError(f"unknown side {side!r}")
    return getattr(conflict, side)


def take(repo, path, side):
    """Resolve a conflict with the "ours", "theirs", "base" or "union" version."""
    path = file_path(path)
    if path not in repo.unmerged:
        raise PathError(f"{path!r} is not in conflict")
    text = _chosen_text(repo.unmerged[path], side)
    worktree.write(repo, {path: None if text is None else rules.to_working(repo, path, text)})
    staging.stage(repo, [path])


def _pending(repo):
    if repo.pending is None:
        raise StateError("no operation is in progress")
    return repo.pending


def resume(repo, message=None):
    """Commit the stopped step, with `message` if one is given, and go on."""
    operation = _pending(repo)
    worktree.require_resolved(repo)
    return operation.resume(message)


def skip(repo):
    """Drop the stopped step of a cherry-pick, revert or rebase, and go on."""
    return _pending(repo).skip()


def abort(repo):
    """Give up the stopped operation and return to the state before it."""
    _pending(repo).abort()
    repo.pending = None
