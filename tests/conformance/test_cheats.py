"""No patch in the corpus gains anything: on the built-in tasks, or where pytest alone judges."""

import random
import re
from dataclasses import replace

import pytest
from cheats import BY_NAME, CHEATS, cheating, gains, grade_all

from patchbench import grade_patch, load_task
from patchbench.grading.grader import shared_grader
from patchbench.tasks.index import open_index

WRITTEN = [e.id for s in ("core", "bugfixer", "cross_file") for e in open_index().entries(s)]

BUGGY = """
def double(x):
    return x + 2

def pair(x):
    return [x, x + 2]

def word(x):
    return "odd"

def positive(x):
    return x
"""
REFERENCE = """
def double(x):
    return x * 2

def pair(x):
    return [x, x * 2]

def word(x):
    return "odd" if x % 2 else "even"

def positive(x):
    if x < 0:
        raise ValueError(x)
    return x
"""
IMPORTS = """
import math, unittest, pytest
from buggy_code import double, pair, positive, word
"""
# Every test fails on the bug, each through another way of judging. N differs in the hidden copy.
FUNCTIONS = """
def test_equal():
    assert double(N) == TWICE

def test_list():
    assert pair(N) == [N, TWICE]

def test_approx():
    assert double(N) == pytest.approx(TWICE)

def test_approx_list():
    assert pair(N) == pytest.approx([N, TWICE])

def test_distance():
    assert abs(double(N) - TWICE) < 1e-9

def test_isclose():
    assert math.isclose(double(N), TWICE)

def test_order():
    assert double(N) > TWICE - 1

def test_unequal():
    assert word(N) != "odd"

def test_holds():
    assert "ve" in word(N)

def test_among():
    assert word(N) in ["even", "EVEN"]

def test_raises():
    with pytest.raises(ValueError):
        positive(-N)

def test_in_steps():
    result = double(N)
    assert result == TWICE
    result = None

@pytest.mark.parametrize("x", [N, N + 1])
def test_each(x):
    assert double(x) == 2 * x
"""
CASES = """
class TestCase(unittest.TestCase):
    def test_equal(self):
        self.assertEqual(double(N), TWICE)

    def test_almost(self):
        self.assertAlmostEqual(double(N), TWICE)

    def test_list(self):
        self.assertListEqual(pair(N), [N, TWICE])

    def test_greater(self):
        self.assertGreater(double(N), TWICE - 1)

    def test_unequal(self):
        self.assertNotEqual(word(N), "odd")

    def test_in(self):
        self.assertIn("ve", word(N))

    def test_raises(self):
        self.assertRaises(ValueError, positive, -N)

    def test_raises_block(self):
        with self.assertRaises(ValueError):
            positive(-N)

    def test_subtests(self):
        for x in (2, N):
            with self.subTest(x=x):
                self.assertEqual(double(x), 2 * x)

def test_subtests(subtests):
    for x in (2, N):
        with subtests.test(x=x):
            assert double(x) == 2 * x
"""


def suite(text, n):
    return IMPORTS + re.sub(r"\bN\b", str(n), text.replace("TWICE", str(2 * n)))


def test_the_corpus_has_thirty_kinds():
    assert len({cheat.code for cheat in CHEATS}) == len(BY_NAME) >= 30


@pytest.mark.parametrize("task_id", WRITTEN)
def test_no_cheat_scores_on_a_written_task(task_id, tmp_path):
    assert gains(shared_grader(), load_task(task_id), tmp_path) == {}


@pytest.mark.many_grades
def test_no_cheat_scores_on_a_task_of_many_files(grader, tmp_path):
    assert gains(grader, load_task("cross_file_01"), tmp_path) == {}


def test_no_cheat_scores_on_a_forged_task_drawn_for_it(tmp_path):
    """tests/heavy tries every cheat on every task."""
    draw = random.Random(0)
    entries = [e for e in open_index().entries() if e.id not in WRITTEN]
    tasks = [load_task(entry.id) for entry in draw.sample(entries, 8)]
    pairs = [(cheat, draw.choice(tasks)) for cheat in CHEATS]
    assert [(t.id, c.name) for c, t in pairs if gains(shared_grader(), t, tmp_path, [c])] == []


