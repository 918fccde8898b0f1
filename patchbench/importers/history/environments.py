"""Finds a Python and packages in which old code passes its tests.

The first try is the packages of its day. No rule here knows any repository.
"""

import re
import sys
import threading
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import lru_cache, partial
from itertools import islice
from posixpath import basename
from typing import Protocol, TypeVar

from cachetools import LRUCache, cached
from packaging.requirements import Requirement

from patchbench import venvs
from patchbench.backends.interface import Outcomes
from patchbench.errors import InputError, NoPytestError, UnmetNeedError, UnsoundTaskError
from patchbench.forge.checks.survey import missing_module, wanted_by
from patchbench.forge.discovery import dependencies, warning_filters
from patchbench.forge.newer_syntax import parse
from patchbench.forge.packages.choice import Choice, Needs, choose
from patchbench.forge.packages.locking import lock_for
from patchbench.forge.setups import Wishes
from patchbench.importers.history import pythons
from patchbench.importers.history.layout import Broken
from patchbench.importers.history.packaging import Configuration
from patchbench.tasks.task import Project
from patchbench.venvs import uv
from patchbench.venvs.lock import Lock, OwnDistribution, canonical

# Old environments had these without asking: pip's came with every one, and pytest brought `py`.
_TAKEN_FOR_GRANTED = {
    "pkg_resources": "setuptools<81",
    "setuptools": "setuptools<81",
    "distutils": "setuptools<81",
    "py": "py",
}
_PYTHONS_TRIED = 2
_REMOVED = {"imp", "asyncore", "asynchat", "cgi", "parser", "symbol", "formatter"}  # from Python
_VERSION = re.compile(r"(?<![\d.])3\.\d+")


class Trial(Protocol):
    """Some tests, run on the reference."""

    @property
    def run(self) -> Outcomes: ...

    @property
    def share(self) -> float:
        """How much of what should pass does, from 0 to 1."""

    @property
    def will_do(self) -> bool:
        """Whether another Python or another day is not worth a try."""


T = TypeVar("T", bound=Trial)


@dataclass(frozen=True)
class Hints:
    """What is known of a commit's environment, besides what its files say."""

    day: date
    python: str | None = None
    requirements: tuple[Requirement, ...] = ()  # which override the project's
    lines: tuple[str, ...] = ()  # further ones for the tests, such as `.[dev]`
    pins: tuple[str, ...] = ()  # versions that are known to work


