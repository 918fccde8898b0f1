"""Gathering index marks into a sorted tree of terms."""

from .nodes import plain_text
from .numbering import fold

SYMBOLS = "Symbols"


class Term:
    """An index entry with its marks, redirections and subentries."""

    def __init__(self, text, sort_as, depth):
        self.text = text
        self.sort_as = sort_as
        self.depth = depth
        self.marks = []
        self.see = []
        self._subterms = {}

    def subterm(self, written):
        """The subentry for one level of a mark, created at its first mention."""
        sort_as, _, text = written.rpartition("@")
        key = text.casefold()
        if key not in self._subterms:
            self._subterms[key] = Term(text, text, self.depth + 1)
        term = self._subterms[key]
        if sort_as:
            term.sort_as = sort_as
        return term

    def descendants(self):
        """Every entry below this one, in printing order."""
        for term in sorted(self._subterms.values(), key=_collation):
            yield term
            yield from term.descendants()

    def letter(self):
        """The heading under which the entry is filed."""
        first = fold(self.sort_as)[:1]
        return first.upper() if first.isalpha() else SYMBOLS

    def sections(self):
        """The distinct headings under which the term is marked."""
        found = []
        for mark in self.marks:
            if mark.section is not None and mark.section not in found:
                found.append(mark.section)
        return found

    def redirection(self):
        """The "see" or "see also" clause, or an empty string."""
        if not self.see:
            return ""
        lead = "see also" if self.marks else "see"
        return f"{lead} {'; '.join(sorted(self.see, key=fold))}"


def _collation(term):
    return (term.letter() != SYMBOLS, fold(term.sort_as), term.text)


def section_locator(heading):
    """How the index names a section when there are no pages."""
    return heading.number or plain_text(heading.children)


def build_index(marks):
    """The entries that the marks describe, in printing order."""
    root = Term("", "", -1)
    for mark in marks:
        term = root
        for written in mark.path:
            term = term.subterm(written)
        if mark.see is None:
            term.marks.append(mark)
        elif mark.see not in term.see:
            term.see.append(mark.see)
    return list(root.descendants())


def group_by_letter(terms):
    """(letter, entries) pairs; subentries stay with their main entry."""
    groups = []
    for term in terms:
        if term.depth == 0 and (not groups or groups[-1][0] != term.letter()):
            groups.append((term.letter(), []))
        groups[-1][1].append(term)
    return groups
