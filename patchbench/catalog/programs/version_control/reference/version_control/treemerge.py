"""Three-way merging of snapshots."""

from typing import NamedTuple

from . import graph, rules, worktree
from .changes import snapshot_renames
from .paths import clashes
from .textmerge import merge_text


class Conflict(NamedTuple):
    """An unmerged file: its status code and its three texts, None where absent."""

    code: str
    base: str | None
    ours: str | None
    theirs: str | None


def _rename_pairs(repo, base, side, other):
    """The renames of one side that can be followed without landing on another file."""
    return {
        source: target
        for source, target in snapshot_renames(repo, base, side).items()
        if target not in other or source not in other
    }


class TreeMerge:
    """Merges three snapshots into `files`, and notes the `conflicts` among them."""

    def __init__(self, repo, base, ours, theirs, favor=None):
        self.repo = repo
        self.favor = favor
        self.start = ours
        self.base, self.ours, self.theirs = (
            repo.store.texts(snapshot) for snapshot in (base, ours, theirs)
        )
        self.texts = {}
        self.conflicts = {}
        self._follow_renames(
            _rename_pairs(repo, base, ours, theirs), _rename_pairs(repo, base, theirs, ours)
        )
        for path in sorted(self.ours.keys() | self.theirs.keys()):
            self._merge_file(path, self.base.get(path), self.ours.get(path), self.theirs.get(path))
        self._move_files_off_folders()
        self.files = {path: repo.store.put("blob", text) for path, text in self.texts.items()}

    def _follow_renames(self, by_us, by_them):
        for source in sorted(by_us.keys() | by_them.keys()):
            our_path, their_path = by_us.get(source, source), by_them.get(source, source)
            base = self.base.pop(source)
            if our_path not in self.ours or their_path not in self.theirs:
                self._renamed_and_deleted(base, our_path, their_path)
                continue
            ours, theirs = self.ours.pop(our_path), self.theirs.pop(their_path)
            if source in by_us and source in by_them and our_path != their_path:
                self._conflict(our_path, ours, Conflict("AU", base, ours, None))
                self._conflict(their_path, theirs, Conflict("UA", base, None, theirs))
            else:
                self._merge_file(by_us.get(source, their_path), base, ours, theirs)

    def _renamed_and_deleted(self, base, our_path, their_path):
        if our_path in self.ours and our_path not in self.theirs:
            ours = self.ours.pop(our_path)
            self._conflict(our_path, ours, Conflict("UD", base, ours, None))
        elif their_path in self.theirs and their_path not in self.ours:
            theirs = self.theirs.pop(their_path)
            self._conflict(their_path, theirs, Conflict("DU", base, None, theirs))

    def _conflict(self, path, text, conflict):
        self.texts[path] = text
        self.conflicts[path] = conflict

    def _merge_file(self, path, base, ours, theirs):
        if ours == theirs or base in (ours, theirs):
            text = theirs if ours == base else ours
            if text is not None:
                self.texts[path] = text
        elif ours is None:
            self._conflict(path, theirs, Conflict("DU", base, None, theirs))
        elif theirs is None:
            self._conflict(path, ours, Conflict("UD", base, ours, None))
        else:
            self.texts[path], failed = self._merge_content(path, base or "", ours, theirs)
            if failed:
                self.conflicts[path] = Conflict("AA" if base is None else "UU", base, ours, theirs)

    def _merge_content(self, path, base, ours, theirs):
        driver = rules.merge_driver(self.repo, path, base, ours, theirs)
        if driver == "binary" and self.favor in ("ours", "theirs"):
            driver = self.favor
        if driver == "theirs":
            return theirs, False
        if driver in ("ours", "binary"):
            return ours, driver == "binary"
        favor = "union" if driver == "union" else self.favor
        return merge_text(base, ours, theirs, self.repo.config.get("merge.style"), favor)

    def _move_files_off_folders(self):
        for path in clashes(self.texts):
            text = self.texts.pop(path)
            self.conflicts.pop(path, None)
            if path in self.start:
                self._conflict(f"{path}~ours", text, Conflict("AU", None, text, None))
            else:
                self._conflict(f"{path}~theirs", text, Conflict("UA", None, None, text))

    def install(self):
        """Put the result in the index and the working tree."""
        repo = self.repo
        worktree.transition(repo, self.start, self.files)
        worktree.copy_entries(repo.index, self.start, self.conflicts)
        repo.unmerged = dict(self.conflicts)


def base_snapshot(repo, bases):
    """The snapshot to merge from: the one base, or several merged into one."""
    snapshot = repo.store.snapshot(bases[0] if bases else None)
    for count, other in enumerate(bases[1:], 1):
        deeper = base_snapshot(repo, graph.best_common(repo.store, bases[:count], [other]))
        snapshot = TreeMerge(repo, deeper, snapshot, repo.store.snapshot(other)).files
    return snapshot
