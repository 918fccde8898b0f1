"""An inverted index with positions."""

from textsearch.tokens import tokenize


class Index:
    def __init__(self):
        self._postings = {}
        self._terms = {}

    def __len__(self):
        return len(self._terms)

    def add(self, doc_id, text):
        """Index a document, in place of any with the same id."""
        if doc_id in self._terms:
            self.remove(doc_id)
        tokens = tokenize(text)
        self._terms[doc_id] = {term for term, _ in tokens}
        for term, position in tokens:
            self._postings.setdefault(term, {}).setdefault(doc_id, []).append(position)

    def remove(self, doc_id):
        """Forget a document, or raise KeyError."""
        for term in self._terms.pop(doc_id):
            del self._postings[term][doc_id]
            if not self._postings[term]:
                del self._postings[term]

    def documents(self, term):
        """Return the ids of the documents that hold a term."""
        return set(self._postings.get(term, {}))

    def positions(self, term, doc_id):
        """Return where a term stands in a document, in ascending order."""
        return list(self._postings.get(term, {}).get(doc_id, []))
