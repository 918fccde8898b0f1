"""The little language in which parts of a document are picked out."""

import re

from ..errors import QueryError
from ..numbering import fold

KINDS = (
    "section paragraph list item definition quote panel figure table cell verbatim "
    "footnote link code strong emphasis reference citation"
).split()
ATTRIBUTES = ("label", "number", "text", "level", "variety", "language", "url")
_KIND = re.compile(r"[a-z]+|\*")
_TEST = re.compile(r'\[([a-z]+)(?:(!=|\^=|~=|=)(?:"([^"]*)"|([^\]"]+)))?\]')
_PLACE = re.compile(r":(first|last|[1-9][0-9]*)")
_JOINT = re.compile(r" *([>,]) *| +")


class Test:
    """A condition on one attribute."""

    def __init__(self, name, operator, wanted):
        if name not in ATTRIBUTES:
            raise QueryError(f"unknown attribute {name!r}")
        self.name = name
        self._operator = operator
        self._wanted = wanted

    def holds(self, value):
        """Whether an attribute's value, which may be None, meets the condition."""
        if self._operator == "!=":
            return value != self._wanted
        if not value:
            return False
        if self._operator == "=":
            return value == self._wanted
        if self._operator == "^=":
            return value.startswith(self._wanted)
        if self._operator == "~=":
            return fold(self._wanted) in fold(value)
        return True


class Step:
    """One move down the tree."""

    def __init__(self, kind, direct):
        if kind != "*" and kind not in KINDS:
            raise QueryError(f"unknown kind {kind!r}")
        self.kind = kind
        self.direct = direct
        self.tests = []
        self.place = None

    def accepts(self, element):
        """Whether the element is of the kind and passes the tests."""
        if self.kind not in ("*", element.kind):
            return False
        return all(test.holds(element.attribute(test.name)) for test in self.tests)

    def narrow(self, elements):
        """Those of the accepted elements that stand in the wanted place."""
        if self.place is None:
            return elements
        if self.place == "last":
            return elements[-1:]
        count = 1 if self.place == "first" else int(self.place)
        return elements[count - 1 : count]


class _Reader:
    def __init__(self, text):
        self._text = text.strip()
        self._offset = 0

    def _take(self, pattern):
        match = pattern.match(self._text, self._offset)
        if match:
            self._offset = match.end()
        return match

    def _need(self, pattern):
        match = self._take(pattern)
        if match is None:
            raise QueryError(f"cannot read the selector at column {self._offset + 1}")
        return match

    def _step(self, direct):
        step = Step(self._need(_KIND).group(), direct)
        while match := self._take(_TEST):
            name, operator, quoted, bare = match.groups()
            step.tests.append(Test(name, operator, bare if quoted is None else quoted))
        if match := self._take(_PLACE):
            step.place = match.group(1)
        return step

    def paths(self):
        paths = [[self._step(False)]]
        while self._offset < len(self._text):
            joint = self._need(_JOINT).group(1)
            if joint == ",":
                paths.append([])
            paths[-1].append(self._step(joint == ">"))
        return paths


def parse_selector(text):
    """The alternatives of a selector, each a list of steps."""
    return _Reader(text).paths()
