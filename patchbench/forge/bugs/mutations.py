"""A bug as a value, a seeded order for many of them, and planting them in the sources."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from patchbench.forge.bugs.scope import Splice
from patchbench.tasks.task import digest


@dataclass(frozen=True)
class Mutation:
    """One bug: an edit inside one function, and for a few kinds some edits in others."""

    path: str
    function: str  # the qualified name of the outermost function
    kind: str
    line: int
    edit: Splice
    others: tuple["Mutation", ...] = ()
    request: str = ""  # what to tell the agent, where a feature was taken out

    @property
    def place(self) -> str:
        """The function, as coverage names it."""
        return f"{self.path}::{self.function}"

    @property
    def parts(self) -> tuple["Mutation", ...]:
        return (self, *self.others)

    @cached_property
    def places(self) -> frozenset[str]:
        return frozenset(part.place for part in self.parts)

    @cached_property
    def key(self) -> str:
        edits = ((m.path, m.edit.start, m.edit.end, m.edit.text) for m in self.parts)
        return digest(*(field for edit in edits for field in edit))[:16]

    def touches(self, other: "Mutation") -> bool:
        """Whether an edit of one overlaps or adjoins an edit of the other."""
        return any(
            a.path == b.path and a.edit.start <= b.edit.end and b.edit.start <= a.edit.end
            for a in self.parts
            for b in other.parts
        )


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
    parts = (part for mutation in mutations for part in mutation.parts)
    for part in sorted(parts, key=lambda part: part.edit, reverse=True):
        bug[part.path] = part.edit.applied(bug.get(part.path, reference[part.path]))
    return dict(sorted(bug.items()))
