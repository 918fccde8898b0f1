"""`mine` on a history that the test writes, and the rules that keep its tasks fair."""

import ast
import shutil
from types import SimpleNamespace

import pytest
from git_history import History
from hypothesis import given
from hypothesis import strategies as st
from local_index import LocalIndex
from own_python import THIS_PYTHON

from patchbench import grade_patch
from patchbench.cli import main
from patchbench.confinement import jail
from patchbench.importers.mining.fairness import choose_hidden
from patchbench.importers.mining.novelty import novelty_of
from patchbench.importers.mining.report import told_message
from patchbench.tasks.index import open_index

confined = pytest.mark.skipif(not jail.support().confined, reason="this host cannot confine")

BEFORE = """def mean(values):
    return sum(values) // len(values)


def low(values):
    return min(values)
"""
AFTER = """def _checked(values):
    if not values:
        raise ValueError("nothing to average")
    return values


def mean(values):
    return sum(_checked(values)) / len(values)


def low(values):
    return min(values)
"""
ANOTHER_FIX = BEFORE.replace(
    "    return sum(values) //",
    "    if len(values) == 0:\n        raise ValueError('nothing to average')\n"
    "    return sum(values) /",
)
OLD_TESTS = "import pytest\nimport stats\n\ndef test_whole():\n    assert stats.mean([2, 4]) == 3\n"
NEW_TESTS = """
def test_half():
    assert stats.mean([1, 2]) == 1.5

def test_quarter():
    assert stats.mean([0, 0, 0, 1]) == 0.25

def test_empty():
    with pytest.raises(ValueError, match="nothing to average"):
        stats.mean([])

def test_helper():
    assert stats._checked([1]) == [1]
"""
MESSAGE = """Keep the fraction of a mean (#12)

It is now `sum(_checked(values)) / len(values)`.
Fixes #11

Signed-off-by: test <test@example.invalid>
"""


def more_tests(*values):
    return "".join(f"\ndef test_low_{n}():\n    assert stats.low([{n}]) == {n}\n" for n in values)


@pytest.fixture(scope="module")
def mined(tmp_path_factory, run_offline):
    folder = tmp_path_factory.mktemp("mining")
    history, tests = History(folder / "stats"), OLD_TESTS + NEW_TESTS
    other = "import stats\n" + more_tests(1)
    first = {"stats.py": BEFORE, "tests/test_mean.py": OLD_TESTS, "tests/test_low.py": other}
    history.commit("Begin", {**first, "CHANGES.md": ""})
    fix = {"stats.py": AFTER, "tests/test_mean.py": tests, "CHANGES.md": "Use true division.\n"}
    commit = history.commit(MESSAGE, fix)
    history.commit(
        "Tidy", {"stats.py": AFTER + "# x\n", "tests/test_low.py": other + more_tests(2, 3)}
    )
    history.commit("One", {"stats.py": AFTER, "tests/test_low.py": other + more_tests(4)})
    history.commit("Docs", {"CHANGES.md": "More.\n"}, day="2024-07-01")
    command = ["mine", history.folder, "--out", folder / "out", "--python", THIS_PYTHON]
    runs = [run_offline(*command, *more) for more in ([], [], ["--since", "2024-06-01"])]
    shutil.rmtree(history.folder)
    index = open_index(folder / "out")
    return SimpleNamespace(runs=runs, tasks=list(map(index.load, index.own_ids)), commit=commit)


@confined
def test_it_keeps_the_commit_whose_tests_fail_first_and_says_why_it_dropped_the_rest(mined):
    (code, said), again, since = mined.runs
    assert code == 0 and "1 tasks mined" in said, said
    assert "1 dropped: fewer than two of its tests fail before it and pass after it" in said
    assert "1 dropped: it writes fewer than two tests" in said
    assert "1 dropped: it does not change both code and tests" in said
    assert again[0] == 0 and "0 tasks mined, 1 already there" in again[1]
    assert since[0] == 1


@confined
def test_the_message_that_a_test_wants_is_shown_and_the_fix_is_not(mined):
    [task] = mined.tasks
    failing = task.baseline.failing
    assert failing.visible == {"tests/test_mean.py::test_empty"}
    assert failing.hidden == {f"tests/test_mean.py::test_{n}" for n in ("half", "quarter")}
    assert task.split == "mined" and task.description.startswith("Keep the fraction of a mean\n")
    seen = "".join(
        [task.id, task.description, *task.sources.values(), *task.project.readable.values()]
    )
    for secret in ("_checked", "true division", "test_half", "#1", "Signed", mined.commit[:7]):
        assert secret not in seen


