"""Plain pytest on a forged project as it was released, or on the test files of any other task.

It runs in the jail with a loopback of its own, since it is a stranger's code. It has the task's
packages, and none of the grader's code.
"""

import json
import os
import shutil
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from packaging.requirements import Requirement

from patchbench import venvs
from patchbench.confinement import jail
from patchbench.confinement.cleanup import remove_tree
from patchbench.forge.discovery.fetching import fetch
from patchbench.forge.packages.locking import OUR_PYTHON
from patchbench.tasks.task import Task
from patchbench.venvs.lock import Lock
from patchbench.venvs.resolve import resolve

SECONDS = 1800
PLUGIN = """
import json, os, pytest
ran, failed, skipped = set(), [], set()

@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    with open(os.environ["TMPDIR"] + "/failing.json") as file:
        known = set(json.load(file))
    items[:] = [item for item in items if item.nodeid not in known]

def pytest_collectreport(report):
    if report.failed:
        failed.append(report.nodeid)

def pytest_runtest_logreport(report):
    ran.add(report.nodeid)
    if report.failed:
        failed.append(report.nodeid)
    elif report.skipped and not hasattr(report, "context"):
        skipped.add(report.nodeid)

def pytest_sessionfinish(folder=os.environ["TMPDIR"]):
    with open(folder + "/outcomes.json", "w") as file:
        json.dump([sorted(ran - skipped - set(failed)), failed], file)
"""


class Results(NamedTuple):
    passed: list[str]
    failed: list[str]


class PlainPytest:
    def __init__(self, task: Task) -> None:
        self._project = project = task.project
        wanted = map(Requirement, ["pytest", *project.settings.packages])
        self._venv = venvs.ensure(project.lock or Lock(OUR_PYTHON, resolve(OUR_PYTHON, wanted)))
        self._folder = Path(jail.scratch_folder())
        self._testbed = self._folder / "testbed"
        files = {**project.support, **project.hidden}
        if "sdist" in task.origin:
            checkout = fetch(f"{task.origin['project']}=={task.origin['version']}")
            shutil.copytree(checkout.root, self._testbed, dirs_exist_ok=True)
            # Only what its build generates is still missing.
            files = {p: data for p, data in files.items() if not (self._testbed / p).exists()}
        settings, forged = project.settings, "mutations" in task.origin
        self._paths = [] if forged else sorted({*settings.tests, *settings.hidden_tests})
        self._write({**files, **project.reference})
        (self._folder / "tmp").mkdir(exist_ok=True)
        (self._folder / "tmp/outcomes_plugin.py").write_text(PLUGIN)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        remove_tree(str(self._folder))

    def _write(self, files: Mapping[str, str | bytes]) -> None:
        for name, content in files.items():
            path = self._testbed / name
            path.parent.mkdir(parents=True, exist_ok=True)
            before = path.stat().st_mtime if path.exists() else 0
            path.write_bytes(content.encode() if isinstance(content, str) else content)
            # Bytecode is kept from run to run, and tells versions apart by the second.
            os.utime(path, (time.time(), max(time.time(), before + 1)))

    @cached_property
    def reference(self) -> Results:
        return self._run([], "--continue-on-collection-errors", "--maxfail=0")

    def seconds(self) -> float:
        """Of one run on the reference."""
        started = time.perf_counter()
        self._run([], "--continue-on-collection-errors", "--maxfail=0")
        return time.perf_counter() - started

    def first_failure(self, files: Mapping[str, str]) -> str | None:
        """With these files, among the tests that do not fail on the reference."""
        failing = self.reference.failed
        ignored = [f"--ignore={name}" for name in failing if "::" not in name]
        with self._changed(files):
            return next(iter(self._run(failing, "-x", *ignored).failed), None)

    def script(self, code: str, files: Mapping[str, str]) -> tuple[int | None, str]:
        """The exit code and the output of a script, with these files and a random hash seed."""
        cell = jail.Jail(str(self._folder), self._venv.readable)
        variables = self._venv.variables(cell.testbed, self._project.settings.pythonpath)
        command = [self._venv.python, "-X", "utf8", "-W", "ignore", "-c", code]
        with self._changed(files):
            return jail.run(cell, command, {**variables, "PYTHONHASHSEED": "random"}, SECONDS)

    @contextmanager
    def _changed(self, files: Mapping[str, str]) -> Iterator[None]:
        self._write(files)
        try:
            yield
        finally:
            originals = {**self._project.support, **self._project.reference}
            self._write({path: originals[path] for path in files})

    def _run(self, without: list[str], *options: str) -> Results:
        cell, outcomes = jail.Jail(str(self._folder), self._venv.readable), "tmp/outcomes.json"
        (self._folder / "tmp/failing.json").write_text(json.dumps(without))
        (self._folder / outcomes).unlink(missing_ok=True)
        roots = [*self._project.settings.pythonpath, cell.tmp]
        pytest = [self._venv.python, "-m", "pytest", "-q", "--tb=no", "-p", "outcomes_plugin"]
        if (self._venv.site_packages / "pytest_cov").exists():
            pytest.append("--no-cov")
        variables = self._venv.variables(cell.testbed, roots)
        _, output = jail.run(cell, [*pytest, *options, *self._paths], variables, SECONDS)
        if not (self._folder / outcomes).exists():
            return Results([], [f"its start: {output[-300:]}"])
        return Results(*json.loads((self._folder / outcomes).read_text()))
