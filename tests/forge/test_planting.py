import pytest

from patchbench.building.recording import record_reference
from patchbench.forge.bugs.codebase import Codebase
from patchbench.forge.bugs.finding import find_mutations
from patchbench.forge.bugs.planting import BugPlanter
from patchbench.forge.bugs.screening import Screener
from patchbench.forge.bugs.target import TargetProject
from patchbench.forge.journal import Journal
from patchbench.grading.grader import shared_grader
from patchbench.tasks.task import Project, ReferenceRecord, SuiteSettings
from patchbench.verdict import Checks

SOURCE = """
class Cents:
    def __init__(self, amount):
        self.amount = amount

    def __eq__(self, other):
        return other is not None and other == self.amount

    def with_fee(self):
        return 2 * self.amount + 1
"""
TESTS = (
    b"from buggy_code import Cents\ndef test_equal(): assert Cents(5) == 5\n"
    b"def test_fee(): assert Cents(5).with_fee() == 11\n"
)
PROBES = (
    "from buggy_code import Cents\ndef probe_a(): return [Cents(5).__eq__(n) for n in (5, 6)]\n"
    "def probe_b(): return Cents(6).with_fee()\n"
)


def test_a_bug_that_only_a_guard_fails_makes_no_task(tmp_path):
    settings = SuiteSettings(tests=("test_code.py",))
    project = Project({"buggy_code.py": SOURCE}, {"test_code.py": TESTS}, {}, PROBES, settings)
    record, _ = record_reference(shared_grader(), project)
    target = TargetProject("cents", project, record, lambda place: "mine")
    smith = BugPlanter(shared_grader(), target, 0, Journal(tmp_path / "cents", "cents"))
    tasks = list(smith.tasks())
    assert tasks
    assert smith.tally.dropped["trips a guard against cheating"]
    assert all("agrees with whatever" not in task.baseline.output for task in tasks)


@pytest.mark.parametrize(
    ("tests", "seconds", "cost"),
    [("a", 60, 0), ("ab", 60, 1), ("ab", 3, 0), ("c", 3, 1), ("", 3, 2)],
)
def test_bugs_that_make_slow_steps_come_later(tests, seconds, cost):
    project = Project({"buggy_code.py": SOURCE}, {})
    mutation, *_ = find_mutations(Codebase(project))
    coverage = {mutation.place: Checks(frozenset(tests))}
    record = ReferenceRecord(Checks(frozenset("abc")), {}, coverage=coverage, seconds=seconds)
    assert Screener(shared_grader(), project, record, slow=frozenset("c")).cost(mutation) == cost
