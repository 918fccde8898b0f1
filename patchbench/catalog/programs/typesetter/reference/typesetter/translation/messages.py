"""Taking the messages out of a source, and putting translations in."""

from ..diagnostics import Reporter
from ..editing.draft import DEFAULT_WIDTH, Draft
from ..editing.inlines import inline_markup
from ..errors import DataError, MarkupError
from ..nodes import plain_text, walk, walk_blocks
from ..structure.access import one_of
from ..syntax.inline import parse_inline
from ..syntax.lines import split_lines
from .catalogue import MessageCatalogue

_ACCENTS = str.maketrans("aeiouAEIOU", "áéíóúÁÉÍÓÚ")
_ENDINGS = ".?!:"


def _has_words(block):
    return any(
        node.kind == "text" and any(char.isalpha() for char in node.value)
        for node in walk(block.children)
    )


def _translatable(draft):
    blocks = walk_blocks(draft.blocks)
    return [block for block in blocks if block.kind != "author" and _has_words(block)]


def _read(markup, reporter):
    lines = [line for line in split_lines(markup, "<translation>") if line.text]
    return parse_inline(lines, reporter)


def extract_messages(source, *, variables=None, includes=None):
    """An untranslated catalogue for a source."""
    catalogue = MessageCatalogue()
    for block in _translatable(Draft(source, variables, includes)):
        catalogue.note(inline_markup(block.children), block.position.line)
    return catalogue


def _replace(block, translation):
    children = _read(translation, Reporter())
    if block.kind != "paragraph" and any(node.kind == "linebreak" for node in walk(children)):
        raise DataError("only a paragraph can hold a forced break")
    block.children = children or block.children


def translate(source, catalogue, *, fuzzy=False, missing="keep", width=DEFAULT_WIDTH, **arguments):
    """A source in another language."""
    one_of("missing", missing, ("keep", "error"))
    if isinstance(catalogue, dict):
        catalogue = MessageCatalogue(catalogue)
    draft = Draft(source, **arguments)
    for block in _translatable(draft):
        text = inline_markup(block.children)
        translation = catalogue.get(text, fuzzy)
        if translation is not None:
            _replace(block, translation)
        elif missing == "error":
            raise DataError(f"{text!r} has no translation")
    return draft.write(width)


def pseudo_translate(source, *, width=DEFAULT_WIDTH):
    """A source whose translatable words are accented, to show what a translator would miss."""
    draft = Draft(source)
    for block in _translatable(draft):
        for node in walk(block.children):
            if node.kind == "text":
                node.value = node.value.translate(_ACCENTS)
    return draft.write(width)


def _fingerprint(inlines):
    nodes = list(walk(inlines))
    last = plain_text(inlines)[-1:]
    return {
        "references": sorted(
            label for node in nodes if node.kind == "reference" for label in node.labels
        ),
        "citations": sorted(key for node in nodes if node.kind == "citation" for key in node.keys),
        "links": sorted(node.url for node in nodes if node.kind == "link"),
        "code": sorted(node.value for node in nodes if node.kind == "code"),
        "footnotes": sum(node.kind == "footnote" for node in nodes),
        "ending": last if last in _ENDINGS else "",
    }


def _problems(message):
    reporter = Reporter()
    try:
        translated = _fingerprint(_read(message.translation, reporter))
    except MarkupError:
        return ["markup"]
    if reporter.results():
        return ["markup"]
    original = _fingerprint(_read(message.text, reporter))
    return [name for name in original if original[name] != translated[name]]


def check_translations(catalogue):
    """The ways in which translations fail to match their messages."""
    return [
        (message.text, problem)
        for message in catalogue.messages()
        if message.translation
        for problem in _problems(message)
    ]
