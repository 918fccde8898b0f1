from patchbench.backends.compiled import CompiledProject, CompiledProjects
from patchbench.grading.feedback import failing_tests
from patchbench.grading.grader import shared_grader

MANY = """
import pytest
from buggy_code import double

@pytest.mark.parametrize("x", range(100, 160))
def test_double(x):
    assert double(x) == 2 * x
"""


def output(task, body):
    patch = {"buggy_code.py": f"def double(x):\n    {body}\n"}
    return shared_grader().grade(task, patch).output


def test_long_lists_and_long_text_are_cut_and_say_so(make_task):
    baseline = make_task(tests=MANY).baseline
    lines = failing_tests(baseline.failing).split("\n")
    assert (len(lines), lines[1], lines[-1]) == (22, "test_double[100]", "... and 40 more")
    assert 3500 < len(baseline.output) <= 4000
    assert baseline.output.endswith("more failures]")


def test_like_failures_are_merged(make_task):
    assert output(make_task(tests=MANY), "return 1 // 0").split("\n") == [
        "FAILED test_double[100], test_double[101], test_double[102] and 57 more",
        "test_code.py:7: in test_double",
        "    assert double(x) == 2 * x",
        "buggy_code.py:2: in double",
        "    return 1 // 0",
        "E   ZeroDivisionError: integer division or modulo by zero",
    ]


def test_text_holds_no_address_temp_path_or_colour(make_task):
    body = r"raise ValueError(f'\x1b[31m{object()} {__file__} \x07')"
    assert output(make_task(), body).endswith(r"E   ValueError: <object object> buggy_code.py \x07")


def test_long_values_show_where_they_differ(make_task):
    tests = "from buggy_code import double\ndef test_a(): assert double([0] * 200) == [0] * 400"
    text = output(make_task(tests=tests), "return x + [7] + x[1:]")
    assert "from index 200: [7] != [0]" in text


def test_compiled_projects_are_kept_within_their_bound():
    projects, made = CompiledProjects(capacity=250_000), []
    compiled = CompiledProject({}, {"test.py": bytes(100_000)}, {}, None, {}, {})
    for key in "abacab":
        projects.get(key, lambda key=key: made.append(key) or compiled)
    assert "".join(made) == "abcb"


SECRET_PROBES = """
from buggy_code import double

def probe_zero():
    return double(0)

def probe_large():
    return double(987)

def probe_fixed_point():
    return double(2.0)

def probe_none():
    return double(None)
"""


def test_hidden_failures_are_told_apart_by_age_and_kind_but_not_by_case(make_task):
    task = make_task(probes=SECRET_PROBES)
    body = "return 4 // 0 if type(x) is float else {2: 4, 3: 6}.get(x, 1)"
    assert output(task, body).split("\n") == [
        "No visible test fails, but 4 hidden checks still fail.",
        "Failing from the start: 2 with a wrong result.",
        "Broken by your changes: 1 with an unexpected exception, "
        "1 with no exception where one is due.",
    ]
