from patchbench.forge.checks.probes import derive_probes
from patchbench.forge.checks.scenarios import scenarios, variations
from patchbench.forge.checks.survey import survey
from patchbench.grading.grader import shared_grader
from patchbench.tasks.task import Project, SuiteSettings


def test_calls_on_one_object_make_one_scenario_and_an_error_ends_a_copy_of_it():
    steps = [
        ["v0", "f(1)", False],
        ["v1", "Box()", False],
        ["v2", "v1.pop()", True],
        ["v3", "v1.put(2)", False],
    ]
    assert set(scenarios([steps])) == {
        ("v0 = f(1)",),
        ("v0 = Box()", "v1 = v0.pop()"),
        ("v0 = Box()", "v1 = v0.put(2)"),
    }


def test_a_key_changes_everywhere_and_a_word_of_the_sources_nowhere():
    original = ("v0 = Box('lifo')", "v1 = v0.put('pear')", "v2 = v0.get('pear')")
    altered = variations([original], {"lifo"})
    assert altered
    for make, put, get in altered:
        assert make == original[0]
        assert put.partition("(")[2] == get.partition("(")[2] != "'pear')"


def test_only_deliberate_errors_and_steady_answers_become_probes():
    source = """
def pick(index):
    return "ab"[index]

def check(number):
    if number > 1:
        raise ValueError
    return number

def distinct(words):
    return list(set(words))
"""
    tests = b"""
from lib import *
def test_all():
    assert pick(1) == "b" and check(1) and len(distinct(["x", "y"])) == 2
"""
    project = Project(
        {"lib.py": source}, {"test_a.py": tests}, settings=SuiteSettings(("test_a.py",))
    )
    probes = derive_probes(shared_grader(), survey(shared_grader(), project, ()))
    text, answers = probes.text, probes.answers
    # A 1 becomes 2 or 3, which is past the end for pick and refused by check.
    assert text.count("_module('lib').") == text.count(".check(") == len(answers) > 0
    assert all(a == {"value": [{"tuple": ["raised", "ValueError"]}]} for a in answers.values())
