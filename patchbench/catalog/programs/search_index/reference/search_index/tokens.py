"""Turns text into terms."""

STOP_WORDS = frozenset(["a", "an", "and", "in", "of", "or", "the", "to"])


def _words(text):
    text = text.lower().replace("'", "")
    return "".join(char if char.isalnum() else " " for char in text).split()


def _stem(word):
    if len(word) > 4 and word.endswith("ies"):
        return word[:-3] + "y"
    if len(word) > 3 and word.endswith("s") and not word.endswith("ss"):
        return word[:-1]
    return word


def tokenize(text):
    """Return (position, stem) for each word but the stop words, which still take a position."""
    return [
        (position, _stem(word))
        for position, word in enumerate(_words(text))
        if word not in STOP_WORDS
    ]
