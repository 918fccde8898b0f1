"""A commit's whole tree as a project: what an agent may edit, and what is there for the tests."""

import re
import threading
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache
from posixpath import basename

from cachetools import LRUCache, cached

from patchbench.forge.discovery.tree import decode
from patchbench.importers.history.patching import FileChanges, overlaid
from patchbench.importers.history.repository import Tree
from patchbench.limits import PROJECT_BYTES, PROJECT_FILES
from patchbench.tasks.protection import has_protected_name, is_litter, is_plain
from patchbench.tasks.task import Changes, Project, SuiteSettings

# A package's own `test` or `testing`, as in django/test, is a part of what it offers.
_OF_TESTS = re.compile(r"(test|testing|t|unit_?tests?|test[_-]\w+)/.*|(.*/)?_?tests/.*", re.DOTALL)
_RUNNERS = ("tests/runtests.py", "runtests.py")


@dataclass(frozen=True)
class Broken:
    """A project with no environment yet, and the bug that its fix undoes."""

    project: Project
    bug: Changes
    files: Mapping[str, bytes]  # every file, with the fix and the hidden tests


def is_of_tests(path: str) -> bool:
    return bool(_OF_TESTS.fullmatch(path)) or (path.endswith(".py") and has_protected_name(path))


def roots_of(paths: Collection[str]) -> tuple[str, ...]:
    """The folders that installing the project would put on the import path."""
    holders = [
        root
        for root in ("src", "lib", "python")
        if f"{root}/__init__.py" not in paths
        and any(re.fullmatch(rf"{root}/(\w+/)*\w+\.py", path) for path in paths)
    ]
    tops = (path for path in paths if re.fullmatch(r"\w+/__init__\.py", path))
    return (*holders, ".") if not holders or not all(map(is_of_tests, tops)) else tuple(holders)


def unittest_runner(files: Mapping[str, bytes]) -> str:
    """The project's own script for running its tests, unless that only starts pytest."""
    scripts = (path for path in _RUNNERS if path in files and b"pytest" not in files[path])
    return next(scripts, "")


def broken_project(tree: Tree, fix: FileChanges, hidden: Mapping[str, bytes]) -> Broken:
    """Every text file that is not for the tests is a source, so none marks where the fix goes."""
    everything = overlaid(tree.files, {**fix, **hidden})
    files, bug = dict(tree.files), {}
    hidden = {**hidden, **{p: d for p, d in fix.items() if d and basename(p) == "conftest.py"}}
    for path, after in fix.items():
        before = files.get(path)
        if path in hidden or (has_protected_name(path) and not path.endswith(".py")):
            continue  # An agent may not change it, so the fix does not either.
        files = overlaid(files, {path: after})
        if all(data is None or _text(data) is not None for data in (before, after)):
            bug[path] = None if before is None else _text(before)
    reference = {
        path: text
        for path, data in files.items()
        if (path in bug or (path not in hidden and _may_be_source(path)))
        and (text := _text(data)) is not None
        # A rewritten file gets plain line ends, which would change one that has others.
        and (path in bug or path.endswith(".py") or len(data) == len(text.encode()))
    }
    support = {path: data for path, data in files.items() if path not in reference}
    settings = SuiteSettings(pythonpath=roots_of(files))
    executable = tree.executable & {*reference, *support, *hidden}
    project = Project(reference, support, hidden, settings=settings, executable=executable)
    return Broken(
        project, {p: text for p, text in bug.items() if text != reference.get(p)}, everything
    )


@lru_cache(maxsize=PROJECT_FILES)
def _may_be_source(path: str) -> bool:
    return is_plain(path) and not (is_of_tests(path) or has_protected_name(path) or is_litter(path))


def _text(data: bytes) -> str | None:
    return None if b"\0" in data else _decoded(data)


@cached(LRUCache(PROJECT_BYTES // 2, lambda text: len(text or "") + 1), lock=threading.Lock())
def _decoded(data: bytes) -> str | None:
    return decode(data)
