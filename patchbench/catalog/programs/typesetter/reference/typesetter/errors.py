"""The exceptions that the library raises."""


class TypesetterError(Exception):
    """Base class of every error raised by the library."""


class MarkupError(TypesetterError):
    """The source cannot be understood. `source`, `line` and `column` say where."""

    def __init__(self, message, position):
        super().__init__(f"{position}: {message}")
        self.message = message
        self.source = position.source
        self.line = position.line
        self.column = position.column


class SettingsError(TypesetterError):
    """An option is unknown or has a value that it cannot take."""


class BibliographyError(TypesetterError):
    """A bibliography entry is incomplete or malformed."""


class LayoutError(TypesetterError):
    """The content cannot be fitted into the room that it was given."""


class QueryError(TypesetterError):
    """A selector or a search query cannot be understood."""


class DataError(TypesetterError):
    """Records, a table or a catalogue of translations cannot be used as they are."""


class EditError(TypesetterError):
    """A change would leave a document broken."""
