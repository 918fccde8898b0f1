"""Turns one commit into a task: its tests must fail before it and pass after it, repeatably."""

import ast
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from posixpath import basename

from patchbench import limits
from patchbench.backends.interface import Outcomes
from patchbench.building.recording import build_task, record_reference
from patchbench.errors import UnsoundTaskError
from patchbench.forge.checks import hidden_tests
from patchbench.forge.checks.hidden_tests import name_of
from patchbench.forge.discovery.suite_files import find_tests
from patchbench.forge.newer_syntax import parse
from patchbench.forge.reports import symptoms
from patchbench.forge.setups import Wishes
from patchbench.grading.grader import Grader
from patchbench.importers.history.batch import Dropped
from patchbench.importers.history.environments import EnvironmentSearch, Hints
from patchbench.importers.history.layout import Broken, broken_project, unittest_runner
from patchbench.importers.history.packaging import Configuration
from patchbench.importers.history.patching import overlaid
from patchbench.importers.history.repository import Repository, Tree
from patchbench.importers.history.running import commonest_failure, run_reference
from patchbench.importers.mining import report
from patchbench.importers.mining.candidates import Candidate
from patchbench.importers.mining.fairness import choose_hidden
from patchbench.syntax import outermost
from patchbench.tasks.task import Entry, Project, Task, digest
from patchbench.verdict import Checks

SPLIT = "mined"
_GOOD_SHARE = 0.9
_FAILS_AFTER = "its tests do not pass after it"
_UNSTEADY = "its results do not repeat"


@dataclass(frozen=True)
class _Trial:
    project: Project
    run: Outcomes

    @property
    def share(self) -> float:
        skipped = {name for name, why in self.run.failures.items() if why.kind == "skipped"}
        broken = self.run.failures.keys() - skipped
        if broken - self.run.found.visible or self.run.stopped:  # A whole file fails.
            return 0.0
        return len(self.run.passed) / (len(self.run.passed) + len(broken) or 1)

    @property
    def will_do(self) -> bool:
        return self.share >= _GOOD_SHARE


class CommitMiner:
    def __init__(
        self, grader: Grader, repository: Repository, program: str, wishes: Wishes
    ) -> None:
        self._grader, self._repository = grader, repository
        self._program, self._wishes = program, wishes

    def task_of(self, candidate: Candidate) -> Task:
        """Raises Dropped. The cheapest runs come first: those of the test files that it touches."""
        commit = candidate.commit
        broken = self._broken(candidate)
        configuration = Configuration(
            self._program, broken, lambda: self._repository.version(commit.parent)
        )
        suite, touched = _suite(broken, configuration, candidate)
        first = _with_tests(broken.project, touched)
        search = EnvironmentSearch(
            replace(broken, project=first), configuration, suite, Hints(commit.day), self._wishes
        )
        trial = search.best(self._try)
        if trial.share < 0.5:
            raise Dropped(_FAILS_AFTER, commonest_failure(trial.run) + search.advice)
        mended = self._mended(trial, broken, candidate)
        message = self._repository.message(commit.hash)
        told = report.told_message(message, candidate.novelty, candidate.written.keys() - {"test"})
        changed = _changed_functions(broken)
        files = {path: trial.project.support[path] for path in touched}
        groups = hidden_tests.groups(files, trial.run.found.visible)
        needs = _needs(candidate, mended, trial.run.coverage, changed)
        hidden = choose_hidden(needs, groups, re.findall(r"\w+", told))
        if not hidden:
            raise Dropped("no failing test can fairly be hidden")
        project = _hiding(_with_tests(trial.project, suite), files, hidden, mended)
        task = self._verified(project, broken, hidden, mended)
        shown = task.baseline.failing.visible & mended
        named = all(symptoms.is_named(place.partition("::")[2], task.baseline) for place in changed)
        level = ("easy", "medium", "hard")[(len(changed) > 1) + (not (named and changed))]
        name = f"{self._program}-{digest(task.sources, files)[:10]}"
        origin = {
            "commit": commit.hash,
            "date": commit.day.isoformat(),
            "functions": sorted(changed),
        }
        return replace(
            task,
            entry=Entry(name, SPLIT, level, "general", symptoms.STEPS[level], self._program),
            report=report.describe(told, task.baseline, shown),
            origin={"project": self._program, "licence": configuration.identity.licence, **origin},
        )

    def _broken(self, candidate: Candidate) -> Broken:
        tree = self._repository.tree(candidate.commit.parent)
        tests = {p: data for p, data in candidate.tests.items() if data}
        tests |= hidden_tests.cut(tests, candidate.private)
        files = overlaid(tree.files, {**candidate.tests, **tests})
        broken = broken_project(Tree(files, tree.executable), candidate.fix, {})
        if not broken.bug:
            raise Dropped("it changes nothing that an agent may change")
        settings = replace(broken.project.settings, runner=unittest_runner(files))
        return replace(broken, project=replace(broken.project, settings=settings))

    def _try(self, project: Project) -> _Trial:
        return _Trial(*run_reference(self._grader, project, None, trace=True))

    def _mended(self, trial: _Trial, broken: Broken, candidate: Candidate) -> frozenset[str]:
        """The tests that the commit wrote, and that only its fix makes pass."""
        record, _ = record_reference(
            self._grader, trial.project, lenient=True, survey=trial.run, runs=0
        )
        written = Checks(
            frozenset(t for t in record.checks.visible if name_of(t) in candidate.written)
        )
        run = self._grader.run(trial.project, broken.bug, written, record=record)
        if run.status != "graded":
            raise Dropped("the code loops or crashes before it")
        mended = (written - run.passed).visible
        if len(set(map(name_of, mended))) < 2:
            raise Dropped("fewer than two of its tests fail before it and pass after it")
        return mended

    def _verified(
        self, project: Project, broken: Broken, hidden: Collection[str], mended: frozenset[str]
    ) -> Task:
        """On the whole suite, with the hidden tests cut out of their files."""
        project, survey = run_reference(self._grader, project, None, trace=True)
        if 2 * len(survey.passed) < len(survey.found):
            raise Dropped(_FAILS_AFTER, commonest_failure(survey))
        # The hidden files hold the visible tests too.
        extra = Checks(hidden=frozenset(t for t in survey.found.hidden if name_of(t) not in hidden))
        survey = replace(survey, passed=survey.passed - extra)
        try:
            record = record_reference(
                self._grader, project, lenient=True, coverage=True, survey=survey, runs=1
            )[0]
            task = build_task(self._grader, Entry(""), "", project, record, broken.bug, runs=1)
        except UnsoundTaskError as error:
            raise Dropped(_UNSTEADY, str(error)) from None
        failing = task.baseline.failing
        if task.baseline.status != "graded" or not mended <= failing.visible | failing.hidden:
            raise Dropped(_UNSTEADY)
        if not (failing.visible & mended and failing.hidden & mended):
            raise Dropped("no failing test can fairly be hidden")
        return task


