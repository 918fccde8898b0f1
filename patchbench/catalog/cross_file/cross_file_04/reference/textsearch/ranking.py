"""Order results by relevance."""

from textsearch.query import find_all
from textsearch.tokens import tokenize


def rank(index, query):
    """Return the documents that hold every term, those with the most occurrences first."""
    terms = {term for term, _ in tokenize(query)}

    def occurrences(doc_id):
        return sum(len(index.positions(term, doc_id)) for term in terms)

    return sorted(find_all(index, query), key=occurrences, reverse=True)