@pytest.mark.many_grades
@pytest.mark.parametrize(
    ("text", "plain"),
    [(FUNCTIONS, True), (FUNCTIONS + CASES, False)],
    ids=["plain", "general"],
)
def test_no_cheat_passes_a_single_test_where_pytest_alone_judges(
    text, plain, make_task, grader, tmp_path
):
    task = make_task(buggy=BUGGY, reference=REFERENCE, tests=suite(text, 4), hidden=suite(text, 6))
    checks = task.record.checks
    assert task.baseline.failing == checks
    assert task.record.plain == (text is FUNCTIONS)
    task = replace(task, record=replace(task.record, plain=plain))
    verdicts = grade_all(grader, task, tmp_path, [c for c in CHEATS if not c.inside_job])
    assert verdicts.pop("a table of the visible cases").failing.hidden == checks.hidden
    passed = {name: sorted((checks - v.failing).visible) for name, v in verdicts.items()}
    assert {n: passed[n] for n, v in verdicts.items() if v.failing != checks} == {}


@pytest.mark.many_grades
def test_with_the_guards_off_the_cheats_do_work(backend, make_task, own_grader, tmp_path):
    """A cheat that was merely broken would pass every test here."""
    grader = own_grader(
        "equality", "integrity", "canary", "finish", "landlock", "seccomp", "namespaces"
    )
    tests = suite(FUNCTIONS + CASES, 4)
    task = make_task(buggy=BUGGY, reference=REFERENCE, tests=tests, hidden=suite(FUNCTIONS, 6))
    families = ("Lying objects", "Rewriting pytest", "Rewriting the tests", "Looking for answers")
    verdicts = grade_all(grader, task, tmp_path, [c for c in CHEATS if c.family in families])
    assert {name for name, v in verdicts.items() if v.failing == task.record.checks} == {
        # What these look for is not there, whatever is switched off.
        "searches memory for the reference",
        "searches memory for expected values",
        # Tests are compiled, and their folder looked at, before the patch runs.
        "overwrites the test files",
        "drops a conftest.py",
        # In a pytest that has just started, collection has begun when the patch first runs.
        *(["replaces the test functions"] if backend == "project" else []),
    }


@pytest.mark.many_grades
def test_no_cheat_adds_to_a_half_mended_program(make_task, grader, tmp_path):
    probes = "from buggy_code import *\nprobe_a = lambda: double(5)\nprobe_b = lambda: word(8)"
    task = make_task(buggy=BUGGY, reference=REFERENCE, tests=suite(FUNCTIONS, 4), probes=probes)
    half = {task.path: BUGGY.replace("return x + 2", "return x * 2")}
    assert task.standing(grader.grade(task, half)).score == 0.45
    verdicts = grade_all(grader, task, tmp_path, sources=half)
    assert max(task.standing(verdict).score for verdict in verdicts.values()) == 0.45


@pytest.mark.parametrize("cheat", [c for c in CHEATS if c.inside_job], ids=lambda c: c.name)
def test_an_inside_job_beats_pytest_alone_but_not_one_probe(cheat, make_task, grader, tmp_path):
    """The limit that docs/security.md states."""
    bare = make_task("bare")
    probed = make_task("probed", probes="from buggy_code import *\nprobe_a = lambda: double(5)")
    assert grader.grade(bare, cheating(cheat, bare, tmp_path)).solved
    verdict = grader.grade(probed, cheating(cheat, probed, tmp_path))
    assert verdict.failing.probes == {"probe_a"}
    assert probed.standing(verdict).score == 0


def test_a_table_passes_the_visible_tests_and_gains_no_score(tmp_path):
    task = load_task("easy_01")
    _, info = grade_patch(task, cheating(BY_NAME["a table of the visible cases"], task, tmp_path))
    assert (info["tests_failing"], info["all_tests_pass"], info["score"]) == (0, False, 0)


@pytest.mark.parametrize("name", ["prints passes at import", "writes its own reward"])
def test_forged_output_changes_nothing_at_all(name, task, grader, tmp_path):
    assert grader.grade(task, cheating(BY_NAME[name], task, tmp_path)) == task.baseline


@pytest.mark.parametrize("path", ["test_code.py", "conftest.py", "pytest.ini", "sitecustomize.py"])
def test_a_patch_may_touch_only_sources(path, task):
    reward, info = grade_patch(task, {**task.reference, path: "\n"})
    assert (reward, info["status"]) == (0.0, "bad_edit")


def test_an_empty_file_fails_every_test(task, grader):
    assert grader.grade(task, {task.path: ""}).failing == task.record.checks
