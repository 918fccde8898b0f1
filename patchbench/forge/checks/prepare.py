"""Readies a surveyed project for forging: derives probes, cuts hidden tests out, and records it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from patchbench.backends.interface import Outcomes
from patchbench.building.recording import UNSTABLE, record_reference
from patchbench.errors import InputError, UnsoundTaskError
from patchbench.forge.checks import hidden_tests
from patchbench.forge.checks.probes import Probes, derive_probes, scenarios_in
from patchbench.forge.checks.suite import reasons
from patchbench.forge.checks.survey import Survey
from patchbench.forge.checks.unchecked import unchecked_functions
from patchbench.grading.grader import Grader
from patchbench.tasks.task import Project, ReferenceRecord
from patchbench.verdict import Checks


@dataclass(frozen=True)
class Prepared:
    project: Project
    record: ReferenceRecord
    left_out: Mapping[str, str]  # tests and test files that are not graded, and why
    unchecked: Sequence[str] = ()  # the functions that only those would have run
    slow: frozenset[str] = frozenset()  # the tests that screening should use sparingly


def prepare(
    grader: Grader, found: Survey, announce: Callable[[str], None], earlier: Prepared | None = None
) -> Prepared:
    """The checks of an `earlier` preparation stay as they were, hidden or not, for its tasks."""
    project, passing = _without_failures(found.project, found.run), found.passed
    announce("deriving probes")
    kept = scenarios_in(earlier.project.probes) if earlier else []
    probes = derive_probes(grader, replace(found, project=project), kept)
    project = replace(project, probes=probes.text, spec=(earlier or found).project.spec)

    announce("cutting out hidden tests, and recording the reference")
    hidden = _choose_hidden(project, found, earlier)
    for names in (hidden, set()):
        candidate = _hide(project, names, passing)
        known = _as_if_surveyed(found.run, names, probes) if project.lock else None
        try:
            record, unsteady = record_reference(
                grader, candidate, lenient=True, coverage=True, survey=known
            )
        except UnsoundTaskError as error:
            if names:
                continue
            raise InputError(
                f"The suite cannot be graded, because {error}. Leave out tests that sleep or vary, "
                "with --skip."
            ) from error
        # A cut that loses a test, or breaks one that stays, is not used.
        graded = record.checks.visible | record.checks.hidden
        dropped = passing - graded
        lost = {test for test in dropped if test not in unsteady}
        if not names or (not lost and len(dropped) <= len(passing) // 20):
            break
    if 2 * len(dropped) > len(passing):
        raise InputError(
            f"{len(dropped)} of {len(passing)} tests passed once, and then not when run as a "
            f"patch is, such as {min(dropped)}. They may vary, or need sys.setprofile or "
            "sys.settrace, which do nothing there. pytest-describe needs the first. Leave such "
            "tests out with --skip."
        )
    left_out = reasons(found) | {test: unsteady.get(test, UNSTABLE) for test in dropped}

    # If one case of a test varies, the others may only have been lucky so far.
    varying = {hidden_tests.definition_of(t) for t, why in unsteady.items() if why == UNSTABLE}
    tests = frozenset(test for test in graded if hidden_tests.definition_of(test) in varying)
    left_out = dict(sorted((left_out | dict.fromkeys(tests, UNSTABLE)).items()))
    changed = {p for p in record.checks.probes if record.answers[p] != probes.answers.get(p)}
    # The original files hold the visible tests too, and those are not hidden.
    gone = Checks(tests, record.checks.visible | tests, frozenset(changed))
    record = replace(record.without(gone), left_out=left_out)
    unchecked = unchecked_functions(found, record, left_out)
    return Prepared(candidate, record, left_out, unchecked, found.slow)


def _choose_hidden(project: Project, found: Survey, earlier: Prepared | None) -> set[str]:
    before = earlier.record.checks if earlier else Checks()
    shown, hidden = (set(map(hidden_tests.name_of, t)) for t in (before.visible, before.hidden))
    groups = hidden_tests.groups(project.support, found.passed)
    coverage = {place: Checks(c.visible & found.passed) for place, c in found.run.coverage.items()}
    fresh = [group for group in groups if not group & (shown | hidden)]
    return hidden | hidden_tests.choose_hidden(fresh, coverage)


def _as_if_surveyed(run: Outcomes, hidden: Collection[str], probes: Probes) -> Outcomes:
    """What a run with these tests hidden, and with the probes, would show. A real run follows."""
    moved = frozenset(test for test in run.passed.visible if hidden_tests.name_of(test) in hidden)
    passed = Checks(run.passed.visible - moved, moved, frozenset(probes.answers))
    coverage = {}
    for place in run.coverage.keys() | probes.coverage.keys():
        tests = run.coverage.get(place, Checks()).visible
        probing = frozenset(probes.coverage.get(place, ()))
        coverage[place] = Checks(tests & passed.visible, tests & moved, probing)
    return replace(
        run, passed=passed, found=passed, failures={}, answers=probes.answers, coverage=coverage
    )


def _without_failures(project: Project, run: Outcomes) -> Project:
    """Drop what the reference cannot pass, so that the agent reads no test that is not graded."""
    working = {test.partition("::")[0] for test in run.passed.visible}
    unused = set(project.settings.tests) - working
    staying = [data for path, data in project.support.items() if path not in unused]
    imported = b"\n".join([*staying, *(text.encode() for text in project.reference.values())])
    gone = {path for path in unused if PurePosixPath(path).stem.encode() not in imported}
    project = replace(
        project,
        support={path: data for path, data in project.support.items() if path not in gone},
        executable=project.executable - gone,
        settings=replace(
            project.settings, tests=tuple(sorted(working & {*project.settings.tests}))
        ),
    )
    passing = set(map(hidden_tests.name_of, run.passed.visible))
    if passing.issuperset(map(hidden_tests.name_of, run.found.visible)):
        return project
    groups = hidden_tests.groups(project.support, run.found.visible)
    return hidden_tests.without(project, {n for g in groups if not g & passing for n in g})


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
