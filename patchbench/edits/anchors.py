"""Where in a file the name after `@@` points: `@@ def gross(price):`, `@@ class A:`, `@@ A.f`."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence

from patchbench.edits.text import BoundedSearch, indent_of

DEFINITION = re.compile(r"[ \t]*+(?:async def|def|class) (\w++)")
DOTTED_NAME = re.compile(r"(?:(?:in|function|method) )?([\w.]++)(?:\(.*)?:?")

# The index of the line that is named, and that of the next definition outside it.
Region = tuple[int, int]


class Outline:
    def __init__(self, lines: Sequence[str]) -> None:
        self._size = len(lines)
        self._by_name: defaultdict[str, list[int]] = defaultdict(list)
        self._by_text: defaultdict[str, list[int]] = defaultdict(list)
        self._ends: dict[int, int] = {}
        around: list[int] = []
        for at, line in enumerate(lines):
            self._by_text[line.strip()].append(at)
            if defined := DEFINITION.match(line):
                while around and indent_of(lines[around[-1]]) >= indent_of(line):
                    self._ends[around.pop()] = at
                around.append(at)
                self._ends[at] = self._size
                self._by_name[defined[1]].append(at)
        self._starts = [*self._ends, self._size]

    def regions(self, anchors: Sequence[str], finder: BoundedSearch) -> tuple[list[Region], bool]:
        """What the anchors name, each inside the one before, and whether those are definitions.

        An anchor that names nothing in the file, such as a remark, is passed over.
        """
        regions: list[Region] = []
        for starts in (starts for anchor in anchors for starts in self._starts_of(anchor)):
            finder.spend(100 * len(starts) * max(1, len(regions)))
            inside = [at for at in starts if any(low < at < high for low, high in regions)]
            regions = [(at, self._end(at)) for at in inside or starts] or regions
        return regions, all(low in self._ends for low, _ in regions)

    def _starts_of(self, anchor: str) -> list[list[int]]:
        if exact := self._by_text.get(anchor):
            return [exact]
        named = DEFINITION.match(anchor) or DOTTED_NAME.fullmatch(anchor)
        return [self._by_name.get(name, []) for name in named[1].split(".")] if named else []

    def _end(self, at: int) -> int:
        return self._ends.get(at) or self._starts[bisect_right(self._starts, at)]
