"""The text being edited."""

from editor.edits import Edit
from editor.history import History


class Document:
    def __init__(self, text=""):
        self.text = text
        self.marks = {}
        self._history = History()

    def insert(self, position, text):
        """Insert text at a position."""
        self._commit([Edit(position, "", text)])

    def delete(self, start, end):
        """Delete the text from start up to but not including end."""
        self._commit([Edit(start, self.text[start:end], "")])

    def replace_all(self, old, new):
        """Replace every occurrence of a string and return how many there were."""
        if not old:
            raise ValueError("cannot replace the empty string")
        edits = []
        position = 0
        for piece in self.text.split(old)[:-1]:
            position += len(piece)
            edits.append(Edit(position, old, new))
            position += len(new)
        self._commit(edits)
        return len(edits)

    def undo(self):
        """Take back the latest step, if there is one."""
        self._apply(self._history.undo())

    def redo(self):
        """Repeat the step that was last undone, if there is one."""
        self._apply(self._history.redo())

    def _commit(self, edits):
        self._apply(edits)
        self._history.record(edits)

    def _apply(self, edits):
        for edit in edits:
            self.text = edit.apply(self.text)
            for name, position in self.marks.items():
                self.marks[name] = edit.move(position)
