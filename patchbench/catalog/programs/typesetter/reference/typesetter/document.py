"""The passes that turn a source into a resolved document, and the public way in."""

from .checks import check_prose, check_structure
from .citations import Bibliography
from .crossrefs import resolve_references
from .diagnostics import Position, Reporter, select
from .errors import MarkupError, SettingsError
from .indexing import build_index, section_locator
from .layout.galley import render_text
from .layout.paged import render_pages, settle
from .nodes import plain_text, walk
from .numbering import number_document
from .punctuation import smarten_blocks
from .settings import Settings
from .syntax.blocks import BlockParser
from .syntax.preprocessor import Preprocessor
from .webpage import render_html

_PROSE = ("paragraph", "footnote", "cell", "definition", "attribution")
_READING_OPTIONS = (
    "smart",
    "quotes",
    "number_depth",
    "number_within",
    "footnote_style",
    "citation_style",
    "max_sentence",
)


def _count_words(inlines):
    """The number of words in inline nodes; lone punctuation is not a word."""
    words = plain_text(inlines).split()
    return sum(any(char.isalnum() for char in word) for word in words)


class Model:
    """A parsed, numbered and checked document, ready for any output."""

    def __init__(self, source, variables, includes, database, options):
        reporter = Reporter()
        preprocessor = Preprocessor(variables, includes, reporter)
        lines = preprocessor.run(source)
        self.settings = Settings(preprocessor.options, options)
        self.blocks = BlockParser(reporter).parse(lines)
        check_prose(self.blocks, self.settings, reporter)
        if self.settings.smart:
            smarten_blocks(self.blocks, self.settings.quotes)
        self.catalogue = number_document(self.blocks, self.settings, reporter)
        style = self.settings.citation_style
        self.bibliography = Bibliography(database, self.catalogue.citations, style, reporter)
        resolve_references(self.catalogue, reporter)
        self.index = build_index(self.catalogue.index_marks)
        check_structure(self, reporter)
        self.diagnostics = reporter.results()

    def _texts(self, kind):
        return [plain_text(block.children) for block in self.blocks if block.kind == kind]

    def title(self):
        """The first title, or None."""
        return next(iter(self._texts("title")), None)

    def authors(self):
        """The authors in order."""
        return self._texts("author")

    def words(self, blocks):
        """The number of words of prose in some blocks."""
        return sum(_count_words(node.children) for node in walk(blocks) if node.kind in _PROSE)

    def section_blocks(self, heading):
        """The blocks under a heading, its subsections included."""
        blocks = []
        for block in self.blocks[self.blocks.index(heading) + 1 :]:
            if block.kind == "heading" and block.level <= heading.level:
                break
            blocks.append(block)
        return blocks


class Document:
    """A processed document, which can be inspected and rendered any number of times."""

    def __init__(self, model):
        self._model = model

    @property
    def title(self):
        """The text of the first `@title`, or None."""
        return self._model.title()

    @property
    def authors(self):
        """The text of each `@author`."""
        return self._model.authors()

    def options(self):
        """Every option and the value in force."""
        return self._model.settings.as_dict()

    def diagnostics(self, level="info", ignore=()):
        """The problems of at least `level`, leaving out the codes in `ignore`."""
        return select(self._model.diagnostics, level, ignore)

    def outline(self):
        """(level, number, title, anchor) for each heading."""
        return [
            (heading.level, heading.number, plain_text(heading.children), heading.anchor)
            for heading in self._model.catalogue.headings
        ]

    def labels(self):
        """The number of each labelled thing, or None if it has none."""
        return {label: node.number for label, node in self._model.catalogue.labels.items()}

    def footnotes(self):
        """(number, text) for each footnote."""
        notes = self._model.catalogue.footnotes
        return [(note.number, plain_text(note.children)) for note in notes]

    def cited(self):
        """(key, label) for each work, in the order of the bibliography."""
        return [(work.key, work.label) for work in self._model.bibliography.works]

    def index(self):
        """(depth, term, sections) for each index entry, in printing order."""
        return [
            (term.depth, term.text, [section_locator(heading) for heading in term.sections()])
            for term in self._model.index
        ]

    def word_count(self, section=None):
        """The words of prose in the document, or in the section with the given anchor."""
        if section is None:
            return self._model.words(self._model.blocks)
        for heading in self._model.catalogue.headings:
            if heading.anchor == section:
                return self._model.words(self._model.section_blocks(heading))
        raise SettingsError(f"there is no section {section!r}")

    def text(self, **options):
        """Continuous plain text. Layout options apply to this call only."""
        return render_text(self._model, self._layout(options))

    def pages(self, **options):
        """A list of pages, each a list of lines. Layout options apply to this call only."""
        return render_pages(self._model, self._layout(options))

    def page_numbers(self, **options):
        """The page on which each labelled thing starts."""
        _, pages = settle(self._model, self._layout(options))
        return {label: pages[node.serial] for label, node in self._model.catalogue.labels.items()}

    def html(self, standalone=False):
        """An HTML fragment or, with `standalone`, a complete page."""
        return render_html(self._model, standalone)

    def _layout(self, options):
        for name in options:
            if name in _READING_OPTIONS:
                raise SettingsError(f"{name} must be given when the document is parsed")
        return self._model.settings.changed(options)


def _raise_first_error(document):
    errors = document.diagnostics("error")
    if errors:
        first = errors[0]
        raise MarkupError(first.message, Position(first.source, first.line, first.column))


def parse(source, *, variables=None, includes=None, bibliography=None, strict=False, **options):
    """Process a source.

    `variables` maps names to values, `includes` names to sources, and `bibliography` keys to
    entries. With `strict`, a diagnostic of severity "error" is raised. Other keywords are options.
    """
    model = Model(source, variables or {}, includes or {}, bibliography or {}, options)
    document = Document(model)
    if strict:
        _raise_first_error(document)
    return document


def preprocess(source, *, variables=None, includes=None):
    """The markup that is left when variables, macros and includes have been expanded."""
    lines = Preprocessor(variables or {}, includes or {}, Reporter()).run(source)
    return "\n".join(line.text for line in lines)


def lint(source, *, level="info", ignore=(), **arguments):
    """The diagnostics of a source; markup that cannot be read gives a single "syntax" one."""
    try:
        return parse(source, **arguments).diagnostics(level, ignore)
    except MarkupError as error:
        reporter = Reporter()
        reporter.report("syntax", Position(error.source, error.line, error.column), error.message)
        return select(reporter.results(), level, ignore)


def to_text(source, **arguments):
    """Parse a source and render it as continuous text."""
    return parse(source, **arguments).text()


def to_pages(source, **arguments):
    """Parse a source and render it as pages."""
    return parse(source, **arguments).pages()


def to_html(source, *, standalone=False, **arguments):
    """Parse a source and render it as HTML."""
    return parse(source, **arguments).html(standalone)