def _suite(
    broken: Broken, configuration: Configuration, candidate: Candidate
) -> tuple[list[str], list[str]]:
    """All the test files that a task is graded on, and those of them that the commit touches."""
    paths = sorted(broken.project.support)
    if broken.project.settings.runner:
        suite = [path for path in paths if re.fullmatch(r"test\w*\.py", basename(path))]
    else:
        suite = find_tests(paths, configuration.options)
    touched = [path for path in suite if path in candidate.tests]
    if not touched:
        raise Dropped("pytest collects none of the test files that it changes")
    if len(suite) > limits.MINED_SUITE_FILES:
        names = {f"test_{basename(path)}" for path in candidate.fix}
        suite = [path for path in suite if path in touched or basename(path) in names]
    return suite, touched


def _with_tests(project: Project, tests: Collection[str]) -> Project:
    return replace(project, settings=replace(project.settings, tests=tuple(tests)))


def _hiding(
    project: Project, files: Mapping[str, bytes], names: Collection[str], mended: Collection[str]
) -> Project:
    visible = hidden_tests.cut(files, names)
    holders = sorted({test.partition("::")[0] for test in mended if name_of(test) in names})
    return replace(
        project,
        support={**project.support, **visible},
        hidden={path: files[path] for path in visible},
        settings=replace(project.settings, hidden_tests=tuple(holders)),
    )


def _changed_functions(broken: Broken) -> set[str]:
    """Those that the fix adds or alters, as coverage names them."""

    def functions(path: str, text: str | None) -> set[tuple[str, str]]:
        tree = parse(text) if text and path.endswith(".py") else None
        return {(f"{path}::{n}", ast.dump(f)) for n, f in outermost(tree)} if tree else set()

    reference = broken.project.reference
    changed = (functions(p, reference.get(p)) - functions(p, t) for p, t in broken.bug.items())
    return {place for found in changed for place, _ in found}


def _needs(
    candidate: Candidate,
    mended: Collection[str],
    coverage: Mapping[str, Checks],
    changed: Collection[str],
) -> dict[str, set[str]]:
    needs = {
        name: set().union(*map(candidate.novelty.needed_by, candidate.written[name]))
        for name in set(map(name_of, mended))
    }
    for place in coverage.keys() & changed:
        for test in coverage[place].visible.intersection(mended):
            needs[name_of(test)].add(place)
    return needs
