"""Inspecting the working tree, and updating it without losing work."""

import re

from . import rules
from .changes import changed_paths, compare, rename_threshold
from .errors import DirtyError, PathError, StateError
from .linediff import split_lines
from .objects import object_id
from .paths import Selection, basename, check_layout, clashes, file_path, is_within
from .revisions import snapshot_at


def head_snapshot(repo):
    return repo.store.snapshot(repo.refs.head)


def tracked_paths(repo):
    return repo.index.keys() | repo.unmerged.keys()


def working_text(repo, path):
    """A working file as it would be committed, or None if it is missing."""
    if path not in repo.files:
        return None
    return rules.to_stored(repo, path, repo.files[path])


def working_id(repo, path):
    text = working_text(repo, path)
    return None if text is None else object_id("blob", text)


def working_texts(repo):
    return {
        path: working_text(repo, path) for path in sorted(tracked_paths(repo)) if path in repo.files
    }


def store_working(repo, path):
    return repo.store.put("blob", working_text(repo, path))


def staged_paths(repo):
    return changed_paths(head_snapshot(repo), repo.index)


def unstaged_paths(repo):
    return [path for path in sorted(repo.index) if working_id(repo, path) != repo.index[path]]


def untracked_paths(repo, ignored=False):
    loose = sorted(repo.files.keys() - tracked_paths(repo))
    return [path for path in loose if rules.is_ignored(repo, path) == ignored]


def require_resolved(repo):
    if repo.unmerged:
        raise StateError("unresolved conflicts in " + ", ".join(sorted(repo.unmerged)))


def require_idle(repo):
    if repo.pending is not None:
        raise StateError(f"a {repo.pending.kind} is in progress")
    require_resolved(repo)


def require_clean(repo):
    require_idle(repo)
    dirty = {*staged_paths(repo), *unstaged_paths(repo)}
    if dirty:
        raise DirtyError(dirty)


def write_out(repo, snapshot, paths):
    """Make some working files match a snapshot. Attribute files go first."""
    for path in sorted(paths, key=lambda path: basename(path) != rules.ATTRIBUTES_FILE):
        if path in snapshot:
            text = repo.store.payload(snapshot[path])
            repo.files[path] = rules.to_working(repo, path, text)
        else:
            repo.files.pop(path, None)


def copy_entries(target, source, paths):
    for path in paths:
        if path in source:
            target[path] = source[path]
        else:
            target.pop(path, None)


def _endangered(repo, old, new, paths):
    at_risk = set()
    for path in paths:
        safe = (old.get(path), new.get(path))
        if repo.index.get(path) not in safe or working_id(repo, path) not in safe:
            at_risk.add(path)
    staying = repo.files.keys() - set(paths)
    for folder in clashes(staying | new.keys()):
        at_risk.update(path for path in staying if is_within(path, folder))
    return at_risk


def transition(repo, old, new):
    """Go from one snapshot to another, keeping local changes to the other files."""
    paths = changed_paths(old, new)
    at_risk = _endangered(repo, old, new, paths)
    if at_risk:
        raise DirtyError(at_risk)
    copy_entries(repo.index, new, paths)
    write_out(repo, new, paths)


def overwrite(repo, snapshot):
    """Make the index and all tracked files match a snapshot, whatever they held."""
    write_out(repo, snapshot, tracked_paths(repo) | snapshot.keys())
    for folder in clashes(repo.files):
        blocking = [path for path in repo.files if is_within(path, folder)]
        write_out(repo, snapshot, blocking)
    repo.index = dict(snapshot)
    repo.unmerged = {}


def write(repo, files):
    """Write a {path: text} dict to the working tree. A text of None deletes the file."""
    edits = {file_path(path): text for path, text in files.items()}
    present = {path: text for path, text in edits.items() if text is not None}
    check_layout((repo.files.keys() - edits.keys()) | present.keys())
    copy_entries(repo.files, present, edits)


def _staged_codes(repo):
    before = repo.store.texts(head_snapshot(repo))
    after = repo.store.texts(repo.index)
    return {change.path: change.kind for change in compare(before, after, rename_threshold(repo))}


def status(repo, paths=(), ignored=False):
    """Return {path: two-letter code} for every file that is not clean.

    `paths` limits the report, and `ignored` adds ignored files as "!!".
    """
    codes = {path: kind + " " for path, kind in _staged_codes(repo).items()}
    for path in unstaged_paths(repo):
        staged = codes.get(path, "  ")[0]
        codes[path] = staged + ("M" if path in repo.files else "D")
    for path in untracked_paths(repo):
        codes[path] = "D?" if path in codes else "??"
    if ignored:
        for path in untracked_paths(repo, ignored=True):
            codes.setdefault(path, "!!")
    for path, conflict in repo.unmerged.items():
        codes[path] = conflict.code
    return Selection(paths).restrict(codes)


def clean(repo, paths=(), ignored=False, dry_run=False):
    """Delete untracked files and return their paths.

    `ignored` deletes ignored files too, and `dry_run` only lists them.
    """
    loose = untracked_paths(repo)
    if ignored:
        loose += untracked_paths(repo, ignored=True)
    doomed = Selection(paths).filter(loose)
    if not dry_run:
        for path in doomed:
            del repo.files[path]
    return doomed


def tree(repo, revision="HEAD", paths=()):
    """Return the {path: text} of a commit, or of the index if `revision` is None."""
    snapshot = repo.index if revision is None else snapshot_at(repo, revision)
    return repo.store.texts(Selection(paths).restrict(snapshot))


def read(repo, path, revision="HEAD"):
    """Return one file's text in a commit, or in the index if `revision` is None."""
    texts = tree(repo, revision)
    path = file_path(path)
    if path not in texts:
        raise PathError(f"there is no file {path!r}")
    return texts[path]


def grep(repo, pattern, revision=None, paths=(), ignore_case=False):
    """Search tracked working files, or a commit, and list (path, line number, line)."""
    texts = working_texts(repo) if revision is None else tree(repo, revision)
    flags = re.IGNORECASE if ignore_case else 0
    hits = []
    for path, text in Selection(paths).restrict(texts).items():
        if rules.looks_binary(text):
            continue
        for number, raw in enumerate(split_lines(text), 1):
            line = raw.rstrip("\r\n")
            if re.search(pattern, line, flags):
                hits.append((path, number, line))
    return hits
