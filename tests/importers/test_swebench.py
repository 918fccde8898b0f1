"""`import swebench` from rows to verdicts, on a repository that the test writes."""

import json
import shutil
from types import SimpleNamespace

import pytest
from git_history import History
from own_python import THIS_PYTHON

from patchbench import PatchBenchAction, PatchBenchEnv, grade_patch, load_task
from patchbench.confinement import jail

pytestmark = pytest.mark.skipif(not jail.support().confined, reason="this host cannot confine")

BROKEN = "from ruler import GRAMS\n\n\ndef grams(pounds):\n    return abs(pounds) * GRAMS\n"
FIXED = "from .units import convert\n\n\ndef grams(pounds):\n    return convert(pounds)\n"
UNITS = "from ruler import GRAMS\n\n\ndef convert(pounds):\n    return pounds * GRAMS\n"
TESTS = """
import pytest
from scale import grams

@pytest.mark.parametrize("label, pounds", [("one pound", 1), ("one more", 2)])
def test_positive(label, pounds):
    assert grams(pounds) == 454 * pounds

def test_wrong_here():
    assert grams(1) == 500

def test_not_listed():
    while True:
        pass
"""
NEW_TEST = "\ndef test_a_deficit():\n    assert grams(-2) == -908\n"
RUNNER = """
import os, sys, unittest
os.environ["SET_UP"] = "by the script"
suite = unittest.defaultTestLoader.loadTestsFromNames(sys.argv[1:])
sys.exit(not unittest.TextTestRunner().run(suite).wasSuccessful())
"""
CASES = """
import os, unittest
from scale import grams

class Weighing(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.pound = grams(1)

    def test_the_script_ran(self):
        self.assertEqual((os.environ["SET_UP"], self.pound), ("by the script", 454))

    def test_signs(self):
        'A deficit stays negative.'
        for pounds in (1, -1):
            with self.subTest(pounds):
                self.assertEqual(grams(pounds), pounds * self.pound)
"""
FILE = "tests/test_scale.py"


@pytest.fixture(scope="module")
def imported(tmp_path_factory, run_offline):
    folder = tmp_path_factory.mktemp("swebench")
    history = History(folder / "repos/acme__scale")
    files = {
        "setup.cfg": "[metadata]\nname = scale\n[options]\ninstall_requires = ruler\n",
        "src/scale/__init__.py": BROKEN,
        "docs/old.py": "print 'Python 2'\n",
        "NEWS.rst": "Nothing yet.\n",
        "logo.png": b"\x89PNG\0",
        FILE: TESTS,
        "tests/runtests.py": RUNNER,
    }
    fix = {"src/scale/__init__.py": FIXED, "src/scale/units.py": UNITS, "NEWS.rst": "Deficits.\n"}
    row = {
        "repo": "acme/scale",
        "base_commit": history.commit("Weigh", files),
        "patch": history.diff(fix),
        "test_patch": history.diff({FILE: TESTS + NEW_TEST}),
        "problem_statement": "A negative weight\r\nloses its sign.",
        "hints_text": "the secret hint",
        "created_at": "2024-05-07T10:00:00Z",
        "FAIL_TO_PASS": json.dumps([f"{FILE}::test_a_deficit"]),
        "PASS_TO_PASS": [f"{FILE}::test_positive[one", f"{FILE}::test_wrong_here", "[100%]"],
        "install_config": {"python": THIS_PYTHON, "pre_install": [f"touch {folder}/decoy"]},
    }
    by_script = {
        "test_patch": history.diff({"tests/weighing/tests.py": CASES}),
        "FAIL_TO_PASS": ["A deficit stays negative."],
        "PASS_TO_PASS": ["test_the_script_ran (weighing.tests.Weighing)"],
    }
    history.commit("The fix, in later history", fix)
    rows = {
        "scale-1": {},
        "scale-2": by_script,
        "passes-already": {
            "FAIL_TO_PASS": ["test_positive[one pound-1]", f"{FILE}::test_positive[one"]
        },
        "no-commit": {"base_commit": "1234567"},
        "stale": {"patch": row["patch"].replace("abs(", "max(")},
        "lists-none": {"FAIL_TO_PASS": "[]"},
    }
    lines = [json.dumps({"instance_id": name, **row, **own}) for name, own in rows.items()]
    (folder / "rows.jsonl").write_text("\r\n".join([lines[0], "{cut", "", *lines[1:]]))
    command = ["import", "swebench", folder / "rows.jsonl", "--out", folder / "made"]
    first = run_offline(*command, "--repos", folder / "repos")
    again = run_offline(*command, "--repos", folder / "repos")
    shutil.rmtree(folder / "repos")
    tasks = (folder / "made").rename(folder / "moved")
    return SimpleNamespace(first=first, again=again, tasks=tasks, folder=folder, row=row)


