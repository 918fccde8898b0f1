"""Runs tests and probes on the loaded patch, under the guards, and reports each as it ends."""

from __future__ import annotations

import importlib
import marshal
import os
import random
import signal
import sys
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import TYPE_CHECKING, Any

import pytest

from . import answers, cases
from .channel import IMPORT, Channel
from .courses import Course, course_of
from .coverage import Coverage
from .failures import Explainer
from .guards import TAMPERED, Guards
from .project_folder import ProjectFolder, lacks_space
from .session import Session

if TYPE_CHECKING:
    Found = tuple[dict[str, pytest.Item], dict[str, BaseException]]  # tests, and files that failed
    Pause = Callable[[Found], tuple[Mapping[str, Any], Found] | None]

# Bound now, so that a test that mocks `time` or `random` changes nothing here.
_set_timer, _own_time, _times, _seed = signal.setitimer, time.process_time, os.times, random.seed


def _cpu_time() -> float:
    return _own_time() + sum(_times()[2:4])  # with the processes that it has waited for


@dataclass(frozen=True)
class CheckRequest:
    """Which checks of a group to run, and how."""

    only: Collection[str] | None  # None: all that are found
    skip: Collection[str]
    cpu: Mapping[str, float]  # seconds, by check; under "" for the rest
    explain: bool
    timed: bool = False
    listing: bool = False  # give the title of each test, and run none
    course: Mapping[str, Any] | None = None  # the arguments of a study, or of sparing tests

    def wants(self, name: str) -> bool:
        return name not in self.skip and (self.only is None or name in self.only)


class Checker:
    def __init__(self, folder: ProjectFolder, session: Session, guards: Guards, root: str) -> None:
        """`root` is a path that differs from run to run, and so is kept out of messages."""
        self._folder, self._session, self._guards = folder, session, guards
        self._explainer = Explainer(folder, root)
        self._started = 0.0

    def configure(
        self, channel: Channel, settings: Mapping[str, Any], coverage: Coverage | None
    ) -> None:
        self._channel, self._coverage = channel, coverage
        self._session.configure(self._folder.home, settings, coverage)
        if not coverage:
            self._guards.arm()

    def _start_clock(self, request: CheckRequest, name: str) -> None:
        # SIGPROF kills by default, so the kernel ends an overrun even in the midst of C code.
        _set_timer(signal.ITIMER_PROF, request.cpu.get(name) or request.cpu[""])
        self._started = _cpu_time() if request.timed else 0.0

    def _begin(self, request: CheckRequest) -> None:
        self._explainer.wanted = request.explain
        _seed(0)
        self._start_clock(request, IMPORT)

    def _report(self, event: str, *details: Any) -> None:
        covered = self._coverage.take() if self._coverage else None
        seconds = _cpu_time() - self._started if self._started else 0.0
        self._channel.send(event, seconds, covered, *details)

    def tests(
        self,
        paths: Sequence[str],
        files: Mapping[str, bytes],
        code: Mapping[str, bytes],
        modules: Sequence[str],
        uses: Mapping[str, Any],
        request: Mapping[str, Any],
        executable: Collection[str] = (),
        pause: Pause | None = None,
    ) -> None:
        """Run the tests in `paths` with `files` laid over the project, and import `modules`.

        `pause` is called once they are collected, and gives the request that counts, if any.
        """
        asked, session, guards = CheckRequest(**request), self._session, self._guards
        if files:
            self._folder.add(files, code, executable)
        test_files = [self._folder.prefix + path for path in uses["files"]]
        guards.watch(uses["tools"], test_files, uses["any"])
        self._begin(asked)
        course = course_of(self._folder, asked.course)

        def run(found: dict[str, pytest.Item], errors: dict[str, BaseException]) -> None:
            nonlocal asked, course
            for name in modules:
                try:
                    importlib.import_module(name)
                except BaseException as error:
                    errors[f"{name}.py"] = error
            if pause:
                resumed = pause((found, errors))
                if resumed is None:
                    return
                asked, (found, errors) = CheckRequest(**resumed[0]), resumed[1]
                self._explainer.wanted = asked.explain
                self._start_clock(asked, IMPORT)
                course = course_of(self._folder, asked.course)
            usual = found.keys() == asked.only  # and then there is nothing to match up
            found = found if usual else cases.renumbered(found, asked.only)
            names = list(filter(asked.wants, found))
            items = [found[name] for name in names]
            plain = asked.only is None and session.is_plain(items)
            if items and "canary" not in guards.off and not asked.listing:
                guards.tampered |= session.passes_canary(items[0])
            failures = {path: self._explainer.explain(error) for path, error in errors.items()}
            others = {} if usual else cases.unexpected(found, asked.only)
            course.start(names, items, session.shared_fixtures)
            self._report("collected", names, failures, plain, others)
            self._go_through(course, asked, names, items)
            self._channel.send_last("done")

        if paths:
            session.collect(paths, asked.only, uses["tools"], run)
        else:
            run({}, {})

    def _go_through(
        self, course: Course, asked: CheckRequest, names: list[str], items: list[pytest.Item]
    ) -> None:
        at, following = 0, [*items[1:], None]
        while at < len(items):
            self._start_clock(asked, names[at])
            spared = course.spared(at)
            if asked.listing:
                self._report("result", {"title": self._session.title(items[at])})
            elif spared and self._session.move_on(items[at], following[at + spared - 1]):
                self._report("result", {"spared": spared})
            elif spared:
                os._exit(1)  # The grader runs every test instead.
            else:
                self._report("result", {**self._test(items[at], following[at]), **course.note(at)})
            at += spared or 1

    def _test(self, item: pytest.Item, following: pytest.Item | None) -> dict[str, Any]:
        guards = self._guards
        guards.begin()
        name = getattr(item, "originalname", None) or item.name
        error = self._session.run(item, following)
        if not guards.intact():
            return {"why": {"kind": "guard", "message": TAMPERED}}
        if error is not None:
            return {"why": self._explainer.explain(error), "no_space": lacks_space(error)}
        return guards.outcome(name)

    def probes(self, code: bytes, request: Mapping[str, Any]) -> None:
        asked = CheckRequest(**request)
        self._begin(asked)
        module = sys.modules["probes"] = ModuleType("probes")
        failures, probes = {}, {}
        try:
            exec(marshal.loads(code), vars(module))
            probes = {
                name: probe
                for name, probe in vars(module).items()
                if name.startswith("probe_") and callable(probe) and asked.wants(name)
            }
        except BaseException as error:
            failures["probes.py"] = self._explainer.explain(error)
        self._report("collected", list(probes), failures, True, {})
        for name, probe in probes.items():
            self._start_clock(asked, name)
            self._report("result", answers.answer(probe))
        self._channel.send_last("done")
