"""Full-text search over short documents."""

from textsearch.index import Index
from textsearch.query import find_all, find_phrase
from textsearch.ranking import rank
from textsearch.tokens import STOP_WORDS, tokenize

__all__ = ["STOP_WORDS", "Index", "find_all", "find_phrase", "rank", "tokenize"]
