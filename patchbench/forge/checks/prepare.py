"""Readies a project for forging: checks its suite, derives probes and cuts hidden tests out."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from patchbench.backends.interface import Outcomes
from patchbench.building.recording import UNSTABLE, record_reference
from patchbench.errors import InputError, UnsoundTaskError
from patchbench.forge.checks import hidden_tests
from patchbench.forge.checks.probes import derive_probes
from patchbench.forge.checks.suite import check_suite
from patchbench.forge.discovery.tree import matches
from patchbench.grading.grader import Grader
from patchbench.tasks.task import Project, ReferenceRecord
from patchbench.verdict import Checks

_DOCTEST_RUNNERS = {"testmod", "DocTestSuite", "DocTestFinder", "run_docstring_examples"}


@dataclass(frozen=True)
class Prepared:
    project: Project
    record: ReferenceRecord
    left_out: Mapping[str, str]  # tests and test files that are not graded, and why


def prepare(
    grader: Grader, project: Project, skip: Sequence[str], announce: Callable[[str], None]
) -> Prepared:
    """`skip` holds patterns of the names of tests to do without."""
    announce("running the suite")
    functions = hidden_tests.functions_in(project.support)
    skipped = {name for name in functions if name.startswith("test") and matches(name, skip)}
    doctests = {
        name
        for name, uses in functions.items()
        if name.startswith("test") and uses & _DOCTEST_RUNNERS
    }
    project = _without(project, skipped | doctests)
    first = grader.run(project, project.reference)
    left_out = check_suite(project, first)
    left_out |= dict.fromkeys(doctests, "it runs doctests, which a patch could edit")
    project = _without_failures(project, first)

    announce("deriving probes")
    probes, answers = derive_probes(grader, project)

    announce("cutting out hidden tests")
    traced = grader.run(project, project.reference, trace=True)
    passing = traced.passed.visible & first.passed.visible
    hidden = hidden_tests.choose_hidden(
        hidden_tests.groups(project.support, passing), traced.coverage
    )
    project = replace(project, probes=probes)

    announce("recording the reference")
    for candidate in (_hide(project, hidden, passing), project):
        try:
            record, unsteady = record_reference(grader, candidate, lenient=True, coverage=True)
        except UnsoundTaskError as error:
            raise InputError(
                f"The suite cannot be graded, because {error}. Leave out tests that sleep or vary, "
                "with --skip."
            ) from error
        # A cut that loses a test, or breaks one that stays, is not used.
        found = record.checks.visible | record.checks.hidden
        lost = {test for test in passing - found if test not in unsteady}
        if not lost and len(passing - found) <= len(passing) // 20:
            break
    left_out |= {t: unsteady.get(t, UNSTABLE) for t in passing - found}

    # If one case of a test varies, the others may only have been lucky so far.
    varying = {
        hidden_tests.definition_of(test) for test, why in unsteady.items() if why == UNSTABLE
    }
    tests = {test for test in found if hidden_tests.definition_of(test) in varying}
    tests |= hidden_tests.numbered_by_chance(project.support, found)
    left_out |= dict.fromkeys(tests, UNSTABLE)
    changed = {name for name in record.checks.probes if record.answers[name] != answers.get(name)}
    # The original files hold the visible tests too, and those are not hidden.
    gone = Checks(frozenset(tests), record.checks.visible | tests, frozenset(changed))
    return Prepared(candidate, _without_checks(record, gone), dict(sorted(left_out.items())))


def _without_failures(project: Project, run: Outcomes) -> Project:
    """Drop what the reference cannot pass, so that the agent reads no test that is not graded."""
    working = {test.partition("::")[0] for test in run.passed.visible}
    unused = set(project.settings.tests) - working
    staying = [data for path, data in project.support.items() if path not in unused]
    imported = b"\n".join([*staying, *(text.encode() for text in project.reference.values())])
    gone = {path for path in unused if path.split("/")[-1][:-3].encode() not in imported}
    project = replace(
        project,
        support={path: data for path, data in project.support.items() if path not in gone},
        settings=replace(project.settings, tests=tuple(sorted(working))),
    )
    passing = set(map(hidden_tests.name_of, run.passed.visible))
    groups = hidden_tests.groups(project.support, run.found.visible)
    return _without(project, {name for group in groups if not group & passing for name in group})


def _without(project: Project, names: Collection[str]) -> Project:
    return replace(project, support={**project.support, **hidden_tests.cut(project.support, names)})


def _hide(project: Project, names: Collection[str], tests: Collection[str]) -> Project:
    visible = hidden_tests.cut(project.support, names)
    files = sorted(
        {test.partition("::")[0] for test in tests if hidden_tests.name_of(test) in names}
    )
    return replace(
        project,
        support={**project.support, **visible},
        hidden={path: project.support[path] for path in visible},
        settings=replace(project.settings, hidden_tests=tuple(files)),
    )


def _without_checks(record: ReferenceRecord, gone: Checks) -> ReferenceRecord:
    coverage = {place: checks - gone for place, checks in (record.coverage or {}).items()}
    answers = {name: answer for name, answer in record.answers.items() if name not in gone.probes}
    return replace(record, checks=record.checks - gone, answers=answers, coverage=coverage)
