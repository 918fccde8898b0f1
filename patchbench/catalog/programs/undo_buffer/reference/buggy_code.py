"""A text buffer with a cursor, grouped edits, undo and redo."""


class _Edit:
    def __init__(self, start, removed, inserted, cursor):
        self.start = start
        self.removed = removed
        self.inserted = inserted
        self.cursor = cursor


class _Step:
    def __init__(self, edits, before, after):
        self.edits = edits
        self.before = before
        self.after = after


class Buffer:
    """Editable text that remembers its latest steps."""

    def __init__(self, text="", limit=100):
        if limit < 1:
            raise ValueError("limit must be at least 1")
        self.text = text
        self.cursor = 0
        self._limit = limit
        self._undo = []
        self._redo = []
        self._pending = []
        self._depth = 0
        self._typing = False
        self._revision = self._latest = self._saved = 0

    def move(self, offset):
        """Put the cursor at an offset from 0 to the length; IndexError otherwise."""
        if not 0 <= offset <= len(self.text):
            raise IndexError(f"offset {offset} is outside the text")
        self.cursor = offset
        self._typing = False

    def position(self):
        """Return the cursor's (line, column), both counted from 1."""
        lines = self.text[: self.cursor].split("\n")
        return len(lines), len(lines[-1]) + 1

    def goto(self, line, column=1):
        """Move to a line, which must exist, and the nearest column that it has."""
        lines = self.text.split("\n")
        if not 1 <= line <= len(lines):
            raise IndexError(f"there is no line {line}")
        start = sum(len(above) + 1 for above in lines[: line - 1])
        self.move(start + max(0, min(column - 1, len(lines[line - 1]))))

    def _splice(self, start, old, new):
        self.text = self.text[:start] + new + self.text[start + len(old) :]
        self.cursor = start + len(new)

    def _record(self):
        """Turn the pending edits into an undo step."""
        self._latest += 1
        self._undo.append(_Step(self._pending, self._revision, self._latest))
        self._revision = self._latest
        self._pending = []
        self._redo.clear()
        if len(self._undo) > self._limit:
            del self._undo[0]

    def _edit(self, start, end, text, typing):
        if start == end and not text:
            return
        edit = _Edit(start, self.text[start:end], text, self.cursor)
        self._splice(start, edit.removed, text)
        if typing and self._typing:
            self._undo[-1].edits.append(edit)
            return
        self._pending.append(edit)
        if self._depth == 0:
            self._record()
            self._typing = typing

    def replace(self, start, end, text):
        """Replace text[start:end], leaving the cursor after the new text."""
        if not 0 <= start <= end <= len(self.text):
            raise IndexError(f"{start}:{end} is not a range of the text")
        self._edit(start, end, text, typing=False)

    def insert(self, text):
        """Insert at the cursor; single characters other than newline share an undo step."""
        self._edit(self.cursor, self.cursor, text, typing=len(text) == 1 and text != "\n")

    def _cut(self, start, end, count):
        if count < 0:
            raise ValueError("count must not be negative")
        removed = self.text[start:end]
        self.replace(start, end, "")
        return removed

    def backspace(self, count=1):
        """Remove and return up to count characters before the cursor."""
        return self._cut(max(0, self.cursor - count), self.cursor, count)

    def delete(self, count=1):
        """Remove and return up to count characters after the cursor."""
        return self._cut(self.cursor, min(len(self.text), self.cursor + count), count)

    def replace_all(self, old, new):
        """Replace every match from the left as one step; return how many."""
        if not old:
            raise ValueError("nothing to search for")
        count = self.text.count(old)
        if count:
            self.begin()
            searched = 0
            for _ in range(count):
                start = self.text.index(old, searched)
                self.replace(start, start + len(old), new)
                searched = self.cursor
            self.end()
        return count

    def begin(self):
        """Open a group of edits; groups nest."""
        self._depth += 1
        self._typing = False

    def end(self):
        """Close a group; the outermost records its edits, if any, as one step."""
        if self._depth == 0:
            raise RuntimeError("no group is open")
        self._depth -= 1
        if self._depth == 0 and self._pending:
            self._record()

    def _settle(self):
        """End a run of typing, refusing to go on inside a group."""
        if self._depth:
            raise RuntimeError("a group is still open")
        self._typing = False

    def undo(self):
        """Revert the latest step and restore the cursor; return whether there was one."""
        self._settle()
        if not self._undo:
            return False
        step = self._undo.pop()
        for edit in reversed(step.edits):
            self._splice(edit.start, edit.inserted, edit.removed)
        self.cursor = step.edits[0].cursor
        self._revision = step.before
        self._redo.append(step)
        return True

    def redo(self):
        """Repeat the latest undone step; return whether there was one."""
        self._settle()
        if not self._redo:
            return False
        step = self._redo.pop()
        for edit in step.edits:
            self._splice(edit.start, edit.removed, edit.inserted)
        self._revision = step.after
        self._undo.append(step)
        return True

    def history(self):
        """Return how many steps can be (undone, redone)."""
        return len(self._undo), len(self._redo)

    def mark_saved(self):
        """Remember this point in history as the saved one."""
        self._settle()
        self._saved = self._revision

    def is_modified(self):
        """Tell whether the buffer is anywhere but at the saved point in history."""
        return bool(self._pending) or self._revision != self._saved
