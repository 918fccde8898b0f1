"""Answer queries from an index."""

from textsearch.tokens import tokenize


def find_all(index, query):
    """Return the sorted ids of the documents that hold every term of the query."""
    matches = [index.documents(term) for term, _ in tokenize(query)]
    if not matches:
        return []
    return sorted(set.intersection(*matches))


def find_phrase(index, phrase):
    """Return the sorted ids of the documents that hold the phrase."""
    tokens = tokenize(phrase)
    return [doc_id for doc_id in find_all(index, phrase) if _starts(index, doc_id, tokens)]


def _starts(index, doc_id, tokens):
    """Return the positions in a document at which the phrase could begin."""
    candidates = []
    for offset, (term, _) in enumerate(tokens):
        candidates.append({position - offset for position in index.positions(term, doc_id)})
    return set.intersection(*candidates)
