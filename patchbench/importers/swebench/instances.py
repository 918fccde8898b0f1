"""Turns one instance into a task, and verifies it on the way."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial

from packaging.requirements import Requirement

from patchbench.backends.interface import Outcomes
from patchbench.building.recording import build_task, record_reference
from patchbench.errors import InputError, UnsoundTaskError
from patchbench.forge.setups import Wishes
from patchbench.grading.grader import Grader
from patchbench.importers.history.batch import Dropped
from patchbench.importers.history.environments import EnvironmentSearch, Hints
from patchbench.importers.history.layout import Broken, broken_project, unittest_runner
from patchbench.importers.history.packaging import Configuration
from patchbench.importers.history.patching import FileChanges, changes_of, overlaid
from patchbench.importers.history.repository import Repository
from patchbench.importers.history.running import commonest_failure, run_reference
from patchbench.importers.swebench import listed
from patchbench.importers.swebench.rows import Instance
from patchbench.tasks.task import Entry, Project, Task
from patchbench.verdict import Checks

SPLIT = "swebench"
ABSENT = "it was not found"
_GOOD_SHARE = 0.95


@dataclass(frozen=True)
class _Trial:
    project: Project
    run: Outcomes
    tests: Mapping[str, frozenset[str]]  # by listed name
    to_mend: frozenset[str]  # those that FAIL_TO_PASS stands for

    def _passing(self, tests: frozenset[str]) -> float:
        return len(tests & self.run.passed.hidden) / (len(tests) or 1)

    @property
    def share(self) -> float:
        found = [tests for tests in self.tests.values() if tests]
        return (self._passing(self.to_mend) + sum(map(self._passing, found)) / len(self.tests)) / 2

    @property
    def will_do(self) -> bool:
        """A skipped test wants a package or a system, which another day does not bring."""
        broken = {name for name, why in self.run.failures.items() if why.kind != "skipped"}
        if broken & self.to_mend or broken - self.run.found.hidden or self.run.stopped:
            return False
        skipped = self.to_mend and not self._passing(self.to_mend)
        return not skipped and len(broken) <= (1 - _GOOD_SHARE) * len(self.run.found)


def make_task(grader: Grader, instance: Instance, repository: Repository, wishes: Wishes) -> Task:
    """Raises Dropped if it cannot be a task here."""
    if not instance.fail_to_pass:
        raise Dropped("it lists no failing test")
    if not repository.has(instance.base_commit):
        raise Dropped(
            "its base commit is not in the repository", str(repository.folder), lasting=False
        )
    broken = _broken(instance, repository)
    name, commit = instance.repo.partition("/")[2], instance.base_commit
    configuration = Configuration(
        name, broken, lambda: instance.version or repository.version(commit)
    )
    requirements = tuple(map(Requirement, instance.packages))
    day = instance.day or repository.day(commit)
    hints = Hints(day, instance.python, requirements, instance.extras, instance.pins)
    tests = broken.project.settings.hidden_tests
    search = EnvironmentSearch(broken, configuration, tests, hints, wishes)
    trial = search.best(partial(_try, grader, instance))
    if not trial.to_mend and trial.will_do:
        raise Dropped("none of its failing tests was found", instance.fail_to_pass[0])
    if not trial.to_mend & trial.run.passed.hidden:
        own = {test: why for test, why in trial.run.failures.items() if test in trial.to_mend}
        why = commonest_failure(replace(trial.run, failures=own or trial.run.failures))
        raise Dropped("its own fix fails here", why + search.advice)
    licence = configuration.identity.licence
    return _verified(grader, instance, broken, trial, {"licence": licence})


def _applied(instance: Instance, key: str, files: Mapping[str, bytes]) -> FileChanges:
    try:
        return changes_of(getattr(instance, key), files)
    except InputError as error:
        raise Dropped(f"its {key} does not apply", str(error), lasting=False) from None


def _broken(instance: Instance, repository: Repository) -> Broken:
    tree = repository.tree(instance.base_commit)
    fix = _applied(instance, "patch", tree.files)
    hidden = overlaid({}, _applied(instance, "test_patch", tree.files))
    broken = broken_project(tree, fix, hidden)
    if not broken.bug:
        raise Dropped("its fix changes nothing that an agent may change")
    names = [*instance.fail_to_pass, *instance.pass_to_pass]
    by_pytest = any("::" in name for name in names) and not any(map(listed.is_unittest_line, names))
    runner = "" if by_pytest else unittest_runner(broken.files)
    files = listed.files_of(names, broken.files, hidden, runner)
    if not files:
        raise Dropped("none of its failing tests was found", instance.fail_to_pass[0])
    settings = replace(broken.project.settings, hidden_tests=files, runner=runner)
    return replace(broken, project=replace(broken.project, settings=settings))


def _try(grader: Grader, instance: Instance, project: Project) -> _Trial:
    """Only listed tests are run: the others in their files may take hours."""
    listing = grader.run(project, {}, listing=True)
    if listing.failures and not (project.settings.runner or "::" in instance.fail_to_pass[0]):
        # Such names come from a runner that read no conftest.py, so that file may be broken.
        options = {**project.settings.pytest, "addopts": ["--noconftest"]}
        other = replace(project, settings=replace(project.settings, pytest=options))
        if len((found := grader.run(other, {}, listing=True)).found) > len(listing.found):
            project, listing = other, found
    run = listing
    tests = listed.match([*instance.fail_to_pass, *instance.pass_to_pass], listing.titles)
    if wanted := frozenset().union(*tests.values()):
        project, run = run_reference(grader, project, Checks(hidden=wanted))
        run = replace(run, failures=listing.failures | run.failures)
    to_mend = frozenset().union(*(tests[name] for name in instance.fail_to_pass))
    return _Trial(project, run, tests, to_mend)


def _verified(
    grader: Grader, instance: Instance, broken: Broken, trial: _Trial, origin: dict[str, object]
) -> Task:
    project, run = trial.project, trial.run
    assert project.lock
    origin |= {"repository": instance.repo, "base_commit": instance.base_commit}
    origin |= {"python": project.lock.python}
    origin |= {"python_asked": instance.python} if instance.python else {}
    # Each is a program of its own: a dozen repositories would be too few units for any interval.
    entry = Entry(instance.id, SPLIT, instance.difficulty, instance.repo, max_steps=1)
    try:
        # Without the tests that failed, the others run in other company, and so are run again.
        again = int(run.passed != run.found)
        record, left_out = record_reference(grader, project, lenient=True, survey=run, runs=again)
        absent = {name: ABSENT for name, tests in trial.tests.items() if not tests}
        record = replace(record, left_out=left_out | absent)
    except UnsoundTaskError as error:
        raise Dropped("its own fix fails here", str(error)) from None
    try:
        statement = instance.statement
        task = build_task(
            grader, entry, statement, project, record, broken.bug, origin=origin, runs=1
        )
    except UnsoundTaskError:
        task = None
    if task is None or not task.baseline.failing.hidden & trial.to_mend:
        left = len(trial.to_mend & record.checks.hidden)
        raise Dropped(
            "no failing test is left", f"the {left} that its fix passes pass without it too"
        )
    return task
