"""Lists the bugs that could be planted in a file, puts them in a seeded order, and plants them."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import libcst as cst

from patchbench.forge.bugs.kinds import KINDS
from patchbench.forge.bugs.scope import ParsedFile, Splice
from patchbench.tasks.task import digest

_USUAL_WIDTHS = (79, 88, 100, 120)


@dataclass(frozen=True, slots=True)
class Mutation:
    """One bug: an edit inside one function."""

    path: str
    function: str  # the qualified name of the outermost function
    kind: str
    line: int
    edit: Splice

    @property
    def place(self) -> str:
        """The function, as coverage names it."""
        return f"{self.path}::{self.function}"

    @property
    def key(self) -> str:
        return digest(self.path, self.edit.start, self.edit.end, self.edit.text)[:16]


def find_mutations(path: str, text: str) -> Iterator[Mutation]:
    """Every distinct mutation of a file; none if LibCST cannot reproduce the file exactly."""
    try:
        source = ParsedFile(text)
    except (cst.ParserSyntaxError, RecursionError):
        return
    if source.module.code != text or "\r" in text:
        return
    longest = max(map(len, text.split("\n")))
    widths = [width for width in _USUAL_WIDTHS if width >= min(longest, _USUAL_WIDTHS[-1])]
    seen = set()
    for scope in source.scopes():
        for node in scope.nodes:
            for kind in KINDS:
                for edit in kind(node, scope):
                    changes = text[edit.start : edit.end] != edit.text
                    if changes and edit not in seen and _fits(text, edit, widths[0]):
                        seen.add(edit)
                        line = text.count("\n", 0, edit.start) + 1
                        yield Mutation(path, scope.name, kind.__name__, line, edit)


def _fits(text: str, edit: Splice, width: int) -> bool:
    """A line that outgrows the project's width would stand out."""
    before = text[text.rfind("\n", 0, edit.start) + 1 : edit.start]
    after = text[edit.end :].partition("\n")[0]
    grows = len(edit.text) > edit.end - edit.start
    return not grows or max(map(len, (before + edit.text + after).split("\n"))) <= width


def shuffled(mutations: Sequence[Mutation], seed: int) -> list[Mutation]:
    """A seeded order in which rare kinds and short functions are not drowned by the rest."""
    kinds = Counter(mutation.kind for mutation in mutations)
    places = Counter(mutation.place for mutation in mutations)

    def turn(mutation: Mutation) -> float:
        crowd = kinds[mutation.kind] ** 0.7 * places[mutation.place] ** 0.5
        return float(-math.log1p(-chance(seed, mutation.key)) * crowd)

    return sorted(mutations, key=turn)


def chance(*parts: object) -> float:
    """A number in [0, 1) that depends on nothing but the parts."""
    return int(digest(*parts)[:12], 16) / 16**12


def plant(reference: Mapping[str, str], mutations: Iterable[Mutation]) -> dict[str, str]:
    """The sources that the mutations change. Their edits must not overlap."""
    bug: dict[str, str] = {}
    for mutation in sorted(mutations, key=lambda mutation: mutation.edit, reverse=True):
        text, edit = bug.get(mutation.path, reference[mutation.path]), mutation.edit
        bug[mutation.path] = text[: edit.start] + edit.text + text[edit.end :]
    return dict(sorted(bug.items()))
