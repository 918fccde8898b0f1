"""Decides which caught bugs stand alone and which are planted together."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from patchbench.forge.bugs.mutations import Mutation, chance
from patchbench.forge.bugs.screening import Caught

_ALONE = 0.7  # the share of bugs that make a task of their own at once
_FOLLOWERS = (2, 2, 3)  # that a chain gets, if there are so many
_MOST_CHAINS = 6  # that one bug is tried in
_LATER_ROUNDS = 3


@dataclass(frozen=True)
class Proposal:
    """In a chain, each test that a later bug fails is one that the first bug fails too."""

    bugs: tuple[Caught, ...]
    is_chain: bool = False

    @property
    def mutations(self) -> list[Mutation]:
        return [bug.mutation for bug in self.bugs]

    @property
    def key(self) -> str:
        return " ".join(mutation.key for mutation in self.mutations)


def propose(
    caught: Iterable[Caught], split_of: Callable[[str], str], seed: int
) -> Iterator[Proposal]:
    """The order does not depend on how many are taken, so a larger count extends a smaller one."""
    pools: dict[str, list[Caught]] = defaultdict(list)
    chains, later = _Chains(seed), []
    for number, bug in enumerate(caught):
        if not number or bug.mutation.request or chance(seed, "alone", bug.mutation.key) < _ALONE:
            yield Proposal((bug,))
        else:
            later.append(bug)
        pool = pools[split_of(bug.mutation.place)]
        yield from chains.around(bug, pool)
        pool.append(bug)

    yield from (Proposal((bug,)) for bug in later)
    for _ in range(_LATER_ROUNDS):
        for pool in pools.values():
            yield from (chain for bug in pool for chain in chains.around(bug, pool))
    # Where no test runs two functions, bugs can still share a task.
    for pool in pools.values():
        while pool:
            first = pool.pop(0)
            if other := next((bug for bug in pool if _apart(first, bug)), None):
                pool.remove(other)
                yield Proposal((first, other))


class _Chains:
    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._uses: Counter[Caught] = Counter()
        self._pairs: set[frozenset[Caught]] = set()  # Two chains never share two bugs.

    def around(self, bug: Caught, pool: Sequence[Caught]) -> Iterator[Proposal]:
        """A chain that this bug leads, and one in which it follows."""
        yield from self._grown([bug], pool)
        leaders = [other for other in pool if self._may_follow(bug, [other])]
        for leader in self._least_used(leaders, bug)[:1]:
            yield from self._grown([leader, bug], pool)

    def _grown(self, chain: list[Caught], pool: Sequence[Caught]) -> Iterator[Proposal]:
        lot = chance(self._seed, "size", chain[-1].mutation.key)
        candidates = [bug for bug in pool if self._may_follow(bug, chain)]
        for bug in self._least_used(candidates, chain[-1]):
            if len(chain) <= _FOLLOWERS[int(lot * len(_FOLLOWERS))] and self._may_follow(
                bug, chain
            ):
                chain.append(bug)
        if len(chain) > 1:
            self._uses.update(chain)
            self._pairs.update(frozenset((a, b)) for a in chain for b in chain if a is not b)
            yield Proposal(tuple(chain), is_chain=True)

    def _may_follow(self, bug: Caught, chain: Sequence[Caught]) -> bool:
        return (
            max(self._uses[bug], self._uses[chain[0]]) < _MOST_CHAINS
            and bug.failing <= chain[0].likely_failing
            and not bug.mutation.request
            and all(bug.mutation.places.isdisjoint(other.mutation.places) for other in chain)
            and all(frozenset((bug, other)) not in self._pairs for other in chain)
        )

    def _least_used(self, bugs: Iterable[Caught], beside: Caught) -> list[Caught]:
        def turn(bug: Caught) -> tuple[int, float]:
            return self._uses[bug], chance(self._seed, bug.mutation.key, beside.mutation.key)

        return sorted(bugs, key=turn)


def _apart(a: Caught, b: Caught) -> bool:
    one, other = a.mutation, b.mutation
    return not one.touches(other) and (one.path, one.line) != (other.path, other.line)
