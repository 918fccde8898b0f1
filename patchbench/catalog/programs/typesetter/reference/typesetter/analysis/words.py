"""Words, their stems and syllables, and sentences."""

import re

from ..numbering import fold

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
_STOP = re.compile(r"[.?!]+[\"'”’»)\]]*(?= |$)")
_ABBREVIATIONS = ("al", "cf", "dr", "etc", "fig", "mr", "mrs", "pp", "vs")
_VOWELS = re.compile("[aeiouy]+")
_SILENT = re.compile(r"[^aeiouy]e$|[^aeiouytd]ed$|[^aeiouyscxzgh]es$")
_SOUNDED = re.compile(r"[^aeiouyl]le[sd]?$")
STOP_WORDS = tuple(
    "a an and are as at be by for in is it of on or that the this to was with".split()
)
MIN_STEM = 3


class Token:
    """A word and its place in a text."""

    def __init__(self, match):
        self.text = match.group()
        self.start, self.end = match.span()
        self.key = fold(self.text).replace("’", "'")

    @property
    def stem(self):
        """The form under which the word is searched for."""
        return stem(self.key)


def tokens(text):
    """The words of a text."""
    return [Token(match) for match in _WORD.finditer(text)]


def _without(word, ending, replacement=""):
    if word.endswith(ending) and len(word) - len(ending) + len(replacement) >= MIN_STEM:
        return word[: -len(ending)] + replacement
    return None


def _singular(word):
    if word.endswith(("ss", "us", "is")):
        return word
    return _without(word, "ies", "y") or _without(word, "s") or word


def _uninflected(word):
    base = _without(word, "ied", "y") or _without(word, "ing") or _without(word, "ed")
    if base is None or not _VOWELS.search(base):
        return _without(word, "e") or word
    if base[-1] == base[-2] and base[-1] in "bgmnprt":
        return base[:-1]
    return base


def stem(word):
    """An English word without its inflection."""
    word = fold(word).replace("’", "'").removesuffix("'s")
    return _uninflected(_singular(word))


def syllables(word):
    """An estimate of the syllables in an English word."""
    word = fold(word)
    count = len(_VOWELS.findall(word))
    if _SILENT.search(word) and not _SOUNDED.search(word):
        count -= 1
    return max(count, 1)


def _ends_sentence(text, stop):
    if stop.group() != ".":
        return True
    before = re.search(r"[^\W_]*$", text[: stop.start()]).group().lower()
    is_initial = len(before) == 1 and before.isalpha()
    return not is_initial and before not in _ABBREVIATIONS


def sentences(text):
    """The sentences of a text."""
    text = " ".join(text.split())
    found = []
    start = 0
    for stop in _STOP.finditer(text):
        if _ends_sentence(text, stop):
            found.append(text[start : stop.end()])
            start = stop.end()
    found.append(text[start:])
    return [sentence.strip(" ") for sentence in found if _WORD.search(sentence)]


def occurrences(keys, phrase):
    """The indexes at which a phrase starts in a list of words."""
    size = len(phrase)
    return [index for index in range(len(keys)) if keys[index : index + size] == phrase]


def is_content(token):
    """Whether a word says something about a text's subject."""
    return token.key not in STOP_WORDS and not token.key.isdecimal()
