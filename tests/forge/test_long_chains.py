"""Which bugs make the chains of hard tasks."""

from collections import Counter
from itertools import combinations

from patchbench import limits
from patchbench.forge.bugs.codebase import Codebase
from patchbench.forge.bugs.finding import find_mutations
from patchbench.forge.bugs.long_chains import LongChains, with_leaders_early
from patchbench.forge.bugs.reach import Reach
from patchbench.forge.bugs.screening import Caught
from patchbench.forge.bugs.target import TargetProject
from patchbench.tasks.task import Project, ReferenceRecord
from patchbench.verdict import Checks

BODY = "(a, b):\n    return g(sorted(a)) + 1 < b and a\n"


def project_of(files):
    """Each file has two functions, which the test of its number runs."""
    sources = {f"m{n}.py": f"def f{n}{BODY}def h{n}{BODY}" for n in range(files)}
    tests = Checks(frozenset(f"t{n}" for n in range(files)))
    coverage = {f"m{n}.py::f{n}": Checks(frozenset([f"t{n}"])) for n in range(files)}
    return Project(sources, {}), ReferenceRecord(tests, {}, coverage=coverage)


def chains_in(files):
    """A wrong operator fails every test, and any other bug the test of its file."""
    project, record = project_of(files)
    chains = LongChains(TargetProject("p", project, record, lambda _: "train"), 0)
    for mutation in find_mutations(Codebase(project)):
        own = frozenset([f"t{mutation.path[1:-3]}"])
        failing = record.checks.visible if mutation.kind == "wrong_operator" else own
        yield from chains.completed_by(Caught(mutation, failing, failing))


def test_a_chain_has_six_bugs_of_several_files_and_kinds_behind_its_first():
    chains = list(chains_in(limits.FREE_LOOKUPS + 1))
    assert len(chains) == len({chain[0] for chain in chains}) > 20
    for first, *rest in ([bug.mutation for bug in chain] for chain in chains):
        assert first.kind == "wrong_operator"
        assert len({mutation.place for mutation in rest}) == 6
        assert all(m.path != first.path for m in rest)
        assert max(Counter(key for m in rest for key in (m.path, m.kind)).values()) <= 2
    assert all(len({*one} & {*other}) <= 2 for one, other in combinations(chains, 2))


def test_code_that_can_be_read_whole_makes_no_such_chain():
    assert not list(chains_in(limits.FREE_LOOKUPS))


def test_every_other_bug_that_is_tried_could_lead_a_chain():
    project, record = project_of(60)
    coverage = record.coverage | {"m59.py::h59": Checks(record.checks.visible - {"t0"})}
    target = TargetProject("p", project, ReferenceRecord(record.checks, {}, coverage=coverage), str)
    mutations = find_mutations(Codebase(project))
    ordered = with_leaders_early(mutations, target)
    assert Counter(ordered) == Counter(mutations)
    assert [m.function for m in ordered[:4]] == ["h59", "f0", "h59", "f0"]


def test_only_the_files_that_the_failing_tests_run_count():
    project, record = project_of(60)
    coverage = record.coverage | {f"m{n}.py::h{n}": record.checks for n in range(60)}  # at import
    reach = Reach(project, ReferenceRecord(record.checks, {}, coverage=coverage))
    assert reach.is_wide(frozenset(f"t{n}" for n in range(51)))
    assert not reach.is_wide(frozenset(f"t{n}" for n in range(50)))
