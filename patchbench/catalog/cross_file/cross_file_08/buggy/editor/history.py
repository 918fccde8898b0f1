"""Steps that can be undone and redone."""


class History:
    def __init__(self):
        self._done = []
        self._undone = []

    def record(self, edits):
        """Store the edits of one step."""
        if edits:
            self._done.append(list(edits))
            self._undone.clear()

    def undo(self):
        """Return the edits that take back the latest step."""
        if not self._done:
            return []
        step = self._done.pop()
        self._undone.append(step)
        return [edit.inverse() for edit in step]

    def redo(self):
        """Return the edits of the step that was last undone."""
        if not self._undone:
            return []
        step = self._undone.pop()
        self._done.append(step)
        return list(step)
