"""Finding the places where a word may be divided."""

import re

from ..errors import SettingsError
from ..numbering import fold

_VOWELS = ("a", "e", "i", "o", "u", "y")
_INSEPARABLE = "ch ph sh th wh bl br cl cr dr fl fr gl gr pl pr tr".split()
_SUFFIXES = ("ment", "ness", "less", "ful", "tion", "sion")
_PATTERN = re.compile(r"\.?(?:\d?[^\W\d_])+\d?\.?")


def _read_pattern(pattern):
    if not _PATTERN.fullmatch(pattern):
        raise SettingsError(f"{pattern!r} is not a hyphenation pattern")
    letters = ""
    scores = {}
    for char in pattern.lower():
        if char.isdigit():
            scores[len(letters)] = int(char)
        else:
            letters += char
    return letters, scores


def _read_exception(entry):
    parts = entry.lower().split("-")
    if not all(part.isalpha() for part in parts):
        raise SettingsError(f"{entry!r} is not a hyphenated word")
    points = []
    offset = 0
    for part in parts[:-1]:
        offset += len(part)
        points.append(offset)
    return "".join(parts), points


def _is_vowel(char):
    return fold(char) in _VOWELS


def _cluster_point(word, start, end):
    """Where to divide the consonants word[start:end], which lie between two vowels."""
    cluster = word[start:end]
    if cluster.endswith(("x", "ck")):
        return end
    return end - 2 if cluster[-2:] in _INSEPARABLE else end - 1


def _syllable_points(word):
    vowels = [index for index, char in enumerate(word) if _is_vowel(char)]
    if word.endswith(("e", "es", "ed")):
        vowels.pop()
    points = []
    for before, after in zip(vowels, vowels[1:], strict=False):
        if after - before > 1:
            points.append(_cluster_point(word, before + 1, after))
    return points


def _rule_points(word):
    for suffix in _SUFFIXES:
        stem = word.removesuffix(suffix)
        if stem != word and any(_is_vowel(char) for char in stem):
            return _rule_points(stem) + [len(stem)]
    return _syllable_points(word)


class Hyphenator:
    """Divides words.

    `exceptions` are words written with their hyphens. `patterns`, when given, replace the
    built-in rules. At least `left` letters stay before a break and `right` after it.
    """

    def __init__(self, exceptions=(), patterns=(), left=2, right=3):
        if left < 1 or right < 1:
            raise SettingsError("left and right must be at least 1")
        self._exceptions = dict(_read_exception(entry) for entry in exceptions)
        self._patterns = [_read_pattern(pattern) for pattern in patterns]
        self._left = left
        self._right = right

    def points(self, word):
        """The offsets at which the word may be divided, in order."""
        lower = word.lower()
        if lower in self._exceptions:
            return list(self._exceptions[lower])
        if not word.isalpha() or word[1:] != lower[1:]:
            return []
        found = self._pattern_points(lower) if self._patterns else _rule_points(lower)
        return [point for point in found if self._left <= point <= len(word) - self._right]

    def split(self, word):
        """The word in the pieces between its break points."""
        edges = [0] + self.points(word) + [len(word)]
        return [word[start:end] for start, end in zip(edges, edges[1:], strict=False)]

    def _pattern_points(self, word):
        framed = f".{word}."
        best = [0] * (len(framed) + 1)
        for letters, scores in self._patterns:
            for start in range(len(framed)):
                if framed.startswith(letters, start):
                    for offset, score in scores.items():
                        best[start + offset] = max(best[start + offset], score)
        return [index - 1 for index, score in enumerate(best) if score % 2]
