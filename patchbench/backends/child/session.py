"""What the two ways of driving pytest share: the hooks through which outcomes are learned."""

from __future__ import annotations

from collections.abc import Callable, Collection, Generator, Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import pytest
from _pytest.runner import runtestprotocol

from .cases import in_steady_order
from .coverage import Coverage
from .one_pass import OnePass

if TYPE_CHECKING:
    # Takes the tests by id, in the order of running, and the error of each uncollected file.
    Collected = Callable[[dict[str, pytest.Item], dict[str, BaseException]], None]

# The only kind of wrapper that every pytest knows.
wrapper = pytest.hookimpl(hookwrapper=True, tryfirst=True)
_REPORTING = ("runtest_logstart", "runtest_logreport", "runtest_logfinish")


def canary() -> None:
    """A test that must fail."""
    raise AssertionError


def only_pytest_hears(config: Any, hooks: Iterable[str], besides: object = None) -> bool:
    """Whether no other plugin has any of these hooks, which are named without `pytest_`."""
    found = (each for h in hooks for each in getattr(config.hook, f"pytest_{h}").get_hookimpls())
    others = (each.function for each in found if each.plugin is not besides)
    return all(function.__module__.startswith("_pytest.") for function in others)


class Session:
    """A pytest plugin."""

    def __init__(self) -> None:
        self._errors: list[BaseException] = []
        self._uncollected: dict[str, BaseException] = {}
        self._one_pass, self._silent = OnePass(self), False
        self.shared_fixtures: dict[Any, None] = {}  # all so far that outlive a test, in order

    def configure(self, home: str, settings: Mapping[str, Any], coverage: Coverage | None) -> None:
        raise NotImplementedError

    def collect(
        self,
        files: Sequence[str],
        wanted: Collection[str] | None,
        tools: Collection[str],
        then: Collected,
    ) -> None:
        """Collect `files`, which use `tools`, and call `then` while their tests can be run."""
        raise NotImplementedError

    def passes_canary(self, first: pytest.Item) -> bool:
        raise NotImplementedError

    def title(self, item: pytest.Item) -> str:
        """What unittest's runner prints for a test in place of its name."""
        return ""

    def is_plain(self, items: Iterable[pytest.Item]) -> bool:
        return False

    def run(self, item: pytest.Item, following: pytest.Item | None) -> BaseException | None:
        """Run one test. Return why it did not pass: skips and expected failures do not."""
        errors = self._errors = []
        try:
            item.ihook.pytest_runtest_protocol(item=item, nextitem=following)
        except BaseException as error:  # such as `pytest.exit`, which skips the teardown
            errors.append(error)
            self._tear_down(item, following)
        return errors[0] if errors else None

    def _tear_down(self, item: pytest.Item, following: pytest.Item | None) -> None:
        try:
            item.ihook.pytest_runtest_teardown(item=item, nextitem=following)
        except BaseException as error:
            self._errors.append(error)

    def move_on(self, item: pytest.Item, following: pytest.Item | None) -> bool:
        """Pass over the tests from `item` to `following`. Return whether their teardown passed."""
        state = item.session._setupstate
        try:
            if hasattr(state, "setup"):  # Before 6.3, pytest tears down as it sets up.
                state.teardown_exact(following)
        except BaseException:
            return False
        return True

    def _hasten(self, session: pytest.Session, items: Iterable[pytest.Item]) -> None:
        """Call this once `items` are collected, to run them without what nobody would notice."""
        session.gethookproxy = lru_cache(None)(session.gethookproxy)  # type: ignore[method-assign, assignment]
        self._silent = only_pytest_hears(session.config, _REPORTING)
        self._one_pass.choose(items if self._silent else ())

    def pytest_runtest_protocol(self, item: pytest.Item, nextitem: pytest.Item | None) -> Any:
        """As pytest's own, but without the reports if only the terminal would hear them."""
        if not self._silent:
            return None
        if not self._one_pass.run(item, nextitem):
            runtestprotocol(item, log=False, nextitem=nextitem)
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> None:
        if fixturedef.scope != "function":
            self.shared_fixtures[fixturedef] = None

    @pytest.hookimpl(tryfirst=True)
    def pytest_generate_tests(self, metafunc: Any) -> None:
        parametrize = metafunc.parametrize

        def steadily(argnames: Any, argvalues: Any, *arguments: Any, **options: Any) -> None:
            parametrize(argnames, in_steady_order(argvalues), *arguments, **options)

        metafunc.parametrize = steadily

    @wrapper
    def pytest_runtest_makereport(self, call: Any) -> Generator[None, Any, None]:
        report = (yield).get_result()  # Subtests are reported through here too.
        if report.skipped and hasattr(report, "wasxfail"):
            failure = pytest.xfail.Exception(report.wasxfail)
            failure.__cause__ = call.excinfo.value if call.excinfo else None
            self._errors.append(failure)
        elif call.excinfo is not None:
            self._errors.append(call.excinfo.value)
        elif not report.passed:
            self._errors.append(AssertionError(str(report.longrepr)))

    @wrapper
    def pytest_make_collect_report(self, collector: Any) -> Generator[None, Any, None]:
        report = (yield).get_result()
        if not report.passed and report.call.excinfo:
            self._uncollected[collector.nodeid] = report.call.excinfo.value


class SharedFixtures:
    """Tells `Coverage` what runs in a fixture that outlives a test."""

    def __init__(self, coverage: Coverage) -> None:
        self._coverage = coverage

    @wrapper
    def pytest_fixture_setup(self, fixturedef: Any) -> Generator[None, Any, None]:
        if fixturedef.scope == "function":
            yield
        else:
            with self._coverage.shared():
                yield
