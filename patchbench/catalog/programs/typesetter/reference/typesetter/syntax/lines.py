"""Source lines that remember where they came from, and the directives written on them."""

import re

from ..diagnostics import Position
from ..errors import MarkupError

TAB_SIZE = 4
FENCE = "```"
LABEL = r"[A-Za-z][\w.-]*"
_DIRECTIVE = re.compile(r" *@([a-z]+)(?: +|$)")
_ARGUMENT = re.compile(r'(?:([a-z_]+)=)?(?:"((?:[^"\\]|\\.)*)"|([^\s"]+))(?: +|$)')
_TRAILING_LABEL = re.compile(r" +\{#(" + LABEL + r")\}$")
_RESERVED = re.compile("[\U000f0000-\U0010ffff]")


class Line:
    """Text and the position of its first character. `shift` deepens included headings."""

    def __init__(self, text, position, shift=0):
        self.text = text
        self.position = position
        self.shift = shift

    @property
    def indent(self):
        """The number of leading spaces."""
        return len(self.text) - len(self.text.lstrip(" "))

    def drop(self, count):
        """The line without its first `count` characters."""
        return Line(self.text[count:], self.position.shifted(count), self.shift)

    def stripped(self):
        """The line without spaces at either end."""
        rest = self.drop(self.indent)
        return rest.replaced(rest.text.rstrip(" "))

    def replaced(self, text):
        """Other text at the same place."""
        return Line(text, self.position, self.shift)

    def error(self, message):
        """An error that points at the first visible character."""
        return MarkupError(message, self.position.shifted(self.indent))


def clean(text):
    """Expand tabs, trim the end, and replace the code points that layout keeps for itself."""
    return _RESERVED.sub("\ufffd", text.expandtabs(TAB_SIZE).rstrip(" "))


def split_lines(text, source, shift=0):
    """Cut a source into numbered lines."""
    rows = re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff"))
    if not rows[-1]:
        rows.pop()
    return [
        Line(clean(row), Position(source, number, 1), shift) for number, row in enumerate(rows, 1)
    ]


def is_fence(line):
    """Whether the line opens or closes a verbatim block."""
    return line.text.lstrip(" ").startswith(FENCE)


def directive_of(line):
    """The directive's name and the rest of its line; the name is None for other lines."""
    match = _DIRECTIVE.match(line.text)
    if match is None:
        return None, line
    return match.group(1), line.drop(match.end())


def split_label(line):
    """Take a trailing `{#label}` off a line."""
    match = _TRAILING_LABEL.search(line.text)
    if match is None:
        return line, None
    return line.replaced(line.text[: match.start()]), match.group(1)


class Cursor:
    """Reads a list of lines from first to last."""

    def __init__(self, lines):
        self._lines = lines
        self._index = 0

    def peek(self):
        """The next line, or None at the end."""
        return self._lines[self._index] if self._index < len(self._lines) else None

    def take(self):
        """Return the next line and move past it."""
        self._index += 1
        return self._lines[self._index - 1]

    def take_while(self, accept):
        """Take lines for as long as `accept` holds for them."""
        taken = []
        while self.peek() is not None and accept(self.peek()):
            taken.append(self.take())
        return taken

    def next_filled(self):
        """The next line that is not blank, without moving."""
        for index in range(self._index, len(self._lines)):
            if self._lines[index].text:
                return self._lines[index]
        return None

    def take_fenced(self, opener):
        """Take the rest of a verbatim block, its closing fence included."""
        body = self.take_while(lambda line: not is_fence(line))
        if self.peek() is None:
            raise opener.error("verbatim block is never closed")
        return body + [self.take()]

    def take_body(self, opener, openers, closer):
        """Take the lines before the matching `closer` directive, and move past it."""
        body = []
        depth = 1
        while self.peek() is not None:
            line = self.take()
            name, _ = directive_of(line)
            if name in openers:
                depth += 1
            elif name == closer:
                depth -= 1
                if depth == 0:
                    return body
            body.append(line)
            if is_fence(line):
                body.extend(self.take_fenced(line))
        raise opener.error(f"missing @{closer}")


class Arguments:
    """A directive's one unnamed value, `subject`, and its `name=value` pairs."""

    def __init__(self, line, rest, names, subject=False):
        self._line = line
        self._values = {}
        self.subject = None
        for name, value in _scan_arguments(line, rest):
            if name is None:
                if not subject or self.subject is not None:
                    raise line.error(f"unexpected argument {value.text!r}")
                self.subject = value
            elif name not in names or name in self._values:
                raise line.error(f"unexpected argument {name!r}")
            else:
                self._values[name] = value.text

    def text(self, name, default=None):
        """The value as it was written."""
        return self._values.get(name, default)

    def choice(self, name, choices, default):
        """A value that must be one of `choices`."""
        if name not in self._values:
            return default
        if self._values[name] not in choices:
            raise self._line.error(f"{name} must be one of {', '.join(choices)}")
        return self._values[name]

    def number(self, name, default, minimum):
        """A whole number that is at least `minimum`."""
        if name not in self._values:
            return default
        text = self._values[name]
        if not text.isdecimal() or int(text) < minimum:
            raise self._line.error(f"{name} must be a whole number from {minimum} up")
        return int(text)

    def label(self):
        """The `label` argument, if there is one."""
        label = self.text("label")
        if label is not None and not re.fullmatch(LABEL, label):
            raise self._line.error(f"{label!r} is not a valid label")
        return label


def _scan_arguments(line, rest):
    offset = 0
    while offset < len(rest.text):
        match = _ARGUMENT.match(rest.text, offset)
        if match is None:
            raise line.error("malformed arguments")
        group = 3 if match.group(2) is None else 2
        text = match.group(group).replace('\\"', '"')
        yield match.group(1), rest.drop(match.start(group)).replaced(text)
        offset = match.end()