@confined
def test_another_right_fix_solves_it_and_a_partial_or_harmful_one_does_not(
    mined, run_offline, monkeypatch
):
    run_offline.use(monkeypatch)
    [task] = mined.tasks
    texts = [ANOTHER_FIX, ANOTHER_FIX.replace("/", "//"), ANOTHER_FIX.replace("min(values)", "0")]
    solved = [grade_patch(task, {"stats.py": text})[1]["all_tests_pass"] for text in texts]
    assert solved == [True, False, False]


@confined
def test_a_commit_older_than_its_python_gets_a_dependency_of_its_own_day(tmp_path, monkeypatch):
    index = LocalIndex(tmp_path / "index")
    index.add_pytest()
    index.add_wheel("yardstick", "1.0", {"yardstick.py": "INCHES = 36\n"})
    index.add_wheel("yardstick", "2.0", {"yardstick.py": ""})
    first = "yardstick-1.0"
    index.use_dated(
        monkeypatch, tmp_path / "cache", lambda name: f"{2016 if first in name else 2019}-02-03"
    )
    history, needs = History(tmp_path / "stats"), "from yardstick import INCHES\n"
    files = {"requirements.txt": "yardstick\n", "tests/test_mean.py": OLD_TESTS}
    history.commit("Begin", {**files, "stats.py": needs + BEFORE}, day="2017-05-06")
    fix = {"stats.py": needs + AFTER, "tests/test_mean.py": OLD_TESTS + NEW_TESTS}
    history.commit(MESSAGE, fix, day="2017-05-07")
    out = tmp_path / "out"
    assert main(["mine", str(history.folder), "--out", str(out), "--python", THIS_PYTHON]) == 0
    tasks = open_index(out)
    assert "yardstick==1.0" in tasks.load(*tasks.own_ids).project.lock.packages


@pytest.mark.parametrize(
    ("source", "cause"),
    [(".", "not the top folder of a git"), ("no/such", "neither a git folder nor a git URL")],
)
def test_what_is_no_repository_is_refused(run_offline, tmp_path, monkeypatch, source, cause):
    monkeypatch.chdir(tmp_path)
    code, said = run_offline("mine", source, "--out", "out")
    assert code == 2 and cause in said and not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("after", "test", "needed"),
    [
        ("def f(a, strict=0): pass", "f(1, strict=True)", {"strict"}),
        ("def f(a, strict=0): pass", "strict = f(1)", set()),
        ("def f(a): pass\nclass Box:\n def g(self): self.size = 1", "Box().size", {"Box", "size"}),
        (
            "def f(a): raise KeyError(f'no key {a}')",
            "raises(KeyError, match=r'no key \\d')",
            {"KeyError", "no", "key"},
        ),
        ("import os\ndef f(a): pass", "patch('m.os')", {"os"}),
        ("def f(a):\n 'A new docstring.'\n total = a", "total = f('A new docstring.')", set()),
    ],
)
def test_what_a_test_needs_of_a_fix(after, test, needed):
    novelty = novelty_of({"m.py": (b"def f(a): pass", after.encode())})
    assert novelty.needed_by(ast.parse(test)) == needed


@pytest.mark.parametrize(
    ("message", "told"),
    [
        ("Fixed #123 -- Kept the order.", "Kept the order."),
        ("Sort (gh-7), see https://example.invalid/1", "Sort"),
        ("Undo 1a2b3c4d\n\n```\nx = 1\n```\nIt was slow.", "Undo\n\nIt was slow."),
        ("Mend f\n\nreturn sorted(a, key=len)\nUse `key=len` there", "Mend f"),
        ("Mend `f()` in a decade\r\n\r\nCo-authored-by: x", "Mend `f()` in a decade"),
    ],
)
def test_a_message_loses_its_pointers_and_its_code(message, told):
    novelty = novelty_of({"m.py": (b"def f(a): pass", b"def f(a):\n return sorted(a, key=len)")})
    assert told_message(message, novelty, ()) == told


WORDS = st.sets(st.sampled_from("abcd"))


@given(st.dictionaries(st.sampled_from("uvwxyz"), WORDS), WORDS, st.sets(st.sampled_from("uv")))
def test_a_hidden_test_needs_only_what_is_shown(needs, told, pinned):
    hidden = choose_hidden(needs, [frozenset(name) for name in needs.keys() - pinned], told)
    shown = told.union(*(needs[name] for name in needs.keys() - hidden))
    assert all(needs[name] <= shown for name in hidden) and not hidden & pinned
    assert not needs or needs.keys() - hidden
    if len(needs.keys() - pinned) > 1 and not any(needs.values()):
        assert hidden
