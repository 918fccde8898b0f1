"""Typographer's quotes, dashes and ellipses."""

import re

from .nodes import NBSP, walk_blocks
from .settings import check_option

APOSTROPHE = "’"
_QUOTES = {
    "english": {'"': ("“", "”"), "'": ("‘", "’")},
    "german": {'"': ("„", "“"), "'": ("‚", "‘")},
    "french": {'"': ("«" + NBSP, NBSP + "»"), "'": ("‹", "›")},
}
_SIGNS = {"---": "—", "--": "–", "...": "…", "(c)": "©", "(r)": "®", "(tm)": "™"}
_SIGN = re.compile(r"---|--|\.\.\.|(?<!\w)\([cr]\)|\(tm\)")
_DECADE = re.compile(r"\d\ds\b")
_BEFORE_OPENING = "([{—–/"
_OPAQUE = ("code", "reference", "citation")


class _Educator:
    """Converts the pieces of one run of text, remembering what came before each."""

    def __init__(self, quotes):
        self._pairs = _QUOTES[quotes]
        self._may_open = True
        self._open_singles = 0

    def convert(self, text):
        text = _SIGN.sub(lambda match: _SIGNS[match.group()], text)
        result = []
        for index, char in enumerate(text):
            if char == '"':
                result.append(self._double())
            elif char == "'":
                result.append(self._single(text[index + 1 :]))
            else:
                result.append(char)
                self.passed(char)
        return "".join(result)

    def passed(self, char):
        self._may_open = char.isspace() or char in _BEFORE_OPENING

    def _double(self):
        opening, closing = self._pairs['"']
        return opening if self._may_open else closing

    def _single(self, following):
        opening, closing = self._pairs["'"]
        if self._may_open and not _DECADE.match(following):
            self._open_singles += 1
            return opening
        if following[:1].isalnum() or not self._open_singles:
            return APOSTROPHE
        self._open_singles -= 1
        return closing


def smarten(text, quotes="english"):
    """Replace typewriter punctuation; `quotes` is "english", "german" or "french"."""
    return _Educator(check_option("quotes", quotes)).convert(text)


def _educate(inlines, educator, quotes):
    for node in inlines:
        if node.kind == "footnote":
            _educate(node.children, _Educator(quotes), quotes)
        elif node.kind == "linebreak":
            educator.passed(" ")
        elif node.kind in _OPAQUE or (node.kind == "link" and not node.children):
            educator.passed("x")
        elif node.kind != "text":
            _educate(node.children, educator, quotes)
        elif node.literal:
            educator.passed(node.value)
        else:
            node.value = educator.convert(node.value)


def smarten_blocks(blocks, quotes):
    """Convert the punctuation of a whole tree in place."""
    for block in walk_blocks(blocks):
        _educate(block.children, _Educator(quotes), quotes)
