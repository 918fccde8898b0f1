"""A document processor with its own markup and plain, paged and HTML output."""

from .diagnostics import Diagnostic
from .document import Document, lint, parse, preprocess, to_html, to_pages, to_text
from .errors import BibliographyError, LayoutError, MarkupError, SettingsError, TypesetterError
from .layout.breaking import wrap
from .layout.hyphenation import Hyphenator
from .layout.measure import display_width
from .numerals import format_number
from .punctuation import smarten
from .references import format_reference

__all__ = [
    "BibliographyError",
    "Diagnostic",
    "Document",
    "Hyphenator",
    "LayoutError",
    "MarkupError",
    "SettingsError",
    "TypesetterError",
    "display_width",
    "format_number",
    "format_reference",
    "lint",
    "parse",
    "preprocess",
    "smarten",
    "to_html",
    "to_pages",
    "to_text",
    "wrap",
]
