"""A child's life: it obeys the grader's commands, each a method of `Child`, until it is killed.

load     write the files and compile the patch   → ready, then loaded or invalid
tests    collect and run some tests              → collected, a result for each, done
probes   run some probes                         → collected, a result for each, done
compile  compile a project for later children    → ready, compiled
"""

import base64
import importlib
import marshal
import os
import random
import signal
import sys
import time
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any

import pytest

from patchbench.backends.child import answers, compiler
from patchbench.backends.child.channel import IMPORT, Channel
from patchbench.backends.child.coverage import Coverage
from patchbench.backends.child.failures import Explainer
from patchbench.backends.child.guards import TAMPERED, Guards
from patchbench.backends.child.project_folder import ProjectFolder
from patchbench.backends.child.warm_session import Session

_set_timer, _cpu_time, _seed = signal.setitimer, time.process_time, random.seed
_COMPILE_ERRORS = (SyntaxError, ValueError, MemoryError, RecursionError, OverflowError)


@dataclass(frozen=True)
class WarmState:
    """What the fork server has made ready."""

    root: str
    session: Session
    guards: Guards
    canary: FunctionType


@dataclass(frozen=True)
class CheckRequest:
    """Which checks of a group to run, and how."""

    only: Collection[str] | None  # None: all that are found
    skip: Collection[str]
    cpu: Mapping[str, float]  # seconds, by check; under "" for the rest
    explain: bool

    def wants(self, name: str) -> bool:
        return name not in self.skip and (self.only is None or name in self.only)

    def start_clock(self, name: str) -> float:
        # SIGPROF kills by default, so the kernel ends an overrun even in the midst of C code.
        _set_timer(signal.ITIMER_PROF, self.cpu.get(name) or self.cpu[""])
        return _cpu_time()


class Child:
    def __init__(self, warm: WarmState, home: str, line: Channel) -> None:
        self._warm, self._line = warm, line
        self._session, self._guards = warm.session, warm.guards
        self._folder = ProjectFolder(home)
        self._explainer = Explainer(self._folder, warm.root)
        self._coverage: Coverage | None = None
        self._session.move_to(home)

    def serve(self) -> None:
        while True:
            command, arguments = self._line.receive()
            getattr(self, command)(**arguments)

    def _greet(self, token: str, cpu: float) -> None:
        self._line.token = token
        self._line.send("ready", os.getpid())
        _set_timer(signal.ITIMER_PROF, cpu)

    def _finish(self, *event: Any) -> None:
        self._line.send(*event)
        self._line.ring()

    def compile(
        self, token: str, cpu: float, sources: Mapping[str, bytes], tests: Sequence[Any]
    ) -> None:
        """Each of `tests` maps paths to files. One that does not compile is left out."""
        self._greet(token, cpu)
        digests: dict[str, str] = {}
        groups = []
        for files in (sources, *tests):
            group = {}
            for path, source in files.items():
                try:
                    if files is sources:
                        code = compiler.compile_source(path, source)
                        digests |= compiler.digests(path, code)
                    else:
                        code = compiler.compile_tests(path, source)
                except _COMPILE_ERRORS:
                    continue
                group[path] = base64.b64encode(marshal.dumps(code)).decode()
            groups.append(group)
        self._finish("compiled", groups, digests)

    def load(
        self,
        token: str,
        cpu: float,
        files: Mapping[str, bytes],
        code: Mapping[str, bytes],
        sources: Sequence[str],
        settings: Mapping[str, Any],
        digest: bool,
        trace: bool,
    ) -> None:
        self._greet(token, cpu)
        folder = self._folder
        digests: dict[str, str] = {}
        folder.add(files, code)
        for path in sources:
            if path in code:
                continue
            try:
                module = folder.code[path] = compiler.compile_source(path, files[path])
                digests |= compiler.digests(path, module) if digest else {}
            except _COMPILE_ERRORS as error:
                self._finish("invalid", _compile_error(path, error))
                os._exit(0)
        folder.expose(settings["pythonpath"], settings["shadowed"])
        self._session.configure(settings["pytest"], settings["plain"])
        self._guards.allow_any = settings["uses_any"]
        self._guards.watch(settings["tools"])
        self._guards.test_files = {folder.prefix + path for path in settings["tests"]}
        if trace:
            self._coverage = Coverage(folder.prefix, sources)
            self._session.config.pluginmanager.register(self._coverage)
        else:
            self._guards.arm()
        self._line.send("loaded", digests)
        if digest:
            self._line.ring()

    def _begin(self, order: CheckRequest) -> float:
        self._explainer.wanted = order.explain
        _seed(0)
        return order.start_clock(IMPORT)

    def _report(self, event: str, started: float, *details: Any) -> None:
        covered = self._coverage.take() if self._coverage else None
        self._line.send(event, _cpu_time() - started, covered, *details)

    def tests(
        self,
        paths: Sequence[str],
        files: Mapping[str, bytes],
        code: Mapping[str, bytes],
        modules: Sequence[str],
        order: Mapping[str, Any],
    ) -> None:
        """Import `modules`, then run the tests in `paths` with `files` laid over the project."""
        how = CheckRequest(**order)
        if files:
            self._folder.add(files, code)
        started = self._begin(how)
        found, errors = self._session.collect(paths, how.only) if paths else ({}, {})
        for name in modules:
            try:
                importlib.import_module(name)
            except BaseException as error:
                errors[f"{name}.py"] = error
        names = list(filter(how.wants, found))
        items = [found[name] for name in names]
        plain = how.only is None and self._session.is_plain(items)
        if items and "canary" not in self._guards.off:
            canary = self._session.nodes.bind("test_canary", self._warm.canary)
            self._guards.tampered |= self._session.run(canary, None) is None
        texts = {path: self._explainer.explain(error) for path, error in errors.items()}
        self._report("collected", started, names, texts, plain)
        for name, item, following in zip(names, items, [*items[1:], None], strict=False):
            started = how.start_clock(name)
            self._report("result", started, self._test(item, following))
        self._finish("done")

    def _test(self, item: pytest.Item, following: pytest.Item | None) -> dict[str, Any]:
        guards = self._guards
        guards.begin()
        name = getattr(item, "originalname", None)
        error = self._session.run(item, following)
        if not guards.intact():
            return {"why": {"kind": "guard", "message": TAMPERED}}
        if error is not None:
            return {"why": self._explainer.explain(error)}
        return guards.outcome(name)

    def probes(self, code: bytes, order: Mapping[str, Any]) -> None:
        how = CheckRequest(**order)
        started = self._begin(how)
        module = sys.modules["probes"] = ModuleType("probes")
        errors, probes = {}, {}
        try:
            exec(marshal.loads(code), vars(module))
            probes = {
                name: probe
                for name, probe in vars(module).items()
                if name.startswith("probe_") and callable(probe) and how.wants(name)
            }
        except BaseException as error:
            errors["probes.py"] = self._explainer.explain(error)
        self._report("collected", started, list(probes), errors, True)
        for name, probe in probes.items():
            started = how.start_clock(name)
            self._report("result", started, answers.answer(probe))
        self._finish("done")


def _compile_error(path: str, error: BaseException) -> str:
    if not isinstance(error, SyntaxError):
        reason = str(error) if isinstance(error, ValueError) else "it is too large or too nested"
        return f"{path}: does not compile: {reason}"
    where = f"{path}:{error.lineno}" if error.lineno else path
    line = (error.text or "").strip()[:200]
    return f"{where}: {type(error).__name__}: {error.msg[:200]}\n    {line}".rstrip()
