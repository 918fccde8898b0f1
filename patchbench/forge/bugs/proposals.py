"""Decides which caught bugs stand alone and which are planted together."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from patchbench.forge.bugs.mutations import Mutation, chance

Proposal = tuple[Mutation, ...]

# With these, about 45% of the proposals have several bugs.
_ALONE = 0.35
_SIZES = (2, 2, 3)


def propose(
    caught: Iterable[Mutation], split_of: Callable[[Mutation], str], seed: int
) -> Iterator[Proposal]:
    """Use every bug once; only then use each a second time, the other way.

    The order does not depend on how many are taken, so a larger count extends a smaller one.
    """
    alone: list[Mutation] = []
    together: list[Mutation] = []
    waiting: dict[str, list[Mutation]] = defaultdict(list)

    def gather(mutation: Mutation) -> Iterator[Proposal]:
        pool = waiting[split_of(mutation)]
        pool.append(mutation)
        size = _SIZES[int(chance(seed, "size", pool[0].key) * len(_SIZES))]
        if len(group := tuple({m.place: m for m in reversed(pool)}.values())) >= size:
            pool[:] = [m for m in pool if m not in group]
            yield group

    for mutation in caught:
        if chance(seed, "alone", mutation.key) < _ALONE:
            alone.append(mutation)
            yield (mutation,)
        else:
            together.append(mutation)
            yield from gather(mutation)

    for mutation in alone:
        yield from gather(mutation)
        if together:
            yield (together.pop(0),)
    # A project with very few functions can still have two bugs in one of them.
    for pool in waiting.values():
        while pool:
            first = pool.pop(0)
            if other := next((m for m in pool if _apart(first, m)), None):
                pool.remove(other)
                yield (first, other)
    yield from ((mutation,) for mutation in together)


def _apart(a: Mutation, b: Mutation) -> bool:
    disjoint = a.edit.end < b.edit.start or b.edit.end < a.edit.start
    return a.path != b.path or (disjoint and a.line != b.line)
