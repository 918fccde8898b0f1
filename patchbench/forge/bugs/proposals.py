"""Decides which caught bugs stand alone and which are planted together."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from patchbench.forge.bugs.long_chains import LongChains
from patchbench.forge.bugs.mutations import Mutation, chance
from patchbench.forge.bugs.screening import Caught
from patchbench.forge.reports.symptoms import UNSEEN_IF_HARD

_ALONE = 0.6  # the share of bugs that make a task of their own at once
_FOLLOWERS = 4  # that a chain gets, if there are so many
_MOST_CHAINS = 4  # that one bug is tried in
_QUIET_FOLLOWERS = (2, 2, 1, 0, 0)  # that a chain needs, round by round
# What is missing, or wrong only at an edge, is read over more often than what is plainly wrong.
_QUIET_KINDS = {
    "dropped_guard", "dropped_condition", "dropped_call", "dropped_argument", "missed_update",
    "wrong_boundary", "truthiness_for_none", "off_by_one", "stale_state", "shared_state",
    "early_update", "conditional_update", "disagreeing_unit", "disagreeing_ownership",
    "disagreeing_error",
}  # fmt: skip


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

    @property
    def may_be_hard(self) -> bool:
        return self.is_chain and len(self.bugs) > UNSEEN_IF_HARD

    def narrowed(self, key: str) -> "Proposal":
        """With only the bugs of the proposal that has this key."""
        kept = tuple(bug for bug in self.bugs if bug.mutation.key in key.split())
        return Proposal(kept, self.is_chain)


def propose(
    caught: Iterable[Caught],
    split_of: Callable[[str], str],
    seed: int,
    thrifty: bool = False,
    long_chains: LongChains | None = None,
) -> Iterator[Proposal]:
    """The order does not depend on how many are taken, so a larger count extends a smaller one.

    If `thrifty`, bugs that wait are paired at once. Without pairs, a project whose failures name
    most places would try thirty bugs for each task that the cap on easy ones lets through.
    With `long_chains`, the short ones wait until every bug has been tried.
    """
    pools: dict[str, list[Caught]] = defaultdict(list)
    unpaired: dict[str, list[Caught]] = defaultdict(list)
    chains, later = _Chains(seed), []
    for number, bug in enumerate(caught):
        if not number or bug.mutation.request or chance(seed, "alone", bug.mutation.key) < _ALONE:
            yield Proposal((bug,))
        else:
            later.append(bug)
            if thrifty:
                yield from _paired(bug, unpaired[split_of(bug.mutation.place)])
        pool = pools[split_of(bug.mutation.place)]
        if long_chains:
            yield from (Proposal(chain, is_chain=True) for chain in long_chains.completed_by(bug))
        else:
            yield from chains.around(bug, pool, _QUIET_FOLLOWERS[0])
        pool.append(bug)

    yield from (Proposal((bug,)) for bug in later)
    for least in _QUIET_FOLLOWERS[1:]:
        for pool in pools.values():
            yield from (chain for bug in pool for chain in chains.around(bug, pool, least))
    # Where no test runs two functions, bugs can still share a task.
    for pool in pools.values():
        while pool:
            first = pool.pop(0)
            if other := next((bug for bug in pool if _apart(first, bug)), None):
                pool.remove(other)
                yield Proposal((first, other))


def _paired(bug: Caught, unpaired: list[Caught]) -> Iterator[Proposal]:
    if other := next((other for other in unpaired if _apart(bug, other)), None):
        unpaired.remove(other)
        yield Proposal((other, bug))
    else:
        unpaired.append(bug)


class _Chains:
    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._uses: Counter[Caught] = Counter()
        self._pairs: set[frozenset[Caught]] = set()  # Two chains never share two bugs.

    def around(self, bug: Caught, pool: Sequence[Caught], least: int) -> Iterator[Proposal]:
        """A chain that this bug leads, and one in which it follows. Each has `least` quiet ones."""
        yield from self._grown([bug], pool, least)
        leaders = [other for other in pool if self._may_follow(bug, [other])]
        leaders.sort(key=lambda other: (-len(other.likely_failing), self._turn(other, bug)))
        for leader in leaders[:1]:
            yield from self._grown([leader, bug], pool, least)

    def _grown(self, chain: list[Caught], pool: Sequence[Caught], least: int) -> Iterator[Proposal]:
        leader = chain[0]

        def turn(bug: Caught) -> tuple[object, ...]:
            return _loudness(bug, leader), self._turn(bug, chain[-1])

        for bug in sorted((bug for bug in pool if self._may_follow(bug, chain)), key=turn):
            if len(chain) <= _FOLLOWERS and self._may_follow(bug, chain):
                chain.append(bug)
        if len(chain) > 1 and sum(_loudness(bug, leader) <= 1 for bug in chain[1:]) >= least:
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

    def _turn(self, bug: Caught, beside: Caught) -> tuple[int, float]:
        return self._uses[bug], chance(self._seed, bug.mutation.key, beside.mutation.key)


def _loudness(bug: Caught, leader: Caught) -> int:
    """How likely it is to be noticed by someone who is only after the leader."""
    mutation = bug.mutation
    beside = mutation.path == leader.mutation.path
    return (mutation.kind not in _QUIET_KINDS) + beside + bug.is_named


def _apart(a: Caught, b: Caught) -> bool:
    one, other = a.mutation, b.mutation
    return not one.touches(other) and (one.path, one.line) != (other.path, other.line)
