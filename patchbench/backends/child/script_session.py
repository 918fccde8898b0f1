"""A project's own script for running unittest cases, such as Django's tests/runtests.py.

The script sets everything up, and is given the dotted names of the test modules. When it hands its
suite to unittest's runner, the tests are run from here instead.
"""

from __future__ import annotations

import os
import runpy
import sys
import unittest
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from .coverage import Coverage
from .session import Session, canary

if TYPE_CHECKING:
    from .session import Collected


class _Case:
    """What the checker reads of a pytest item."""

    def __init__(self, test: Any) -> None:
        self.test, self.name = test, test._testMethodName


class _Result(unittest.TestResult):
    def __init__(self) -> None:
        super().__init__()
        # Without this, a suite tears its class and its module down when it ends.
        self._testRunEntered = True
        self.current: object = None
        self.passed = False
        self.own: list[BaseException] = []  # what the current test raised
        self.shared: BaseException = RuntimeError("the test did not run")

    def addSuccess(self, test: Any) -> None:
        self.passed |= test is self.current

    def _note(self, test: Any, error: BaseException) -> None:
        if getattr(test, "test_case", test) is self.current:
            self.own.append(error)
        else:  # A class or a module could not be set up, which fails each of its tests.
            self.shared = error

    def addError(self, test: Any, err: Any) -> None:
        self._note(test, err[1])

    addFailure = addError

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err:
            self._note(test, err[1])

    def addSkip(self, test: Any, reason: str) -> None:
        self._note(test, unittest.SkipTest(reason))

    def addExpectedFailure(self, test: Any, err: Any) -> None:
        self._note(test, unittest.SkipTest("it is expected to fail"))

    def addUnexpectedSuccess(self, test: Any) -> None:
        self._note(test, AssertionError("it is expected to fail, and passed"))


class ScriptSession(Session):
    def configure(self, home: str, settings: Mapping[str, Any], coverage: Coverage | None) -> None:
        self._home, self._script = home, os.path.join(home, settings["runner"])
        self._result = _Result()

    def collect(
        self,
        files: Sequence[str],
        wanted: Collection[str] | None,
        tools: Collection[str],
        then: Collected,
    ) -> None:
        folder = os.path.dirname(self._script)
        labels = {os.path.relpath(path, folder)[:-3].replace("/", "."): path for path in files}
        usual, reached = unittest.TextTestRunner.run, []

        def run(runner: Any, suite: Any) -> Any:
            unittest.TextTestRunner.run = usual  # type: ignore[method-assign]
            reached.append(True)
            then(*self._cases(suite, labels))
            return unittest.TestResult()

        unittest.TextTestRunner.run = run  # type: ignore[method-assign, assignment]
        os.environ["DJANGO_TEST_PROCESSES"] = "1"  # or the tests would leave this process
        sys.argv[:] = [self._script, *labels]
        sys.path.insert(0, folder)
        error: BaseException = RuntimeError("the script ran no tests")
        try:
            runpy.run_path(self._script, run_name="__main__")
        except BaseException as raised:
            error = raised
        if not reached:
            then({}, dict.fromkeys(files, error))

    def _cases(
        self, suite: Any, labels: Mapping[str, str]
    ) -> tuple[dict[str, Any], dict[str, BaseException]]:
        found, errors = {}, {}
        for case in map(_Case, _flattened(suite)):
            kind = type(case.test)
            if kind.__module__ == "unittest.loader":  # It stands for a module that did not load.
                error = getattr(case.test, "_exception", unittest.SkipTest("it is skipped"))
                paths = [p for label, p in labels.items() if f".{case.name}." in f".{label}."]
                errors.update(dict.fromkeys(paths, error))
            else:
                file = getattr(sys.modules.get(kind.__module__), "__file__", None) or "?"
                path = os.path.relpath(file, self._home)
                found[f"{path}::{kind.__qualname__}::{case.name}"] = case
        return found, errors

    def title(self, item: Any) -> str:
        return str(item.test.shortDescription() or "")

    def passes_canary(self, first: Any) -> bool:
        return _run(unittest.FunctionTestCase(canary), _Result()) is None

    def run(self, item: Any, following: Any) -> BaseException | None:
        return _run(item.test, self._result)


def _flattened(suite: Any) -> Iterator[Any]:
    for test in suite:
        yield from _flattened(test) if isinstance(test, unittest.BaseTestSuite) else [test]


def _run(test: Any, result: _Result) -> BaseException | None:
    result.current, result.passed, result.own = test, False, []
    try:
        unittest.TestSuite([test]).run(result)
    except BaseException as error:
        return error
    return next(iter(result.own), None if result.passed else result.shared)
