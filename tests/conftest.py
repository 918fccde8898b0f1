import io
import json
import signal
import sys
from contextlib import redirect_stderr, redirect_stdout
from textwrap import dedent
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings
from local_index import LocalIndex

from patchbench import load_task
from patchbench.building.folders import build_directory
from patchbench.cli import main
from patchbench.errors import TaskError
from patchbench.grading.grader import shared_grader

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")
# A shell's background job ignores Ctrl-C, and would hand that on to the programs that tests start.
signal.signal(signal.SIGINT, signal.default_int_handler)

BUGGY = "def double(x):\n    return x + 2\n"
REFERENCE = "def double(x):\n    return x * 2\n"
TESTS = """
from buggy_code import double

def test_two():
    assert double(2) == 4

def test_three():
    assert double(3) == 6
"""


@pytest.fixture
def tasks_dir(tmp_path):
    folder = tmp_path / "tasks"
    folder.mkdir()
    return folder


@pytest.fixture
def write_task(tasks_dir):
    """Write a one-file task, unbuilt, and return its folder. By default `double` adds two."""

    def write(
        id="demo", buggy=BUGGY, reference=REFERENCE, tests=TESTS, hidden=None, probes=None, **more
    ):
        folder = tasks_dir / id
        folder.mkdir()
        document = {"id": id, "description": "It gives wrong answers.", **more}
        (folder / "task.json").write_text(json.dumps(document))
        texts = {"buggy_code": buggy, "reference_code": reference, "test_code": tests}
        for name, text in {**texts, "test_hidden": hidden, "probes": probes}.items():
            if text is not None:
                (folder / f"{name}.py").write_text(dedent(text), encoding="utf-8")
        return folder

    return write


@pytest.fixture
def make_task(write_task, tasks_dir):
    """Write, build and load a one-file task."""

    def make(*args, **kwargs):
        [(task_id, outcome)] = build_directory(shared_grader(), write_task(*args, **kwargs))
        if isinstance(outcome, TaskError):
            raise outcome
        return load_task(task_id, tasks=tasks_dir)

    return make


@pytest.fixture(scope="session")
def run_offline(tmp_path_factory):
    """Run a command with an index that holds only pytest. Gives its code and its output."""
    index = LocalIndex(tmp_path_factory.mktemp("pytest-alone"))
    index.add_pytest()
    index.add_wheel("ruler", "1.0", {"ruler.py": "GRAMS = 454\n"})

    def run(*arguments):
        said = io.StringIO()
        with pytest.MonkeyPatch.context() as patch, redirect_stdout(said), redirect_stderr(said):
            index.use(patch, tmp_path_factory.getbasetemp() / "offline-cache")
            return main(list(map(str, arguments))), said.getvalue()

    run.use = lambda patch: index.use(patch, tmp_path_factory.getbasetemp() / "offline-cache")
    return run


@pytest.fixture
def importable_ray(monkeypatch):
    """Lets the Ray integration be imported, but not used, where Ray is not installed."""
    for name in ("ray", "ray.util", "ray.util.scheduling_strategies"):
        monkeypatch.setitem(sys.modules, name, mock.Mock())
    yield
    for name in [name for name in sys.modules if name.startswith("patchbench.integrations.ray")]:
        del sys.modules[name]
