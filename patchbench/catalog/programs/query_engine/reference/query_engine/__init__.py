"""Filter, join and group lists of dicts."""

from .query import Query
from .rows import QueryError

__all__ = ["Query", "QueryError"]
