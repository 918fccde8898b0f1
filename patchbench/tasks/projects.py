"""A project on disk, in the one-file layout or the many-file one."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from patchbench.errors import TaskError
from patchbench.tasks import files
from patchbench.tasks.task import (
    ONE_FILE_HIDDEN,
    ONE_FILE_SOURCE,
    ONE_FILE_TESTS,
    Project,
    SuiteSettings,
)

SETTINGS, PROBES, SPEC = "project.json", "probes.py", "spec.md"
REFERENCE, HIDDEN, BUGGY = "reference", "hidden", "buggy"
ONE_FILE_REFERENCE = "reference_code.py"

_TEST_FILE = re.compile(r"(.*/)?(test_[^/]*|[^/]*_test)\.py")
_NOT_SOURCE = re.compile(r"(.*/)?(conftest\.py|tests?/.*)")
_REQUIREMENT = re.compile(r"[A-Za-z0-9][\w.-]*(\[[\w.,-]+\])?")


def _strings(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _paths(value: Any) -> bool:
    return _strings(value) and all(p and p[0] != "/" and ".." not in p.split("/") for p in value)


_PATHS: files.Rule = (_paths, "a list of paths inside the project")
_RULES: Mapping[str, files.Rule] = {
    "sources": _PATHS,
    "tests": _PATHS,
    "hidden_tests": _PATHS,
    "pythonpath": _PATHS,
    "packages": (lambda v: _strings(v) and all(map(_REQUIREMENT.fullmatch, v)), "a list of names"),
    "plugins": (_strings, "a list of module names"),
    "pytest": (lambda value: isinstance(value, dict), "an object of pytest's ini options"),
    "category": (lambda value: isinstance(value, str), "a string"),
    "origin": (lambda value: isinstance(value, dict), "an object"),
}


def read_options(folder: Path) -> dict[str, Any]:
    """The checked content of project.json, which is optional."""
    options = files.read_object(folder / SETTINGS) if (folder / SETTINGS).exists() else {}
    files.check_keys(options, _RULES, folder / SETTINGS)
    return options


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
    chosen |= {f.name: options[f.name] for f in fields(SuiteSettings) if f.name in options}
    values: dict[str, Any] = {k: v if k == "pytest" else tuple(v) for k, v in chosen.items()}
    probes, spec = _optional(folder / PROBES), _optional(folder / SPEC).strip()
    project = Project(reference, tree, hidden, probes, SuiteSettings(**values), spec)
    if not (project.settings.tests or project.settings.hidden_tests or probes):
        wanted = f"{ONE_FILE_TESTS}, {ONE_FILE_HIDDEN} or {PROBES}"
        raise TaskError(f"{folder} has no checks; add at least one of {wanted}")
    return project


def write_project(folder: Path, project: Project, origin: Mapping[str, Any] | None = None) -> None:
    """Write the many-file layout into a folder that holds no project yet."""
    trees: dict[str, Mapping[str, str | bytes]] = {
        REFERENCE: {**project.support, **project.reference},
        HIDDEN: project.hidden,
    }
    for name, tree in trees.items():
        for path, content in tree.items():
            files.write_file(folder / name / path, content)
    for name, text in ((PROBES, project.probes), (SPEC, project.spec)):
        if text:
            files.write_file(folder / name, text)
    options = {"sources": list(project.reference), **asdict(project.settings)}
    files.write_object(folder / SETTINGS, options | ({"origin": origin} if origin else {}))
