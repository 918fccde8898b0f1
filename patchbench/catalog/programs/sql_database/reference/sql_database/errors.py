"""The exceptions that the database raises."""


class SqlError(Exception):
    """Base class of every error of this library."""


class ParseError(SqlError):
    """The text is not valid SQL. `line` and `column` count from 1."""

    def __init__(self, message, text, offset):
        self.line = text.count("\n", 0, offset) + 1
        self.column = offset - text.rfind("\n", 0, offset)
        super().__init__(f"{message} at line {self.line}, column {self.column}")


class BindError(SqlError):
    """A statement names something unknown or uses it in the wrong place."""


class ParameterError(SqlError):
    """The parameters do not fit the statement's placeholders."""


class DataError(SqlError):
    """A value has the wrong type or is out of range."""


class SchemaError(SqlError):
    """A definition is invalid, or a change would break another object."""


class TransactionError(SqlError):
    """A transaction command was given in the wrong state."""


class ResultError(SqlError):
    """A result does not have the shape that the caller asked for."""


class ConstraintError(SqlError):
    """A change breaks a constraint that `table` declares on `columns`."""

    problem = "constraint failed"

    def __init__(self, table, columns):
        self.table = table
        self.columns = list(columns)
        super().__init__(f"{self.problem}: {table}({', '.join(columns)})")


class NotNullError(ConstraintError):
    """A required column would hold NULL."""

    problem = "missing value"


class UniqueError(ConstraintError):
    """Two rows would share a key."""

    problem = "duplicate key"


class CheckError(ConstraintError):
    """A CHECK condition would be false."""

    problem = "check failed"


class ForeignKeyError(ConstraintError):
    """A row would refer to a parent that does not exist."""

    problem = "broken reference"


class StaleError(SqlError):
    """A row is no longer what a change expected it to be."""

    def __init__(self, table, key):
        self.table = table
        self.key = key
        super().__init__(f"row {key!r} of {table} has changed")


class RecordError(SqlError):
    """A record was used in a way that its state does not allow."""


class MigrationError(SqlError):
    """Migrations do not fit the database or one another."""


class FeedError(SqlError):
    """A feed does not have the changes that were asked for."""


class SearchError(SqlError):
    """A search query cannot be read."""


class AccessError(SqlError):
    """The rules do not allow a statement."""
