"""The language of search queries."""

import re

from ..errors import SearchError
from .words import edit_distance, fold

_CLAUSE = re.compile(r'\s*(-?)(?:(\w+):)?(?:"([^"]*)"|([^\s"]+))')


class Phrase:
    """Terms at set distances from one another; perhaps only one."""

    def __init__(self, words):
        self._steps = [(word.position - words[0].position, word.term) for word in words]

    def occurrences(self, terms):
        """The positions of each occurrence among a text's terms by position."""
        return [
            [start + step for step, _ in self._steps]
            for start in terms
            if all(terms.get(start + step) == term for step, term in self._steps)
        ]


class Loose:
    """Any one term that passes a test."""

    def __init__(self, test):
        self._test = test

    def occurrences(self, terms):
        """The positions of each occurrence among a text's terms by position."""
        return [[position] for position, term in terms.items() if self._test(term)]


class Clause:
    """A pattern to look for, in one column or in all."""

    def __init__(self, pattern, column):
        self._pattern = pattern
        self._column = column

    def occurrences(self, column, terms):
        """The pattern's occurrences in one column of a row."""
        if self._column not in (None, column):
            return []
        return self._pattern.occurrences(terms)


def _pattern(analyzer, quoted, bare):
    if bare is not None and bare.endswith("*"):
        prefix = fold(bare[:-1])
        if not prefix.isalnum():
            raise SearchError("a prefix must be letters or digits")
        return Loose(lambda term: term.startswith(prefix))
    words = analyzer.words(quoted if bare is None else bare)
    if not words:
        return None
    if bare is not None and bare.endswith("~"):
        if len(words) > 1:
            raise SearchError("only one word can be fuzzy")
        return Loose(lambda term: edit_distance(term, words[0].term) <= 1)
    return Phrase(words)


def _scan(text):
    offset = 0
    text = text.rstrip()
    while offset < len(text):
        match = _CLAUSE.match(text, offset)
        if match is None:
            raise SearchError("a quote is not closed")
        yield match
        offset = match.end()


def _groups(text):
    groups = []
    joining = False
    for match in _scan(text):
        if match.group().strip() == "OR":
            if joining or not groups:
                raise SearchError("OR needs a clause on each side")
            joining = True
        elif joining:
            groups[-1].append(match.groups())
            joining = False
        else:
            groups.append([match.groups()])
    if joining:
        raise SearchError("OR needs a clause on each side")
    return groups


class SearchQuery:
    """Groups of clauses, of which each needs a match, and clauses that must have none."""

    def __init__(self, text, analyzer, columns):
        self._analyzer = analyzer
        self._columns = columns
        self.required = []
        self.excluded = []
        for group in _groups(text):
            negated = any(sign for sign, *_ in group)
            if negated and len(group) > 1:
                raise SearchError("an excluded clause cannot be beside OR")
            clauses = [clause for _, *parts in group for clause in self._clauses(*parts)]
            if negated:
                self.excluded += clauses
            elif clauses:
                self.required.append(clauses)

    def _clauses(self, column, quoted, bare):
        if column is not None and column not in self._columns:
            raise SearchError(f"column {column} is not searched")
        pattern = _pattern(self._analyzer, quoted, bare)
        return [] if pattern is None else [Clause(pattern, column)]

    def wanted(self):
        """All clauses that are not excluded."""
        return [clause for group in self.required for clause in group]
