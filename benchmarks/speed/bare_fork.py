"""The floor for a one-file task: a fork that compiles the patch and calls each test and probe."""

import os
import sys
import time
from contextlib import suppress
from functools import cache
from types import CodeType, ModuleType

import pytest  # noqa: F401  The tests import it, and should find it loaded.


@cache
def _compiled(checks: str) -> CodeType:
    return compile(checks, "checks", "exec")


def _call_all(code: CodeType, prefix: str, tolerated: type[BaseException] | tuple[()]) -> None:
    exec(code, names := {})
    for name in [name for name in names if name.startswith(prefix)]:
        with suppress(tolerated):
            names[name]()


def grade(patch: str, tests: str, probes: str) -> tuple[bool, float]:
    """Whether the tests pass, and the seconds that it took."""
    code, started = (_compiled(tests), _compiled(probes)), time.perf_counter()
    if not (pid := os.fork()):
        try:
            module = sys.modules["buggy_code"] = ModuleType("buggy_code")
            exec(patch, vars(module))
            _call_all(code[0], "test_", ())
            _call_all(code[1], "probe_", Exception)  # An error may be a probe's answer.
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(pid, 0)[1] == 0, time.perf_counter() - started
