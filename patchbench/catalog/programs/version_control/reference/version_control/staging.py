"""Moving changes between the working tree and the index."""

from . import rules, worktree
from .errors import DirtyError, FormatError, PathError, StateError
from .linediff import make_hunks
from .patches import apply_hunks
from .paths import (
    Selection,
    basename,
    check_layout,
    file_path,
    folders_of,
    is_within,
    normalize_path,
)
from .revisions import snapshot_at


def _make_room(repo, path):
    folders = folders_of(path)
    for other in list(repo.index):
        if other in folders or is_within(other, path):
            del repo.index[other]


def stage(repo, paths):
    """Copy working files, or their absence, into the index."""
    for path in paths:
        repo.unmerged.pop(path, None)
        if path in repo.files:
            blob = worktree.store_working(repo, path)
            _make_room(repo, path)
            repo.index[path] = blob
        else:
            repo.index.pop(path, None)


def _check_keys(repo, paths):
    for path in paths:
        if file_path(path) != path:
            raise PathError(f"{path!r} is not in canonical form")
    check_layout([path for path in paths if path in repo.files])


def add(repo, *paths, force=False, tracked_only=False):
    """Stage new, changed and deleted files, and return the paths whose entry changed.

    `force` takes ignored files too, and `tracked_only` leaves out new files.
    """
    selection = Selection(paths)
    tracked = worktree.tracked_paths(repo)
    chosen = []
    for path in selection.require(tracked if tracked_only else tracked | repo.files.keys()):
        if force or path in tracked or not rules.is_ignored(repo, path):
            chosen.append(path)
        elif path in selection.included:
            raise PathError(f"{path!r} is ignored")
    _check_keys(repo, chosen)
    before = dict(repo.index)
    stage(repo, chosen)
    return [path for path in chosen if before.get(path) != repo.index.get(path)]


def add_hunks(repo, path, numbers, context=None):
    """Stage only some hunks of a file's unstaged diff, numbered from 1."""
    path = file_path(path)
    if path not in repo.index or path not in repo.files or path in repo.unmerged:
        raise PathError(f"{path!r} cannot be staged in part")
    staged = repo.store.payload(repo.index[path])
    context = repo.config.choose("diff.context", context)
    hunks = make_hunks(staged, worktree.working_text(repo, path), context, None)
    if not all(1 <= number <= len(hunks) for number in numbers):
        raise FormatError(f"{path!r} has {len(hunks)} hunks")
    chosen = [hunk for number, hunk in enumerate(hunks, 1) if number in numbers]
    repo.index[path] = repo.store.put("blob", apply_hunks(staged, chosen, 0)[0])


def unstage(repo, *paths):
    """Set index entries back to HEAD, leaving the working files alone."""
    head = worktree.head_snapshot(repo)
    chosen = Selection(paths).require(head.keys() | worktree.tracked_paths(repo))
    index = dict(repo.index)
    worktree.copy_entries(index, head, chosen)
    check_layout(index)
    repo.index = index
    for path in chosen:
        repo.unmerged.pop(path, None)


def restore(repo, *paths, source=None):
    """Overwrite working files from the index, or both from the revision `source`."""
    snapshot = repo.index if source is None else snapshot_at(repo, source)
    chosen = Selection(paths).require(snapshot.keys() | worktree.tracked_paths(repo))
    if source is None and any(path in repo.unmerged for path in chosen):
        raise StateError("a file in conflict needs a source")
    check_layout((repo.files.keys() - set(chosen)) | (snapshot.keys() & set(chosen)))
    worktree.write_out(repo, snapshot, chosen)
    if source is not None:
        stage(repo, chosen)


def _unsaved(repo, paths, keep):
    head = worktree.head_snapshot(repo)
    at_risk = []
    for path in paths:
        staged = repo.index.get(path) != head.get(path)
        edited = path in repo.files and worktree.working_id(repo, path) != repo.index.get(path)
        if (staged and edited) if keep else (staged or edited):
            at_risk.append(path)
    return at_risk


def remove(repo, path, *more, keep=False, force=False):
    """Stop tracking files, delete them, and return their paths.

    `keep` leaves the working files, and `force` gives up uncommitted changes.
    """
    chosen = Selection([path, *more]).require(worktree.tracked_paths(repo))
    at_risk = _unsaved(repo, [name for name in chosen if name not in repo.unmerged], keep)
    if at_risk and not force:
        raise DirtyError(at_risk)
    for name in chosen:
        repo.index.pop(name, None)
        repo.unmerged.pop(name, None)
        if not keep:
            repo.files.pop(name, None)
    return chosen


def _destination(repo, source, target):
    folder = normalize_path(target)
    holds_files = any(folder in folders_of(path) for path in repo.files)
    if not folder or target.endswith("/") or holds_files:
        return file_path(f"./{folder}/{basename(source)}")
    return folder


def _plan_move(repo, source, target):
    if is_within(target, source):
        raise PathError(f"cannot move {source!r} into itself")
    moves = {
        path: target + path[len(source) :] for path in sorted(repo.index) if is_within(path, source)
    }
    if not moves:
        raise PathError(f"{source!r} is not tracked")
    return moves


def move(repo, source, target, force=False):
    """Rename a tracked file or folder, and return {old path: new path}.

    `force` replaces files that are already at the new paths.
    """
    worktree.require_resolved(repo)
    source = file_path(source)
    moves = _plan_move(repo, source, _destination(repo, source, target))
    occupied = repo.files.keys() | repo.index.keys()
    if not force and occupied.intersection(moves.values()):
        raise PathError(f"{target!r} already exists")
    check_layout((occupied - moves.keys()) | set(moves.values()))
    for table in (repo.index, repo.files):
        table.update({new: table.pop(old) for old, new in moves.items() if old in table})
    return moves
