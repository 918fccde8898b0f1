"""No check that an author wrote is dropped in silence."""

import json
import shutil
from pathlib import Path

import pytest
from written import FILES, RIGHT, TESTS, WRONG, build_one, build_with, write_files

from patchbench.building.misplaced import refuse_misplaced_checks
from patchbench.building.uncollected import refuse_uncollected_checks
from patchbench.cli import main
from patchbench.errors import TaskError
from patchbench.tasks.index import CATALOG, open_index
from patchbench.tasks.store import read_record

FORMAT_1 = Path(__file__).parents[1] / "data" / "task_format_1"
TEST = "def test_more():\n    assert True\n"
PROBE = "def probe_more():\n    return 1\n"
IN_CLASS = "    def test_more(self):\n        assert True\n"


@pytest.mark.parametrize(
    ("path", "text", "says"),
    [
        ("probes.py", "", "probes.py holds no probe"),
        ("probes.py", "import buggy_code\n", "probes.py holds no probe"),
        ("Probes.py", PROBE, "Probes.py would never run"),
        ("probe.py", PROBE, "probe.py would never run"),
        ("probes.py.txt", PROBE.encode("utf-16"), "probes.py.txt would never run"),
        ("test_median.py", TEST, "test_median.py would never run"),
        ("checks.py", TEST, "checks.py would never run"),
        ("conftest.py", "import pytest\n", "conftest.py would never run"),
        ("hidden/test_a.py", TEST, "hidden/test_a.py would never run"),
        ("test_hidden.py", "import buggy_code\n", "test_hidden.py holds no test"),
        ("test_hidden.py", TEST + TEST, "test_more at lines 1 and 3"),
        ("test_hidden.py", TEST + PROBE, ":3: probe_more would never run"),
        ("test_hidden.py", TEST + "def Test_it():\n    pass\n", "Test_it would never run"),
        ("test_hidden.py", TEST + "def tset_it():\n    assert 1\n", "tset_it would never run"),
        ("test_hidden.py", TEST + "    def test_in():\n        pass\n", "test_in would never run"),
        ("test_hidden.py", f"{TEST}class Checks:\n{IN_CLASS}", ":4: test_more would never run"),
        ("test_hidden.py", f"class TestA:\n{IN_CLASS}" * 2, "TestA at lines 1 and 4"),
        (
            "test_hidden.py",
            f"{TEST}class TestA:\n    def __init__(self): pass\n{IN_CLASS}",
            ":5: test_more would never run",
        ),
        ("probes.py", PROBE + PROBE, "probe_more at lines 1 and 3"),
        ("probes.py", PROBE + TEST, "test_more would never run"),
        ("probes.py", PROBE + "def check_it():\n    return 1\n", "check_it would never run"),
        ("probes.py", "def probe_it(x):\n    return x\n", "probe_it takes arguments"),
        ("probes.py", "def probe_it():\n    return double(1)\n", "probe_it raises NameError"),
    ],
)
def test_a_one_file_task_is_refused_with_the_cause(write_task, path, text, says):
    folder = write_files(write_task(), {path: text})
    with pytest.raises(TaskError, match=says):
        build_one(folder)
    assert not (folder / "build.json").exists()


@pytest.mark.parametrize(
    ("files", "says"),
    [
        ({"test_hidden.py": TEST}, "test_hidden.py would never run: tests belong in"),
        ({"Hidden/test_a.py": TEST}, "Hidden/test_a.py would never run"),
        ({"hidden/checks.py": TEST}, "the tests in .*hidden/checks.py would never run"),
        ({"project.json": '{"tests": ["tests"]}'}, "lists tests, which is no file of the project"),
        ({"hidden/data.txt": "1"}, "hidden holds no test_"),
        ({"reference/tests/more_tests.py": TEST}, "more_tests.py would never run"),
        ({"reference/tests.py": TEST}, "reference/tests.py would never run"),
        ({"reference/probes.py": PROBE}, "the probes in .*reference/probes.py would never run"),
        ({"hidden/probes.py": PROBE}, "the probes in .*hidden/probes.py would never run"),
        ({"hidden/tests/test_stats.py": TESTS.replace("3, 1", "1, 3")}, "changes test_unsorted"),
        (
            {"hidden/test_a.py": TEST, "project.json": '{"hidden_tests": []}'},
            "hidden/test_a.py would never run",
        ),
    ],
)
def test_a_many_file_task_is_refused_with_the_cause(tmp_path, files, says):
    with pytest.raises(TaskError, match=says):
        build_with(tmp_path, files)


