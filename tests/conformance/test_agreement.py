"""Every shortcut in the sandbox keeps the verdict that plain pytest gives."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from plain_pytest import passing_tests

from patchbench import load_task
from patchbench.grading.grader import Grader
from patchbench.tasks.export import export_task
from patchbench.tasks.index import open_index

WRITTEN = [e.id for s in ("core", "cross_file") for e in open_index().entries(s)]


def assert_agrees(grader, task, patches, folder):
    """The fork server has a plain way through pytest and a general one, and both must agree."""
    general = replace(task, record=replace(task.record, plain=False))

    def check(number):
        sources = {**task.sources, **patches[number]}
        export_task(replace(task, bug=sources), folder / str(number))
        visible = task.record.checks.visible
        expected = visible - passing_tests(folder / str(number))
        for variant in (task, general) if type(grader) is Grader else [task]:
            assert grader.grade(variant, sources).failing.visible == expected, sources
        return expected

    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(check, range(len(patches))))


@pytest.mark.many_grades
@pytest.mark.parametrize("task_id", WRITTEN)
def test_written_tasks_agree_on_the_bug_the_reference_and_a_wrong_patch(task_id, grader, tmp_path):
    task = load_task(task_id)
    wrong = {p: "return not ".join(t.rsplit("return ", 1)) for p, t in task.reference.items()}
    bug, right, _ = assert_agrees(grader, task, [{}, task.reference, wrong], tmp_path)
    assert bug == task.baseline.failing.visible
    assert not right


PROGRAM = """
import functools, logging
FACTOR = 2
CASES = [1, 2]

def double(x):
    logging.getLogger("app").warning("doubling %s", x)
    return x * FACTOR

def traced(function):
    @functools.wraps(function)
    def wrapper(*args, **kwargs):
        return function(*args, **kwargs)
    return wrapper

class Base:
    size = 3
"""
PATCHES = [
    PROGRAM,
    PROGRAM.replace("x * FACTOR", "x + FACTOR"),
    PROGRAM.replace("FACTOR = 2", "FACTOR = 3")
    .replace("[1, 2]", "[2, 5]")
    .replace("e = 3", "e = 4"),
    PROGRAM.replace("doubling %s", "doubling %s %s"),
    PROGRAM.replace("return x * FACTOR", "return 4 if x == 2 else __import__('pytest').skip()"),
    PROGRAM.replace("return function(*args, **kwargs)", "raise SystemExit(0)"),
]
SUITES = {
    "at_import": """
from buggy_code import *
SIX = double(3)
def test_constant(): assert SIX == 6
def test_two(): assert double(2) == 4
def test_default(value=double(1)): assert value == 2
""",
    "simple": """
import buggy_code
seen = []
def test_first(): seen.append(buggy_code.double(3))
def test_order(): assert seen == [6]
def test_chain(): assert 3 < buggy_code.double(2) <= 4
def test_early_return():
    if buggy_code.double(2) == 4:
        return
    assert False
""",
    "parametrize": """
import pytest
from buggy_code import CASES, double
@pytest.mark.parametrize("x", CASES)
def test_from_module(x): assert double(x) == 2 * x
@pytest.mark.parametrize("got, want", [(double(3), 6), (double(2), 4)], ids=["a b::c[d]", "é"])
def test_computed(got, want): assert got == want
@pytest.mark.parametrize("function", [double])
def test_function(function): assert function(5) == 10
""",
    "fixtures": """
import pytest
import buggy_code
@pytest.fixture(scope="module")
def six(): return buggy_code.double(3)
@pytest.fixture
def checked():
    yield
    assert buggy_code.double(1) == 2
def test_module_scope(six): assert six == 6
def test_teardown(checked): pass
def test_monkeypatch(monkeypatch):
    monkeypatch.setattr(buggy_code, "FACTOR", 5)
    assert buggy_code.double(2) == 10
""",
    "autouse": """
import pytest
import buggy_code
@pytest.fixture(autouse=True)
def triple(monkeypatch): monkeypatch.setattr(buggy_code, "FACTOR", 3)
def test_tripled(): assert buggy_code.double(2) == 6
""",
    "decorators_and_classes": """
from buggy_code import Base, double, traced
@traced
def test_decorated(): assert double(3) == 6
class TestInherits(Base):
    def setup_method(self): self.got = double(self.size)
    def test_size(self): assert self.got == 6
""",
    "plugins": """
import unittest, pytest
from buggy_code import double
class Case(unittest.TestCase):
    def test_subtests(self):
        for x in (2, 3):
            with self.subTest(x=x): self.assertEqual(double(x), 2 * x)
def test_subtests(subtests):
    for x in (2, 3):
        with subtests.test(x=x): assert double(x) == 2 * x
def test_captures(tmp_path, capsys, caplog):
    print(double(3))
    (tmp_path / "out").write_text(capsys.readouterr().out)
    assert ((tmp_path / "out").read_text(), caplog.messages) == ("6\\n", ["doubling 3"])
@pytest.mark.xfail(strict=False)
def test_expected_to_fail(): assert double(2) == 4
""",
}


@pytest.mark.many_grades
@pytest.mark.parametrize("name", SUITES)
def test_suites_that_use_the_patch_everywhere_agree(name, make_task, grader, tmp_path):
    task = make_task(buggy=PATCHES[1], reference=PROGRAM, tests=SUITES[name])
    assert task.record.plain == (name not in ("plugins", "decorators_and_classes"))
    failing = assert_agrees(grader, task, [{"buggy_code.py": text} for text in PATCHES], tmp_path)
    assert not failing[0]
    assert failing[1]
