"""Putting uncommitted work aside and bringing it back."""

from typing import NamedTuple

from . import worktree
from .changes import changed_paths, compare, rename_threshold
from .errors import DirtyError, MergeError, StateError
from .objects import Outcome
from .paths import Selection, clashes
from .revisions import show
from .treemerge import TreeMerge


class Stash(NamedTuple):
    """Saved work: the commit it was based on, and three snapshots."""

    message: str
    base: str
    index: dict
    working: dict
    untracked: dict

    def roots(self):
        return [self.base, *self.index.values(), *self.working.values(), *self.untracked.values()]


def _label(repo, head, message):
    place = repo.refs.branch or "HEAD"
    return f"On {place}: {message}" if message else f"WIP on {place}: {head.subject}"


def _saved(repo, paths):
    return {path: worktree.store_working(repo, path) for path in paths if path in repo.files}


def _overlaid(snapshot, source, paths):
    result = dict(snapshot)
    worktree.copy_entries(result, source, paths)
    return result


def stash(repo, message=None, *, paths=(), untracked=False, keep_index=False):
    """Save local changes, undo them, and return the label, or None if there are none.

    `paths` limits the files, `untracked` takes untracked files too, and `keep_index`
    leaves the staged changes in place.
    """
    worktree.require_idle(repo)
    head = show(repo)
    committed = worktree.head_snapshot(repo)
    selection = Selection(paths)
    changed = selection.filter({*worktree.staged_paths(repo), *worktree.unstaged_paths(repo)})
    loose = selection.filter(worktree.untracked_paths(repo)) if untracked else []
    if not changed and not loose:
        return None
    entry = Stash(
        _label(repo, head, message),
        head.id,
        _overlaid(committed, repo.index, changed),
        _overlaid(committed, _saved(repo, changed), changed),
        _saved(repo, [path for path in loose if path not in changed]),
    )
    repo.saved.insert(0, entry)
    if not keep_index:
        worktree.copy_entries(repo.index, committed, changed)
    worktree.write_out(repo, repo.index, changed + loose)
    return entry.message


def stashes(repo):
    """List the labels of the stashes, newest first."""
    return [entry.message for entry in repo.saved]


def _entry(repo, number):
    if not 0 <= number < len(repo.saved):
        raise StateError(f"there is no stash {number}")
    return repo.saved[number]


def stash_changes(repo, number=0):
    """List the `Change` of every file in a stash, against the commit it was made on."""
    entry = _entry(repo, number)
    before = repo.store.texts(repo.store.snapshot(entry.base))
    after = repo.store.texts({**entry.working, **entry.untracked})
    return compare(before, after, rename_threshold(repo))


def _restored_index(repo, entry, base, head):
    result = TreeMerge(repo, base, head, entry.index)
    if result.conflicts:
        raise MergeError("the staged changes conflict")
    return result.files


def _check_room(repo, entry, result):
    touched = {*changed_paths(result.start, result.files), *result.conflicts}
    blocked = touched.intersection(worktree.staged_paths(repo) + worktree.unstaged_paths(repo))
    present = repo.files.keys() | result.files.keys()
    blocked.update(present.intersection(entry.untracked))
    blocked.update(set(clashes(present | entry.untracked.keys())) - set(clashes(present)))
    if blocked:
        raise DirtyError(blocked)


def _unstage_known(repo, head, paths):
    for path in paths:
        if path in head and not clashes({*repo.index, path}):
            repo.index[path] = head[path]


def stash_apply(repo, number=0, index=False):
    """Merge a stash into the working tree. `index` also restores what was staged."""
    worktree.require_idle(repo)
    entry = _entry(repo, number)
    base, head = repo.store.snapshot(entry.base), worktree.head_snapshot(repo)
    staged = _restored_index(repo, entry, base, head) if index else None
    result = TreeMerge(repo, base, head, entry.working)
    _check_room(repo, entry, result)
    result.install()
    worktree.write_out(repo, entry.untracked, entry.untracked)
    if result.conflicts:
        return Outcome("conflict", sorted(result.conflicts))
    touched = changed_paths(head, result.files)
    if staged is None:
        _unstage_known(repo, head, touched)
    else:
        worktree.copy_entries(repo.index, staged, touched + changed_paths(head, staged))
    return Outcome("done", [])


def stash_drop(repo, number=0):
    """Forget a stash and return its label."""
    entry = _entry(repo, number)
    del repo.saved[number]
    return entry.message


def stash_pop(repo, number=0, index=False):
    """Apply a stash, and drop it unless there were conflicts."""
    outcome = stash_apply(repo, number, index)
    if not outcome.conflicts:
        stash_drop(repo, number)
    return outcome
