"""Carrying out a diff: changing, adding, removing, renaming and copying files."""

import re
from collections import ChainMap
from dataclasses import replace

from patchbench.edits.diff_names import target
from patchbench.edits.diffs import Part, parse
from patchbench.edits.hunks import Change, File, changed, place
from patchbench.edits.scope import Scope
from patchbench.edits.text import BoundedSearch
from patchbench.edits.values import BadEdit
from patchbench.text import printable

NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def apply_diff(text: str, scope: Scope) -> tuple[dict[str, str | None], set[str]]:
    """Return the new text of each file that the diff touches, and the paths that it leaves out."""
    patcher = _Patcher(scope)
    for part in parse(text):
        patcher.take(part)
    patcher.commit()
    return patcher.written, patcher.ignored


class _Patcher:
    """Within one commit, every part is read against the files as they were before it."""

    def __init__(self, scope: Scope) -> None:
        self.written: dict[str, str | None] = {}
        self.ignored: set[str] = set()
        self._scope = scope
        self._texts: ChainMap[str, str | None] = ChainMap(self.written, dict(scope.files))
        self._files: dict[str, File] = {}
        self._pending: dict[str, tuple[File, list[Change]] | None] = {}  # None removes
        self._finder = BoundedSearch()

    def commit(self) -> None:
        for path, pending in self._pending.items():
            self.written[path] = pending and changed(*pending)
            self._files.pop(path, None)
            self._finder.spend(4 * len(self.written[path] or ""))
        self._pending.clear()

    def take(self, part: Part) -> None:
        if part.starts_commit:
            self.commit()
        if part.names is None:
            files = [self._file(path) for path in self._scope.sources]
            for hunk in part.hunks:
                file, change = place(hunk, files, self._finder)
                self._changes(file.path, file).append(change)
            return
        if part.moved:
            if len(part.moved) < 2:
                raise BadEdit("A file that is renamed or copied needs a line 'from' and one 'to'.")
            old, new = self._scope.path(part.moved["from"]), self._scope.path(part.moved["to"])
        else:
            old = new = self._scope.path(
                part.names[0] if part.style == "codex" else target(part.names, self._texts)
            )
        # Models repeat a plain header for each hunk, but git repeats a file for a later change.
        if part.style != "plain" and self._pending.keys() & {new, new if part.is_copy else old}:
            self.commit()
        has_text = part.is_text and bool(part.hunks or part.moved or part.is_new or part.is_removed)
        if part.moved and not part.is_copy and old != new and self._admits(old, has_text):
            self._pending[self._file(old).path] = None
        # Bytes that are not UTF-8 arrive as surrogates. In a source they are a syntax error.
        lines = (line for hunk in part.hunks for line in hunk.lines)
        if part.is_new and not new.endswith(".py") and any(map(NOT_TEXT.search, lines)):
            has_text = False
        if not self._admits(new, has_text):
            return
        if part.is_removed and not any(hunk.new for hunk in part.hunks):
            self._remove(part, old)
        else:
            self._write(part, old, new)

    def _admits(self, path: str, has_text: bool) -> bool:
        if self._scope.is_litter(path):
            return False
        if has_text and not self._scope.is_protected(path):
            return True
        self.ignored.add(printable(path, keep=""))
        return False

    def _file(self, path: str) -> File:
        if path not in self._files:
            if (text := self._texts.get(path)) is None:
                raise self._scope.missing(path)
            self._files[path] = File(path, text)
        return self._files[path]

    def _changes(self, path: str, file: File) -> list[Change]:
        self._pending[path] = pending = self._pending.get(path) or (file, [])
        return pending[1]

    def _remove(self, part: Part, path: str) -> None:
        file = self._file(path)
        for hunk in part.hunks:
            place(hunk, [file], self._finder)
        self._pending[path] = None

    def _write(self, part: Part, old: str, new: str) -> None:
        exists = self._texts.get(new) is not None
        from_nothing = all(hunk.start == 0 and not hunk.old for hunk in part.hunks)
        if part.is_new or (not exists and not part.moved and from_nothing):
            self._create(part, new, exists)
            return
        if old != new and exists:
            raise BadEdit(f"The diff would put {old} in place of {new}, which exists already.")
        file = self._file(old)
        changes = self._changes(new, file)
        for hunk in part.hunks:
            # In Codex's format hunks come in order, and one with no context goes at the end.
            after = changes[-1].stop if part.style == "codex" and changes else 0
            if part.style == "codex" and not hunk.old and not hunk.anchors:
                hunk = replace(hunk, start=len(file.lines))
            changes.append(place(hunk, [file], self._finder, after)[1])

    def _create(self, part: Part, path: str, exists: bool) -> None:
        if any(line[0] != "+" and line.strip() for hunk in part.hunks for line in hunk.lines):
            raise BadEdit(f"{path} is a new file, so each of its lines must start with +.")
        text = "".join(f"{line}\n" for hunk in part.hunks for line in hunk.new)
        # Codex's "Add File" overwrites, and models use it for that.
        if exists and part.style != "codex" and self._texts[path] not in ("", text):
            raise BadEdit(
                f"The diff says that {path} is created, but it exists already. Send a diff against "
                "its current text."
            )
        self._pending[path] = (File(path, text), [])