def test_helpers_fixtures_and_shared_cases_are_not_taken_for_lost_checks(tmp_path):
    uses = """import pytest, unittest
from test_tools import twice
from shared import Cases

@pytest.fixture
def test_data():
    return 1

def assert_close(a, b):
    assert a == b

def setup_module():
    assert True

class TestShared(Cases):
    pass

class Old(unittest.TestCase):
    def setUp(self):
        assert True

    def test_old(self):
        def test_inner():
            return twice(1)
        assert test_inner() == 2
"""
    files = {
        "reference/tests/test_uses.py": uses,
        "reference/tests/test_tools.py": "def twice(x):\n    return 2 * x\n",
        "reference/tests/shared.py": f"class Cases:\n{IN_CLASS}",
        "reference/net.py": "def test_connection():\n    return True\n",
        "probes.py": f"def sample():\n    return 1\n{PROBE.replace('1', 'sample()')}",
        "exported/tests/test_stats.py": TESTS,
        "exported/stats.py": WRONG,
        "make.py": RIGHT,
    }
    assert len(build_with(tmp_path, files).record.checks) == 4


def test_every_built_in_project_obeys_these_rules():
    ids = {entry.program: entry.id for entry in open_index().entries()}
    assert len(ids) == 60
    for program, task_id in ids.items():
        task = open_index().load(task_id)
        [folder] = CATALOG.glob(f"*/{program}")
        refuse_misplaced_checks(folder, task.project, {})
        refuse_uncollected_checks(task.project, read_record(folder, task.project))
        assert not task.withheld


def test_skipped_xfailed_and_unlisted_tests_are_left_out_with_a_note(tmp_path, capsys):
    marked = "import pytest\n@pytest.mark.skip(reason='later')\ndef test_skipped(): pass\n"
    marked += "@pytest.mark.xfail\ndef test_expected(): assert 0\n"
    files = {"reference/tests/test_stats.py": TESTS + marked, "reference/test_slow.py": TEST}
    files["project.json"] = '{"tests": ["tests/test_stats.py"]}'
    assert main(["tasks", "build", str(write_files(tmp_path, FILES | files))]) == 0
    out, err = capsys.readouterr()
    assert out == "built stats: the bug fails 1 of 1 visible tests\n"
    for name in ("tests/test_stats.py::test_skipped", "::test_expected", "left out test_slow.py"):
        assert f"{name}: " in err


@pytest.mark.parametrize("options", [{}, {"origin": {"licence": "MIT"}}], ids=len)
def test_origin_does_not_change_how_a_shared_project_builds(tmp_path, options):
    task = {
        "id": "a",
        "description": "x",
        "project": "..",
        "changes": [["stats.py", 0, 0, "1/0\n"]],
    }
    files = {path: text for path, text in FILES.items() if path.startswith("reference")}
    files |= {"project.json": json.dumps(options), "a/task.json": json.dumps(task)}
    files["reference/test_bad.py"] = "def test_bad():\n    assert False\n"
    with pytest.raises(TaskError, match="the reference fails test_bad"):
        build_one(write_files(tmp_path, files))


def test_a_folder_that_0_1_forged_builds_again_without_the_tests_that_fail(tmp_path):
    folder = shutil.copytree(FORMAT_1 / "shared", tmp_path / "lib")
    for name in ("build.json", "tasks.jsonl"):
        (folder / name).unlink()
    with (folder / "reference/tests/test_lib.py").open("a") as file:
        file.write("\ndef test_bad():\n    assert False\n")
    record = build_one(write_files(folder, {"forge.jsonl": ""})).record
    assert record.coverage
    assert list(record.left_out) == ["tests/test_lib.py::test_bad"]
