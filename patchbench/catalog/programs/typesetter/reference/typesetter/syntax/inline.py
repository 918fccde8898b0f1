"""Markup inside a block: styles, code, escapes and bracketed commands."""

import re

from .. import nodes
from ..errors import MarkupError

_STYLES = {"*": "strong", "_": "emphasis"}
_COMMAND = re.compile(r"\[(link|ref|num|title|page|fn|cite|citet|nocite|index|term|see):")
_PLAIN = re.compile(r".[^\\`*_\[\n]*", re.DOTALL)


def parse_inline(lines, reporter):
    """Parse consecutive source lines as one run of inline nodes."""
    parser = _InlineParser([line.stripped() for line in lines], reporter)
    return parser.parse(0, len(parser.text))


class _InlineParser:
    def __init__(self, lines, reporter):
        self.text = "\n".join(line.text for line in lines)
        self._lines = lines
        self._reporter = reporter
        self._in_footnote = False

    def parse(self, start, end):
        found = []
        while start < end:
            node, start = self._next(start, end)
            found.append(node)
        return found

    def _position(self, offset):
        row = self.text.count("\n", 0, offset)
        line_start = self.text.rfind("\n", 0, offset) + 1
        return self._lines[row].position.shifted(offset - line_start)

    def _next(self, start, end):
        char = self.text[start]
        if char == "\n":
            return nodes.Text(self._position(start), " "), start + 1
        if char == "\\" and start + 1 < end:
            return self._escape(start)
        if char == "`":
            return self._code(start, end)
        if char in _STYLES and self._opens(start, end):
            return self._styled(start, end)
        if command := _COMMAND.match(self.text, start, end):
            return self._command(command, end)
        return self._plain(start, end)

    def _plain(self, start, end):
        match = _PLAIN.match(self.text, start, end)
        value = match.group().replace("~", nodes.NBSP)
        return nodes.Text(self._position(start), value), match.end()

    def _unclosed(self, start, end):
        message = f"{self.text[start]!r} is never closed"
        self._reporter.report("unclosed-markup", self._position(start), message)
        return self._plain(start, end)

    def _escape(self, start):
        position = self._position(start)
        char = self.text[start + 1]
        if char == "\n":
            return nodes.LineBreak(position), start + 2
        if char.isalnum():
            return nodes.Text(position, "\\"), start + 1
        value = nodes.SOFT_HYPHEN if char == "/" else char
        return nodes.Text(position, value, literal=True), start + 2

    def _code(self, start, end):
        close = self.text.find("`", start + 1, end)
        if close < 0:
            return self._unclosed(start, end)
        value = self.text[start + 1 : close].replace("\n", " ")
        return nodes.Code(self._position(start), value), close + 1

    def _significant(self, start, end):
        """Offsets of the characters that are neither escaped nor inside code."""
        while start < end:
            char = self.text[start]
            if char == "\\":
                start += 2
            elif char == "`":
                start = max(self.text.find("`", start + 1, end), start) + 1
            else:
                yield start
                start += 1

    def _outside_brackets(self, start, end):
        depth = 0
        for offset in self._significant(start, end):
            char = self.text[offset]
            if depth == 0:
                yield offset
            if char == "[":
                depth += 1
            elif char == "]" and depth:
                depth -= 1

    def _find(self, char, start, end):
        for offset in self._outside_brackets(start, end):
            if self.text[offset] == char:
                return offset
        return None

    def _opens(self, offset, end):
        if offset + 1 >= end or self.text[offset + 1].isspace():
            return False
        return offset == 0 or not self.text[offset - 1].isalnum()

    def _closes(self, offset):
        after = self.text[offset + 1 : offset + 2]
        return not self.text[offset - 1].isspace() and not after.isalnum()

    def _styled(self, start, end):
        sign = self.text[start]
        for offset in self._outside_brackets(start + 1, end):
            if offset > start + 1 and self.text[offset] == sign and self._closes(offset):
                children = self.parse(start + 1, offset)
                return nodes.Styled(self._position(start), _STYLES[sign], children), offset + 1
        return self._unclosed(start, end)

    def _command(self, match, end):
        close = self._find("]", match.end(), end)
        if close is None:
            return self._unclosed(match.start(), end)
        name = match.group(1)
        position = self._position(match.start())
        if not self._raw(match.end(), close):
            raise MarkupError(f"[{name}:] is empty", position)
        return self._build(name, position, match.end(), close), close + 1

    def _build(self, name, position, start, end):
        if name == "fn":
            return self._footnote(position, start, end)
        bar = self._find("|", start, end)
        subject = self._raw(start, end if bar is None else bar)
        extra_start = end if bar is None else bar + 1
        if name == "link":
            return nodes.Link(position, subject, self._trimmed(extra_start, end))
        extra = self._raw(extra_start, end)
        if name in ("cite", "citet", "nocite"):
            locator = extra.replace("~", nodes.NBSP)
            return nodes.Citation(position, name, _split(subject, ",", position), locator)
        if name in ("index", "term", "see"):
            return _index_mark(name, position, subject, extra)
        return _reference(name, position, subject)

    def _raw(self, start, end):
        return " ".join(self.text[start:end].split())

    def _trimmed(self, start, end):
        inner = self.text[start:end]
        leading = len(inner) - len(inner.lstrip())
        return self.parse(start + leading, start + len(inner.rstrip()))

    def _footnote(self, position, start, end):
        if self._in_footnote:
            raise MarkupError("a footnote cannot contain a footnote", position)
        self._in_footnote = True
        children = self._trimmed(start, end)
        self._in_footnote = False
        return nodes.Footnote(position, children)


def _split(text, separator, position):
    parts = [part.strip() for part in text.split(separator)]
    if not all(parts):
        raise MarkupError("a name is missing", position)
    return parts


def _reference(form, position, subject):
    labels = _split(subject, ",", position)
    if form in ("title", "page") and len(labels) > 1:
        raise MarkupError(f"[{form}:] takes one label", position)
    return nodes.Reference(position, form, labels)


def _index_mark(name, position, subject, extra):
    path = tuple(_split(subject, "!", position))
    if len(path) > 3:
        raise MarkupError("an index entry has at most three levels", position)
    if name == "see":
        if not extra:
            raise MarkupError("[see:] needs a term to point to", position)
        return nodes.IndexMark(position, path, see=extra)
    mark = nodes.IndexMark(position, path)
    if name == "index":
        return mark
    return nodes.Styled(position, "emphasis", [mark, nodes.Text(position, extra or path[-1])])
