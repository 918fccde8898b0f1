"""Builds the chains that make hard tasks: bugs in many files, behind one that shows.

A strong model finds nearly every bug in the code that it reads, however quiet. So the later bugs
are scattered over more code than it can read, and nothing that it is shown points to them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, zip_longest

from patchbench.forge.bugs.mutations import Mutation, chance
from patchbench.forge.bugs.screening import Caught
from patchbench.forge.bugs.spread import TASKS_A_BUG
from patchbench.forge.bugs.target import TargetProject

_FOLLOWERS = 6
_ALIKE = 2  # bugs of a chain in one file, or of one kind


class LongChains:
    """A bug leads one chain at most, so that no two tasks start with the same symptom."""

    def __init__(self, target: TargetProject, seed: int) -> None:
        self._target, self._seed = target, seed
        self._followers: dict[str, list[Caught]] = defaultdict(list)  # by split
        # By split, each bug that has led no chain yet, with those that could follow it.
        self._leaders: dict[str, dict[Caught, list[Caught]]] = defaultdict(dict)
        self._uses: Counter[Caught] = Counter()
        self._triples: set[frozenset[Caught]] = set()  # Two chains never share three bugs.

    def completed_by(self, bug: Caught) -> Iterator[tuple[Caught, ...]]:
        """Take in a bug, and yield the chains that there are now enough bugs for."""
        split = self._target.split_of(bug.mutation.place)
        leaders, followers, grown = self._leaders[split], self._followers[split], []
        if not bug.is_named:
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
            max(self._uses[bug], self._uses[chain[0]]) < TASKS_A_BUG
            and sum(other.path == new.path for other in others) < _ALIKE
            and sum(other.kind == new.kind for other in others) < _ALIKE
            and all(new.places.isdisjoint(other.places) for other in others)
            and all(frozenset((bug, *two)) not in self._triples for two in combinations(chain, 2))
        )


def with_leaders_early(mutations: Sequence[Mutation], target: TargetProject) -> list[Mutation]:
    """Every other one is run by tests so wide that it could lead a chain. Few may be."""
    coverage = (target.record.coverage or {}).items()
    central = {place for place, checks in coverage if target.reach.is_wide(checks.visible)}
    parts = ([m for m in mutations if (m.place in central) is wanted] for wanted in (True, False))
    return [mutation for pair in zip_longest(*parts) for mutation in pair if mutation]


def _hides(leader: Caught, bug: Caught) -> bool:
    return bug.failing <= leader.likely_failing and bug.mutation.path != leader.mutation.path
