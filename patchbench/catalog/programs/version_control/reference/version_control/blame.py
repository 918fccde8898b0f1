"""Finding the commit that last changed each line of a file."""

from typing import NamedTuple

from . import graph
from .changes import earlier_path
from .errors import FormatError, PathError
from .linediff import opcodes, split_lines
from .objects import Commit
from .paths import file_path
from .revisions import resolve


class BlameLine(NamedTuple):
    """A line's text, with the commit that wrote it and its path and number there."""

    commit: Commit
    path: str
    number: int
    text: str


def _line_map(old, new, whitespace, see_through):
    """Map the indexes of a version's lines to their indexes in an older one."""
    mapping = {}
    for tag, old_start, old_end, new_start, new_end in opcodes(old, new, whitespace):
        if tag == "equal" or see_through:
            pairs = zip(range(new_start, new_end), range(old_start, old_end), strict=False)
            mapping.update(pairs)
    return mapping


class _Tracer:
    """Hands lines from commits to their parents until no parent has them."""

    def __init__(self, repo, whitespace, ignored):
        self.repo = repo
        self.whitespace = whitespace
        self.ignored = ignored
        self.suspects = {}
        self.origins = {}

    def suspect(self, oid, path, final, index):
        self.suspects.setdefault(oid, {}).setdefault(path, {})[final] = index

    def _offer(self, oid, parent, path, lines):
        store = self.repo.store
        before, after = store.snapshot(parent), store.snapshot(oid)
        source = earlier_path(self.repo, before, after, path)
        if source is None:
            return lines
        old = split_lines(store.payload(before[source]))
        new = split_lines(store.payload(after[path]))
        mapping = _line_map(old, new, self.whitespace, oid in self.ignored)
        kept = {}
        for final, index in lines.items():
            if index in mapping:
                self.suspect(parent, source, final, mapping[index])
            else:
                kept[final] = index
        return kept

    def visit(self, oid, first_parent):
        commit = self.repo.store.commit(oid)
        parents = commit.parents[:1] if first_parent else commit.parents
        for path, lines in self.suspects.pop(oid, {}).items():
            for parent in parents:
                lines = self._offer(oid, parent, path, lines)
            for final, index in lines.items():
                self.origins[final] = (commit, path, index + 1)


def _wanted(lines, total):
    if lines is None:
        return range(total)
    first, last = lines
    if not 1 <= first <= min(last, total):
        raise FormatError(f"lines {first} to {last} are not in the file")
    return range(first - 1, min(last, total))


def blame(
    repo, path, revision="HEAD", *, lines=None, whitespace=None, ignore=(), first_parent=False
):
    """Return a `BlameLine` for each line of a committed file.

    `lines` is an inclusive (first, last) pair. `whitespace` is as in `diff_lines`.
    `ignore` lists revisions to see through, and `first_parent` blames merges for the
    lines they brought in.
    """
    tip = resolve(repo, revision)
    path = file_path(path)
    snapshot = repo.store.snapshot(tip)
    if path not in snapshot:
        raise PathError(f"there is no file {path!r}")
    texts = split_lines(repo.store.payload(snapshot[path]))
    wanted = _wanted(lines, len(texts))
    tracer = _Tracer(repo, whitespace, {resolve(repo, name) for name in ignore})
    for index in wanted:
        tracer.suspect(tip, path, index, index)
    for oid in graph.walk(repo.store, [tip]):
        tracer.visit(oid, first_parent)
    return [BlameLine(*tracer.origins[index], texts[index].rstrip("\r\n")) for index in wanted]


def ownership(repo, path, revision="HEAD", **options):
    """List (author name, number of lines) for a file, largest share first."""
    counts = {}
    for line in blame(repo, path, revision, **options):
        name = line.commit.author.name
        counts[name] = counts.get(name, 0) + 1
    return sorted(counts.items(), key=lambda item: (-item[1], item[0]))
