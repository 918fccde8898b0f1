"""A searchable index over the text columns of a table."""

from collections import Counter

from ..datatypes import round_half_away
from ..errors import BindError, SchemaError
from ..toolkit.changes import compare_snapshots
from ..toolkit.keyed import KeyedTable, Watcher
from ..toolkit.schemas import public_key, require_columns, require_count
from ..toolkit.sqltext import as_names
from .queries import SearchQuery
from .words import Analyzer, edit_distance, excerpt, fold, marked_positions


def _weights(columns):
    weights = dict(columns) if isinstance(columns, dict) else dict.fromkeys(as_names(columns), 1)
    if not weights or min(weights.values()) <= 0:
        raise ValueError("an index needs columns, with weights above 0")
    return weights


class SearchIndex:
    """Finds the rows of a table by the words in them."""

    def __init__(self, db, table, columns, *, analyzer=None):
        self._table = KeyedTable(db, table)
        self._weights = _weights(columns)
        self._analyzer = analyzer or Analyzer()
        for name in self._weights:
            if self._table.schema.column(name).type.name != "text":
                raise SchemaError(f"column {name} is not text")
        self._watcher = Watcher(self._table)
        self._documents = {}

    def _terms(self, text):
        return {word.position: word.term for word in self._analyzer.words(text or "")}

    def _catch_up(self):
        for change in compare_snapshots(self._table.name, *self._watcher.advance()):
            row = change.after
            if row is None:
                del self._documents[change.full_key]
            elif any(name in self._weights for name in change.columns):
                document = {name: self._terms(row[name]) for name in self._weights}
                self._documents[change.full_key] = document

    def _parse(self, text):
        self._catch_up()
        return SearchQuery(text, self._analyzer, self._weights)

    def _strengths(self, clause):
        strengths = {}
        for key, document in self._documents.items():
            strength = sum(
                self._weights[name] * len(clause.occurrences(name, terms))
                for name, terms in document.items()
            )
            if strength:
                strengths[key] = strength
        return strengths

    def _group_scores(self, clauses):
        scores = Counter()
        for clause in clauses:
            strengths = self._strengths(clause)
            for key, strength in strengths.items():
                scores[key] += strength * len(self._documents) / len(strengths)
        return scores

    def _ranked(self, text, where):
        query = self._parse(text)
        groups = [self._group_scores(clauses) for clauses in query.required]
        banned = self._group_scores(query.excluded)
        hits = [
            (row, round_half_away(sum(scores[key] for scores in groups), 3))
            for key, row in self._table.snapshot(where).items()
            if groups and key not in banned and all(key in scores for scores in groups)
        ]
        return sorted(hits, key=lambda hit: -hit[1])

    def search(self, query, *, limit=None, where=None):
        """The keys and scores of the rows that match, the best first."""
        if limit is not None:
            require_count("limit", limit, 0)
        hits = self._ranked(query, where)[:limit]
        return [(public_key(self._table.key_of(row)), score) for row, score in hits]

    def facets(self, query, column):
        """How the rows that match spread over the values of a column."""
        require_columns(self._table.schema.names(), [column])
        return Counter(row[column] for row, _ in self._ranked(query, None)).most_common()

    def highlight(self, query, key, column, *, words=None, marks=("[", "]")):
        """The text of a row with the matches marked."""
        require_columns(self._weights, [column])
        clauses = self._parse(query).wanted()
        key = self._table.normal_key(key)
        if key not in self._documents:
            raise BindError(f"no row {public_key(key)!r}")
        text = self._watcher.seen[key][column]
        if text is None:
            return None
        positions = marked_positions(clauses, column, self._documents[key][column])
        return excerpt(text, positions, words, marks)

    def _vocabulary(self):
        self._catch_up()
        counts = Counter()
        for document in self._documents.values():
            counts.update({term for terms in document.values() for term in terms.values()})
        return sorted(counts, key=lambda term: (-counts[term], term))

    def complete(self, prefix, *, limit=5):
        """Terms that start with some letters."""
        terms = [term for term in self._vocabulary() if term.startswith(fold(prefix))]
        return terms[: require_count("limit", limit, 0)]

    def correct(self, text):
        """The terms of a text, with misspelt ones replaced."""
        vocabulary = self._vocabulary()
        return [_nearest(term, vocabulary) for term in self._analyzer.terms(text)]


def _nearest(term, vocabulary):
    reach = 1 if len(term) <= 4 else 2
    close = [known for known in vocabulary if edit_distance(term, known) <= reach]
    return min(close, key=lambda known: edit_distance(term, known), default=term)
