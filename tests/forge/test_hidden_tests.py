from patchbench.forge.checks import hidden_tests
from patchbench.verdict import Checks

FILES = {
    "test_a.py": b"""import pytest
from base import Base, test_imported

CASES = [(1, 2)]
SHARED = [3]


# about the secret
@pytest.mark.parametrize("a,b", CASES)
def test_secret(a, b):
    assert SHARED


def test_caller():
    test_callee()


def test_callee():
    assert SHARED


class TestChild(Base):
    def test_inherited(self):
        assert 2
""",
    "base.py": b"class Base:\n    def test_inherited(self):\n        assert 1\n"
    b"def test_imported():\n    pass\n",
}
TESTS = [
    "test_a.py::test_secret[1::x-2]",
    "test_a.py::test_caller",
    "test_a.py::test_callee",
    "test_a.py::test_imported",
    "test_a.py::test_generated",
    "test_a.py::TestChild::test_inherited",
]


def test_callers_stay_together_and_a_test_named_elsewhere_stays_visible():
    expected = [{"test_callee", "test_caller"}, {"test_inherited"}, {"test_secret"}]
    assert hidden_tests.groups(FILES, TESTS) == expected


def test_a_cut_takes_the_comment_the_cases_and_their_table():
    text = hidden_tests.cut(FILES, {"test_secret"})["test_a.py"].decode()
    assert "secret" not in text
    assert "CASES" not in text
    assert "SHARED = [3]" in text


def test_a_cut_takes_a_method_out_of_every_class_and_leaves_valid_files():
    changed = hidden_tests.cut(FILES, {"test_inherited"})
    assert changed.keys() == FILES.keys()
    for path, data in changed.items():
        assert b"test_inherited" not in data
        compile(data, path, "exec")


def test_every_function_keeps_a_visible_test_and_gains_a_hidden_one_if_it_can():
    runs = {"only": "a", "pair": "ab", "many": "cdefgh"}
    coverage = {f: Checks(frozenset(f"t.py::{t}" for t in tests)) for f, tests in runs.items()}
    hidden = hidden_tests.choose_hidden([frozenset(name) for name in "abcdefgh"], coverage)
    assert hidden & set("ab") == {"b"}
    assert len(hidden & set("cdefgh")) == 2
