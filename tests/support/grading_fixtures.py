"""Fixtures for tests that grade."""

import subprocess
import sys
from textwrap import dedent, indent

import pytest

from patchbench.grading.grader import Grader, shared_grader


@pytest.fixture
def grader():
    return shared_grader()


@pytest.fixture
def grader_class():
    return Grader


@pytest.fixture
def own_grader(grader_class):
    """Make graders that are closed after the test."""
    made = []

    def make(*off, workers=1):
        made.append(grader_class(workers, off=off))
        return made[-1]

    yield make
    for grader in made:
        grader.close()


@pytest.fixture
def task(make_task):
    return make_task()


@pytest.fixture
def attempt(task, grader):
    """Grade the right `double` with `code` run at import: solved unless that code fails."""

    def grade(code, grader=grader):
        text = f"def first():\n{indent(dedent(code), '    ')}\nfirst()\n"
        return grader.grade(task, {task.path: text + task.reference[task.path]})

    return grade


@pytest.fixture
def host_command(tasks_dir):
    """The command for a new process that runs `script` with the task "demo" loaded."""

    def command(script):
        head = "from patchbench import grade_patch, load_task\n"
        head += f"task = load_task('demo', tasks={str(tasks_dir)!r})\n"
        return [sys.executable, "-c", head + dedent(script)]

    return command


@pytest.fixture
def run_host(host_command):
    def run(script, **options):
        ran = subprocess.run(host_command(script), capture_output=True, text=True, **options)
        assert ran.returncode == 0, ran.stderr
        return ran.stdout

    return run
