import pytest

from patchbench.failure import Failure
from patchbench.forge.bugs import symptoms
from patchbench.forge.bugs.mutations import Mutation
from patchbench.forge.bugs.scope import Splice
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


def test_difficulty_follows_from_the_number_of_bugs_and_the_naming():
    levels = [symptoms.difficulty(bugs, named) for bugs in (1, 3) for named in (True, False)]
    assert levels == ["easy", "medium", "medium", "hard"]


def test_a_description_gives_symptoms_and_an_example_that_names_no_place():
    failures = (
        Failure("assertion", got="'total'", expected="3"),
        Failure("assertion", got="[1]", expected="[1, 2]"),
        Failure("exception", "'total'", "KeyError"),
    )
    text = symptoms.describe(failure("t.py::test_total", "", failures), [bug("Cart.total")])
    assert "1 visible test fails: some results are wrong; it raises KeyError" in text
    assert "`[1]` and `[1, 2]`" in text
    assert "total" not in text
