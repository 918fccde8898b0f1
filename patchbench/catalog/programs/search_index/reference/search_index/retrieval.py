"""Matches queries against an index and ranks the results."""

import math

from .parser import parse

K1 = 1.2
B = 0.75


def _phrase_matches(index, tokens):
    starts = None
    for offset, term in tokens:
        found = {
            (doc_id, position - offset)
            for doc_id, positions in index.postings(term).items()
            for position in positions
        }
        starts = found if starts is None else starts & found
    return {doc_id for doc_id, _ in starts or ()}


def _matches(index, node):
    kind, value = node
    if kind == "phrase":
        return _phrase_matches(index, value)
    if kind == "prefix":
        return {doc_id for term in index.expand(value) for doc_id in index.postings(term)}
    if kind == "not":
        return index.documents() - _matches(index, value)
    parts = [_matches(index, part) for part in value]
    return set.intersection(*parts) if kind == "and" else set.union(*parts)


def _scoring_terms(index, node):
    kind, value = node
    if kind == "phrase":
        return {term for _, term in value}
    if kind == "prefix":
        return set(index.expand(value))
    if kind == "not":
        return set()
    return {term for part in value for term in _scoring_terms(index, part)}


def _bm25(index, term, doc_id):
    postings = index.postings(term)
    if doc_id not in postings:
        return 0.0
    frequency = len(postings[doc_id])
    rarity = math.log(1 + (len(index) - len(postings) + 0.5) / (len(postings) + 0.5))
    damping = K1 * (1 - B + B * index.relative_length(doc_id))
    return rarity * frequency * (K1 + 1) / (frequency + damping)


def search(index, query):
    """Return the sorted ids of the documents that match the query."""
    return sorted(_matches(index, parse(query)))


def rank(index, query, limit=10):
    """Return up to limit (id, BM25 score) pairs for the matches, best first and ties by id."""
    if limit < 1:
        raise ValueError("limit must be at least 1")
    tree = parse(query)
    terms = _scoring_terms(index, tree)
    scored = [
        (doc_id, math.fsum(_bm25(index, term, doc_id) for term in terms))
        for doc_id in _matches(index, tree)
    ]
    scored.sort(key=lambda pair: (-pair[1], pair[0]))
    return scored[:limit]
