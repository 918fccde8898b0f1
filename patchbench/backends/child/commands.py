"""A child's life: it obeys the grader's commands, each a method of `Child`, until it is killed.

load     write the files and compile the patch   → ready, then loaded, invalid or unwritten
tests    collect and run some tests              → collected, a result for each, done
probes   run some probes                         → collected, a result for each, done
compile  compile a project for later children    → ready, then compiled or failed

Nothing imports pytest until a patch is loaded, because pytest may itself import the project.
"""

from __future__ import annotations

import base64
import marshal
import os
import signal
from collections.abc import Collection, Mapping, Sequence
from types import CodeType
from typing import TYPE_CHECKING, Any, Protocol

from . import compiler
from .channel import Channel
from .coverage import Coverage
from .import_watch import ImportWatch
from .project_folder import ProjectFolder

if TYPE_CHECKING:
    from .checker import Checker

_COMPILE_ERRORS = (SyntaxError, ValueError, MemoryError, RecursionError, OverflowError)


class PytestSide(Protocol):
    """The work that needs pytest, which a fork server has imported and other children have not."""

    def compile_tests(self, path: str, source: bytes) -> CodeType: ...

    def checker(self, folder: ProjectFolder, settings: Mapping[str, Any]) -> Checker: ...


class Child:
    def __init__(self, channel: Channel, home: str, pytest: PytestSide) -> None:
        self._channel, self._pytest = channel, pytest
        self._folder = ProjectFolder(home)
        self._checker: Checker | None = None
        self._settings: Mapping[str, Any] = {}
        self._coverage: Coverage | None = None

    def serve(self) -> None:
        while True:
            command, arguments = self._channel.receive()
            getattr(self, command)(**arguments)

    def _greet(self, token: str, cpu: float) -> None:
        self._channel.token = token
        self._channel.send("ready", os.getpid())
        signal.setitimer(signal.ITIMER_PROF, cpu)

    def compile(
        self,
        token: str,
        cpu: float,
        files: Mapping[str, bytes],
        pythonpath: Sequence[str],
        sources: Mapping[str, bytes],
        tests: Sequence[Mapping[str, bytes]],
        digest: bool,
    ) -> None:
        """Compile groups of files, leaving out any that fails. `files` are for pytest to import."""
        self._greet(token, cpu)
        try:
            self._folder.add(files, {})
            self._folder.expose(pythonpath, ())
            if tests:
                self._pytest.compile_tests("trial.py", b"assert 1 == 1")
        except Exception as error:
            self._channel.send_last("failed", f"{type(error).__name__}: {error}")
            return
        digests: dict[str, str] = {}
        groups: list[dict[str, str]] = []
        for group in (sources, *tests):
            translate = compiler.compile_source if not groups else self._pytest.compile_tests
            compiled = {}
            for path, source in group.items():
                try:
                    code = translate(path, source)
                    digests.update(compiler.digests(path, code) if digest and not groups else {})
                except _COMPILE_ERRORS:
                    continue
                compiled[path] = base64.b64encode(marshal.dumps(code)).decode()
            groups.append(compiled)
        self._channel.send_last("compiled", groups, digests)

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
        listing: bool = False,
        executable: Collection[str] = (),
    ) -> None:
        self._greet(token, cpu)
        self._settings = settings
        new = [path for path in sources if path not in code]
        digests = self._write_and_compile(files, code, executable, new, digest)
        self._folder.expose(settings["pythonpath"], settings["shadowed"])
        if trace:
            self._coverage = (ImportWatch if listing else Coverage)(self._folder, sources)
        (self._channel.send_last if digest else self._channel.send)("loaded", digests)

    def _write_and_compile(
        self,
        files: Mapping[str, bytes],
        code: Mapping[str, bytes],
        executable: Collection[str],
        sources: Sequence[str],
        digest: bool,
    ) -> dict[str, str]:
        """Return the digests of `sources`. If either part fails, say so and exit."""
        try:
            self._folder.add(files, code, executable)
        except OSError as error:
            self._channel.send_last("unwritten", error.strerror)
            os._exit(0)
        digests: dict[str, str] = {}
        for path in sources:
            try:
                module = self._folder.code[path] = compiler.compile_source(path, files[path])
                digests.update(compiler.digests(path, module) if digest else {})
            except _COMPILE_ERRORS as error:
                self._channel.send_last("invalid", _compile_error(path, error))
                os._exit(0)
        return digests

    def _ready_checker(self) -> Checker:
        if self._checker is None:
            self._checker = self._pytest.checker(self._folder, self._settings)
            self._checker.configure(self._channel, self._settings, self._coverage)
        return self._checker

    def tests(self, **arguments: Any) -> None:
        self._ready_checker().tests(**arguments)

    def probes(self, **arguments: Any) -> None:
        self._ready_checker().probes(**arguments)


def _compile_error(path: str, error: BaseException) -> str:
    if not isinstance(error, SyntaxError):
        reason = str(error) if isinstance(error, ValueError) else "it is too large or too nested"
        return f"{path}: does not compile: {reason}"
    where = f"{path}:{error.lineno}" if error.lineno else path
    line = (error.text or "").strip()[:200]
    return f"{where}: {type(error).__name__}: {error.msg[:200]}\n    {line}".rstrip()
