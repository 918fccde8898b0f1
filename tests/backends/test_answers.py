import json
from collections import Counter, namedtuple
from decimal import Decimal
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patchbench.backends.answers import matches
from patchbench.backends.child.answers import answer


def sent(value):
    return json.loads(json.dumps(answer(lambda: value)))


def raised(kind):
    def probe():
        raise kind

    return answer(probe)


class Liar(int):
    def __eq__(self, other):
        return True


@pytest.mark.parametrize(
    ("reference", "patch", "same"),
    [
        (0.3, 0.1 + 0.2, True),
        (1.0, 1 + 2e-9, False),
        (10**12 + 1, 1e12, False),
        (2, 2.0, True),
        (0.5, Fraction(1, 2), True),
        (Decimal("0.50"), 0.5, True),
        (float("nan"), float("nan"), True),
        (float("inf"), 10**400, False),
        ([1], (1,), False),
        ("1", 1, False),
        (None, 0, False),
        ({"a": 1, "b": 2}, Counter("bba"), True),
        ((1, 2), namedtuple("Point", "x y")(1, 2), True),
        ({1, 2.5}, frozenset({2.5, 1.0}), True),
        ({"tuple": [1]}, (1,), False),
        (5, Liar(4), False),
        (5, object(), False),
    ],
)
def test_answers_compare_as_documented(reference, patch, same):
    assert matches(sent(reference), sent(patch)) == same


@pytest.mark.parametrize(
    ("reference", "patch", "same"),
    [
        (LookupError, KeyError, True),
        (KeyError, LookupError, False),
        (Exception, KeyError, False),
        (ValueError, SystemExit, False),
    ],
)
def test_exceptions_compare_by_type(reference, patch, same):
    assert matches(raised(reference), raised(patch)) == same


atoms = st.none() | st.booleans() | st.integers() | st.text(max_size=2) | st.binary(max_size=2)
keys = atoms | st.tuples(atoms, atoms)
data = st.recursive(
    keys | st.frozensets(keys, max_size=3),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3),
)
tags = st.sampled_from(["value", "raises", "bases", "int", "float", "fraction", "dict", "tuple"])
anything = st.recursive(
    st.none() | st.floats() | st.integers() | st.text("0x1f", max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(tags, inner, max_size=2),
)


@given(data, data)
def test_without_floats_answers_match_just_when_they_are_equal(one, other):
    assert matches(sent(one), sent(one))
    assert matches(sent(one), sent(other)) == (one == other)


@given(anything)
def test_whatever_a_patch_sends_is_only_a_wrong_answer(junk):
    for reference in (sent([0.123, {"k": (2**70,)}]), sent(0.123), raised(KeyError)):
        assert not matches(reference, junk)
        assert not matches(reference, {"value": junk})
