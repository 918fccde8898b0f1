"""Passing every commit of a history through filters."""

from typing import NamedTuple

from .. import graph, tags, worktree
from ..commits import final_message
from ..errors import CommitError
from ..objects import encode
from ..paths import check_layout, file_path
from ..refs import BRANCHES, TAGS
from ..revisions import resolve
from ..support.replay import branch_tip, move_branches


class Draft:
    """A commit while filters work on it."""

    def __init__(self, commit, files):
        self.original = commit
        self.files = files
        self.message = commit.message
        self.author = commit.author
        self.committer = commit.committer


class Rewritten(NamedTuple):
    """What a rewrite did."""

    mapping: dict
    changed: int
    dropped: int


def _independent(store, parents):
    return [
        parent
        for parent in parents
        if not any(other != parent and graph.reaches(store, other, parent) for other in parents)
    ]


class Rewriter:
    """Rebuilds commits, parents first."""

    def __init__(self, repo, filters, prune=True):
        self.repo = repo
        self.filters = filters
        self.prune = prune
        self.mapping = {}
        self.changed = 0
        self.dropped = 0

    def _parents(self, commit):
        store = self.repo.store
        mapped = dict.fromkeys(self.mapping.get(parent, parent) for parent in commit.parents)
        parents = [parent for parent in mapped if parent is not None]
        if self.prune and len(_independent(store, commit.parents)) == len(commit.parents):
            return _independent(store, parents)
        return parents

    def _snapshot(self, draft):
        texts = {file_path(path): text for path, text in draft.files.items()}
        check_layout(texts)
        return {path: self.repo.store.put("blob", text) for path, text in texts.items()}

    def _became_empty(self, commit, snapshot, parents):
        store = self.repo.store
        if len(parents) > 1 or snapshot != store.snapshot(parents[0] if parents else None):
            return False
        return len(commit.parents) > 1 or store.snapshot(commit.id) != store.parent_snapshot(
            commit.id
        )

    def _rebuild(self, commit):
        store = self.repo.store
        draft = Draft(commit, store.texts(store.snapshot(commit.id)))
        for change in self.filters:
            change(draft)
        snapshot, parents = self._snapshot(draft), self._parents(commit)
        if self.prune and self._became_empty(commit, snapshot, parents):
            self.dropped += 1
            return parents[0] if parents else None
        message = final_message(self.repo, draft.message)
        oid = store.put_commit(snapshot, parents, draft.author, draft.committer, message)
        if oid != commit.id:
            self.changed += 1
        return oid

    def run(self, tips, stops=()):
        for oid in reversed(graph.walk(self.repo.store, tips, stops)):
            self.mapping[oid] = self._rebuild(self.repo.store.commit(oid))
        return Rewritten(self.mapping, self.changed, self.dropped)


def _move_tags(repo, mapping):
    for name, target in tags.tagged_commits(repo).items():
        oid = mapping.get(target, target)
        note = tags.annotation(repo, name)
        if oid is None:
            tags.delete_tag(repo, name)
        elif note is None:
            repo.refs.values[TAGS + name] = oid
        else:
            repo.refs.values[TAGS + name] = repo.store.put("tag", encode([oid, *note[1:]]))


def rewrite_history(repo, *filters, branches=None, after=None, prune=True, move_tags=True):
    """Rebuild branches with every commit passed through filters."""
    worktree.require_clean(repo)
    names = repo.refs.under(BRANCHES) if branches is None else branches
    tips = {name: branch_tip(repo, name) for name in names}
    stops = [] if after is None else [resolve(repo, after)]
    result = Rewriter(repo, filters, prune).run(list(tips.values()), stops)
    moves = {name: result.mapping.get(tip, tip) for name, tip in tips.items()}
    if None in moves.values():
        raise CommitError("a branch would be left with no commits")
    move_branches(repo, moves, "rewrite")
    if move_tags:
        _move_tags(repo, result.mapping)
    return result
