"""Fixtures for tests that run commands."""

import os
import shlex
from contextlib import nullcontext, suppress
from pathlib import Path
from textwrap import dedent

import pytest
from docker_host import without_namespaces

from patchbench.confinement import jail
from patchbench.tasks.task import Entry, Project, ReferenceRecord, SuiteSettings, Task
from patchbench.verdict import Checks, Verdict
from patchbench.workspace import Workspace

SECONDS = 120  # Enough for any command on a busy machine.
BROKEN = "def double(x):\n    return x + 2\n"
RIGHT = "def double(x):\n    return x * 2  # the reference\n"
TESTS = b"from lib.maths import double\n\ndef test_three():\n    assert double(3) == 6\n"


@pytest.fixture(scope="module", params=["namespaces", "docker"])
def host(request):
    """Both kinds of host."""
    if request.param == "namespaces" and not jail.support().namespaces:
        pytest.skip("this host refuses user namespaces")
    with without_namespaces() if request.param == "docker" else nullcontext():
        yield request.param


def library_task(support=(), record=None, bug=(), **project):
    """A many-file task as a value. It has not been built, so it cannot be graded."""
    settings = SuiteSettings(tests=("tests/test_maths.py",), pythonpath=("src",))
    project = Project(
        reference={"src/lib/__init__.py": "", "src/lib/maths.py": RIGHT},
        support={"tests/test_maths.py": TESTS, "logo.png": b"\x89PNG\0", **dict(support)},
        **{"settings": settings, **project},
    )
    record = record or ReferenceRecord(Checks(), {})
    bug = {"src/lib/maths.py": BROKEN, **dict(bug)}
    return Task(Entry("library"), "", "progress", project, record, bug, Verdict("graded"))


class Shell(Workspace):
    def bash(self, command):
        """The output of a command that must succeed."""
        result = self.run(command, SECONDS)
        assert result.exit_code == 0, result.output
        return result.output

    def python(self, code):
        return self.bash(python(code))

    @property
    def testbed(self):
        with self.folder() as path:
            return Path(path, "testbed")


def python(code):
    return f"python -c {shlex.quote(dedent(code))}"


@pytest.fixture
def open_shell():
    opened = []

    def open_one(task=None):
        opened.append(Shell(task or library_task()))
        return opened[-1]

    yield open_one
    for shell in opened:
        shell.close()


@pytest.fixture
def shell(open_shell):
    return open_shell()


def marker():
    """A number of seconds to sleep, by which a test finds its own processes."""
    return f"100.{int.from_bytes(os.urandom(5)):013}"


def sleepers(seconds):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with suppress(OSError):
            if path.read_bytes() == f"sleep\0{seconds}\0".encode():
                found.append(int(path.parent.name))
    return found
