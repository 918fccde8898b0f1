"""Runs a project's tests with the recorder in place, to learn what calls they make."""

import ast
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from importlib import resources
from typing import Any

from patchbench.forge.bugs.mutations import chance
from patchbench.forge.checks import hidden_tests
from patchbench.forge.checks.survey import Survey
from patchbench.forge.discovery.tree import join
from patchbench.forge.newer_syntax import parse
from patchbench.grading.grader import Grader
from patchbench.tasks.task import Project
from patchbench.verdict import Checks

_RECORDER = "patchbench_recorder"
_MOST_TESTS = 600


def script(name: str) -> str:
    """The text of one of the files that are sent into the project."""
    return resources.files(__package__).joinpath(name).read_text("utf-8")


def watched(project: Project) -> Project:
    """The project with the recorder in it, and a probe that gives what was recorded."""
    hook = f"\nfrom {_RECORDER} import pytest_runtest_logstart\n".encode()
    support = {
        **project.support,
        join(project.settings.pythonpath[0], f"{_RECORDER}.py"): script("recorder.py").encode(),
        "conftest.py": project.support.get("conftest.py", b"") + hook,
    }
    sources = {path: _decorated(text) for path, text in project.reference.items()}
    probe = f"from {_RECORDER} import recorded as probe_calls\n"
    return replace(project, reference=sources, support=support, probes=probe)


def record_calls(grader: Grader, project: Project, tests: Checks | None, twin: bool) -> list[Any]:
    """`project` is a watched one."""
    checks = tests and replace(tests, probes=frozenset({"probe_calls"}))
    run = grader.run(project, {}, checks, other_addresses=twin)
    return list(run.answers.get("probe_calls", {}).get("value", []))


def tests_to_watch(found: Survey) -> Checks | None:
    """All on the fork server, and a sample of a real project's."""
    return sample_of(found.passed - found.slow) if found.project.lock else None


def sample_of(tests: Collection[str]) -> Checks | None:
    """Each test's first cases."""
    cases: Counter[tuple[str, str]] = Counter()
    turns = {}
    for test in sorted(tests, key=chance):
        cases[hidden_tests.definition_of(test)] += 1
        turns[test] = cases[hidden_tests.definition_of(test)]
    return Checks(visible=frozenset(sorted(turns, key=turns.__getitem__)[:_MOST_TESTS])) or None


def _decorated(text: str) -> str:
    """The source, with the recorder's decorators on its classes and public functions."""
    lines = text.split("\n")
    for node in reversed((parse(text) or ast.Module([], [])).body):
        if not isinstance(node, ast.ClassDef | ast.FunctionDef):
            continue
        top = min(each.lineno for each in [node, *node.decorator_list])
        while node.decorator_list and not lines[top - 1].startswith("@"):
            top -= 1
        if isinstance(node, ast.ClassDef):
            lines.insert(top - 1, f"@_{_RECORDER}.watch_class")
        elif not node.name.startswith("_"):
            lines.insert(node.lineno - 1, f"@_{_RECORDER}.watch")
        lines.insert(top - 1, f"import {_RECORDER} as _{_RECORDER}")
    return "\n".join(lines)
