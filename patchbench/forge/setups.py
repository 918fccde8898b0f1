"""Decides where a project's suite runs: on the fork server, or in an environment of its own.

The fork server is much faster and needs no network, so a suite that it can run whole stays there.
"""

import re
import sys
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import Self

from packaging.requirements import Requirement

from patchbench import venvs
from patchbench.backends.interface import definition
from patchbench.errors import InputError, UnmetNeedError
from patchbench.forge.checks.suite import refusal
from patchbench.forge.checks.survey import Survey, mends_any, missing_module, survey, wanted_by
from patchbench.forge.discovery import metadata, variants, warning_filters
from patchbench.forge.discovery.dependencies import PYTEST_ITSELF
from patchbench.forge.discovery.found import FoundProject
from patchbench.forge.packages import locking
from patchbench.forge.packages.choice import Choice, Needs, choose
from patchbench.forge.packages.distribution import Distribution, distribution_of
from patchbench.grading.grader import Grader
from patchbench.tasks.task import Project
from patchbench.venvs.lock import Lock
from patchbench.venvs.resolve import as_requirement

_BEYOND_THE_FORK_SERVER = {"subprocess", "multiprocessing", "socket", "socketserver"}
# With more of its tests broken than this, a project may be older than its packages.
_AGED_SHARE = 0.02
_AGED_AFTER = timedelta(days=30)


@dataclass(frozen=True)
class Wishes:
    """What the user asked for with --python and --with."""

    python: str | None = None
    added: tuple[Requirement, ...] = ()
    preferred: tuple[str, ...] = ()  # the versions that an earlier run locked

    @classmethod
    def parse(cls, python: str | None, added: Sequence[str]) -> Self:
        version = python and re.fullmatch(r"(3\.([89]|[1-9]\d))(\.\d+)?", python)
        if python is not None and not version:
            raise InputError(f"--python needs a version from 3.8 on, such as 3.11, not {python!r}.")
        if wrong := [text for text in added if as_requirement(text) is None]:
            raise InputError(
                f"--with needs a package of the index, such as pyyaml or 'numpy<2', not "
                f"{wrong[0]!r}. For a wheel of your own, set PIP_FIND_LINKS to its folder."
            )
        return cls(version[1] if version else None, tuple(map(Requirement, added)))


