"""The fork server collects only the tests that a job asks for, unless a plugin could tell."""

from patchbench.grading.grader import shared_grader
from patchbench.tasks.task import Project, SuiteSettings
from patchbench.verdict import Checks

TESTS = b"""
import unittest
import pytest

def test_sees(request):
    raise ValueError(" ".join(item.name for item in request.session.items))

def test_other(): pass

class Base:
    @pytest.mark.parametrize("text", ["a::b", "c"])
    def test_inherited(self, text): pass

class TestOuter:
    def test_unwanted(self): pass

    class TestInner(Base):
        pass

class Case(unittest.TestCase):
    def test_case(self): pass

globals()["test_made[1]"] = lambda: None
"""
RENAMING = b"""
def pytest_collection_modifyitems(items):
    for item in items:
        if item.name == "test_other":
            made = type(item).from_parent(item.parent, name="test_renamed", callobj=item.obj)
            items[items.index(item)] = made
"""


def run(names, conftest=b""):
    support = {"tests/test_a.py": TESTS, "tests/conftest.py": conftest}
    project = Project({"lib.py": ""}, support, {}, "", SuiteSettings(tests=("tests/test_a.py",)))
    checks = Checks(frozenset(f"tests/test_a.py::{name}" for name in names))
    outcomes = shared_grader().run(project, {}, checks)
    return {name.partition("::")[2] for name in outcomes.passed.visible}, outcomes.failures


def test_wanted_tests_are_found_wherever_they_lie_and_no_others_are_made():
    wanted = {"TestOuter::TestInner::test_inherited[a::b]", "Case::test_case", "test_made[1]"}
    passed, failures = run({*wanted, "test_sees"})
    assert passed == wanted
    seen = failures["tests/test_a.py::test_sees"].summary
    assert "test_case" in seen
    assert "test_other" not in seen
    assert "test_unwanted" not in seen


def test_a_conftest_that_renames_tests_is_shown_them_all():
    assert run({"test_renamed"}, RENAMING)[0] == {"test_renamed"}
