"""Search queries: reading them, and finding their words in a passage."""

import re

from ..errors import QueryError
from .words import occurrences, tokens

_PIECE = re.compile(r'"[^"]*"|[()"]|-|[^\s()"]+')


class Phrase:
    """One word, or several in a row."""

    def __init__(self, text):
        self._words = tokens(text)
        self._is_prefix = text.endswith("*")
        if not self._words:
            raise QueryError(f"{text!r} holds no word")

    def _starts(self, words):
        if not self._is_prefix:
            return occurrences([word.stem for word in words], [word.stem for word in self._words])
        size = len(self._words)
        wanted = " ".join(word.key for word in self._words)
        return [
            index
            for index in range(len(words))
            if " ".join(word.key for word in words[index : index + size]).startswith(wanted)
        ]

    def spans(self, words):
        """The (start, end) offsets that match in a passage, or None if it does not match."""
        last = len(self._words) - 1
        found = [(words[index].start, words[index + last].end) for index in self._starts(words)]
        return found or None


class Absent:
    """A part that must not match."""

    def __init__(self, part):
        self._part = part

    def spans(self, words):
        """No offsets, or None if the part matches."""
        return [] if self._part.spans(words) is None else None


class Group:
    """Parts of which all, or any, must match."""

    def __init__(self, parts, needed):
        self._parts = parts
        self._needed = needed

    def spans(self, words):
        """The offsets of the parts that match, or None if too few do."""
        results = [part.spans(words) for part in self._parts]
        if not self._needed(result is not None for result in results):
            return None
        return [span for result in results for span in result or ()]


class _Parser:
    def __init__(self, text):
        self.pieces = _PIECE.findall(text)

    def _accept(self, piece):
        if self.pieces[:1] != [piece]:
            return False
        self.pieces.pop(0)
        return True

    def _at_operand(self):
        return bool(self.pieces) and self.pieces[0] not in (")", "OR")

    def alternatives(self):
        parts = [self._sequence()]
        while self._accept("OR"):
            parts.append(self._sequence())
        return Group(parts, any)

    def _sequence(self):
        parts = [self._operand()]
        while self._at_operand():
            parts.append(self._operand())
        return Group(parts, all)

    def _operand(self):
        if not self._at_operand():
            raise QueryError("a word is missing")
        if self._accept("-"):
            return Absent(self._operand())
        if not self._accept("("):
            return Phrase(self.pieces.pop(0))
        inner = self.alternatives()
        if not self._accept(")"):
            raise QueryError("a bracket is never closed")
        return inner


def parse_query(text):
    """A query, ready to be tried on passages."""
    parser = _Parser(text)
    query = parser.alternatives()
    if parser.pieces:
        raise QueryError("a bracket was never opened")
    return query