class EnvironmentSearch:
    def __init__(
        self,
        broken: Broken,
        configuration: Configuration,
        tests: Collection[str],
        hints: Hints,
        wishes: Wishes,
    ) -> None:
        self._broken, self._configuration = broken, configuration
        self._hints, self._wishes = hints, wishes
        files = [*tests, *(path for path in broken.files if basename(path) == "conftest.py")]
        self._imports = set().union(*(_imports_of(broken.files.get(p, b"")) for p in files))
        self._imports |= warning_filters.modules_named(configuration.options)
        self._missing: set[str] = set()  # by each failure of the last trial; may be ""
        self._named_pythons: set[str] = set()
        self._tried: set[Lock | None] = set()
        self._errors: list[Exception] = []
        self._build_trouble = ""

    def best(self, attempt: Callable[[Project], T]) -> T:
        """Raises InputError or UnmetNeedError if no environment can be made at all."""
        trials: list[T] = []
        for python, day in self._ladder():
            try:
                for trial in self._trials(python, day, attempt):
                    trials.append(trial)
            except (InputError, NoPytestError) as error:
                self._errors.append(error)
            if any(trial.will_do for trial in trials) or self._lacks_a_package:
                break
        if not trials:
            raise UnsoundTaskError(f"{str(self._errors[0]).rstrip('.')}{self.advice}")
        return max(trials, key=lambda trial: trial.share)

    @property
    def _lacks_a_package(self) -> bool:
        """Whether every failure is for want of one, which no other day or Python would bring."""
        return bool(self._missing) and all(
            name and "." not in name and name not in sys.stdlib_module_names | _REMOVED
            for name in self._missing
        )

    @property
    def advice(self) -> str:
        """To follow the reason that the tests do not pass."""
        if self._configuration.lacks_compiler:
            return ". The project has extensions, and no C compiler is installed"
        if self._build_trouble:
            return f". The project could not be built: {self._build_trouble}"
        if self._lacks_a_package:
            return f". Name the package that provides {min(self._missing)}, with --with"
        wanted = max(self._wanted_python(), "3.8", key=lambda v: tuple(map(int, v.split("."))))
        if not self._wishes.python and not pythons.is_installed(wanted):
            return f". Python {wanted} would suit it, and is not installed"
        return ""

    def _wanted_python(self) -> str:
        return self._hints.python or pythons.usual_on(self._hints.day)

    def _ladder(self) -> Iterator[tuple[str, date | None]]:
        allowed, day = self._configuration.declared.requires_python, self._hints.day
        found = islice(pythons.nearest(self._wanted_python(), allowed), _PYTHONS_TRIED)
        versions = [self._wishes.python] if self._wishes.python else list(found)
        if not versions:
            raise UnmetNeedError(f"no installed Python from 3.8 on is {allowed}; install one")
        # The commits of one quarter share the packages that there were at its start.
        quarter = date(day.year, day.month - (day.month - 1) % 3, 1)
        if self._hints.pins:
            yield versions[0], None
        settled = pythons.settled_by(versions[0])
        own_time = [(versions[0], quarter), (versions[0], day + timedelta(days=1))]
        steps = own_time + [(python, day) for python in versions[1:]]
        steps += [(versions[0], max(day, settled) + timedelta(days=730))]
        while steps:
            # A test may have been skipped for want of a version that it names.
            named = self._named_pythons.intersection(pythons.nearest("3.8", allowed)) - {*versions}
            if named and not self._wishes.python:
                versions.append(min(named))
                steps.insert(0, (min(named), day))
            python, before = steps.pop(0)
            before = max(before, pythons.settled_by(python))
            yield python, before if before < date.today() else None
        if self._tried and day < settled:  # So far, nothing was older than the Python.
            yield from own_time
        if not self._tried:  # Some indexes do not say when a file came out.
            yield versions[0], None

    def _trials(
        self, python: str, day: date | None, attempt: Callable[[Project], T]
    ) -> Iterator[T]:
        """Again for as long as the tests ask for a package that the project declares somewhere."""
        for widely in (False, True):
            # The lists for development are long, and so are taken only for a missing module.
            while not widely or any(self._missing):
                project = self._project(python, day, widely)
                if project.lock in self._tried:
                    break
                self._tried.add(project.lock)
                yield (trial := attempt(project))
                broken = [why for why in trial.run.failures.values() if why.kind != "skipped"]
                self._missing = {why.missing or missing_module(why) for why in broken}
                self._imports |= wanted_by(trial.run)
                skips = (why for why in trial.run.failures.values() if why.kind == "skipped")
                self._named_pythons.update(*(_VERSION.findall(why.message) for why in skips))

    def _project(self, python: str, day: date | None, widely: bool) -> Project:
        project, options = self._broken.project, self._configuration.options
        packaging = self._configuration.packaging(python)
        built, self._build_trouble = packaging.distribution, packaging.trouble
        declared = replace(
            built.declared, lists=[*built.declared.lists, ("test", [*self._hints.lines])]
        )
        addopts, plugins = " ".join(options.get("addopts", ())), options.get("required_plugins", ())
        needs = Needs(self._imports - sys.stdlib_module_names, addopts, plugins)
        choice = choose(declared, built.own.name, needs, widely)
        # A pytest that the project pinned long ago would not run in this Python.
        for_tests = [r for r in choice.for_tests if canonical(r.name) != "pytest"]
        granted = {_TAKEN_FOR_GRANTED[name] for name in self._imports & _TAKEN_FOR_GRANTED.keys()}
        for_tests += map(Requirement, sorted(granted))
        added = {canonical(r.name): r for r in (*self._hints.requirements, *self._wishes.added)}
        parts = (tuple(choice.runtime), tuple(for_tests), tuple(added.values()))
        lock = _lock(python, built.own, *parts, day, self._hints.pins)
        installed = {*venvs.ensure(lock).module_names(), *project.top_level_names}
        settings = replace(project.settings, pytest=warning_filters.overrides(options, installed))
        known = {*project.reference, *self._broken.bug, *project.hidden}
        generated = {path: data for path, data in built.generated.items() if path not in known}
        return replace(
            project, lock=lock, settings=settings, support={**generated, **project.support}
        )


@cached(LRUCache(1024), condition=threading.Condition())
def _lock(
    python: str,
    own: OwnDistribution,
    runtime: Sequence[Requirement],
    for_tests: Sequence[Requirement],
    added: Sequence[Requirement],
    day: date | None,
    pins: Sequence[str],
) -> Lock:
    choice = Choice(list(runtime), list(for_tests), [])
    lock = partial(lock_for, python, own, choice, added, lambda note: None)
    if day and day < (settled := pythons.settled_by(python)):
        # pytest and its plugins must suit the Python. The rest stay as old as those allow.
        with suppress(uv.UvError):  # Files that old may be past reading.
            old = lock(before=day, preferred=pins).packages
            pins = [pin for pin in old if not pin.startswith("pytest")]
        day = settled
    return lock(before=day, preferred=pins)


@lru_cache(maxsize=4096)
def _imports_of(source: bytes) -> frozenset[str]:
    tree = parse(source)
    return frozenset(dependencies.imported_names(tree) if tree else ())
