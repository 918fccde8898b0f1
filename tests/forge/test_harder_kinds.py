"""Disagreements between files, wrong state, and options that are taken out."""

from textwrap import dedent

import pytest

from patchbench.forge.bugs.codebase import Codebase
from patchbench.forge.bugs.finding import find_mutations
from patchbench.forge.bugs.mutations import plant
from patchbench.forge.bugs.tidying import Tidier
from patchbench.tasks.task import Project


def found(kind, sources, tests=b""):
    codebase = Codebase(Project(sources, {"test_it.py": tests}))
    return [mutation for mutation in find_mutations(codebase) if mutation.kind == kind]


def bugs(kind, sources, tests=b""):
    return [plant(sources, [mutation]) for mutation in found(kind, sources, tests)]


CALLEE = """\
def look_up(table, key):
    if key not in table:
        raise KeyError(key)
    return table[key] * 100


def halves(items):
    return items[::2], items[1::2]
"""
CALLER = """\
from callee import halves, look_up


def price(prices, name):
    try:
        return look_up(dict(prices), name)
    except KeyError:
        return 0


def odd(items):
    left, right = halves(items)
    return left + right
"""
PAIR = {"callee.py": CALLEE, "caller.py": CALLER}


@pytest.mark.parametrize(
    ("kind", "path", "right", "wrong"),
    [
        ("disagreeing_order", "callee.py", "(table, key)", "(key, table)"),
        ("disagreeing_order", "callee.py", "items[::2], items[1::2]", "items[1::2], items[::2]"),
        ("disagreeing_order", "caller.py", "left, right =", "right, left ="),
        ("disagreeing_unit", "callee.py", "table[key] * 100", "table[key]"),
        ("disagreeing_ownership", "caller.py", "dict(prices)", "prices"),
        ("disagreeing_error", "callee.py", "KeyError", "ValueError"),
        ("disagreeing_error", "caller.py", "KeyError", "ValueError"),
    ],
)
def test_a_caller_and_a_callee_come_to_disagree(kind, path, right, wrong):
    assert {path: PAIR[path].replace(right, wrong)} in bugs(kind, PAIR)
    assert not found(kind, {"both.py": CALLEE + CALLER})


def test_a_callee_that_a_test_calls_is_left_alone_as_mending_the_caller_would_be_refused():
    mutations = found("disagreeing_error", PAIR, tests=b"look_up({}, 1)")
    assert [mutation.path for mutation in mutations] == ["caller.py"]


STACK = """\
class Stack:
    def __init__(self, items):
        self._items = list(items)
        self._top = None

    def push(self, item):
        if item is None:
            raise ValueError
        self._items.append(item)
        if item > 0:
            self._top = item
        self._cached = None
"""
GUARD = "        if item is None:\n            raise ValueError\n"
APPEND = "        self._items.append(item)\n"
RESET = "        self._cached = None\n"


@pytest.mark.parametrize(
    ("kind", "right", "wrong"),
    [
        ("shared_state", "list(items)", "items"),
        ("stale_state", RESET, ""),
        ("early_update", GUARD + APPEND, APPEND + GUARD),
        ("conditional_update", RESET, "    " + RESET),
    ],
)
def test_state_goes_wrong_for_a_later_call(kind, right, wrong):
    assert {"m.py": STACK.replace(right, wrong)} in bugs(kind, {"m.py": STACK})


def test_an_update_that_the_same_call_reads_is_no_stale_state():
    text = "class C:\n    def f(self):\n        self.n += 1\n        return self.n\n"
    assert not found("stale_state", {"m.py": text})


WORDS = '''\
import re


def _bare(word):
    return re.sub("[.,]", "", word)


def _split(text, strip=False):
    words = text.split()
    if strip:
        words = [_bare(word) for word in words]
    return words


def count(text, strip=False):
    """Count the distinct words.

    :param strip: Leave out full stops
        and commas.
    """
    return len(set(_split(text, strip=strip)))
'''


def test_an_option_goes_with_its_branches_helpers_imports_and_documentation():
    sources = {"words.py": WORDS}
    [feature] = found("missing_feature", sources)
    bug = Tidier(sources, tested=()).tidy(plant(sources, [feature]), remove_helpers=True)
    assert not any(word in bug["words.py"] for word in ("strip", "_bare", "import", "commas"))
    names = {}
    exec(bug["words.py"], names)
    assert names["count"]("a a, b") == 3
    assert feature.request == dedent("""\
        Please add an option `strip`, as in `count(text, strip=False)`.

            :param strip: Leave out full stops
                and commas.""")


@pytest.mark.parametrize(
    "text",
    [
        WORDS.replace(":param strip:", ":param other:"),
        WORDS.replace("def count", "def _count"),
        WORDS + "\n\ndef bare_count(text):\n    return count(text, strip=True)\n",
        WORDS.replace("    words = text", "    # With strip, commas go.\n    words = text"),
    ],
    ids=["undocumented", "private", "passed by other code", "named in a comment"],
)
def test_an_option_stays_if_it_cannot_be_asked_for_or_would_leave_a_trace(text):
    assert not found("missing_feature", {"words.py": text})
