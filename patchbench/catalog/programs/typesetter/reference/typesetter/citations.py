"""Ordering and labelling the cited works, and writing the citations in the text."""

from .nodes import NBSP, Link, Text
from .numerals import collapse_ranges, format_number, join_series
from .references import Entry, entry_nodes, short_authors


class Work:
    """A cited entry and the label by which the text knows it."""

    def __init__(self, key, entry):
        self.key = key
        self.entry = entry
        self.anchor = f"bib-{key}"
        self.authors = short_authors(entry.authors)
        self.label = None
        self.suffix = ""


def _alpha_stem(entry):
    families = ["".join(filter(str.isalpha, name.family)) for name in entry.authors]
    if len(families) == 1:
        letters = families[0][:3]
    elif len(families) <= 4:
        letters = "".join(family[:1] for family in families)
    else:
        letters = "".join(family[:1] for family in families[:3]) + "+"
    return letters if entry.year is None else f"{letters}{entry.year % 100:02d}"


def _tell_apart(works, identity):
    groups = {}
    for work in works:
        groups.setdefault(identity(work), []).append(work)
    for group in groups.values():
        if len(group) > 1:
            for count, work in enumerate(group, 1):
                work.suffix = format_number(count, "alpha")


class Bibliography:
    """The works that a document cites, in the order in which they are listed."""

    def __init__(self, database, citations, style, reporter):
        self.style = style
        entries = {key: Entry(fields) for key, fields in database.items()}
        keys = _cited_keys(citations, entries, reporter)
        self.works = [Work(key, entries[key]) for key in keys]
        self._by_key = {work.key: work for work in self.works}
        if style != "numeric":
            self.works.sort(key=lambda work: work.entry.sort_key())
        self._assign_labels()
        for citation in citations:
            citation.children = self._wording(citation)

    def listing(self):
        """(work, bracketed label or "", inline nodes) for each work."""
        rows = []
        for work in self.works:
            label = "" if self.style == "author-year" else f"[{work.label}]"
            rows.append((work, label, entry_nodes(work.entry, self.style, work.suffix)))
        return rows

    def _assign_labels(self):
        if self.style == "numeric":
            for count, work in enumerate(self.works, 1):
                work.label = str(count)
        elif self.style == "alpha":
            _tell_apart(self.works, lambda work: _alpha_stem(work.entry))
            for work in self.works:
                work.label = _alpha_stem(work.entry) + work.suffix
        else:
            _tell_apart(self.works, lambda work: (work.authors, work.entry.year))
            for work in self.works:
                work.label = f"{work.authors} {_year(work)}"

    def _wording(self, citation):
        if citation.form == "nocite":
            return []
        if any(key not in self._by_key for key in citation.keys):
            return [Text(citation.position, "[?]")]
        works = [work for work in self.works if work.key in citation.keys]
        if citation.form == "citet":
            text = self._textual(works, citation.locator)
        else:
            text = self._bracketed(self._labels(works), citation.locator)
        return [Link(citation.position, "#" + works[0].anchor, [Text(citation.position, text)])]

    def _labels(self, works):
        if self.style == "numeric":
            return ", ".join(collapse_ranges([int(work.label) for work in works], 3))
        if self.style == "alpha":
            return ", ".join(work.label for work in works)
        return "; ".join(f"{authors} {_years(group)}" for authors, group in _by_authors(works))

    def _bracketed(self, text, locator):
        if locator:
            text = f"{text}, {locator}"
        return f"({text})" if self.style == "author-year" else f"[{text}]"

    def _textual(self, works, locator):
        groups = _by_authors(works)
        mentions = []
        for count, (authors, group) in enumerate(groups, 1):
            inner = _years(group) if self.style == "author-year" else self._labels(group)
            place = locator if count == len(groups) else ""
            mentions.append(authors + NBSP + self._bracketed(inner, place))
        return join_series(mentions)


def _year(work):
    return work.entry.date() + work.suffix


def _years(works):
    return ", ".join(_year(work) for work in works)


def _by_authors(works):
    groups = {}
    for work in works:
        groups.setdefault(work.authors, []).append(work)
    return list(groups.items())


def _cited_keys(citations, entries, reporter):
    keys = []
    everything = False
    for citation in citations:
        for key in citation.keys:
            if key == "*" and citation.form == "nocite":
                everything = True
            elif key in entries:
                keys.append(key)
            else:
                reporter.report("unknown-citation", citation.position, f"unknown work {key!r}")
    if everything:
        keys.extend(entries)
    return list(dict.fromkeys(keys))
