"""A planted bug is tidied, or refused if it would still show."""

import pytest

from patchbench.errors import UnsoundTaskError
from patchbench.forge.bugs.tidying import Tidier


def tidied(text, right, wrong, tested=()):
    assert right in text
    return Tidier({"m.py": text}, tested).tidy({"m.py": text.replace(right, wrong)})["m.py"]


def function(body):
    return f"def f(a, b):\n    {body}\n"


def test_a_bug_with_no_mark_is_kept_as_it_is():
    assert tidied(function("return a < 2 * b"), "<", "<=") == function("return a <= 2 * b")


def test_an_import_that_the_bug_orphans_is_removed():
    text = "from math import ceil, floor\n\n\n" + function("return ceil(a) + floor(b)")
    assert tidied(text, "floor(b)", "b") == "from math import ceil\n\n\n" + function(
        "return ceil(a) + b"
    )


@pytest.mark.parametrize(
    ("body", "right", "wrong"),
    [
        ("return a - b", "- b", "- a"),
        ("return sorted(a, key=b)", ", key=b", ""),
        ("c = a + 1\n    return a * b * c", " * c", ""),
        ("return (a and b) + b + a", "a and b", "a"),
        ("return g(a) if b else h(a)", "h(a)", "g(a)"),
        ("if b:\n        return a + 1\n    return a", " + 1", ""),
        ("c = g(a)\n    c += b\n    return c", "+=", "="),
        ("for x in a:\n        if g(x, b):\n            break", "break", "continue"),
        ("return [x for x in a if x], b", " if x", ""),
        ("c = []\n    c.append(a)\n    return c, b", "c, b", "a, b"),
        ("return g(a or (), b)", " or ", " and "),
        ("return g(a and a[-1] > b)", " and ", " or "),
        ("return b if a is None else a.value", "is None", "is not None"),
        ("return a[:-1], b", "-1", "0"),
        ("return a[1:], b", "1", "0"),
        ("return a.rsplit(b, 1)", "1", "0"),
        ("return sorted(a, key=b)", "sorted", "list"),
        ("return (a + b).strip()", ".strip()", ""),
        ("return (a - b) * 60", " * ", " + "),
        ("return g(partial(a, b=b), b)", ", b=b", ""),
        ("if a == 1:\n        g(b)\n    elif a == 2:\n        h(b)", "a == 1", "a != 1"),
        (
            "if a:\n        n = g()\n        h(n)\n    else:\n        n = 1\n        b(n)",
            "h(n)",
            "h()",
        ),
        ("return 1 <= a <= b", "1 <=", "1 >="),
        ("c = a.strip()\n    return g(c, a, b)", "a.strip()", "a"),
        ("for x in sorted(a):\n        g(x, b)", "sorted", "list"),
        ("a.x = b\n    a.y = 1\n    a.z = 2", "a.z", "a.x"),
        ("if b:\n        a = g(a, b)\n    return h(a, b)", "h(a, b)", "h(b)"),
        ("return a[::-1], b", "-1", "0"),
        ("return [g(x, a, b) for x in a or [None]]", "a or ", ""),
        ("return a or (b and g(a))", " and ", " or "),
        ("return a.top or b or a.end", "a.top", "a.end"),
        ("a.setdefault(b, 1)\n    return a", "setdefault", "get"),
        ("return g(a) + f'{b}'", " + ", " - "),
        ("c = g(a)\n    c.reverse()\n    return h(c, a, b)", "h(c, a", "h(a"),
        ("for x in a:\n        c = g(x)\n        c = c << b\n        h(c)", "\n        h(c)", ""),
        ("c = False\n    if a:\n        c = True\n    return g(c, b)", "True", "False"),
        ("if a:\n        g(b)\n        return\n    h(a)", "\n    h(a)", ""),
        ("if a:\n        b.fail(a)\n    b.seen = a", "    b.seen", "        b.seen"),
    ],
)
def test_a_bug_that_leaves_a_mark_is_refused(body, right, wrong):
    with pytest.raises(UnsoundTaskError, match=r"a mark|a finding"):
        tidied(function(body), right, wrong)


CLASS = """class Span:
    def reset(self):
        self.open = True
        self.start = 0

    @property
    def first(self):
        return self.open and self.start + self.start % 2
"""


def test_a_property_that_reads_itself_is_refused():
    with pytest.raises(UnsoundTaskError, match="a mark"):
        tidied(CLASS, "self.start %", "self.first %")


def test_a_field_that_nothing_sets_any_more_is_refused():
    line = "        self.start = 0\n"
    with pytest.raises(UnsoundTaskError, match="never set"):
        tidied(CLASS, line, "")
    with_default = CLASS.replace("Span:\n", "Span:\n    start = 1\n\n")
    assert tidied(with_default, line, "") == with_default.replace(line, "")


def test_a_value_that_the_next_turn_of_a_loop_reads_is_no_mark():
    text = function("for x in b:\n        g(a)\n        a = h(x)\n    return g(a, b)")
    assert tidied(text, "g(a, b)", "g(b)") == text.replace("g(a, b)", "g(b)")


def test_a_finding_that_only_ruff_knows_is_refused():
    with pytest.raises(UnsoundTaskError, match="a finding of ruff's"):
        tidied(function("return a != b and not a > 3 * b"), "not a > 3 * b", "not a == 3 * b")


def test_a_mark_that_the_author_left_does_not_count():
    text = "import os\n\n\ndef f(a, b, unused):\n    return a < b\n"
    assert tidied(text, "<", "<=") == text.replace("<", "<=")


@pytest.mark.parametrize(
    ("definition", "use"), [("def _cap(a):\n    return a\n", "_cap(a)"), ("_cap = 3\n", "a + _cap")]
)
def test_a_bug_that_orphans_a_definition_is_refused_unless_the_tests_use_it(definition, use):
    text = f"{definition}\n\n" + function(f"return {use}, b")
    with pytest.raises(UnsoundTaskError, match="unused"):
        tidied(text, f"return {use}", "return a")
    assert definition in tidied(text, f"return {use}", "return a", tested={"_cap"})
