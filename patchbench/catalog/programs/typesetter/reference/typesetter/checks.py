"""Advice about a document that is valid but could be better."""

import re

from .layout.measure import display_width
from .nodes import plain_text, walk, walk_blocks

_WORD_OR_SIGN = re.compile(r"\w+(?:['’-]\w+)*|\S")
_ABBREVIATIONS = ("al", "cf", "dr", "etc", "fig", "mr", "mrs", "pp", "vs")
_TRANSPARENT = ("strong", "emphasis", "link")


def _tokens(inlines):
    """(word or sign, position) pairs; code and generated text count as one sign."""
    for node in inlines:
        if node.kind == "text":
            for match in _WORD_OR_SIGN.finditer(node.value):
                yield match.group(), node.position.shifted(match.start())
        elif node.kind in _TRANSPARENT:
            yield from _tokens(node.children)
        elif node.kind in ("code", "reference", "citation"):
            yield "#", node.position


def _ends_sentence(token, previous):
    if token in "?!":
        return True
    initial = len(previous) == 1 and previous.isalpha()
    return token == "." and not initial and previous.lower() not in _ABBREVIATIONS


def _sentences(tokens):
    """The positions of the words of each sentence."""
    words = []
    previous = ""
    for token, position in tokens:
        if token[0].isalnum():
            words.append(position)
        elif _ends_sentence(token, previous):
            yield words
            words = []
        previous = token
    yield words


def _check_repeats(tokens, reporter):
    for (previous, _), (token, position) in zip(tokens, tokens[1:], strict=False):
        if token.isalpha() and token.casefold() == previous.casefold():
            reporter.report("repeated-word", position, f"{token!r} is repeated")


def check_prose(blocks, settings, reporter):
    """Look at the words as they were typed, before their punctuation is converted."""
    for node in walk(blocks):
        if node.kind not in ("paragraph", "footnote"):
            continue
        tokens = list(_tokens(node.children))
        _check_repeats(tokens, reporter)
        for words in _sentences(tokens):
            if len(words) > settings.max_sentence:
                reporter.report("long-sentence", words[0], f"sentence of {len(words)} words")


def _check_levels(headings, reporter):
    level = 0
    for heading in headings:
        if heading.level > level + 1:
            reporter.report("heading-jump", heading.position, f"level {level + 1} is skipped")
        level = heading.level


def _check_sibling_titles(headings, reporter):
    seen = {}
    for heading in headings:
        seen = {level: titles for level, titles in seen.items() if level <= heading.level}
        siblings = seen.setdefault(heading.level, [])
        title = plain_text(heading.children).casefold()
        if title in siblings:
            reporter.report("duplicate-heading", heading.position, "this title is already in use")
        siblings.append(title)


def _check_empty_sections(blocks, reporter):
    visible = [block for block in blocks if block.kind not in ("pagebreak", "appendix")]
    for block, following in zip(visible, visible[1:] + [None], strict=False):
        if block.kind != "heading":
            continue
        if following is None or (following.kind == "heading" and following.level <= block.level):
            reporter.report("empty-section", block.position, "this section is empty")


def _check_labels(catalogue, reporter):
    used = {label for reference in catalogue.references for label in reference.labels}
    for label, node in catalogue.labels.items():
        if label not in used:
            reporter.report("unused-label", node.position, f"nothing refers to {label!r}")


def _check_redirections(model, reporter):
    known = {term.text.casefold() for term in model.index if term.depth == 0}
    for mark in model.catalogue.index_marks:
        if mark.see is not None and mark.see.casefold() not in known:
            reporter.report("dangling-see", mark.position, f"{mark.see!r} is not in the index")


def _check_bibliography(model, reporter):
    listed = any(block.kind == "bibliography" for block in model.blocks)
    if model.bibliography.works and not listed:
        position = model.catalogue.citations[0].position
        reporter.report("missing-bibliography", position, "the cited works are never listed")


def _check_block(block, settings, reporter):
    if block.kind == "list" and len(block.blocks) == 1:
        reporter.report("single-item", block.position, "this list has one item")
    if block.kind in ("verbatim", "figure"):
        for line in block.lines:
            if display_width(line.text) > settings.width:
                reporter.report("wide-verbatim", line.position, "this line is too wide")


def check_structure(model, reporter):
    """Look at the sections, labels and blocks of a resolved document."""
    _check_levels(model.catalogue.headings, reporter)
    _check_sibling_titles(model.catalogue.headings, reporter)
    _check_empty_sections(model.blocks, reporter)
    _check_labels(model.catalogue, reporter)
    _check_redirections(model, reporter)
    _check_bibliography(model, reporter)
    for block in walk_blocks(model.blocks):
        _check_block(block, model.settings, reporter)
