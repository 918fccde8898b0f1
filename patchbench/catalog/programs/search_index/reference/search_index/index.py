"""The inverted index."""

from .tokens import tokenize


class Index:
    """Maps each term to the documents, and the positions in them, where it occurs."""

    def __init__(self):
        self._postings = {}
        self._terms = {}
        self._total_length = 0

    def __len__(self):
        return len(self._terms)

    def add(self, doc_id, text):
        """Index text under doc_id, replacing any document with that id."""
        if doc_id in self._terms:
            self.remove(doc_id)
        tokens = tokenize(text)
        for position, term in tokens:
            self._postings.setdefault(term, {}).setdefault(doc_id, set()).add(position)
        self._terms[doc_id] = [term for _, term in tokens]
        self._total_length += len(tokens)

    def remove(self, doc_id):
        """Forget a document, and the terms that only it held; KeyError if it is absent."""
        terms = self._terms.pop(doc_id)
        self._total_length -= len(terms)
        for term in set(terms):
            del self._postings[term][doc_id]
            if not self._postings[term]:
                del self._postings[term]

    def documents(self):
        """Return the set of all ids."""
        return set(self._terms)

    def postings(self, term):
        """Return {id: set of positions} for a term, empty if it is unknown."""
        return self._postings.get(term, {})

    def relative_length(self, doc_id):
        """Return a document's number of terms divided by the average over all documents."""
        average = self._total_length / len(self)
        return len(self._terms[doc_id]) / average

    def expand(self, prefix):
        """Return the stored terms that start with the lower-cased prefix."""
        return [term for term in self._postings if term.startswith(prefix.lower())]

    def complete(self, prefix, limit=5):
        """Return up to limit terms with the prefix: most documents first, then alphabetically."""
        if limit < 1:
            raise ValueError("limit must be at least 1")
        terms = sorted(self.expand(prefix), key=lambda term: (-len(self.postings(term)), term))
        return terms[:limit]
