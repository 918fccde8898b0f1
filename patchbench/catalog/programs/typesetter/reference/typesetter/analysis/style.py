"""Advice on wording, beyond the diagnostics that every document gets."""

import re
from collections import namedtuple

from ..errors import SettingsError
from ..structure.access import model_of, one_of, whole
from ..structure.passages import PROSE, locate
from .words import STOP_WORDS, occurrences, sentences, tokens

_BE = ("is", "are", "was", "were", "be", "been", "being")
_PARTICIPLES = ("built", "done", "found", "given", "known", "made", "seen", "shown", "written")
_FILLERS = ("actually", "basically", "obviously", "quite", "really", "simply", "very")
_WORDY = {"in order to": "to", "prior to": "before", "a number of": "some", "utilize": "use"}
OPENING_RUN = 3


class Advice(namedtuple("Advice", "line rule text suggestion")):
    """A place where the wording could be better."""


def _keys(text):
    return [token.key for token in tokens(text)]


def _is_participle(word):
    return word in _PARTICIPLES or (len(word) > 4 and word.endswith("ed"))


class _Checker:
    def __init__(self, replacements, max_paragraph, headings):
        self._replacements = _WORDY | replacements
        self._max_paragraph = max_paragraph
        self._headings = headings
        self._acronyms = set()

    def passive(self, text):
        for sentence in sentences(text):
            words = tokens(sentence)
            for index, word in enumerate(words):
                following = words[index + 1 : index + 3]
                if following and following[0].key.endswith("ly"):
                    following = following[1:]
                if word.key in _BE and following and _is_participle(following[0].key):
                    yield sentence[word.start : following[0].end], None

    def filler(self, text):
        return [(word.text, "") for word in tokens(text) if word.key in _FILLERS]

    def wordy(self, text):
        words = tokens(text)
        found = []
        for phrase, better in self._replacements.items():
            wanted = _keys(phrase)
            for index in occurrences(_keys(text), wanted):
                found.append((words[index].start, words[index + len(wanted) - 1].end, better))
        for start, end, better in sorted(found):
            yield text[start:end], _raised(better) if text[start].isupper() else better

    def opening(self, text):
        previous = None
        run = 0
        for sentence in sentences(text):
            first = tokens(sentence)[0]
            run = run + 1 if first.key == previous else 1
            previous = first.key
            if run == OPENING_RUN:
                yield first.text, None

    def length(self, text):
        words = tokens(text)
        if len(words) > self._max_paragraph:
            yield words[self._max_paragraph].text, None

    def acronym(self, text):
        for match in re.finditer(r"(\(?)\b([A-Z]{3,5})s?\b(\)?)", text):
            opening, letters, closing = match.groups()
            if letters not in self._acronyms and not (opening and closing):
                yield letters, None
            self._acronyms.add(letters)

    def heading(self, text):
        better = text.removesuffix(".")
        for index, word in enumerate(tokens(better)):
            if word.text[1:] == word.text[1:].lower():
                raised = index == 0 or (self._headings == "title" and word.key not in STOP_WORDS)
                form = _raised(word.text) if raised else word.text.lower()
                text_after = better[word.end :]
                better = better[: word.start] + form + text_after
        if better != text:
            yield text, better


def _raised(text):
    return text[:1].upper() + text[1:]


_RULES = {
    "passive": PROSE,
    "filler": PROSE,
    "wordy": PROSE,
    "opening": PROSE,
    "length": PROSE,
    "acronym": PROSE,
    "heading": ("heading",),
}


def check_style(document, *, ignore=(), replacements=None, max_paragraph=150, headings="sentence"):
    """Advice on the wording of a document."""
    for rule in ignore:
        one_of("rule", rule, _RULES)
    if not all(tokens(phrase) for phrase in replacements or {}):
        raise SettingsError("a phrase needs a word")
    checker = _Checker(
        replacements or {},
        whole("max_paragraph", max_paragraph, 1),
        one_of("headings", headings, ("sentence", "title")),
    )
    return [
        Advice(located.node.position.line, rule, text, suggestion)
        for located in locate(model_of(document))
        for rule, kinds in _RULES.items()
        if rule not in ignore and located.kind in kinds
        for text, suggestion in getattr(checker, rule)(located.text)
    ]
