"""Catalogues as text that translators' tools can read."""

import re

from ..errors import DataError
from ..structure.access import parted
from .catalogue import MessageCatalogue

_STRING = re.compile(r'"((?:[^"\\]|\\.)*)"')
_KEYWORD = re.compile(r"(msgid|msgstr) +(.*)")
_ESCAPES = {"n": "\n", "t": "\t", '"': '"', "\\": "\\"}


def _quote(text):
    escaped = {char: "\\" + letter for letter, char in _ESCAPES.items()}
    return '"' + "".join(escaped.get(char, char) for char in text) + '"'


def _entry_lines(message):
    lines = []
    if message.lines:
        lines.append("#: " + " ".join(str(line) for line in message.lines))
    if message.fuzzy:
        lines.append("#, fuzzy")
    return lines + [f"msgid {_quote(message.text)}", f"msgstr {_quote(message.translation)}"]


def write_po(catalogue):
    """A catalogue as text."""
    return "\n".join(parted(_entry_lines(message) for message in catalogue.messages()))


def _unescape(match):
    if match.group(1) not in _ESCAPES:
        raise DataError(f"unknown escape {match.group()!r}")
    return _ESCAPES[match.group(1)]


def _unquote(text):
    match = _STRING.fullmatch(text)
    if match is None:
        raise DataError(f"expected a quoted string, not {text!r}")
    return re.sub(r"\\(.)", _unescape, match.group(1))


class _Entry:
    def __init__(self):
        self.fields = {}
        self._lines = []
        self._fuzzy = False

    def comment(self, line):
        if line.startswith("#:"):
            self._lines.extend(int(word) for word in line[2:].split() if word.isdecimal())
        elif line.startswith("#,") and "fuzzy" in line[2:].replace(",", " ").split():
            self._fuzzy = True

    def start(self, keyword, text):
        expected = "msgstr" if self.fields else "msgid"
        if keyword != expected or keyword in self.fields:
            raise DataError(f"unexpected {keyword}")
        self.fields[keyword] = text

    def extend(self, text):
        if not self.fields:
            raise DataError("a string belongs to nothing")
        self.fields[list(self.fields)[-1]] += text

    def store(self, catalogue):
        if "msgstr" not in self.fields:
            raise DataError("a msgid has no msgstr")
        text = self.fields["msgid"]
        if any(message.text == text for message in catalogue.messages()):
            raise DataError(f"{text!r} is listed twice")
        if text:
            catalogue.set(text, self.fields["msgstr"], self._fuzzy)
            for line in self._lines:
                catalogue.note(text, line)


def _entries(text):
    entries = [_Entry()]
    for line in filter(None, (row.strip() for row in text.split("\n"))):
        if "msgstr" in entries[-1].fields and line.startswith(("#", "msgid")):
            entries.append(_Entry())
        if line.startswith("#"):
            entries[-1].comment(line)
        elif match := _KEYWORD.fullmatch(line):
            entries[-1].start(match.group(1), _unquote(match.group(2)))
        else:
            entries[-1].extend(_unquote(line))
    return [entry for entry in entries if entry.fields]


def read_po(text):
    """The catalogue that a text describes."""
    catalogue = MessageCatalogue()
    for entry in _entries(text):
        entry.store(catalogue)
    return catalogue
