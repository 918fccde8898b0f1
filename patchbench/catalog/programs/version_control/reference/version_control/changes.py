"""Differences between snapshots, with rename detection."""

from collections import Counter
from typing import NamedTuple

from .linediff import split_lines
from .paths import basename


class Change(NamedTuple):
    """One file's change: "A"dded, "D"eleted, "M"odified or "R"enamed."""

    kind: str
    old_path: str | None
    new_path: str | None

    @property
    def path(self):
        """The file's new path, or its old one if it was deleted."""
        return self.new_path or self.old_path


def similarity(old, new):
    """The share of the longer text, in whole percent, made of lines that both have."""
    if old == new:
        return 100
    shared = Counter(split_lines(old)) & Counter(split_lines(new))
    size = sum(len(line) * count for line, count in shared.items())
    return size * 100 // max(len(old), len(new))


def changed_paths(old, new):
    return sorted(path for path in old.keys() | new.keys() if old.get(path) != new.get(path))


def _only_in(first, second):
    return {path: text for path, text in first.items() if path not in second and text}


def _candidates(old, new, threshold):
    ranked = []
    arrivals = _only_in(new, old)
    for source, before in _only_in(old, new).items():
        for target, after in arrivals.items():
            score = similarity(before, after)
            if score >= threshold:
                ranked.append((-score, basename(source) != basename(target), source, target))
    return sorted(ranked)


def find_renames(old, new, threshold):
    """Pair vanished files with new ones, as {old path: new path}, given their texts."""
    renames = {}
    for _, _, source, target in _candidates(old, new, threshold):
        if source not in renames and target not in renames.values():
            renames[source] = target
    return renames


def compare(old, new, threshold=None):
    """List the changes between two {path: text} dicts, sorted by path."""
    renames = {} if threshold is None else find_renames(old, new, threshold)
    sources = {target: source for source, target in renames.items()}
    found = []
    for path in changed_paths(old, new):
        if path in sources:
            found.append(Change("R", sources[path], path))
        elif path not in old:
            found.append(Change("A", None, path))
        elif path in new:
            found.append(Change("M", path, path))
        elif path not in renames:
            found.append(Change("D", path, None))
    return found


def rename_threshold(repo, renames=None):
    if repo.config.choose("diff.renames", renames):
        return repo.config.get("diff.threshold")
    return None


def snapshot_renames(repo, old, new):
    threshold = rename_threshold(repo)
    if threshold is None:
        return {}
    return find_renames(repo.store.texts(old), repo.store.texts(new), threshold)


def earlier_path(repo, old, new, path):
    """Where a file of the snapshot `new` was in `old`, or None if it is new."""
    if path in old:
        return path
    for source, target in snapshot_renames(repo, old, new).items():
        if target == path:
            return source
    return None
