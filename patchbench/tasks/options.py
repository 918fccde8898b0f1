"""project.json: a project's settings, and the version of the format that it is stored in."""

import re
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

from patchbench.errors import TaskError
from patchbench.tasks import files
from patchbench.tasks.objects import is_hash
from patchbench.tasks.task import NEEDS, SuiteSettings

SETTINGS = "project.json"
WRITTEN, HASHED = 1, 2  # the task formats: plain files as authors write them, and files by hash

# PatchBench 0.1 looks for no version in task.json or project.json, but it quotes the first key that
# it does not know.
HASHED_HEADER = {"upgrade PatchBench if it does not know this key": True, "format": HASHED}

_REQUIREMENT = re.compile(r"[A-Za-z0-9][\w.-]*(\[[\w.,-]+\])?")
_PYTHON = re.compile(r"3\.([89]|[1-9][0-9])")


def is_strings(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _is_paths(value: Any) -> bool:
    return is_strings(value) and all(p and p[0] != "/" and ".." not in p.split("/") for p in value)


PATHS: files.Rule = (_is_paths, "a list of paths inside the project")
OBJECT: files.Rule = (lambda value: isinstance(value, dict), "an object")
_SHARED_RULES: Mapping[str, files.Rule] = {
    "pythonpath": PATHS,
    "packages": (
        lambda value: is_strings(value) and all(map(_REQUIREMENT.fullmatch, value)),
        'a list of names (to give versions, set "python" too)',
    ),
    "plugins": (is_strings, "a list of module names"),
    "pytest": (lambda value: isinstance(value, dict), "an object of pytest's ini options"),
    "needs": (
        lambda value: is_strings(value) and set(value) <= NEEDS,
        f"a list of needs that this version of PatchBench knows ({', '.join(sorted(NEEDS))})",
    ),
    "category": (lambda value: isinstance(value, str), "a string"),
    "origin": OBJECT,
}
_WRITTEN_RULES = {
    **dict.fromkeys(("sources", "tests", "hidden_tests", "executable"), PATHS),
    **_SHARED_RULES,
    "python": (
        lambda value: isinstance(value, str) and bool(_PYTHON.fullmatch(value)),
        'a version from 3.8 on, in quotes, such as "3.11"',
    ),
}
# With its own Python, a project's packages are installed for it, so they may have versions.
_OWN_PYTHON_RULES = {**_WRITTEN_RULES, "packages": (is_strings, "a list of requirements")}
_HASHED_RULES: Mapping[str, files.Rule] = {
    "files": (is_hash, "a SHA-256"),
    "lock": OBJECT,
    "runner": (lambda value: _is_paths([value]), "a path inside the project"),
    **_SHARED_RULES,
}


def format_of(document: Mapping[str, Any], where: str | Path) -> int:
    """The version that a task.json or project.json states. Authors need not state one."""
    version = document.get("format", WRITTEN)
    if type(version) is not int or version < WRITTEN:
        raise TaskError(f"{where}: format must be {WRITTEN} or {HASHED}, not {version!r:.60}")
    if version > HASHED:
        raise TaskError(f"{where} is in task format {version}; upgrade PatchBench to read it")
    return version


def read_options(folder: Path) -> dict[str, Any]:
    """The checked content of project.json, which is optional in format 1."""
    path = folder / SETTINGS
    options = files.read_object(path) if path.exists() else {}
    written = _OWN_PYTHON_RULES if "python" in options else _WRITTEN_RULES
    rules = _HASHED_RULES if format_of(options, path) == HASHED else written
    files.check_keys(files.without(options, HASHED_HEADER), rules, path)
    if options.get("needs") and not options.keys() & {"python", "lock"}:
        raise TaskError(f'{path}: only a project with its own Python has needs; set "python" too')
    return options


def stored_format(folder: Path) -> int:
    return format_of(read_options(folder), folder / SETTINGS)


def suite_settings(options: Mapping[str, Any]) -> SuiteSettings:
    chosen = {f.name: options[f.name] for f in fields(SuiteSettings) if f.name in options}
    values: dict[str, Any] = {k: tuple(v) if type(v) is list else v for k, v in chosen.items()}
    return SuiteSettings(**values)
