"""A document processor with its own markup, many outputs, and tools for writers."""

from .analysis.compare import Change, changed_pages, compare, diff_text, renumbered
from .analysis.readability import (
    hardest_sections,
    keywords,
    readability,
    reading_time,
    statistics,
    summarize,
)
from .analysis.search import Hit, SearchIndex, search
from .analysis.sequences import diff_words
from .analysis.snippets import concordance, highlight
from .analysis.style import Advice, check_style
from .analysis.words import sentences, stem, syllables
from .diagnostics import Diagnostic
from .document import Document, lint, parse, preprocess, to_html, to_pages, to_text
from .editing.draft import format_source, is_formatted
from .editing.labels import combine, label_headings, prune_labels, rename_labels
from .editing.outline import Outline
from .editing.tables import make_table
from .errors import (
    BibliographyError,
    DataError,
    EditError,
    LayoutError,
    MarkupError,
    QueryError,
    SettingsError,
    TypesetterError,
)
from .export.latex import to_latex
from .export.manpage import to_man
from .export.markdown import to_markdown
from .layout.breaking import wrap
from .layout.hyphenation import Hyphenator
from .layout.measure import display_width
from .numerals import format_number
from .publishing.columns import to_columns
from .publishing.imposition import booklet, booklet_order, n_up, pick_pages, spreads
from .publishing.merge import MailMerge
from .publishing.site import build_site, site_addresses, site_map
from .publishing.slides import Slide, frame_slides, speaker_notes, to_slides
from .punctuation import smarten
from .references import format_reference
from .structure.delimited import read_records
from .structure.links import (
    backlinks,
    broken_links,
    external_links,
    forward_references,
    link_map,
    prerequisites,
)
from .structure.passages import Passage, passages
from .structure.sections import breadcrumbs, section_text, section_tree
from .structure.selection import Match, inventory, select
from .structure.tabledata import column_total, table_csv, table_records, table_rows
from .translation.catalogue import Message, MessageCatalogue
from .translation.messages import check_translations, extract_messages, pseudo_translate, translate
from .translation.pofile import read_po, write_po

__all__ = [
    "Advice",
    "BibliographyError",
    "Change",
    "DataError",
    "Diagnostic",
    "Document",
    "EditError",
    "Hit",
    "Hyphenator",
    "LayoutError",
    "MailMerge",
    "MarkupError",
    "Match",
    "Message",
    "MessageCatalogue",
    "Outline",
    "Passage",
    "QueryError",
    "SearchIndex",
    "SettingsError",
    "Slide",
    "TypesetterError",
    "backlinks",
    "booklet",
    "booklet_order",
    "breadcrumbs",
    "broken_links",
    "build_site",
    "changed_pages",
    "check_style",
    "check_translations",
    "column_total",
    "combine",
    "compare",
    "concordance",
    "diff_text",
    "diff_words",
    "display_width",
    "external_links",
    "extract_messages",
    "format_number",
    "format_reference",
    "format_source",
    "forward_references",
    "frame_slides",
    "hardest_sections",
    "highlight",
    "inventory",
    "is_formatted",
    "keywords",
    "label_headings",
    "link_map",
    "lint",
    "make_table",
    "n_up",
    "parse",
    "passages",
    "pick_pages",
    "preprocess",
    "prerequisites",
    "prune_labels",
    "pseudo_translate",
    "read_po",
    "read_records",
    "readability",
    "reading_time",
    "rename_labels",
    "renumbered",
    "search",
    "section_text",
    "section_tree",
    "select",
    "sentences",
    "site_addresses",
    "site_map",
    "smarten",
    "speaker_notes",
    "spreads",
    "statistics",
    "stem",
    "summarize",
    "syllables",
    "table_csv",
    "table_records",
    "table_rows",
    "to_columns",
    "to_html",
    "to_latex",
    "to_man",
    "to_markdown",
    "to_pages",
    "to_slides",
    "to_text",
    "translate",
    "wrap",
    "write_po",
]
