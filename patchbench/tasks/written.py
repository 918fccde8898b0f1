"""A project in task format 1, as an author writes it: in one file or in many."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import combinations
from pathlib import Path, PurePosixPath
from typing import Any

from patchbench.errors import TaskError
from patchbench.tasks import files
from patchbench.tasks.locks import read_lock
from patchbench.tasks.mentions import PROBES, Mentions
from patchbench.tasks.options import SETTINGS, read_options, suite_settings
from patchbench.tasks.protection import is_litter
from patchbench.tasks.task import ONE_FILE_HIDDEN, ONE_FILE_SOURCE, ONE_FILE_TESTS, Project

SPEC = "spec.md"
REFERENCE, HIDDEN, BUGGY = "reference", "hidden", "buggy"
ONE_FILE_REFERENCE = "reference_code.py"

_TEST_FILE = re.compile(r"(.*/)?(test_[^/]*|[^/]*_test)\.py")
_NOT_SOURCE = re.compile(r"(.*/)?(conftest\.py|tests?/.*)")
_LISTS = ("sources", "tests", "hidden_tests")
_LITTER_KINDS = 6  # Every choice of this many kinds is tried: 63 readings of a stale project.


def read_written(folder: Path, options: Mapping[str, Any]) -> Project:
    """Litter is left out, but for data with such a name that the project's code asks for."""
    if not (folder / REFERENCE).is_dir():
        return _read(folder, options, ())
    lists = {k: [p for p in options[k] if not is_litter(p)] for k in _LISTS if k in options}
    project = _read(folder, {**options, **lists}, ())
    data = [path for path in _litter(folder) if ".py" not in path.rpartition("/")[2]]
    mentions = Mentions(project) if data else None
    wanted = [path for path in data if mentions and _is_wanted(path, mentions)]
    return _read(folder, {**options, **lists}, wanted) if wanted else project


def _litter(folder: Path) -> list[str]:
    return [f"{tree}/{p}" for tree in (REFERENCE, HIDDEN) for p in files.litter_in(folder / tree)]


def _is_wanted(path: str, mentions: Mentions) -> bool:
    name = next(filter(is_litter, path.split("/")))
    suffix = PurePosixPath(name).suffix
    return any(map(mentions.has_name, [name, suffix, f"*{suffix}"] if suffix else [name]))


def fingerprints_with_litter(folder: Path) -> Iterator[str]:
    """Those that PatchBench 0.1, which read litter as part of a project, may have recorded.

    More litter may have come since, so it is put back a kind at a time.
    """
    kinds: dict[str, list[str]] = {}
    for path in _litter(folder):
        name = next(filter(is_litter, path.split("/")))
        kinds.setdefault("._" if name.startswith("._") else name, []).append(path)
    sizes = range(len(kinds), 0, -1) if len(kinds) <= _LITTER_KINDS else [len(kinds)]
    for size in sizes:
        for chosen in combinations(kinds.values(), size):
            with suppress(TaskError):
                litter = [path for kind in chosen for path in kind]
                yield _read(folder, read_options(folder), litter).fingerprint


def _optional(path: Path) -> str:
    return files.read_text(path) if path.exists() else ""


def _tidy(tree: Mapping[str, bytes], folder: Path) -> dict[str, bytes]:
    """Python files get clean line ends. Data, and Python in another encoding, stay as they are."""
    tidy = dict(tree)
    for path in filter(lambda path: path.endswith(".py"), tree):
        with suppress(TaskError):
            tidy[path] = files.as_text(tree[path], folder / path).encode()
    return tidy


def _tests_among(paths: Iterable[str]) -> list[str]:
    return [path for path in paths if _TEST_FILE.fullmatch(path)]


def _tree(folder: Path, name: str, litter: Collection[str]) -> dict[str, bytes]:
    own = (path for path in litter if path.startswith(f"{name}/"))
    more = {path.partition("/")[2]: files.read_bytes(folder / path) for path in own}
    return dict(sorted((files.read_tree(folder / name) | more).items()))


def _read(folder: Path, options: Mapping[str, Any], litter: Collection[str]) -> Project:
    if (folder / REFERENCE).is_dir():
        tree, hidden = _tree(folder, REFERENCE, litter), _tree(folder, HIDDEN, litter)
        others = {*_tests_among(tree), *filter(_NOT_SOURCE.fullmatch, tree)}
        sources = options.get("sources", [p for p in tree if p[-3:] == ".py" and p not in others])
        if not sources or set(sources) - tree.keys():
            missing = min(set(sources) - tree.keys(), default="source file")
            raise TaskError(f"{folder / REFERENCE} has no {missing}")
        reference = {p: files.as_text(tree[p], folder / REFERENCE / p) for p in sources}
        tree = _tidy(files.without(tree, reference), folder / REFERENCE)
        hidden = _tidy(hidden, folder / HIDDEN)
        if clash := hidden.keys() & reference.keys():
            raise TaskError(f"{folder / HIDDEN / min(clash)} would replace a source; remove it")
    elif (folder / ONE_FILE_REFERENCE).exists():
        reference = {ONE_FILE_SOURCE: files.read_text(folder / ONE_FILE_REFERENCE)}
        tree, hidden = (
            {name: files.read_text(folder / name).encode()} if (folder / name).exists() else {}
            for name in (ONE_FILE_TESTS, ONE_FILE_HIDDEN)
        )
    else:
        raise TaskError(f"{folder} has neither {ONE_FILE_REFERENCE} nor a {REFERENCE}/ folder")
    lock = read_lock(folder, options)
    chosen = {"tests": _tests_among(tree), "hidden_tests": _tests_among(hidden), **options}
    settings = suite_settings(files.without(chosen, ["packages"] if lock else []))
    probes, spec = _optional(folder / PROBES), _optional(folder / SPEC).strip()
    if not (settings.tests or settings.hidden_tests or probes):
        tests = "a test_*.py file in reference/ or hidden/"
        tests = tests if (folder / REFERENCE).is_dir() else f"{ONE_FILE_TESTS}, {ONE_FILE_HIDDEN}"
        raise TaskError(f"{folder} has no checks; add {tests} or {PROBES}, spelled just so")
    needs, executable = (frozenset(options.get(key, ())) for key in ("needs", "executable"))
    if stray := executable.difference(reference, tree, hidden):
        raise TaskError(f"{folder / SETTINGS}: executable lists {min(stray)}, which is not there")
    return Project(reference, tree, hidden, probes, settings, spec, lock, needs, executable)
