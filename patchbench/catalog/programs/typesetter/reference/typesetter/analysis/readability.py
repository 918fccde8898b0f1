"""How hard a document is to read, and what it is about."""

from fractions import Fraction

from ..structure.access import model_of, rounded, whole
from ..structure.passages import PROSE, locate
from ..structure.sections import build_tree
from .words import is_content, sentences, syllables, tokens

HARD_SYLLABLES = 3


class Tally:
    """The counts from which the scores of some sentences are worked out."""

    def __init__(self, texts):
        words = [token for text in texts for token in tokens(text)]
        counts = [syllables(word.text) for word in words]
        self.sentences = len(texts)
        self.words = len(words)
        self.distinct = len({word.key for word in words})
        self.syllables = sum(counts)
        self.hard = sum(count >= HARD_SYLLABLES for count in counts)

    def _per_sentence(self):
        return Fraction(self.words, self.sentences)

    def _per_word(self, count):
        return Fraction(count, self.words)

    def ease(self):
        """The Flesch reading ease."""
        length = 1015 * self._per_sentence()
        return rounded(206835 - length - 84600 * self._per_word(self.syllables), 1000)

    def grade(self):
        """The Flesch-Kincaid grade."""
        score = 39 * self._per_sentence() + 1180 * self._per_word(self.syllables) - 1559
        return rounded(max(score, 0), 100)

    def fog(self):
        """The Gunning fog index."""
        return rounded(4 * (self._per_sentence() + 100 * self._per_word(self.hard)), 10)


def prose_sentences(model, section=None):
    """(passage, sentence) for each sentence of the running text."""
    found = locate(model, PROSE, section)
    return [(located, sentence) for located in found for sentence in sentences(located.text)]


def _tally(model, section):
    return Tally([sentence for _, sentence in prose_sentences(model, section)])


def statistics(document, section=None):
    """Counts for the running text."""
    tally = _tally(model_of(document), section)
    return {
        "sentences": tally.sentences,
        "words": tally.words,
        "distinct": tally.distinct,
        "syllables": tally.syllables,
        "sentence_length": rounded(tally.words, tally.sentences),
    }


def readability(document, section=None):
    """Readability scores for the running text."""
    tally = _tally(model_of(document), section)
    if not tally.words:
        return None
    return {"ease": tally.ease(), "grade": tally.grade(), "fog": tally.fog()}


def reading_time(document, section=None, speed=200):
    """The minutes that it takes to read a document."""
    found = locate(model_of(document), section=section)
    effort = sum(len(tokens(each.text)) * (2 if each.kind == "verbatim" else 1) for each in found)
    return -(-effort // whole("speed", speed, 1))


def hardest_sections(document, limit=3):
    """The sections that are least easy to read."""
    model = model_of(document)
    scores = []
    for section in build_tree(model.blocks).children:
        tally = _tally(model, section.anchor)
        if tally.words:
            scores.append((section.anchor, tally.ease()))
    return sorted(scores, key=lambda pair: pair[1])[: whole("limit", limit, 1)]


def _spellings(texts):
    groups = {}
    for text in texts:
        for token in filter(is_content, tokens(text)):
            groups.setdefault(token.stem, []).append(token.text.lower())
    return groups


def keywords(document, limit=10, section=None):
    """The words that a document uses most."""
    found = locate(model_of(document), ("title", "heading") + PROSE, section)
    groups = _spellings(each.text for each in found).values()
    ranked = [(max(forms, key=forms.count), len(forms)) for forms in groups]
    return sorted(ranked, key=lambda pair: (-pair[1], pair[0]))[: whole("limit", limit, 1)]


def summarize(document, count=3):
    """The sentences that say most about a document's subject."""
    pairs = prose_sentences(model_of(document))
    texts = [sentence for located, sentence in pairs if located.kind == "paragraph"]
    groups = _spellings(texts)
    weights = [sum(len(groups[key]) - 1 for key in _spellings([text])) for text in texts]
    best = sorted(range(len(texts)), key=lambda index: -weights[index])
    return [texts[index] for index in sorted(best[: whole("count", count, 1)])]
