"""However a test is parametrised, a right fix is solved and a wrong one is not."""

import pytest

STEPS = """
def fold(s):
    return s{fold}

def trim(s):
    return s.strip().lower()

def keep(s):
    return s

STEPS = {steps}
"""
TESTS = """
import pytest
from buggy_code import STEPS

@pytest.mark.parametrize("step", STEPS)
def test_lowers(step):
    if step.__name__ == "unready":
        pytest.skip("not written yet")
    assert step("{word}") == "{word}".lower()
"""


def program(fold, steps="[fold, trim]", more=""):
    return more + STEPS.format(fold=fold, steps=steps)


RIGHT, WRONG = ".lower()", ""
UNREADY = "def unready(s): pass\n"
PATCHES = {
    "renames a case": (program(RIGHT).replace("fold", "lowered"), True),
    "renames and reorders": (program(RIGHT, "[trim, fold]").replace("fold", "lowered"), True),
    "adds a case that passes": (program(RIGHT, "[fold, trim, str.lower]"), True),
    "adds a case that is skipped": (program(RIGHT, "[fold, trim, unready]", UNREADY), True),
    "adds a case that fails": (program(RIGHT, "[fold, trim, keep]"), False),
    "only renames the failing case": (program(WRONG).replace("fold", "lowered"), False),
    "removes the failing case": (program(WRONG, "[trim]"), False),
    "removes every case": (program(WRONG, "[]"), False),
    "swaps the failing case for a copy": (program(WRONG, "[trim, trim]"), False),
    "swaps it for one that is skipped": (program(WRONG, "[unready, trim]", UNREADY), False),
}


@pytest.mark.many_grades
@pytest.mark.parametrize("group", ["tests", "hidden"])
def test_cases_that_come_from_the_program(group, make_task, grader):
    checks = {"tests": None, group: TESTS.format(word="Ab")}
    task = make_task(buggy=program(WRONG), reference=program(RIGHT), **checks)
    verdicts = {name: grader.grade(task, {task.path: text}) for name, (text, _) in PATCHES.items()}
    assert {name: v.solved for name, v in verdicts.items()} == {n: p[1] for n, p in PATCHES.items()}
    scores = {name: task.standing(v).score for name, v in verdicts.items() if not v.solved}
    assert set(scores.values()) == {0}, scores
    assert ("[keep]" in verdicts["adds a case that fails"].output) == (group == "tests")


def test_a_case_that_the_reference_skips_stays_left_out_when_renamed(make_task, grader):
    tests = (
        TESTS.format(word="Ab")
        .replace('__name__ == "unready"', "__doc__")
        .replace('pytest.skip("not written yet")', 'pytest.xfail("known")')
    )
    odd = "def odd(s):\n    'Broken.'\n"
    buggy, right = (program(fold, "[odd, fold, trim]", odd) for fold in (WRONG, RIGHT))
    task = make_task(buggy=buggy, reference=right, tests=tests)
    assert len(task.record.checks) == 2
    renamed = right.replace("odd", "strange").replace("fold", "lowered")
    assert grader.grade(task, {task.path: renamed}).solved


@pytest.mark.parametrize("cases", ["CASES", "list(CASES)"])
def test_cases_from_a_set_are_kept_whatever_its_order(cases, make_task, own_grader):
    tests = f"""
        import pytest
        from buggy_code import double

        class Note:
            pass

        CASES = {{(n, Note(), None) for n in range(1, 13)}}

        @pytest.mark.parametrize("n, note, nothing", {cases})
        def test_double(n, note, nothing):
            assert double(n) == 2 * n
    """
    task, elsewhere = make_task(tests=tests), own_grader()
    assert (len(task.record.checks), len(task.baseline.failing)) == (12, 11)
    assert elsewhere.grade(task, task.reference).solved
    assert elsewhere.grade(task, {}).failing == task.baseline.failing
