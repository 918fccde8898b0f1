"""`python` and `pytest` in the shell are the task's own."""

import sys

import pytest
from packaging.requirements import Requirement
from shell_fixtures import RIGHT, SECONDS, TESTS, library_task

from patchbench import load_task
from patchbench.tasks.task import ReferenceRecord, SuiteSettings
from patchbench.venvs.lock import Lock
from patchbench.venvs.resolve import resolve
from patchbench.verdict import Checks

MORE = b"""
import warnings
def test_left_out():
    assert False
def test_settings(tmp_path):
    warnings.warn("ignored by the task's settings")
"""


def test_pytest_fails_the_visible_tests_that_the_grader_fails(open_shell):
    task = load_task("cross_file_01")
    lines = open_shell(task).run("pytest -q --tb=no", SECONDS).output.splitlines()
    failed = {line.split()[1] for line in lines if line.startswith("FAILED")}
    assert failed == task.baseline.failing.visible


@pytest.fixture(scope="module", params=["fork server", "locked"])
def lock(request, tmp_path_factory):
    if request.param == "fork server":
        yield None
        return
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATCHBENCH_CACHE", str(tmp_path_factory.mktemp("cache")))
        version = "{}.{}".format(*sys.version_info)
        yield Lock(version, resolve(version, [Requirement("pytest")]))


def test_pytest_has_the_tasks_settings_and_runs_its_tests_and_the_agents(open_shell, lock, host):
    path = "tests/test_maths.py"
    visible = frozenset({f"{path}::test_three", f"{path}::test_settings"})
    record = ReferenceRecord(Checks(visible), {}, left_out={f"{path}::test_left_out": "it fails"})
    settings = SuiteSettings((path,), pythonpath=("src",), pytest={"filterwarnings": ["ignore"]})
    support = {path: TESTS + MORE, "pytest.ini": b"[pytest]\nfilterwarnings = error\n"}
    shell = open_shell(library_task(support, record, settings=settings, lock=lock))
    shell.write({"src/lib/maths.py": RIGHT})
    shell.bash(f"printf 'def test_new(): pass\\n' >> {path}")
    assert "3 passed, 1 deselected" in shell.bash("pytest -q")
    assert shell.bash("git status --short") == f" M src/lib/maths.py\n M {path}\n"
    assert shell.bash("cd /; python3 -c 'import lib.maths as m; print(m.double(4))'") == "8\n"
    assert "No module named 'pydantic'" in shell.run("python -c 'import pydantic'", SECONDS).output


def test_a_package_that_the_task_names_can_be_imported_but_not_the_one_under_repair(open_shell):
    settings = SuiteSettings(packages=("jinja2",), pythonpath=("src",))
    shell = open_shell(library_task(settings=settings))
    assert shell.python("import jinja2; print(jinja2.Template('{{ 1 + 1 }}').render())") == "2\n"
    task = library_task(settings=settings)
    task.project.reference["src/markupsafe/__init__.py"] = ""
    missing = open_shell(task).run("PYTHONPATH= python -c 'import markupsafe'", SECONDS)
    assert "No module named 'markupsafe'" in missing.output
