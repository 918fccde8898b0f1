"""Coverage picks the tests for a step, and never decides that a task is solved."""

from dataclasses import replace

import pytest

from patchbench.building.recording import build_task, record_reference
from patchbench.grading.grader import Grader, shared_grader
from patchbench.tasks.task import Entry, Project, SuiteSettings

SOURCE = """
RATES = {"tax": 2}

def add(a, b):
    return a + b

def negate(a):
    return -a

def tax():
    return RATES["tax"]
"""
VISIBLE = """
import pytest
from lib import add, negate, tax
def test_add(six): assert add(1, 2) == 3
def test_negate(): assert negate(1) == -1
def test_tax(): assert tax() == 2
def test_broken_upstream(): assert False
"""
HIDDEN = VISIBLE + "def test_add_more(six): assert add(six, 2) == 8\n"
CONFTEST = "import pytest\n@pytest.fixture\ndef six(): return 6\n"
TESTS = "tests/test_lib.py"


@pytest.fixture(scope="module")
def task():
    project = Project(
        {"src/lib.py": SOURCE},
        {TESTS: VISIBLE.encode(), "tests/conftest.py": CONFTEST.encode()},
        {TESTS: HIDDEN.encode()},
        settings=SuiteSettings((TESTS,), (TESTS,), ("src",)),
    )
    record, left_out = record_reference(shared_grader(), project, lenient=True, coverage=True)
    assert list(left_out) == [f"{TESTS}::test_broken_upstream"]
    bug = {"src/lib.py": SOURCE.replace("a + b", "a - b")}
    return build_task(
        shared_grader(), Entry("lib"), "Sums are wrong.", project, record, bug, runs=1
    )


def failing(task, source):
    verdict = shared_grader().grade(task, {"src/lib.py": source})
    return {name.partition("::")[2] for name in verdict.failing.visible | verdict.failing.hidden}


def test_hidden_tests_are_those_that_only_the_hidden_files_have(task):
    assert task.record.checks.hidden == {f"{TESTS}::test_add_more"}
    assert task.record.coverage["src/lib.py::negate"].visible == {f"{TESTS}::test_negate"}
    assert failing(task, task.sources["src/lib.py"]) == {"test_add", "test_add_more"}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("a + b", "a + b  # as it was", set()),
        ("a + b", "b + a", set()),
        ("-a", "a", {"test_negate"}),
        ('"tax": 2', '"tax": 3', {"test_tax"}),
        ("def negate", "def minus", {"test_add", "test_negate", "test_tax", "test_add_more"}),
        ("return a + b", "RATES.clear(); return a + b", {"test_tax"}),
    ],
)
def test_a_patch_that_mends_the_bug_and_breaks_something_else_is_not_solved(
    task, old, new, expected
):
    assert failing(task, SOURCE.replace(old, new)) == expected


def test_tests_that_cannot_be_affected_are_not_run_while_others_fail(task):
    spoils_tax = SOURCE.replace("return a + b", "RATES.clear(); return 0")
    assert failing(task, spoils_tax) == {"test_add", "test_add_more"}


def test_the_confirming_run_has_a_clock_of_its_own(task):
    """Each of the two runs sleeps for most of the limit."""
    hurried = replace(task, record=replace(task.record, time_limit=2.0))
    slow = SOURCE.replace("return a + b", "a == 1 and __import__('time').sleep(1.2); return b + a")
    assert shared_grader().grade(hurried, {"src/lib.py": slow}).solved


def test_the_hidden_part_waits_until_the_selection_has_ended(task, request, monkeypatch):
    grader, log = Grader(2), []
    request.addfinalizer(grader.close)
    run = grader._cases.run

    def noting(job):
        name = "selection" if callable(job.checks) else "hidden" if job.checks.hidden else "rest"
        log.append(name)
        try:
            return run(job)
        finally:
            log.append(f"{name} ended")

    monkeypatch.setattr(grader._cases, "run", noting)
    fix = SOURCE.replace("return a + b", "return b + a")
    assert grader.grade(task, {"src/lib.py": fix}).solved
    assert "rest" in log and log.index("selection ended") < log.index("hidden")


def test_files_can_be_added_and_removed(task):
    def grade(changes):
        return shared_grader().grade(task, changes)

    moved = {"src/lib.py": "from sums import *\n", "src/sums.py": SOURCE}
    assert grade(moved).solved
    assert grade({"src/lib.py": None, "src/lib/__init__.py": SOURCE}).solved
    assert grade({"src/lib.py": None}).failing == task.record.checks
    assert not grade({"src/lib.py": SOURCE, "tests/conftest.py": None}).solved
    assert grade({**moved, "src/sums.py": "def ("}).status == "invalid_python"
    assert grade({**moved, "scratch.py": "print 'left over'"}).solved
