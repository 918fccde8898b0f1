"""A project's own pytest, started as its authors start it, with their settings and plugins."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Collection, Generator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pytest

from .coverage import Coverage
from .session import Session, SharedFixtures, canary, wrapper

if TYPE_CHECKING:
    from .session import Collected

# In pytest's order of preference, each with the heading that makes it a file of settings.
_SETTINGS_FILES = (
    ("pytest.toml", b""),
    (".pytest.toml", b""),
    ("pytest.ini", b""),
    (".pytest.ini", b""),
    ("pyproject.toml", b"[tool.pytest"),
    ("tox.ini", b"[pytest]"),
    ("setup.cfg", b"[tool:pytest]"),
)
# Options for coverage, other processes, random order, retries and debuggers. They would make a
# verdict slow or unrepeatable, or take the tests out of this process.
_DROPPED_WITH_VALUE = re.compile(
    r"-n|--(numprocesses|maxprocesses|dist|maxfail|timeout|reruns|reruns-delay|randomly-seed"
    r"|cov-report|cov-config|cov-fail-under|cov-context|junit-?xml|basetemp)"
)
_DROPPED = re.compile(r"-n\w+|-x|--(exitfirst|pdb|forked|looponfail|no-cov.*|cov(-.*)?|random.*)")
_ARGUMENTS = [
    "--tb=native",  # the cheapest
    *("-p", "no:randomly"),
    *("-p", "no:random_order"),
]


class OwnSession(Session):
    def configure(self, home: str, settings: Mapping[str, Any], coverage: Coverage | None) -> None:
        self._plugins = [self, self._one_pass, *([SharedFixtures(coverage)] if coverage else [])]
        self._arguments = [*_ARGUMENTS, "-c", _settings_file(), f"--rootdir={home}"]
        self._arguments += [f"--confcutdir={home}"]
        # The tests come with their asserts rewritten. But pytest's own tests try its rewriting.
        self._is_the_project = pytest.__file__.startswith(f"{home}/")
        if not self._is_the_project:
            self._arguments.append("--assert=plain")
        for name, value in settings["pytest"].items():
            lines = value if isinstance(value, (list, tuple)) else [value]
            self._arguments += ["-o", name + "=" + "\n".join(map(str, lines))]

    def collect(
        self,
        files: Sequence[str],
        wanted: Collection[str] | None,
        tools: Collection[str],
        then: Collected,
    ) -> None:
        self._then, self._collected = then, False
        self._failed_to_start: BaseException = RuntimeError("pytest did not start")
        sys.argv[:] = [os.path.join(os.path.dirname(pytest.__file__), "__main__.py"), *files]
        try:
            if "hypothesis" in tools:
                _steady_hypothesis()
            pytest.main([*self._arguments, *files], list(self._plugins))
        except BaseException as error:
            self._failed_to_start = error
        if not self._collected:
            then({}, self._uncollected or dict.fromkeys(files, self._failed_to_start))

    def run(self, item: pytest.Item, following: pytest.Item | None) -> BaseException | None:
        if not self._is_the_project:  # The text of a report is slow to make, and never read.
            item._repr_failure_py = _no_text  # type: ignore[method-assign, assignment]
        return super().run(item, following)

    def passes_canary(self, first: pytest.Item) -> bool:
        make = getattr(pytest.Function, "from_parent", pytest.Function)  # from pytest 5.4
        return (
            self.run(make(parent=first.session, name="test_canary", callobj=canary), first) is None
        )

    def _note_error(self) -> Generator[None, Any, None]:
        """pytest prints these and goes on to exit, so they are taken on their way up."""
        outcome = yield
        if outcome.excinfo:
            self._failed_to_start = outcome.excinfo[1]

    @wrapper
    def pytest_cmdline_parse(self) -> Generator[None, Any, None]:
        yield from self._note_error()

    @wrapper
    def pytest_sessionstart(self) -> Generator[None, Any, None]:
        yield from self._note_error()

    @wrapper
    def pytest_collection(self) -> Generator[None, Any, None]:
        yield from self._note_error()

    @wrapper
    def pytest_cmdline_main(self) -> Generator[None, Any, None]:
        yield from self._note_error()

    @wrapper
    def pytest_load_initial_conftests(
        self, early_config: Any, args: list[str]
    ) -> Generator[None, Any, None]:
        args[:] = _without_dropped(args)
        early_config.known_args_namespace.cov_source = []  # pytest-cov has read it already.
        yield from self._note_error()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        self._collected = True
        if not self._is_the_project:
            self._hasten(session, session.items)
        self._then({item.nodeid: item for item in session.items}, self._uncollected)
        return True


def _no_text(*_: Any, **__: Any) -> str:
    return ""


def _settings_file() -> str:
    """Named outright, or pytest would go on to look in the folders above the project."""
    for name, heading in _SETTINGS_FILES:
        if os.path.isfile(name):
            with open(name, "rb") as file:
                if heading in file.read():
                    return name
    return os.devnull


def _without_dropped(arguments: Sequence[str]) -> list[str]:
    kept, skip = [], False
    for argument in arguments:
        name, equals, _ = argument.partition("=")
        if skip and not argument.startswith("-"):
            skip = False
        elif _DROPPED_WITH_VALUE.fullmatch(name) or name == "--cov":
            skip = not equals
        else:
            skip = False
            if not _DROPPED.fullmatch(name):
                kept.append(argument)
    return kept


def _steady_hypothesis() -> None:
    """The same examples every time, no deadline for a busy host to miss, and no shrinking."""
    try:
        from hypothesis import HealthCheck, Phase, settings
    except ImportError:
        return
    settings.register_profile(
        "steady",
        derandomize=True,
        deadline=None,
        database=None,
        phases=(Phase.explicit, Phase.generate),
        suppress_health_check=list(HealthCheck),
    )
    settings.load_profile("steady")
