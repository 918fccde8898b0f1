"""The whole forge, on a small project, through its command."""

import ast
import gzip
import json
import os
import re
import shutil
import subprocess
import sys
from collections import defaultdict

import pytest
from local_index import LocalIndex

from patchbench.cli import main
from patchbench.forge import preset, projects
from patchbench.forge.discovery.found import open_source
from patchbench.grading.grader import shared_grader
from patchbench.tasks.index import open_index

COUNT = 8
# It is called tqdm because a clean tqdm is installed: a patch must not be able to reach that.
SHOP = {
    "pyproject.toml": '[project]\nname = "shop"\nversion = "1.0"\nlicense = "MIT"\n'
    '[tool.pytest.ini_options]\naddopts = "--cov=tqdm --doctest-modules"\n',
    "src/tqdm/__init__.py": "from importlib.metadata import version\n\n"
    'from .basket import Basket\nfrom .money import *\n\n__version__ = version("shop")\n',
    "src/tqdm/money.py": '''import datetime


def rebate(cents, percent):
    """Take a percentage off a price in cents, rounding down."""
    if percent < 0 or percent > 100:
        raise ValueError("percent")
    off = cents * percent // 100
    return cents - off


def postage(grams):
    if grams <= 500:
        return 300
    return 300 + (grams - 500) * 2


def voucher(code):
    return hash(code) % 97


def age(year):
    return datetime.date.today().year - year
''',
    "src/tqdm/basket.py": """from .money import postage, rebate


class Basket:
    def __init__(self, percent=0):
        self._percent = percent
        self._cents = 0
        self._grams = 0

    def put(self, cents, grams):
        self._cents += cents
        self._grams += grams

    def owed(self):
        return rebate(self._cents, self._percent) + postage(self._grams)
""",
    "tests/conftest.py": "import pathlib, pytest\n\n@pytest.fixture\ndef weight():\n"
    "    return int(pathlib.Path(__file__).with_name('weight.txt').read_text())\n",
    "tests/weight.txt": "600",
    "tests/test_shop.py": """import pytest
from tqdm import Basket, age, postage, rebate, voucher


@pytest.mark.parametrize("cents,percent,left", [(200, 10, 180), (99, 100, 0), (5, 0, 5)])
def test_rebate(cents, percent, left):
    assert rebate(cents, percent) == left


def test_too_generous():
    with pytest.raises(ValueError):
        rebate(100, 101)


def test_light():
    assert postage(500) == 300


def test_heavy(weight):
    assert postage(weight) == 500


def test_two_items():
    basket = Basket(50)
    basket.put(100, 400)
    basket.put(300, 300)
    assert basket.owed() == 900


def test_empty():
    assert Basket().owed() == 300


def test_unsteady_answers():
    assert 0 <= voucher("abc") < 97
    assert age(2000) > 0


def test_examples():
    import doctest, tqdm.money
    assert not doctest.testmod(tqdm.money).failed


def test_already_broken():
    assert postage(1) == 0
""",
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def contents(folder):
    def text(path):
        data = path.read_bytes()
        return (gzip.decompress(data) if "_files" in path.parts else data).decode()

    return {str(p.relative_to(folder)): text(p) for p in folder.rglob("*") if p.is_file()}


def forge(source, out, *options):
    return main(["forge", str(source), "--out", str(out), *map(str, options)])


def ids(out):
    return {path.parent.name for path in out.rglob("task.json")}


@pytest.fixture(scope="module", autouse=True)
def no_index(tmp_path_factory):
    """With no package to be had, every project here stays on the fork server."""
    folder = tmp_path_factory.mktemp("index")
    with pytest.MonkeyPatch.context() as monkeypatch:
        LocalIndex(folder / "empty").use(monkeypatch, folder / "cache")
        yield


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    return write(tmp_path_factory.mktemp("shop"), SHOP)


@pytest.fixture(scope="module")
def out(shop, tmp_path_factory):
    folder = tmp_path_factory.mktemp("forged")
    assert forge(shop, folder, "--count", COUNT) == 0
    return folder


@pytest.fixture(scope="module")
def tasks(out):
    return [open_index(out).load(name) for name in sorted(ids(out))]


def test_the_project_is_untouched_and_stored_once(shop, out):
    assert contents(shop) == SHOP
    assert len(ids(out)) == COUNT
    assert sum("def postage" in text for text in contents(out).values()) == 1


def test_every_bug_fails_a_visible_test_and_a_hidden_check_and_the_reference_solves(tasks):
    for task in tasks:
        failing = shared_grader().grade(task, task.sources).failing
        assert failing == task.baseline.failing
        assert failing.visible
        assert failing.hidden or failing.probes
        assert shared_grader().grade(task, task.reference).solved


def test_plain_pytest_agrees_on_an_exported_task(tasks, out, tmp_path):
    task = tasks[0]
    for flags, expected in ([], task.baseline.failing.visible), (["--reference"], set()):
        folder = tmp_path / f"export{len(flags)}"
        assert main(["tasks", "export", task.id, str(folder), "--tasks", str(out), *flags]) == 0
        result = subprocess.run(
            [sys.executable, "-m", "pytest", "-q", "--tb=no", "-rf"],
            cwd=folder,
            env={**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
            capture_output=True,
            text=True,
        )
        lines = result.stdout.splitlines()
        assert {line.split()[1] for line in lines if line.startswith("FAILED")} == expected
        assert result.returncode == bool(expected)


def test_hidden_tests_are_in_no_file_that_the_agent_can_read(tasks):
    hidden = tasks[0].record.checks.hidden
    readable = "".join(tasks[0].project.readable.values())
    assert hidden
    assert not any(test.split("::")[1].split("[")[0] in readable for test in hidden)


def test_doctests_and_tests_that_the_reference_fails_are_not_graded(tasks):
    checks = tasks[0].record.checks
    names = {test.split("::")[1] for test in checks.visible | checks.hidden}
    assert "test_heavy" in names
    assert not names & {"test_examples", "test_already_broken"}


def test_probes_alter_the_tests_calls_and_leave_out_hashes_and_the_clock(tasks):
    probes = tasks[0].project.probes
    assert ".rebate(" in probes
    assert ".put(" in probes
    assert "rebate(200, 10)" not in probes
    assert "voucher" not in probes
    assert ".age(" not in probes


def test_mending_the_bug_and_breaking_something_else_is_not_solved(tasks):
    task = tasks[0]
    money = task.reference["src/tqdm/money.py"].replace("% 97", "% 97 + 100")
    assert not shared_grader().grade(task, {**task.reference, "src/tqdm/money.py": money}).solved


def test_a_patch_cannot_read_the_installed_copy(tasks):
    import tqdm

    task, path = tasks[0], "src/tqdm/money.py"
    patched = f"open({tqdm.__file__!r}).close()\n{task.reference[path]}"
    verdict = shared_grader().grade(task, {**task.reference, path: patched})
    if shared_grader().isolation() != "full":
        pytest.skip("this kernel cannot confine reads")
    assert "PermissionError" in verdict.output


def test_nothing_public_gives_the_place_away(tasks):
    for task in tasks:
        before, script, after = task.description.split("```")
        for name in ("rebate", "postage", "Basket", "owed", "money", "basket"):
            assert name not in f"{task.entry} {before} {after}"
        # The script uses the package as a user would, whichever module is broken.
        assert re.findall(r"^from (\S+)", script, re.MULTILINE) == ["tqdm"]


def test_origin_records_the_licence_and_the_bugs(tasks):
    for task in tasks:
        assert (task.origin["project"], task.origin["licence"]) == ("shop", "MIT")
        assert task.origin["bugs"] == len(task.origin["mutations"])
        assert {m["function"].split("::")[0] for m in task.origin["mutations"]} == set(task.bug)
        for text in task.bug.values():
            ast.parse(text)
    harder = [t for t in tasks if t.origin["bugs"] > 1 or not t.origin["place_named"]]
    assert harder == [task for task in tasks if task.entry.difficulty != "easy"]
    assert 3 * len(harder) >= len(tasks)
    assert any(len(task.bug) > 1 for task in tasks)


def test_splits_share_no_mutated_function(tasks):
    splits = defaultdict(set)
    for task in tasks:
        for mutation in task.origin["mutations"]:
            splits[mutation["function"]].add(task.entry.split)
    assert all(len(names) == 1 for names in splits.values())


def test_an_interrupted_forge_resumes_to_the_same_tasks(shop, out, tmp_path, monkeypatch, capsys):
    def interrupt(progress, tried):
        if len(ids(tmp_path)) == 5:
            raise KeyboardInterrupt

    with monkeypatch.context() as patched:
        patched.setattr(projects.Progress, "advance", interrupt)
        assert forge(shop, tmp_path, "--count", COUNT) == 130
    assert "left out tests/test_shop.py::test_already_broken" in capsys.readouterr().err
    with (tmp_path / "shop/forge.jsonl").open("a") as journal:
        journal.write('\n{"cut sho')

    assert forge(shop, tmp_path, "--count", COUNT) == 0
    said = capsys.readouterr()
    assert "deriving probes" not in said.err
    assert f"kept {COUNT} tasks" in said.out
    assert "dropped: no visible test fails" in said.out
    assert contents(tmp_path / "shop/tasks") == contents(out / "shop/tasks")


def test_another_seed_adds_other_tasks(shop, out, tmp_path):
    shutil.copytree(out, tmp_path, dirs_exist_ok=True)
    assert forge(shop, tmp_path, "--count", 6, "--seed", 1) == 0
    assert ids(tmp_path) > ids(out)
    seeds = {json.loads(p.read_text())["origin"]["seed"] for p in tmp_path.rglob("task.json")}
    assert seeds == {0, 1}


def test_tasks_of_a_changed_project_are_never_mixed_with_the_old(out, tmp_path, capsys):
    before = contents(out)
    assert forge(write(tmp_path, {**SHOP, "tests/weight.txt": "601"}), out) == 2
    assert "another --out" in capsys.readouterr().err
    assert contents(out) == before


PROFILED = """
import sys
seen = []
sys.setprofile(lambda *event: seen.append(event))
sys.setprofile(None)
def test_a(): assert seen
def test_b(): assert seen
def test_c(): pass
"""


@pytest.mark.parametrize(
    ("source", "test", "cause"),
    [
        ("import not_installed_here\n", "def test_a(): pass", "provides not_installed_here"),
        ("def f(:\n", "def test_a(): pass", "lib.py:1: SyntaxError"),
        ("", "def test_a(): assert lib.A", "has no attribute 'A'"),
        ("", "def test_a(server): pass", "fixture 'server' not found"),
        ("", "", "found no test"),
        ("", PROFILED, "2 of 3 tests passed once"),
    ],
)
def test_a_suite_that_cannot_run_names_the_cause(tmp_path, capsys, source, test, cause):
    write(tmp_path / "lib", {"lib.py": source, "test_lib.py": f"import lib\n{test}\n"})
    assert forge(tmp_path / "lib", tmp_path / "out") == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("arguments", [[], ["x", "--preset", "libraries"], [".", "--count", "0"]])
def test_bad_usage_is_refused(tmp_path, arguments):
    assert main(["forge", *arguments, "--out", str(tmp_path)]) == 2


def test_the_preset_goes_on_after_a_library_that_cannot_be_forged(
    shop, tmp_path, capsys, monkeypatch
):
    write(tmp_path / "lib", {"lib.py": "def f(:\n", "test_lib.py": "import lib\n"})
    folders = [str(tmp_path / "lib"), str(shop)]
    monkeypatch.setattr(preset, "LIBRARIES", dict.fromkeys(folders, preset.Library(1, True, "")))
    monkeypatch.setattr(preset, "open_source", lambda source, sha256: open_source(source))
    assert main(["forge", "--preset", "libraries", "--out", str(tmp_path / "out")]) == 2
    assert len(list((tmp_path / "out").glob("*/tasks/*"))) == 1
    said = capsys.readouterr().err
    assert "SyntaxError" in said
    assert "could not be forged, for the reasons above: lib." in said


def test_hard_tasks_are_refused_for_a_small_project_before_anything_is_written(
    shop, tmp_path, capsys
):
    assert forge(shop, tmp_path / "out", "--hard") == 2
    assert "50 free reads" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_a_suite_that_extends_the_path_by_itself_is_forged(tmp_path):
    tests = (
        "import os, sys, unittest\n"
        "sys.path.insert(0, os.path.join(os.path.dirname(__file__), '..'))\n"
        "from src.calc import add\n"
        "class Case(unittest.TestCase):\n"
        "    def test_add(self):\n"
        "        self.assertEqual(add(2, 3), 8)\n"
    )
    files = {"src/calc.py": "def add(a, b):\n    return a + 2 * b\n", "tests/test_calc.py": tests}
    assert forge(write(tmp_path / "calc", files), tmp_path / "out") == 0
    name = min(ids(tmp_path / "out"))
    assert "src/calc.py" in open_index(tmp_path / "out").load(name).bug
