"""Which files change most, and which change together."""

from collections import Counter
from itertools import combinations
from typing import NamedTuple

from ..errors import FormatError
from ..history import log
from ..paths import Selection
from ..support.edits import commit_edits
from ..support.layout import top
from ..support.people import author_name, known_people


class Churn(NamedTuple):
    """How much work went into a file or a folder."""

    path: str
    commits: int
    added: int
    removed: int
    authors: list


class Coupling(NamedTuple):
    """Two files, and how often they change together."""

    first: str
    second: str
    shared: int
    percent: int


def _changesets(repo, terms, paths, filters):
    selection = Selection(paths)
    latest = {}
    for commit in log(repo, *terms, **filters):
        edits = commit_edits(repo, commit)
        named = [(latest.get(edit.path, edit.path), edit) for edit in edits]
        for name, edit in named:
            if edit.kind == "R":
                latest[edit.old_path] = name
        yield commit, [(name, edit) for name, edit in named if selection.matches(name)]


class _Tally:
    def __init__(self):
        self.commits = set()
        self.authors = set()
        self.added = 0
        self.removed = 0

    def count(self, commit, author, edit):
        added, removed = edit.counts()
        self.commits.add(commit.id)
        self.authors.add(author)
        self.added += added
        self.removed += removed

    def row(self, path):
        return Churn(path, len(self.commits), self.added, self.removed, sorted(self.authors))


def _group(path, depth):
    if depth is None:
        return path
    return "/".join(path.split("/")[:-1][:depth]) or "."


def churn(repo, *terms, paths=(), depth=None, count=None, **filters):
    """Rank files or folders by how often they changed."""
    if depth is not None and depth < 1:
        raise FormatError("depth must be positive")
    people = known_people(repo)
    tallies = {}
    for commit, edits in _changesets(repo, terms, paths, filters):
        for name, edit in edits:
            tally = tallies.setdefault(_group(name, depth), _Tally())
            tally.count(commit, author_name(people, commit), edit)
    rows = [tally.row(path) for path, tally in tallies.items()]
    rows.sort(key=lambda row: (-row.commits, -row.added - row.removed, row.path))
    return top(rows, count)


def co_changes(repo, *terms, paths=(), minimum=2, largest=20, **filters):
    """Rank pairs of files by how closely their changes go together."""
    alone, together = Counter(), Counter()
    for _, edits in _changesets(repo, terms, paths, filters):
        names = sorted({name for name, _ in edits})
        if len(names) <= largest:
            alone.update(names)
            together.update(combinations(names, 2))
    rows = [
        Coupling(first, second, shared, shared * 100 // (alone[first] + alone[second] - shared))
        for (first, second), shared in together.items()
        if shared >= minimum
    ]
    return sorted(rows, key=lambda row: (-row.percent, -row.shared, row.first, row.second))


def likely_forgotten(repo, percent=50):
    """Name the files that usually change along with the staged ones."""
    head = repo.store.snapshot(repo.refs.head)
    staged = {path for path in head if repo.index.get(path) != head[path]}
    found = set()
    for row in co_changes(repo):
        pair = {row.first, row.second}
        if row.percent >= percent and pair & staged:
            found |= pair - staged
    return sorted(found.intersection(head))