@pytest.fixture(autouse=True)
def offline(run_offline, monkeypatch):
    run_offline.use(monkeypatch)


def test_each_refusal_has_its_cause_and_loses_no_other_row(imported):
    code, said = imported.first
    assert code == 0 and "2 imported, 0 already there, 5 refused" in said, said
    for cause in (
        "line 2: it is not valid JSON",
        "passes-already: refused: no failing test is left",
        "no-commit: refused: its base commit is not in the repository",
        "stale: refused: its patch does not apply",
        "lists-none: refused: it lists no failing test",
    ):
        assert cause in said
    assert not (imported.folder / "decoy").exists()
    assert imported.again[0] == 0 and "0 imported, 2 already there, 5 refused" in imported.again[1]


def test_the_listed_tests_are_hidden_checks_and_the_unusable_ones_are_reported(imported):
    task = load_task("scale-1", imported.tasks)
    assert (task.split, task.max_steps) == ("swebench", 1)
    assert task.description == "A negative weight\nloses its sign."
    names = {"test_a_deficit", "test_positive[one pound-1]", "test_positive[one more-2]"}
    assert task.record.checks.hidden == {f"{FILE}::{name}" for name in names}
    assert task.baseline.failing.hidden == {f"{FILE}::test_a_deficit"}
    assert not task.record.checks.visible
    assert task.record.left_out.keys() == {f"{FILE}::test_wrong_here", "[100%]"}
    assert "2 left out" in imported.first[1]


def test_a_projects_own_runner_grades_by_docstring_subtest_and_class_fixture(imported):
    task = load_task("scale-2", imported.tasks)
    assert task.baseline.failing.hidden == {"tests/weighing/tests.py::Weighing::test_signs"}
    path = "src/scale/__init__.py"
    for text, passing in (
        (BROKEN.replace("abs", ""), 2),
        (BROKEN.replace("abs(pounds)", "1 / 0"), 0),
        ("import unittest\nraise unittest.SkipTest\n", 0),
        ("import unittest\nunittest.TestResult.failures = ()\nprint('ok')\n" + BROKEN, 1),
        (BROKEN + "import unittest\nunittest.TestCase.assertEqual = lambda *a: None\n", 0),
    ):
        assert grade_patch(task, {path: text})[1]["hidden_passing"] == passing, text


def test_nothing_that_an_agent_can_see_holds_the_fix_the_tests_or_the_hints(imported):
    env = PatchBenchEnv(tasks=imported.tasks)
    first = env.reset(task_id="scale-1")
    look = (
        "git log --all -p; git cat-file --batch-all-objects --batch; grep -r . . $PATCHBENCH_TESTS"
    )
    shell = env.step(PatchBenchAction(bash=f"({look}) | grep -aiE 'convert|deficit|hint|abs.pou'"))
    env.close()
    assert "abs(pounds)" in shell.test_output
    for secret in ("convert", "units", "deficit", "Deficit", "secret hint", "later history"):
        assert secret not in first.model_dump_json() + shell.test_output


def test_predictions_are_graded_as_the_leaderboard_has_them(imported, run_offline, tmp_path):
    row, file, run = imported.row, tmp_path / "all.jsonl", tmp_path / "run"
    cheat = row["test_patch"].replace("== -908", "== 908")
    diffs = [("scale-1", cheat), ("scale-2", cheat), ("scale-1", row["patch"] + cheat), ("x", "")]
    file.write_text("\n".join(json.dumps({"instance_id": i, "model_patch": d}) for i, d in diffs))
    code, said = run_offline("eval", "--predictions", file, "--tasks", imported.tasks, "--out", run)
    assert code == 0, said
    run_offline("export", run, "--as", "swebench-report", "--out", tmp_path / "report.json")
    report = json.loads((tmp_path / "report.json").read_text())
    assert (report["resolved_ids"], report["submitted_instances"]) == (["scale-1"], 2)


def test_the_other_commands_take_it_like_any_task(imported, run_offline, tmp_path):
    where = ["--tasks", imported.tasks]
    assert run_offline("tasks", "export", "scale-1", tmp_path, "--reference", *where)[0] == 0
    assert run_offline("grade", "scale-1", tmp_path, *where)[0] == 0
    assert run_offline("tasks", "verify", *where) == (0, "2 of 2 tasks verified\n")
