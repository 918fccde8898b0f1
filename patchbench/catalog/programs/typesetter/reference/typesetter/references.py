"""Bibliography entries, the names in them, and the styles in which they are listed."""

import re

from .errors import BibliographyError
from .nodes import Link, Styled, Text, plain_text
from .numbering import fold
from .numerals import join_series
from .settings import check_option

MAX_LISTED_AUTHORS = 5
_REQUIRED = {
    "book": ("publisher",),
    "article": ("journal",),
    "chapter": ("book",),
    "web": ("url",),
}
_FIELDS = "type author title year publisher edition journal volume issue pages book editor url"


class Name:
    """A person's name in its parts. An organisation has only a family name."""

    def __init__(self, given, particle, family, suffix=""):
        self.given = given
        self.particle = particle
        self.family = family
        self.suffix = suffix

    def surname(self):
        """The family name with its particle: "van Dam"."""
        return _spaced(self.particle, self.family)

    def initials(self):
        """The given names cut to their first letters: "J.-P. M."."""
        return " ".join(_initial(word) for word in self.given.split())

    def natural(self, abbreviate):
        """The name as it is spoken, with initials if `abbreviate` is set."""
        given = self.initials() if abbreviate else self.given
        return _spaced(given, self.surname(), self.suffix)

    def inverted(self):
        """The surname first, then initials."""
        return ", ".join(part for part in (self.surname(), self.initials(), self.suffix) if part)

    def sort_key(self):
        """Family name first; particles do not count."""
        return (fold(self.family), fold(self.given))


def _spaced(*parts):
    return " ".join(part for part in parts if part)


def _initial(word):
    return "-".join(part[0] + "." for part in word.split("-") if part)


def _split_particle(words):
    count = 0
    while count < len(words) - 1 and words[count][0].islower():
        count += 1
    return " ".join(words[:count]), " ".join(words[count:])


def _from_natural_order(words):
    start = len(words) - 1
    for index, word in enumerate(words):
        if word[0].islower():
            start = index
            break
    return Name(" ".join(words[:start]), *_split_particle(words[start:]))


def parse_name(text):
    """Read "Given Family", "Family, Given", "Family, Given, Suffix" or "{Organisation}"."""
    text = text.strip()
    if text.startswith("{") and text.endswith("}"):
        return Name("", "", text[1:-1])
    parts = [part.strip() for part in text.split(",")]
    if len(parts) > 3 or not all(parts):
        raise BibliographyError(f"cannot read the name {text!r}")
    if len(parts) == 1:
        return _from_natural_order(text.split())
    particle, family = _split_particle(parts[0].split())
    return Name(parts[1], particle, family, *parts[2:])


def parse_names(value):
    """Read a list of names, or one string of names separated by semicolons."""
    texts = value.split(";") if isinstance(value, str) else value
    return [parse_name(text) for text in texts]


def short_authors(names):
    """The surnames that stand for a work in running text."""
    if len(names) > 2:
        return f"{names[0].surname()} et al."
    return join_series([name.surname() for name in names])


def _check_fields(fields):
    for name in fields:
        if name not in _FIELDS.split():
            raise BibliographyError(f"unknown field {name!r}")
    variety = fields.get("type", "book")
    if variety not in _REQUIRED:
        raise BibliographyError(f"unknown entry type {variety!r}")
    for name in ("author", "title") + _REQUIRED[variety]:
        if not fields.get(name):
            raise BibliographyError(f"a {variety} needs the field {name!r}")
    for name in ("year", "edition"):
        if not isinstance(fields.get(name, 0), int):
            raise BibliographyError(f"{name} must be a whole number")


class Entry:
    """One checked work of the bibliography."""

    def __init__(self, fields):
        _check_fields(fields)
        self.fields = fields
        self.variety = fields.get("type", "book")
        self.authors = parse_names(fields["author"])
        self.editors = parse_names(fields.get("editor", ()))
        self.title = fields["title"]
        self.year = fields.get("year")

    def date(self):
        """The year as it is printed."""
        return "n.d." if self.year is None else str(self.year)

    def sort_key(self):
        """By authors, then year with undated works last, then title."""
        title = re.sub(r"^(a|an|the) ", "", fold(self.title))
        authors = [name.sort_key() for name in self.authors]
        return (authors, self.year is None, self.year or 0, title)


def _author_list(names, style):
    if style == "author-year":
        written = [name.inverted() for name in names]
    else:
        written = [name.natural(abbreviate=style == "numeric") for name in names]
    if len(written) > MAX_LISTED_AUTHORS:
        return ", ".join(written[:3]) + " et al."
    return join_series(written, "&" if style == "author-year" else "and")


def _text(value):
    return Text(None, value)


def _italic(value):
    return Styled(None, "emphasis", [_text(value)])


def _pages(entry):
    if "pages" not in entry.fields:
        return []
    pages = re.sub(r" *-+ *", "–", str(entry.fields["pages"]))
    several = "–" in pages or "," in pages
    return [_text(f"pp. {pages}" if several else f"p. {pages}")]


def _publisher(entry):
    return [_text(entry.fields["publisher"])] if "publisher" in entry.fields else []


def _book_details(entry):
    edition = entry.fields.get("edition", 1)
    return [[_text(f"Edition {edition}")] if edition > 1 else [], _publisher(entry)]


def _article_details(entry):
    journal = [_italic(entry.fields["journal"])]
    if "volume" in entry.fields:
        issue = f"({entry.fields['issue']})" if "issue" in entry.fields else ""
        journal.append(_text(f" {entry.fields['volume']}{issue}"))
    return [journal, _pages(entry)]


def _chapter_details(entry):
    editors = []
    if entry.editors:
        names = join_series([name.natural(abbreviate=True) for name in entry.editors])
        editors = [_text(f"eds. {names}" if len(entry.editors) > 1 else f"ed. {names}")]
    book = [_text("In "), _italic(entry.fields["book"])]
    return [book, editors, _pages(entry), _publisher(entry)]


_DETAILS = {
    "book": _book_details,
    "article": _article_details,
    "chapter": _chapter_details,
    "web": lambda entry: [_publisher(entry)],
}


def _joined(groups, separator):
    result = []
    for group in filter(None, groups):
        if result:
            result.append(_text(separator))
        result.extend(group)
    return result


def _sentence(nodes):
    if not nodes or plain_text(nodes).endswith((".", "?", "!")):
        return nodes
    return nodes + [_text(".")]


def entry_nodes(entry, style, suffix=""):
    """An entry as inline nodes. `suffix` tells apart works of one author and year."""
    authors = _author_list(entry.authors, style)
    details = _DETAILS[entry.variety](entry)
    if style == "author-year":
        authors += f" ({entry.date()}{suffix})"
    elif entry.year is not None:
        details.append([_text(entry.date())])
    title = _italic(entry.title) if entry.variety == "book" else _text(entry.title)
    parts = [[_text(authors)], [title], _joined(details, ", ")]
    sentences = [_sentence(part) for part in parts]
    if "url" in entry.fields:
        sentences.append([Link(None, entry.fields["url"])])
    return _joined(sentences, " ")


def format_reference(fields, style="numeric"):
    """One bibliography entry as plain text, in the given citation style."""
    return plain_text(entry_nodes(Entry(fields), check_option("citation_style", style)))
