"""Everything that can be done before a fork is done here, once, on a program of our own."""

import gc
import importlib
import marshal
import os
import random
import signal
import site
import sys
import tempfile
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from types import CodeType
from typing import Any

from patchbench.backends.child.channel import Channel
from patchbench.backends.child.checker import Checker
from patchbench.backends.child.commands import Child
from patchbench.backends.child.guards import Guards
from patchbench.backends.child.instrumenter import compile_tests
from patchbench.backends.child.project_folder import ProjectFolder
from patchbench.backends.child.warm_session import WarmSession
from patchbench.confinement.cleanup import remove_tree

# Light, and common in the programs under repair. Each one more makes every fork slower.
_PRELOADED = "bisect calendar copy csv datetime heapq statistics string textwrap urllib.parse"
_SOURCE = b"""
import re

class Words:
    def __init__(self, text: str) -> None:
        self.items = [word.strip() for word in re.split(",", text) if word]

def first(text):
    return Words(text).items[0]
"""
_TESTS = b"""
import pytest
from warm_program import first

def test_passes():
    assert [first("a,b"), 0.5] == ["a", pytest.approx(0.5)]

def test_raises():
    with pytest.raises(IndexError):
        first("")

def test_fails():
    assert first("a") == "b"

def test_errs():
    first("")

@pytest.mark.parametrize("text", ["a", "a,b"])
def test_cases(text):
    assert first(text) == "a"
"""
_SIMPLE_TESTS = [f"test_warm.py::test_{name}" for name in ("passes", "raises", "fails", "errs")]
_PROBES = b"""
from warm_program import first

def probe_value():
    return {"a": [first("a"), (1, 2.0)]}

def probe_error():
    first("")
"""
_CPU_SECONDS = 60.0
_REQUEST = {"only": None, "skip": (), "cpu": {"": _CPU_SECONDS}, "explain": True}
_SETTINGS = {"pythonpath": ["."], "shadowed": [], "pytest": {}, "plain": True}
_USES = {"files": [], "tools": [], "any": False}
# Python specialises a function's bytecode in its first runs; in a child that would copy its pages.
_ROUNDS = 10


@dataclass(frozen=True)
class WarmState:
    """What the fork server has made ready."""

    root: str
    session: WarmSession
    guards: Guards

    def child(self, home: str, channel: Channel) -> Child:
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = home
        return Child(channel, home, self)

    def compile_tests(self, path: str, source: bytes) -> CodeType:
        return compile_tests(path, source)

    def checker(self, folder: ProjectFolder, settings: Mapping[str, Any]) -> Checker:
        return Checker(folder, self.session, self.guards, self.root)


def prepare(root: str, plugins: Sequence[str], off: Collection[str]) -> WarmState:
    for name in _PRELOADED.split():
        importlib.import_module(name)
    site.setquit()
    site.sethelper()
    sys.argv[:] = ["pytest"]
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    # Temporary names end up in failure text, which must repeat.
    vars(tempfile)["_Random"] = lambda: random.Random(0)
    guards = Guards(off)
    warm = WarmState(root, WarmSession(root, plugins), guards)
    code = [marshal.dumps(compile_tests("warm.py", text)) for text in (_TESTS, _PROBES)]
    for number in range(_ROUNDS):
        _rehearse(warm, f"{root}/warm{number}", *code)
    warm.session.nodes.stock()
    return warm


def _rehearse(warm: WarmState, home: str, tests: bytes, probes: bytes) -> None:
    """Grade our own small program in this very process, and leave no trace of it."""
    saved = sys.path[:], sys.path_hooks[:], warm.guards.off
    warm.guards.off = {"integrity"}  # An audit hook cannot be taken back.
    os.mkdir(home)
    files = {"warm_program.py": _SOURCE, "test_warm.py": _TESTS}
    code, sources = {"test_warm.py": tests}, ["warm_program.py"]
    with open(os.devnull, "wb") as sink:
        child = warm.child(home, Channel(sink.fileno(), sink.fileno()))
        child.load("", _CPU_SECONDS, files, code, sources, _SETTINGS, digest=False, trace=False)
        for only in (_SIMPLE_TESTS, None):
            request = {**_REQUEST, "only": only and frozenset(only)}
            child.tests(paths=[*code], files={}, code={}, modules=[], uses=_USES, request=request)
        child.probes(code=probes, request=_REQUEST)
    signal.setitimer(signal.ITIMER_PROF, 0)
    sys.path[:], sys.path_hooks[:], warm.guards.off = saved
    for name in ("warm_program", "test_warm", "probes"):
        del sys.modules[name]
    os.chdir(warm.root)
    tempfile.tempdir = warm.root
    remove_tree(home)


def freeze() -> None:
    """Hide our own modules, and keep the collector off the pages that children share."""
    for name in [name for name in sys.modules if name.partition(".")[0] == "patchbench"]:
        del sys.modules[name]
    sys.dont_write_bytecode = True
    gc.collect()
    gc.freeze()
