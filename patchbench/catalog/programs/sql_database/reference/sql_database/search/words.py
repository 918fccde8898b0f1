"""Splits text into the terms that are searched for, and marks them in it."""

import re
import unicodedata

from ..toolkit.schemas import require_count

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
STOP_WORDS = ("a", "an", "and", "in", "of", "or", "the", "to")


def fold(text):
    """Text in lower case and without accents."""
    letters = unicodedata.normalize("NFD", text.lower())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _singular(word):
    if len(word) <= 3:
        return word
    if word.endswith("ies") and len(word) > 4:
        return word[:-3] + "y"
    if word.endswith(("sses", "xes", "ches", "shes")):
        return word[:-2]
    if word.endswith("s") and not word.endswith(("ss", "us", "is")):
        return word[:-1]
    return word


def _bare(word):
    return fold(word).removesuffix("'s").replace("'", "")


class Word:
    """A term, with its place among the words of a text."""

    def __init__(self, term, position):
        self.term = term
        self.position = position


class Analyzer:
    """The rules by which words become terms."""

    def __init__(self, *, stop_words=STOP_WORDS, plurals=True, synonyms=None):
        self._stop_words = {_bare(word) for word in stop_words}
        self._plurals = plurals
        self._synonyms = {
            self._stem(_bare(word)): self._stem(_bare(meaning))
            for word, meaning in (synonyms or {}).items()
        }

    def _stem(self, word):
        return _singular(word) if self._plurals else word

    def _term(self, written):
        word = _bare(written)
        if word in self._stop_words:
            return None
        stem = self._stem(word)
        return self._synonyms.get(stem, stem)

    def words(self, text):
        """The words of a text that count, with their places."""
        found = []
        for position, match in enumerate(_WORD.finditer(text)):
            term = self._term(match.group())
            if term is not None:
                found.append(Word(term, position))
        return found

    def terms(self, text):
        """The terms of a text."""
        return [word.term for word in self.words(text)]


def word_spans(text):
    """Where each word of a text starts and ends."""
    return [match.span() for match in _WORD.finditer(text)]


def edit_distance(first, second):
    """How many letters must be added, removed or replaced to turn one word into another."""
    previous = list(range(len(second) + 1))
    for row, letter in enumerate(first, start=1):
        current = [row]
        for column, other in enumerate(second, start=1):
            replace = previous[column - 1] + (letter != other)
            current.append(min(replace, previous[column] + 1, current[-1] + 1))
        previous = current
    return previous[-1]


def marked_positions(clauses, column, terms):
    """The positions of the words that take part in a match."""
    return {
        position
        for clause in clauses
        for occurrence in clause.occurrences(column, terms)
        for position in occurrence
    }


def _best_window(total, positions, size):
    def hits(start):
        return sum(start <= position < start + size for position in positions)

    starts = [min(position, total - size) for position in sorted(positions)]
    start = max(starts, key=hits, default=0)
    return start, start + size


def _runs(positions):
    runs = []
    for position in sorted(positions):
        if runs and runs[-1][1] == position - 1:
            runs[-1][1] = position
        else:
            runs.append([position, position])
    return runs


def _marked(text, begin, end, stretches, marks):
    opening, closing = marks
    pieces = []
    for start, stop in stretches:
        pieces += [text[begin:start], opening, text[start:stop], closing]
        begin = stop
    return "".join(pieces) + text[begin:end]


def excerpt(text, positions, size, marks):
    """A text, or the best part of it, with marks around some of its words."""
    spans = word_spans(text)
    first, stop = 0, len(spans)
    if size is not None and require_count("words", size, 1) < len(spans):
        first, stop = _best_window(len(spans), positions, size)
    shown = [position for position in positions if first <= position < stop]
    stretches = [(spans[low][0], spans[high][1]) for low, high in _runs(shown)]
    cut_before, cut_after = first > 0, stop < len(spans)
    begin = spans[first][0] if cut_before else 0
    end = spans[stop - 1][1] if cut_after else len(text)
    body = _marked(text, begin, end, stretches, marks)
    return ("..." if cut_before else "") + body + ("..." if cut_after else "")
