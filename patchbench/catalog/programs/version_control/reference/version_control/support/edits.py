"""What a commit did to each of its files."""

from typing import NamedTuple

from .. import rules
from ..changes import compare, rename_threshold
from ..errors import FormatError
from ..linediff import count_changes, opcodes, split_lines
from ..paths import Selection
from ..revisions import resolve


class Edit(NamedTuple):
    """A file's change with its texts before and after."""

    kind: str
    old_path: str | None
    path: str
    before: str
    after: str
    binary: bool

    def counts(self):
        return (0, 0) if self.binary else count_changes(self.before, self.after)

    def blocks(self):
        if self.binary:
            return []
        found = opcodes(split_lines(self.before), split_lines(self.after))
        return [block[1:] for block in found if block[0] != "equal"]

    def lines(self):
        old, new = split_lines(self.before), split_lines(self.after)
        found = []
        for old_start, old_end, new_start, new_end in self.blocks():
            found.extend(_numbered("-", old, old_start, old_end))
            found.extend(_numbered("+", new, new_start, new_end))
        return found


def _numbered(sign, lines, start, end):
    return [(sign, index + 1, lines[index].rstrip("\r\n")) for index in range(start, end)]


def edits_between(repo, old, new):
    before, after = repo.store.texts(old), repo.store.texts(new)
    found = []
    for change in compare(before, after, rename_threshold(repo)):
        first, second = before.get(change.old_path, ""), after.get(change.new_path, "")
        binary = rules.diffs_as_binary(repo, change.path, first, second)
        found.append(Edit(change.kind, change.old_path, change.path, first, second, binary))
    return found


def commit_edits(repo, commit, paths=()):
    if len(commit.parents) > 1:
        return []
    store = repo.store
    selection = Selection(paths)
    edits = edits_between(repo, store.parent_snapshot(commit.id), store.snapshot(commit.id))
    return [edit for edit in edits if selection.matches(edit.path)]


def touched_paths(edits):
    paths = {edit.path for edit in edits}
    paths.update(edit.old_path for edit in edits if edit.kind == "R")
    return sorted(paths)


def total_counts(edits):
    added = removed = 0
    for edit in edits:
        plus, minus = edit.counts()
        added += plus
        removed += minus
    return added, removed


def fingerprint(edits):
    key = []
    for edit in edits:
        content = edit.after if edit.binary else [(sign, text) for sign, _, text in edit.lines()]
        key.append((edit.kind, edit.old_path, edit.path, content))
    return key


def changed_lines(repo, revision="HEAD", paths=()):
    """List the lines that a commit removed and added."""
    commit = repo.store.commit(resolve(repo, revision))
    return [
        (edit.path, *line) for edit in commit_edits(repo, commit, paths) for line in edit.lines()
    ]


def _runs(edits, wanted):
    runs = []
    for edit in edits:
        path = edit.old_path if wanted == "-" else edit.path
        runs.extend((path, number, text) for sign, number, text in edit.lines() if sign == wanted)
    return {(path, number): text.strip() for path, number, text in runs}


def _common_length(gone, come, source, target):
    length = 0
    while True:
        text = gone.get((source[0], source[1] + length))
        if text is None or text != come.get((target[0], target[1] + length)):
            return length
        length += 1


def moved_blocks(repo, revision="HEAD", minimum=2):
    """Find the runs of lines that a commit took from one place to another."""
    if minimum < 1:
        raise FormatError("a block has at least one line")
    edits = commit_edits(repo, repo.store.commit(resolve(repo, revision)))
    gone, come = _runs(edits, "-"), _runs(edits, "+")
    moves = []
    for target in sorted(come):
        lengths = {source: _common_length(gone, come, source, target) for source in sorted(gone)}
        source = max(lengths, key=lengths.get, default=None)
        if source is None or lengths[source] < minimum:
            continue
        moves.append((*source, *target, lengths[source]))
        for step in range(lengths[source]):
            del gone[source[0], source[1] + step], come[target[0], target[1] + step]
    return moves
