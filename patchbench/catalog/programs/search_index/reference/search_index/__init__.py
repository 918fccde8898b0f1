"""Full-text search over a small collection of documents."""

from .index import Index
from .parser import QueryError
from .retrieval import rank, search
from .tokens import tokenize

__all__ = ["Index", "QueryError", "rank", "search", "tokenize"]
