"""Searching a collection of documents."""

from collections import Counter, namedtuple

from ..errors import SettingsError
from ..structure.access import model_of, whole
from ..structure.passages import locate
from .queries import parse_query
from .sequences import edit_distance
from .snippets import find_spans, snippet
from .words import is_content, tokens

_WEIGHTS = {"title": 8, "heading": 5, "caption": 3, "term": 3, "paragraph": 2}
MAX_COUNTED = 3


class Hit(namedtuple("Hit", "name section score snippet")):
    """A passage that matches a query."""


def _score(located, spans):
    return _WEIGHTS.get(located.kind, 1) * min(len(spans), MAX_COUNTED)


class SearchIndex:
    """Named documents that can be searched together."""

    def __init__(self, documents=None):
        self._passages = {}
        self._vocabulary = None
        for name, document in (documents or {}).items():
            self.add(name, document)

    def names(self):
        """The names of the documents."""
        return list(self._passages)

    def add(self, name, document):
        """Take in a document, or a new version of one."""
        found = locate(model_of(document))
        self._passages[name] = [(located, " ".join(located.text.split())) for located in found]
        self._vocabulary = None

    def remove(self, name):
        """Forget a document."""
        if name not in self._passages:
            raise SettingsError(f"there is no document {name!r}")
        del self._passages[name]
        self._vocabulary = None

    def _matches(self, query):
        parsed = parse_query(query)
        for name, entries in self._passages.items():
            for located, text in entries:
                spans = find_spans(parsed, text)
                if spans:
                    yield name, located, text, spans

    def search(self, query, *, limit=10, offset=0, context=4, marks=("[", "]")):
        """The passages that match a query, best first."""
        end = whole("offset", offset, 0) + whole("limit", limit, 1)
        whole("context", context, 0)
        hits = [
            Hit(
                name,
                located.section.anchor,
                _score(located, spans),
                snippet(text, spans, context, marks),
            )
            for name, located, text, spans in self._matches(query)
        ]
        return sorted(hits, key=lambda hit: -hit.score)[offset:end]

    def counts(self, query):
        """How often a query matches in each document."""
        totals = {}
        for name, _, _, spans in self._matches(query):
            totals[name] = totals.get(name, 0) + len(spans)
        return totals

    def _words(self):
        if self._vocabulary is None:
            texts = [text for entries in self._passages.values() for _, text in entries]
            words = (token for text in texts for token in tokens(text))
            self._vocabulary = Counter(token.key for token in words if is_content(token))
        return self._vocabulary

    def _by_frequency(self):
        counts = self._words()
        return sorted(counts, key=lambda word: (-counts[word], word))

    def complete(self, prefix, limit=5):
        """The words that could finish what has been typed."""
        typed = tokens(prefix)
        start = typed[-1].key if typed else ""
        found = [word for word in self._by_frequency() if word.startswith(start)]
        return found[: whole("limit", limit, 1)]

    def _nearest(self, token):
        if not is_content(token) or token.key in self._words():
            return token.text
        for distance in range(1, 2 if len(token.key) < 6 else 3):
            for word in self._by_frequency():
                if edit_distance(token.key, word) == distance:
                    return word
        return token.text

    def correct(self, query):
        """A query with its misspelt words replaced by words of the documents."""
        for token in reversed(tokens(query)):
            if token.text != "OR" and not query.startswith("*", token.end):
                query = query[: token.start] + self._nearest(token) + query[token.end :]
        return query


def search(document, query, **arguments):
    """Search a single document."""
    return SearchIndex({None: document}).search(query, **arguments)
