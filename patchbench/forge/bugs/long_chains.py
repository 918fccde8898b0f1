"""Builds the chains that make hard tasks: quiet bugs in many files, behind one that shows.

Each rule answers what a strong model does. It reads the file of the first bug, and as much else as
it can, and it sees code that is plainly wrong or that its own error message contradicts.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations

from patchbench.forge.bugs.mutations import Mutation, chance
from patchbench.forge.bugs.screening import Caught
from patchbench.forge.bugs.target import TargetProject
from patchbench.forge.reports.symptoms import is_named
from patchbench.verdict import Checks, Verdict

# What is missing, or wrong only at an edge, is read over more often than what is plainly wrong.
QUIET_KINDS = {
    "dropped_guard", "dropped_condition", "dropped_call", "dropped_argument", "missed_update",
    "wrong_boundary", "truthiness_for_none", "off_by_one", "stale_state", "shared_state",
    "early_update", "conditional_update", "disagreeing_unit", "disagreeing_ownership",
    "disagreeing_error",
}  # fmt: skip
_FOLLOWERS = 6
_ALIKE = 2  # bugs of a chain in one file, or of one kind
_MOST_CHAINS = 4  # that one bug is tried in
_THEN_RAISES = re.compile(r".*:\n\s*raise\b")


def is_quiet(mutation: Mutation, sources: Mapping[str, str]) -> bool:
    """Whether it is of a quiet kind, and no error message on the next line says what is right."""
    text, edit = sources[mutation.path], mutation.edit
    whole_lines = not edit.text and text[edit.end - 1] == "\n"
    return mutation.kind in QUIET_KINDS and (whole_lines or not _THEN_RAISES.match(text, edit.end))


class LongChains:
    """A bug leads one chain at most, so that no two tasks start with the same symptom."""

    def __init__(self, target: TargetProject, seed: int) -> None:
        self._target, self._seed = target, seed
        self._followers: dict[str, list[Caught]] = defaultdict(list)  # by split
        # By split, each bug that has led no chain yet, with those that could follow it.
        self._leaders: dict[str, dict[Caught, list[Caught]]] = defaultdict(dict)
        self._uses: Counter[Caught] = Counter()
        self._triples: set[frozenset[Caught]] = set()  # Two chains never share three bugs.

    def may_follow(self, bug: Caught) -> bool:
        named = is_named(bug.mutation.function, Verdict("graded", Checks(bug.failing)))
        return is_quiet(bug.mutation, self._target.project.reference) and not named

    def completed_by(self, bug: Caught) -> Iterator[tuple[Caught, ...]]:
        """Take in a bug, and yield the chains that there are now enough bugs for."""
        split = self._target.split_of(bug.mutation.place)
        leaders, followers, grown = self._leaders[split], self._followers[split], []
        if self.may_follow(bug):
            followers.append(bug)
            grown = [leader for leader in leaders if _hides(leader, bug)]
            for leader in grown:
                leaders[leader].append(bug)
        if self._target.reach.is_wide(bug.likely_failing):
            leaders[bug] = [other for other in followers if _hides(bug, other)]
            grown.append(bug)
        for leader in sorted(grown, key=lambda leader: len(leader.likely_failing)):
            if len(chain := self._chain(leader, leaders[leader])) > _FOLLOWERS:
                del leaders[leader]
                self._uses.update(chain)
                self._triples.update(map(frozenset, combinations(chain, 3)))
                yield chain

    def _chain(self, leader: Caught, followers: list[Caught]) -> tuple[Caught, ...]:
        def turn(bug: Caught) -> tuple[int, int, float]:
            lot = chance(self._seed, leader.mutation.key, bug.mutation.key)
            return self._uses[bug], len(bug.failing), lot

        chain = [leader]
        for bug in sorted(followers, key=turn) if len(followers) >= _FOLLOWERS else ():
            if len(chain) <= _FOLLOWERS and self._fits(bug, chain):
                chain.append(bug)
        return tuple(chain)

    def _fits(self, bug: Caught, chain: list[Caught]) -> bool:
        new, others = bug.mutation, [other.mutation for other in chain]
        return (
            max(self._uses[bug], self._uses[chain[0]]) < _MOST_CHAINS
            and sum(other.path == new.path for other in others) < _ALIKE
            and sum(other.kind == new.kind for other in others) < _ALIKE
            and all(new.places.isdisjoint(other.places) for other in others)
            and all(frozenset((bug, *two)) not in self._triples for two in combinations(chain, 2))
        )


def _hides(leader: Caught, bug: Caught) -> bool:
    return bug.failing <= leader.likely_failing and bug.mutation.path != leader.mutation.path
