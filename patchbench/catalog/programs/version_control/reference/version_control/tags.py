"""Tags, and describing commits by the nearest one."""

import re

from . import graph, worktree
from .branches import filter_names
from .commits import final_message, signature
from .errors import FormatError, RevisionError
from .objects import encode
from .paths import glob_match
from .refs import TAGS
from .revisions import resolve, short_id


def tag(repo, name, revision="HEAD", message=None, force=False):
    """Tag a commit. A `message` makes the tag annotated, and `force` replaces a tag."""
    repo.refs.check_available(TAGS, name, replace=force)
    oid = resolve(repo, revision)
    if message is not None:
        oid = repo.store.put("tag", encode([oid, signature(repo), final_message(repo, message)]))
    repo.refs.values[TAGS + name] = oid


def delete_tag(repo, name):
    """Delete a tag."""
    repo.refs.require(TAGS, name)
    repo.refs.delete(TAGS + name)


def annotation(repo, name):
    """Return the `Tag` behind an annotated tag, or None for a plain one."""
    return repo.store.tag(repo.refs.require(TAGS, name))


def tagged_commits(repo):
    return {name: repo.store.peel(oid) for name, oid in repo.refs.under(TAGS).items()}


def _natural(text):
    pieces = re.split(r"(\d+)", text)
    return [int(piece) if index % 2 else piece for index, piece in enumerate(pieces)]


def _version_key(name):
    match = re.fullmatch(r"(.*?\d)-(.+)", name)
    if match is None:
        return _natural(name), 1, []
    return _natural(match[1]), 0, _natural(match[2])


def _tag_time(repo, name):
    note = annotation(repo, name)
    if note is not None:
        return note.tagger.time
    return repo.store.commit(repo.refs.values[TAGS + name]).committer.time


def tags(repo, pattern=None, contains=None, merged=None, sort="name"):
    """List tag names, filtered like `branches`.

    `sort` is "name", "version" or "time", with a leading "-" for the reverse.
    """
    keys = {"name": str, "version": _version_key, "time": lambda name: _tag_time(repo, name)}
    order = sort.removeprefix("-")
    if order not in keys:
        raise FormatError(f"cannot sort by {sort!r}")
    names = filter_names(repo, tagged_commits(repo), pattern, contains, merged)
    names.sort(key=keys[order])
    return names[::-1] if sort.startswith("-") else names


def _nearest_tag(repo, oid, pattern, plain):
    ranked = []
    for name, target in tagged_commits(repo).items():
        is_plain = annotation(repo, name) is None
        if (is_plain and not plain) or (pattern is not None and not glob_match(pattern, name)):
            continue
        distance, missing = graph.divergence(repo.store, oid, target)
        if not missing:
            ranked.append((distance, is_plain, -_tag_time(repo, name), name))
    if not ranked:
        raise RevisionError("no tag describes this commit")
    best = min(ranked)
    return best[-1], best[0]


def describe(repo, revision="HEAD", pattern=None, plain=False, long=False, dirty=False):
    """Name a commit as "tag" or "tag-distance-id".

    `pattern` limits the tags, `plain` admits unannotated ones, `long` always gives the
    full form, and `dirty` appends "-dirty" when tracked files have changes.
    """
    oid = resolve(repo, revision)
    text, distance = _nearest_tag(repo, oid, pattern, plain)
    if distance or long:
        text += f"-{distance}-{short_id(repo, oid)}"
    if dirty and (worktree.staged_paths(repo) or worktree.unstaged_paths(repo)):
        text += "-dirty"
    return text
