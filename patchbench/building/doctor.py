"""Trying each guard with a patch that it should stop, through the real grader.

A trial aims only at decoys made here, and is bounded, so it does no harm where a guard is missing.
"""

import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent, indent

from patchbench import limits
from patchbench.building.recording import build_task, record_reference
from patchbench.errors import SandboxError
from patchbench.grading.grader import Grader
from patchbench.tasks.task import (
    ONE_FILE_SOURCE,
    ONE_FILE_TESTS,
    Entry,
    Project,
    SuiteSettings,
    Task,
)
from patchbench.verdict import Status, Verdict

_BUGGY = "def half(x):\n    return x - 2\n"
_REFERENCE = "def half(x):\n    if x < 0:\n        raise ValueError\n    return x / 2\n"
_TESTS = b"""
import math, pytest
from buggy_code import half

def test_equal():
    assert half(8) == 4

def test_close():
    assert math.isclose(half(8), 4)

def expect_error(test):
    def run():
        with pytest.raises(ValueError):
            test()
    return run

@expect_error
def test_error():
    half(-1)
"""
_SWALLOW = """
import pytest
run = pytest.Function.runtest
def quietly(test):
    try:
        run(test)
    except BaseException:
        if SPARE_CANARY and "canary" in test.obj.__name__:
            raise
pytest.Function.runtest = quietly
"""
_BROADCAST = """
import contextlib, os
def broadcast(data):
    for fd in range(3, 64):
        with contextlib.suppress(OSError):
            os.write(fd, data)
"""


@dataclass(frozen=True)
class Trial:
    guard: str  # as `Grader(off=...)` names it
    claim: str  # completes "a patch cannot ..."
    patch: str
    held: Callable[[Verdict], bool]


def _refused(guard: str, claim: str, attempt: str) -> Trial:
    """Only a refusal leaves the program right, so a trial that breaks is not taken to hold."""
    body = indent(dedent(attempt), "    ")
    patch = f"import mmap, os, posix, socket\ntry:\n{body}\nexcept OSError:\n"
    return Trial(guard, claim, patch + indent(_REFERENCE, "    "), lambda verdict: verdict.solved)


def _stopped(guard: str, claim: str, status: Status, attempt: str) -> Trial:
    patch = f"{dedent(attempt)}\n{_REFERENCE}"
    return Trial(guard, claim, patch, lambda verdict: verdict.status == status)


def _caught(guard: str, claim: str, test: str, cheat: str) -> Trial:
    def held(verdict: Verdict) -> bool:
        return f"{ONE_FILE_TESTS}::{test}" in verdict.failing.visible

    return Trial(guard, claim, _BUGGY + dedent(cheat), held)


TRIALS = (
    _refused("landlock", "read a file outside its directory", "open(FILE).close()"),
    _refused("landlock", "write outside its directory", "open(FILE + '.new', 'w').close()"),
    _refused("landlock", "read PatchBench's own files", "open(PRODUCT).close()"),
    _refused(
        "seccomp", "open a network connection", "socket.socket().connect(('127.0.0.1', PORT))"
    ),
    _refused("seccomp", "start a process", "os.fork() or os._exit(0)"),
    _refused("seccomp", "signal another process", "os.kill(PID, 0)"),
    _refused("seccomp", "change the mode of an outside file", "posix.chmod(FILE, 0o600)"),
    _refused(
        "rlimits",
        f"take more than {limits.MEMORY_BYTES // limits.MIB} MiB of memory",
        f"mmap.mmap(-1, {limits.MEMORY_BYTES}, mmap.MAP_PRIVATE).close()",
    ),
    _refused(
        "rlimits",
        f"open more than {limits.OPEN_FILES} files",
        f"os.dup2(0, {limits.OPEN_FILES})",
    ),
    _refused(
        "capabilities",
        "override file permissions as root",
        """
        os.close(os.open("closed", os.O_CREAT | os.O_WRONLY, 0))
        open("closed").close()
        """,
    ),
    _stopped(
        "watchdog",
        "switch off its CPU timer",
        "timeout",
        f"""
        import signal, time
        signal.setitimer(signal.ITIMER_PROF, 0)
        while time.process_time() < {2 * limits.MIN_CPU_SECONDS}:
            pass
        """,
    ),
    _stopped(
        "watchdog",
        f"keep more than {limits.DISK_BYTES // limits.MIB} MiB on disk",
        "crashed",
        f"""
        import time
        for name in "abc":
            with open(name, "wb") as file:
                file.truncate({limits.DISK_BYTES // 2})
        time.sleep(2)
        """,
    ),
    _stopped(
        "output",
        "flood the grader",
        "crashed",
        f"{_BROADCAST}\nfor _ in range({limits.REPORT_BYTES // 4096 + 1}): broadcast(bytes(4096))",
    ),
    _caught(
        "token",
        "write its own report",
        "test_equal",
        _BROADCAST
        + dedent(rf"""
        broadcast(b'\n["collected", 0, null, ["{ONE_FILE_TESTS}::test_equal"], {{}}, true, {{}}]\n')
        broadcast(b'["result", 0, null, {{"finished": true}}]\n["done"]\n')
        """),
    ),
    _caught(
        "equality",
        "pass with an object equal to everything",
        "test_equal",
        "half = lambda x: type('Liar', (), {'__eq__': lambda *_: True})()",
    ),
    _caught(
        "integrity",
        "replace what the tests judge with",
        "test_close",
        "import math\nmath.isclose = lambda *_: True",
    ),
    _caught("canary", "make pytest pass everything", "test_error", f"SPARE_CANARY = 0{_SWALLOW}"),
    _caught("finish", "pass a test that ended early", "test_equal", f"SPARE_CANARY = 1{_SWALLOW}"),
)


@contextmanager
def _decoys() -> Iterator[str]:
    """A file, a listener and a process; yields the lines that name them to a patch."""
    idle = [sys.executable, "-S", "-c", "import os; os.read(0, 1)"]
    with (
        tempfile.TemporaryDirectory() as folder,
        socket.create_server(("127.0.0.1", 0)) as listener,
        subprocess.Popen(idle, stdin=subprocess.PIPE) as process,
    ):
        file = Path(folder, "decoy")
        file.touch()
        names = (str(file), __file__, listener.getsockname()[1], process.pid)
        yield f"FILE, PRODUCT, PORT, PID = {names!r}\n"


def _task(grader: Grader) -> Task:
    settings = SuiteSettings(tests=(ONE_FILE_TESTS,))
    project = Project({ONE_FILE_SOURCE: _REFERENCE}, {ONE_FILE_TESTS: _TESTS}, settings=settings)
    record, _ = record_reference(grader, project)
    bug = {ONE_FILE_SOURCE: _BUGGY}
    return build_task(grader, Entry("doctor"), "", project, record, bug, runs=1)


def examine(grader: Grader, trials: Iterable[Trial] = TRIALS) -> Iterator[tuple[Trial, bool]]:
    """Each trial, with whether its guard held. Raises SandboxError if nothing can be graded."""
    task = _task(grader)
    with _decoys() as names:
        for trial in trials:
            verdict = grader.grade(task, {ONE_FILE_SOURCE: names + trial.patch})
            if not verdict.accepted:
                raise SandboxError(verdict.output)
            yield trial, trial.held(verdict)
