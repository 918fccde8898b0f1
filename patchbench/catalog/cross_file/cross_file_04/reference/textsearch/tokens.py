"""Turn text into searchable terms."""

import re

STOP_WORDS = frozenset({"a", "an", "and", "in", "is", "of", "on", "or", "the", "to"})
_WORD = re.compile(r"[A-Za-z0-9]+")


def words(text):
    """Return the words of a text in lower case."""
    return [word.lower() for word in _WORD.findall(text)]


def tokenize(text):
    """Return a (term, position) pair for each word that is worth indexing."""
    tokens = []
    position = 0
    for word in words(text):
        if word not in STOP_WORDS:
            tokens.append((word, position))
        position += 1
    return tokens
