"""Remarks that are attached to commits without changing them."""

from .. import graph
from ..commits import final_message
from ..errors import FormatError, MergeError, StateError
from ..formatting import render
from ..history import log
from ..revisions import all_tips, resolve

STRATEGIES = ("refuse", "ours", "theirs", "join", "lines")


def _joined(first, second):
    return second if first is None else f"{first}\n\n{second}"


def _reconcile(ours, theirs, strategy):
    if ours is None or ours == theirs or strategy == "theirs":
        return theirs
    if strategy == "refuse":
        raise MergeError("both sides have a note on the same commit")
    if strategy == "join":
        return _joined(ours, theirs)
    if strategy == "lines":
        return "\n".join(sorted({*ours.split("\n"), *theirs.split("\n")} - {""}))
    return ours


class Notes:
    """One set of notes on the commits of a repository."""

    def __init__(self, repo):
        self.repo = repo
        self._texts = {}

    def get(self, revision="HEAD"):
        """Return a commit's note."""
        return self._texts.get(resolve(self.repo, revision))

    def add(self, text, revision="HEAD", force=False):
        """Attach a note to a commit."""
        oid = resolve(self.repo, revision)
        if oid in self._texts and not force:
            raise StateError("the commit already has a note")
        self._texts[oid] = final_message(self.repo, text)

    def append(self, text, revision="HEAD"):
        """Add a paragraph to a commit's note."""
        joined = _joined(self.get(revision), final_message(self.repo, text))
        self.add(joined, revision, force=True)

    def remove(self, revision="HEAD"):
        """Take a commit's note away."""
        oid = resolve(self.repo, revision)
        if oid not in self._texts:
            raise StateError("the commit has no note")
        return self._texts.pop(oid)

    def carry(self, mapping):
        """Let the notes follow their commits through a rewrite."""
        moved = {}
        for old, new in mapping.items():
            if old in self._texts and new is not None:
                moved[new] = _reconcile(moved.get(new), self._texts.pop(old), "join")
        for oid, text in moved.items():
            self._texts[oid] = _reconcile(self._texts.get(oid), text, "join")
        return len(moved)

    def merge(self, other, strategy="refuse"):
        """Take over the notes of another set."""
        if strategy not in STRATEGIES:
            raise FormatError(f"unknown strategy {strategy!r}")
        texts = {
            oid: _reconcile(self._texts.get(oid), text, strategy)
            for oid, text in other._texts.items()
            if oid in self.repo.store
        }
        changed = sum(self._texts.get(oid) != text for oid, text in texts.items())
        self._texts.update(texts)
        return changed

    def prune(self):
        """Forget the notes of commits that are no longer in any history."""
        alive = graph.ancestors(self.repo.store, all_tips(self.repo))
        doomed = self._texts.keys() - alive
        for oid in doomed:
            del self._texts[oid]
        return len(doomed)

    def format(self, *terms, template="{subject}", **filters):
        """Write a log with the notes under their commits."""
        lines = []
        for commit in log(self.repo, *terms, **filters):
            lines.append(render(self.repo, commit, template, "iso"))
            if commit.id in self._texts:
                lines.extend(f"  | {line}".rstrip() for line in self._texts[commit.id].split("\n"))
        return lines
