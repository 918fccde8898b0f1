"""An in-memory SQL database. The manual in docs/ defines its dialect."""

from .database import Database
from .errors import (
    BindError,
    CheckError,
    ConstraintError,
    DataError,
    ForeignKeyError,
    NotNullError,
    ParameterError,
    ParseError,
    ResultError,
    SchemaError,
    SqlError,
    TransactionError,
    UniqueError,
)
from .result import Result

__all__ = [
    "BindError",
    "CheckError",
    "ConstraintError",
    "DataError",
    "Database",
    "ForeignKeyError",
    "NotNullError",
    "ParameterError",
    "ParseError",
    "Result",
    "ResultError",
    "SchemaError",
    "SqlError",
    "TransactionError",
    "UniqueError",
]
