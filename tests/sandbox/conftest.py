from textwrap import dedent, indent

import pytest

from patchbench.grading.grader import Grader, shared_grader


@pytest.fixture
def grader():
    return shared_grader()


@pytest.fixture
def own_grader():
    """Make graders that are closed after the test."""
    made = []

    def make(*off, workers=1):
        made.append(Grader(workers, off=off))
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
