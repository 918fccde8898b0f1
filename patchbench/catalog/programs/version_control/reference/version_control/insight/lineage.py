"""The past of lines and of files."""

import re
from typing import NamedTuple

from .. import rules, staging, worktree
from ..blame import blame
from ..changes import earlier_path
from ..dates import UNITS
from ..errors import FormatError, PathError
from ..history import log
from ..objects import Commit
from ..paths import Selection, file_path
from ..revisions import snapshot_at
from ..support.edits import commit_edits, edits_between
from ..support.spans import Span, file_lines, make_span, source_span, span_lines


class LineChange(NamedTuple):
    """A commit that changed some lines, with their texts before and after."""

    commit: Commit
    span: Span
    before: str
    after: str


def _earlier(repo, before, after, span):
    path = earlier_path(repo, before, after, span.path)
    if path is None:
        return None
    return source_span(
        file_lines(repo, before, path), file_lines(repo, after, span.path), span, path
    )


def line_history(repo, path, lines, revision="HEAD"):
    """List the changes that made some lines what they are."""
    store = repo.store
    span = make_span(repo, snapshot_at(repo, revision), path, lines)
    found = []
    for commit in log(repo, revision, first_parent=True):
        before, after = store.parent_snapshot(commit.id), store.snapshot(commit.id)
        source = _earlier(repo, before, after, span)
        old = "" if source is None else "".join(span_lines(repo, before, source))
        new = "".join(span_lines(repo, after, span))
        if old != new:
            found.append(LineChange(commit, span, old, new))
        if source is None:
            break
        span = source
    return found


def _expression(pattern, ignore_case):
    try:
        return re.compile(pattern, re.IGNORECASE if ignore_case else 0)
    except re.error:
        raise FormatError(f"not a regular expression: {pattern!r}") from None


def grep_history(repo, pattern, *terms, paths=(), ignore_case=False):
    """Search the lines that commits added and removed."""
    expression = _expression(pattern, ignore_case)
    hits = []
    for commit in log(repo, *terms):
        for edit in commit_edits(repo, commit, paths):
            for sign, number, text in edit.lines():
                if expression.search(text):
                    hits.append((commit, edit.path, sign, number, text))
    return hits


def deleted_files(repo, revision="HEAD", paths=()):
    """Find the files that are gone, and the commits that deleted them."""
    store = repo.store
    seen = set(snapshot_at(repo, revision))
    found = {}
    for commit in log(repo, revision, first_parent=True):
        before, after = store.parent_snapshot(commit.id), store.snapshot(commit.id)
        for edit in edits_between(repo, before, after):
            if edit.kind == "D" and edit.path not in seen:
                found[edit.path] = commit
        seen.update(before)
    return Selection(paths).restrict(found)


def line_ages(repo, path, revision="HEAD", days=(7, 30, 365)):
    """Count a file's lines by how long ago they were written."""
    bounds = list(days)
    if bounds != sorted(set(bounds)):
        raise FormatError("the ages have to rise")
    counts = [0] * (len(bounds) + 1)
    for line in blame(repo, path, revision):
        age = (repo.time - line.commit.author.time) // UNITS["day"]
        counts[sum(age >= bound for bound in bounds)] += 1
    return counts


def revive(repo, path):
    """Bring a deleted file back as it last was."""
    path = file_path(path)
    commit = deleted_files(repo).get(path)
    if commit is None or path in repo.files:
        raise PathError(f"{path!r} is not a deleted file")
    text = repo.store.payload(repo.store.parent_snapshot(commit.id)[path])
    worktree.write(repo, {path: rules.to_working(repo, path, text)})
    staging.stage(repo, [path])
    return commit
