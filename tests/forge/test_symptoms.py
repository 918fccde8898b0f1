import pytest

from patchbench.forge.bugs.mutations import Mutation
from patchbench.forge.bugs.scope import Splice
from patchbench.forge.reports import symptoms
from patchbench.forge.reports.playing import Outcome
from patchbench.forge.reports.reproducing import Reproduction
from patchbench.verdict import Checks, Verdict


def bug(function):
    return Mutation("shop/cart.py", function, "off_by_one", 1, Splice(0, 1, "2"))


def failure(test, output="", failures=()):
    return Verdict("graded", Checks(frozenset([test])), output, failures)


@pytest.mark.parametrize(
    ("function", "test", "output", "named"),
    [
        ("parse_row", "t.py::test_parse_row_empty", "", True),
        ("Reader._parse_row", "t.py::TestParseRow::test_empty", "", True),
        ("_split", "t.py::test_empty", "shop/cart.py:3: in _split", True),
        ("Cart.__init__", "t.py::test_empty", "    assert Cart().total == 0", True),
        ("Cart.add", "t.py::test_address", "    assert Cart().total == 0", False),
    ],
)
def test_a_place_is_named_by_a_test_name_or_the_failure_text(function, test, output, named):
    assert symptoms.is_named(function, failure(test, output)) is named


@pytest.mark.parametrize(
    ("named", "unseen", "wide", "level"),
    [
        ([True], 0, True, "easy"),
        ([False], 0, True, "medium"),
        ([True, True], 0, True, "medium"),
        ([False] * 7, 3, True, "medium"),
        ([False] * 7, 4, False, "medium"),
        ([False] * 7, 4, True, "hard"),
    ],
)
def test_a_task_is_hard_when_four_bugs_are_unseen_in_much_code(named, unseen, wide, level):
    assert symptoms.difficulty(named, unseen, wide) == level


def described(actual, expected, code="print(f())\n"):
    script = Reproduction(code, actual, expected)
    return symptoms.describe(script, failure("t.py::test_a"), [bug("Cart.total")])


@pytest.mark.parametrize(
    ("actual", "expected", "lines"),
    [
        (Outcome("value", "[1]"), Outcome("value", "[1, 2]"), "Expected: [1, 2]\nActual: [1]\n"),
        (
            Outcome("raises", "KeyError", "'tax'"),
            Outcome("unseen"),
            "Expected: no exception\nActual: raises KeyError: 'tax'\n",
        ),
        (
            Outcome("value", "3"),
            Outcome("raises", "ValueError", "too many"),
            "Expected: raises ValueError\nActual: 3\n",
        ),
    ],
)
def test_a_report_says_what_came_and_what_was_expected(actual, expected, lines):
    assert f"```python\nprint(f())\n```\n\n{lines}" in described(actual, expected)


def test_a_message_that_names_the_place_is_left_out():
    text = described(Outcome("raises", "TypeError", "total() needs one"), Outcome("value", "3"))
    assert "Actual: raises TypeError\n" in text


def test_a_script_cannot_close_its_own_fence():
    text = described(Outcome("value", "1"), Outcome("value", "2"), 'f("```")\n')
    assert '````python\nf("```")\n````' in text


def test_with_no_script_the_report_gives_a_command_that_a_shell_reads_as_meant():
    text = symptoms.describe(None, failure("t.py::test_a[$(x) y]"), [bug("Cart.total")])
    assert "python -m pytest 't.py::test_a[$(x) y]'\n" in text
