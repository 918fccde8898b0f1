"""A text buffer with bookmarks and undo."""

from editor.document import Document
from editor.edits import Edit
from editor.history import History

__all__ = ["Document", "Edit", "History"]
