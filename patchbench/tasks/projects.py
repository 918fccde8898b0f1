"""A project on disk: as an author writes it, in one file or many, or with its files by hash."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from patchbench.errors import TaskError
from patchbench.tasks import files
from patchbench.tasks.hashed import read_hashed, write_hashed
from patchbench.tasks.options import HASHED, format_of, read_options, suite_settings
from patchbench.tasks.task import (
    ONE_FILE_HIDDEN,
    ONE_FILE_SOURCE,
    ONE_FILE_TESTS,
    Project,
)

PROBES, SPEC = "probes.py", "spec.md"
REFERENCE, HIDDEN, BUGGY = "reference", "hidden", "buggy"
ONE_FILE_REFERENCE = "reference_code.py"

_TEST_FILE = re.compile(r"(.*/)?(test_[^/]*|[^/]*_test)\.py")
_NOT_SOURCE = re.compile(r"(.*/)?(conftest\.py|tests?/.*)")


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


def read_project(folder: Path) -> Project:
    options = read_options(folder)
    if format_of(options, folder) == HASHED:
        return read_hashed(folder, options)
    if (folder / REFERENCE).is_dir():
        tree, hidden = files.read_tree(folder / REFERENCE), files.read_tree(folder / HIDDEN)
        others = {*_tests_among(tree), *filter(_NOT_SOURCE.fullmatch, tree)}
        sources = options.get("sources", [p for p in tree if p[-3:] == ".py" and p not in others])
        if not sources or set(sources) - tree.keys():
            missing = min(set(sources) - tree.keys(), default="source file")
            raise TaskError(f"{folder / REFERENCE} has no {missing}")
        reference = {p: files.as_text(tree.pop(p), folder / REFERENCE / p) for p in sources}
        tree, hidden = _tidy(tree, folder / REFERENCE), _tidy(hidden, folder / HIDDEN)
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
    chosen = {"tests": _tests_among(tree), "hidden_tests": _tests_among(hidden)}
    probes, spec = _optional(folder / PROBES), _optional(folder / SPEC).strip()
    project = Project(reference, tree, hidden, probes, suite_settings(chosen | options), spec)
    if not (project.settings.tests or project.settings.hidden_tests or probes):
        wanted = f"{ONE_FILE_TESTS}, {ONE_FILE_HIDDEN} or {PROBES}"
        raise TaskError(f"{folder} has no checks; add at least one of {wanted}")
    return project


def write_project(
    folder: Path,
    project: Project,
    origin: Mapping[str, Any] | None = None,
    *,
    directory: Path | None = None,
) -> None:
    """Store a project in format 2. It shares files with the others in the tasks `directory`."""
    write_hashed(folder, project, origin, directory or folder)
