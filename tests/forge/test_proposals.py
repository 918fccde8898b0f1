"""Which bugs stand alone, which form a chain, and which are paired."""

from itertools import combinations, islice

from patchbench.forge.bugs.codebase import Codebase
from patchbench.forge.bugs.finding import find_mutations
from patchbench.forge.bugs.proposals import propose
from patchbench.forge.bugs.screening import Caught
from patchbench.tasks.task import Project

SOURCE = "".join(f"def f{n}(a, b):\n    return a < b\n" for n in range(30))


def caught(failing):
    """One bug in each function. `failing` gives its tests, from its number."""
    found = find_mutations(Codebase(Project({"m.py": SOURCE}, {})))
    bugs = [mutation for mutation in found if mutation.kind == "wrong_boundary"]
    tests = [frozenset(failing(number)) for number in range(len(bugs))]
    return [Caught(bug, each, each) for bug, each in zip(bugs, tests, strict=True)]


def split_of(place):
    return "odd" if int(place[-1]) % 2 else "even"


def test_a_chain_lies_in_one_split_and_behind_its_first_bug():
    bugs = caught(lambda number: "abc" if number % 5 == 0 else "abc"[number % 3])
    chains = [proposal.bugs for proposal in propose(bugs, split_of, 0) if proposal.is_chain]
    assert max(map(len, chains)) == 5
    for first, *rest in chains:
        assert all(bug.failing <= first.failing for bug in rest)
        assert {split_of(bug.mutation.place) for bug in rest} == {split_of(first.mutation.place)}
    assert all(len({*one} & {*other}) <= 1 for one, other in combinations(chains, 2))


def test_bugs_that_fail_different_tests_are_paired_last_unless_trying_is_dear():
    bugs = caught(lambda number: [f"test_{number}"])

    def sizes(thrifty):
        return [len(p.bugs) for p in islice(propose(bugs, split_of, 0, thrifty), len(bugs))]

    assert set(sizes(thrifty=False)) == {1}
    assert set(sizes(thrifty=True)[:15]) == {1, 2}
    assert not any(proposal.is_chain for proposal in propose(bugs, split_of, 0, thrifty=True))
