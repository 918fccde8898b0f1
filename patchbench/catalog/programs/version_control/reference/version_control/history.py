"""Listing and filtering commits."""

from collections import Counter

from . import graph
from .changes import changed_paths, earlier_path
from .dates import parse_time
from .errors import FormatError
from .linediff import diff_lines
from .paths import Selection, file_path
from .revisions import parse_range, resolve


def _touches(store, commit, selection):
    own = selection.restrict(store.snapshot(commit.id))
    return all(
        selection.restrict(store.snapshot(parent)) != own for parent in commit.parents or [None]
    )


def _changes_count(store, commit, text):
    if len(commit.parents) > 1:
        return False
    before, after = store.parent_snapshot(commit.id), store.snapshot(commit.id)
    for path in changed_paths(before, after):
        old, new = store.text(before.get(path)) or "", store.text(after.get(path)) or ""
        if old.count(text) != new.count(text):
            return True
    return False


def _by_time(repo, commits, since, until):
    if since is not None:
        start = parse_time(since, repo.time)
        commits = [commit for commit in commits if commit.committer.time >= start]
    if until is not None:
        end = parse_time(until, repo.time)
        commits = [commit for commit in commits if commit.committer.time <= end]
    return commits


def _by_metadata(commits, author, grep, merges):
    if author is not None:
        commits = [commit for commit in commits if author.lower() in commit.author.identity.lower()]
    if grep is not None:
        commits = [commit for commit in commits if grep.lower() in commit.message.lower()]
    if merges is not None:
        commits = [commit for commit in commits if (len(commit.parents) > 1) == merges]
    return commits


def _by_content(store, commits, paths, pickaxe):
    if paths:
        selection = Selection(paths)
        commits = [commit for commit in commits if _touches(store, commit, selection)]
    if pickaxe is not None:
        commits = [commit for commit in commits if _changes_count(store, commit, pickaxe)]
    return commits


def _page(commits, skip, limit):
    if skip < 0 or (limit is not None and limit < 0):
        raise FormatError("skip and limit cannot be negative")
    return commits[skip:][:limit]


def _walked(repo, terms, first_parent, ancestry_path):
    if not terms and repo.refs.head is None:
        return []
    include, exclude = parse_range(repo, terms or ["HEAD"])
    order = graph.walk(repo.store, include, exclude, first_parent)
    if ancestry_path:
        order = graph.descendants(repo.store, order, exclude)
    return [repo.store.commit(oid) for oid in order]


def log(
    repo,
    *terms,
    paths=(),
    author=None,
    grep=None,
    pickaxe=None,
    since=None,
    until=None,
    merges=None,
    first_parent=False,
    ancestry_path=False,
    skip=0,
    limit=None,
    reverse=False,
):
    """List the commits of a range (by default HEAD), children before parents.

    `paths` and `pickaxe` filter by content, `author` and `grep` by text, `since` and
    `until` by commit time, and `merges` by kind. `first_parent` ignores merged-in
    branches, and `ancestry_path` keeps the descendants of the excluded commits. `skip`
    and `limit` apply after the filters, and `reverse` last of all.
    """
    commits = _walked(repo, terms, first_parent, ancestry_path)
    commits = _by_time(repo, commits, since, until)
    commits = _by_metadata(commits, author, grep, merges)
    commits = _by_content(repo.store, commits, paths, pickaxe)
    commits = _page(commits, skip, limit)
    return commits[::-1] if reverse else commits


def subjects(repo, *terms, **filters):
    """List the subjects of the commits that `log` gives."""
    return [commit.subject for commit in log(repo, *terms, **filters)]


def shortlog(repo, *terms, email=False, **filters):
    """List (author, number of commits), busiest first. `email` adds the addresses."""
    counts = Counter(
        commit.author.identity if email else commit.author.name
        for commit in log(repo, *terms, **filters)
    )
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))


def follow(repo, path, revision="HEAD"):
    """List the (commit, path) that changed a file along first parents, across renames."""
    store = repo.store
    path = file_path(path)
    found = []
    for oid in graph.walk(store, [resolve(repo, revision)], first_parent=True):
        before, after = store.parent_snapshot(oid), store.snapshot(oid)
        if before.get(path) != after.get(path):
            found.append((store.commit(oid), path))
            path = earlier_path(repo, before, after, path)
            if path is None:
                break
    return found


def patch_key(store, oid):
    """What a commit changes, regardless of where in the files."""
    before, after = store.parent_snapshot(oid), store.snapshot(oid)
    key = []
    for path in changed_paths(before, after):
        script = diff_lines(store.text(before.get(path)) or "", store.text(after.get(path)) or "")
        key.append((path, path in after, tuple(entry for entry in script if entry[0] != " ")))
    return tuple(key)


def _plain_commits(store, tip, stop):
    return [oid for oid in graph.walk(store, [tip], [stop]) if len(store.commit(oid).parents) < 2]


def unapplied(store, upstream, tip):
    """List (id, is new) for the non-merge commits that only `tip` has, oldest first."""
    known = {patch_key(store, oid) for oid in _plain_commits(store, upstream, tip)}
    return [
        (oid, patch_key(store, oid) not in known)
        for oid in reversed(_plain_commits(store, tip, upstream))
    ]


def cherry(repo, upstream, revision="HEAD"):
    """List ("+" or "-", commit): "-" if `upstream` already has the same change."""
    marks = unapplied(repo.store, resolve(repo, upstream), resolve(repo, revision))
    return [("+" if is_new else "-", repo.store.commit(oid)) for oid, is_new in marks]
