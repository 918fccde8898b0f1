"""Which modules a patch may use, as read from its text."""

import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st

from patchbench.backends.interface import SEEDED
from patchbench.grading.imports import newly_used, watched_modules
from patchbench.tasks.task import Project

HEAD = "import math, os.path as where\nfrom time import (\n    sleep,\n)\nfrom lib import x\n"


def used(line, head=HEAD):
    project = Project({"lib.py": head + "def f():\n    sleep(1)\n"}, {})
    return newly_used(project, {"lib.py": f"{project.reference['lib.py']}    {line}\n"})


@pytest.mark.parametrize(
    ("line", "modules"),
    [
        ("return x + 1", set()),
        ("return type(x).__name__ == 'a'", set()),
        ("return math.pi", {"math"}),
        ("from collections import abc as a", {"collections", "collections.abc", "collections.a"}),
        ("from . import other", set()),
    ],
)
def test_stateless_modules_are_named(line, modules):
    assert used(line) == modules


@pytest.mark.parametrize(
    "line",
    [
        "sleep(2)",
        "where.join('a')",
        "import signal",
        "if x: import signal",
        "x = 1; from signal import alarm",
        "import math, \\\n        signal",
        "__import__('signal')",
        "\N{MATHEMATICAL BOLD SMALL E}xec('1')",
        "f.__doc__ += 'a'",
        "setattr(f, '__name__', 'g')",
    ],
)
def test_any_other_module_is_a_doubt(line):
    assert used(line) is None


def test_a_line_that_is_removed_counts():
    project = Project({"lib.py": "import os\ndef f(old):\n    os.chdir(old)\n    return 1\n"}, {})
    assert newly_used(project, {"lib.py": "import os\ndef f(old):\n    return 1\n"}) is None


@pytest.mark.parametrize(("line", "watched"), [("json.dumps(1)", False), ("json.dumps = 1", True)])
def test_a_stateless_module_is_watched_if_the_project_alters_it(line, watched):
    project = Project({"lib.py": f"import json\ndef f():\n    {line}\n"}, {})
    assert ("json" in watched_modules(project, {})) == watched


def test_a_star_may_bring_any_name():
    assert used("return x", "from signal import *\n") is None


@pytest.mark.parametrize(("test", "seeds"), [(b"random.seed(1)", True), (b"seeds = 1", False)])
def test_chance_is_state_only_where_it_is_seeded(test, seeds):
    assert (SEEDED in watched_modules(Project({"a.py": ""}, {"test_a.py": test}), {})) == seeds


NAMES = st.lists(st.sampled_from(["os", "sys", "a1", "signal"]), min_size=1, max_size=3)
FORMS = ["import {}", "from select import {}", "from select import (  # a, (b)\n{},\n)"]


@given(NAMES, st.sampled_from(FORMS), st.sampled_from(["", "if x: ", "x = 1;", "if x:\n\t"]))
def test_every_module_that_python_would_import_is_watched(names, form, before):
    text = before + form.format(", ".join(f"{name} as z" for name in names)) + "\r\n"
    [node] = [n for n in ast.walk(ast.parse(text)) if isinstance(n, ast.Import | ast.ImportFrom)]
    prefix = "select." if isinstance(node, ast.ImportFrom) else ""
    watched = watched_modules(Project({"lib.py": text}, {}), {})
    assert {prefix + alias.name for alias in node.names} <= watched