class Setups:
    """Tries setups in turn, each with one run of the suite, and keeps the one that passes most."""

    def __init__(
        self, grader: Grader, source: FoundProject, wishes: Wishes, announce: Callable[[str], None]
    ) -> None:
        self._grader, self._source, self._wishes = grader, source, wishes
        self._layout, self._announce = source.layout, announce
        self.makeshift = False  # Its own environment could not be made, so try again next time.

    def best(self) -> Survey:
        """Raises InputError or UnmetNeedError, with a next step, if no setup can run the suite."""
        if self._source.fork_server_packages is not None:
            return self._usable(self._on_fork_server(self._source.fork_server_packages))
        if self._may_fork and self._looks_simple() and self._is_whole(self._bare):
            return self._bare
        try:
            own = self._in_own_environment()
        except (InputError, UnmetNeedError) as error:
            self.makeshift = True
            return self._instead_of(error)
        if self._may_fork and self._needs_nothing(own) and _cases(self._bare) >= _cases(own):
            return self._usable(self._bare)
        problem = refusal(own)
        return self._instead_of(problem) if problem else own

    @staticmethod
    def _usable(found: Survey) -> Survey:
        if problem := refusal(found):
            raise problem
        return found

    def _survey(self, project: Project, where: str) -> Survey:
        self._announce(f"running the suite {where}")
        return survey(self._grader, project, self._source.skip)

    def _on_fork_server(self, packages: Collection[str] | None) -> Survey:
        project = variants.for_fork_server(self._layout, packages)
        return self._survey(project, "on the fork server")

    @cached_property
    def _bare(self) -> Survey:
        return self._on_fork_server(())

    @cached_property
    def _may_fork(self) -> bool:
        """The fork server has pytest loaded before the project, and only our own Python."""
        return not (
            self._wishes.python or self._wishes.added or self._layout.own & PYTEST_ITSELF
        ) and locking.admits_our_python(self._source.declared.requires_python)

    @cached_property
    def _keeps_to_itself(self) -> bool:
        """Whether it declares no dependency, and no plugin or doctest for its own pytest to run."""
        groups = {group for group, _, _ in metadata.entry_points(self._source.checkout.root)}
        runtime = [r for r in self._choose().runtime if not r.marker or r.marker.evaluate()]
        return not (runtime or self._layout.doctest_files or "pytest11" in groups)

    def _looks_simple(self) -> bool:
        imports = self._layout.test_imports
        foreign = imports - sys.stdlib_module_names - PYTEST_ITSELF
        return self._keeps_to_itself and not (foreign or imports & _BEYOND_THE_FORK_SERVER)

    def _is_whole(self, found: Survey) -> bool:
        """A skip counts against it only if a declared package could be what the test wants."""
        wanted = self._choose(wanted_by(found.run)).for_tests if found.run.failures else []
        lacking = any(requirement.name != "pytest" for requirement in wanted)
        return bool(found.passed) and not (
            found.broken or found.starts_processes or found.with_sockets or lacking
        )

    def _needs_nothing(self, own: Survey) -> bool:
        assert own.project.lock
        used = self._layout.imports & venvs.ensure(own.project.lock).module_names() - PYTEST_ITSELF
        return self._keeps_to_itself and not (used or own.project.needs or own.starts_processes)

    def _instead_of(self, error: Exception) -> Survey:
        """The fork server, with the packages that are installed beside PatchBench."""
        if self._may_fork:
            beside = variants.for_fork_server(self._layout, None).settings.packages
            found = self._on_fork_server(None) if beside else self._bare
            if not refusal(found):
                self._announce(f"staying on the fork server. In an environment of its own: {error}")
                return found
            if self.makeshift and self._looks_simple():  # Packages were not what it lacked.
                raise InputError(f"{refusal(found)} In an environment of its own: {error}")
        raise error

    def _choose(
        self, more: Collection[str] = (), built: Distribution | None = None, widely: bool = False
    ) -> Choice:
        options = self._layout.options
        addopts = " ".join(options.get("addopts", ()))
        imports = {*self._layout.test_imports, *warning_filters.modules_named(options), *more}
        needs = Needs(
            imports - sys.stdlib_module_names, addopts, options.get("required_plugins", ())
        )
        if built:
            return choose(built.declared, built.own.name, needs, widely)
        return choose(self._source.declared, self._layout.identity.name, needs)

    def _in_own_environment(self) -> Survey:
        source, wishes = self._source, self._wishes
        python = wishes.python or locking.python_for(source.declared.requires_python)
        bare = variants.with_lock(self._layout, Lock(python), ())
        built = distribution_of(source.checkout, bare, source.declared, python, self._announce)
        self._layout = variants.with_generated(self._layout, built.generated)

        choice = self._choose(built=built)
        for line in choice.links:
            self._announce(f"not installing {line}, since a lock holds only packages of the index")
        best = self._in(self._with(self._lock(python, built, choice, self._announce)))
        tried = {best.project.lock}
        for attempt in (self._with_more_packages, self._with_older_packages):
            with suppress(InputError):
                for lock in attempt(python, built, best):
                    if lock not in tried and mends_any(self._grader, best, self._with(lock)):
                        other = self._in(self._with(lock))
                        best = max(best, other, key=lambda found: len(found.passed))
                    tried.add(lock)
        return best

    def _lock(
        self,
        python: str,
        built: Distribution,
        choice: Choice,
        announce: Callable[[str], None] = lambda _: None,
        before: date | None = None,
    ) -> Lock:
        added, preferred = self._wishes.added, self._wishes.preferred
        return locking.lock_for(
            python, built.own, choice, added, announce, before=before, preferred=preferred
        )

    def _with(self, lock: Lock) -> Project:
        return variants.with_lock(self._layout, lock, venvs.ensure(lock).module_names())

    def _in(self, project: Project) -> Survey:
        assert project.lock
        python, packages = project.lock.python, len(project.lock.packages)
        return self._survey(project, f"in Python {python} with {packages} packages")

    def _with_more_packages(self, python: str, built: Distribution, best: Survey) -> Iterator[Lock]:
        """What it declares for development or as an extra, if its tests lack something."""
        wanted, failures = wanted_by(best.run), best.run.failures.values()
        if not wanted:
            return
        yield self._lock(python, built, self._choose(wanted, built))
        modules = {missing_module(why).partition(".")[0] for why in failures} - self._layout.own
        fixtures = any(why.kind == "missing_fixture" for why in failures)
        if fixtures or any(modules):
            lock = self._lock(python, built, self._choose(wanted, built, widely=True))
            if fixtures or modules & venvs.ensure(lock).module_names():
                yield lock

    def _with_older_packages(
        self, python: str, built: Distribution, best: Survey
    ) -> Iterator[Lock]:
        """The versions of the day on which it was released, if today's break its tests."""
        released = self._source.checkout.released
        files = best.broken.keys() - best.run.found.visible
        odd = [n for n, why in best.broken.items() if "." in why.missing or not why.missing]
        broken = files.intersection(odd) or len(odd) > _AGED_SHARE * len(best.passed)
        if broken and released and released < date.today() - _AGED_AFTER:
            choice = self._choose(wanted_by(best.run), built)
            yield self._lock(python, built, choice, before=released + timedelta(days=1))


def _cases(found: Survey) -> Counter[str]:
    """How many cases of each test pass. Their ids can hold a path, or follow a set's order."""
    return Counter(map(definition, found.passed))
