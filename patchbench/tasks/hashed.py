"""A project in task format 2: its settings and lock in project.json, and its files by hash."""

import os
import sys
import threading
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from cachetools import LRUCache, cached

from patchbench import limits
from patchbench.errors import InputError, TaskError
from patchbench.tasks import files
from patchbench.tasks.objects import FOLDER, Objects
from patchbench.tasks.options import HASHED_HEADER, OBJECT, PATHS, SETTINGS, suite_settings
from patchbench.tasks.task import Project, SuiteSettings
from patchbench.venvs.lock import Lock

_TREES = ("reference", "support", "hidden")
_TEXTS = ("probes", "spec")
_LISTS = ("tests", "hidden_tests")  # as long as the trees, and so stored with them
_RULES: Mapping[str, files.Rule] = {
    **dict.fromkeys(_TREES, OBJECT),
    **dict.fromkeys((*_LISTS, "executable"), PATHS),
    **dict.fromkeys(_TEXTS, (lambda value: isinstance(value, str), "a SHA-256")),
}


def _check_trees(trees: Mapping[str, Mapping[str, Any]], where: Path) -> None:
    reference, support, hidden = (trees[name].keys() for name in _TREES)
    if sum(map(len, (reference, support, hidden))) > limits.PROJECT_FILES:
        raise TaskError(f"{where} holds more than {limits.PROJECT_FILES} files")
    if twice := reference & (support | hidden):
        raise TaskError(f"{where} holds {min(twice)!r} both as a source and as another file")
    files.check_paths(reference | support | hidden, where)


def _check_size(size: int, where: Path) -> None:
    if size > limits.PROJECT_BYTES:
        raise TaskError(f"{where} holds more than {limits.PROJECT_BYTES // limits.MIB} MiB")


def write_hashed(
    folder: Path,
    project: Project,
    origin: Mapping[str, Any] | None = None,
    *,
    directory: Path | None = None,
) -> None:
    """Store a project in `folder`. It shares its files with the others in the tasks `directory`."""
    directory = directory or folder
    sources = {path: text.encode() for path, text in project.reference.items()}
    trees = dict(zip(_TREES, (sources, project.support, project.hidden), strict=True))
    _check_trees(trees, folder)
    _check_size(sum(len(data) for tree in trees.values() for data in tree.values()), folder)
    if not Path(os.path.abspath(folder)).is_relative_to(os.path.abspath(directory)):
        raise InputError(f"{folder} is not inside the tasks directory {directory}")
    (directory / FOLDER).mkdir(parents=True, exist_ok=True)
    objects = Objects.above(folder)
    listing: dict[str, Any] = {
        name: {path: objects.put(tree[path]) for path in sorted(tree)}
        for name, tree in trees.items()
    }
    listing |= {name: objects.put(getattr(project, name).encode()) for name in _TEXTS}
    settings, defaults = asdict(project.settings), asdict(SuiteSettings())
    listing |= {name: settings.pop(name) for name in _LISTS}
    listing["executable"] = sorted(project.executable)
    options = {**HASHED_HEADER, "files": objects.put_json(listing)}
    options |= {name: value for name, value in settings.items() if value != defaults[name]}
    lock = project.lock and project.lock.to_json()
    optional = {"lock": lock, "needs": sorted(project.needs), "origin": origin}
    files.write_object(folder / SETTINGS, options | {k: v for k, v in optional.items() if v})


@cached(LRUCache(limits.PROJECT_BYTES // 2, lambda text: len(text) + 1), lock=threading.Lock())
def _text(data: bytes) -> str:
    """Cached, so that projects with a source in common hold one copy of its text."""
    return data.decode()


def read_hashed(folder: Path, options: Mapping[str, Any]) -> Project:
    objects, what = Objects.above(folder), f"the list of files in {folder / SETTINGS}"
    listing = objects.get_json(options.get("files", ""), what)
    files.check_keys(listing, _RULES, what)
    if missing := _RULES.keys() - listing.keys():
        raise objects.damaged(f"{what} has no {min(missing)}")
    _check_trees(listing, folder)
    size = 0

    def read(name: str, path: str) -> bytes:
        nonlocal size
        data = objects.get(name, path)
        size += len(data)
        _check_size(size, folder)
        return data

    sources, support, hidden = (
        {sys.intern(path): read(name, path) for path, name in listing[tree].items()}
        for tree in _TREES
    )
    try:
        reference = {path: _text(data) for path, data in sources.items()}
        probes, spec = (read(listing[name], f"the {name}").decode() for name in _TEXTS)
    except UnicodeDecodeError:
        raise objects.damaged(f"{folder} has a source that is not UTF-8") from None
    try:
        lock = Lock.from_json(options["lock"]) if "lock" in options else None
    except InputError as error:
        raise TaskError(f"{folder / SETTINGS}: {error}") from None
    settings = suite_settings({**options, **{name: listing[name] for name in _LISTS}})
    needs, executable = frozenset(options.get("needs", ())), frozenset(listing["executable"])
    if stray := executable.difference(reference, support, hidden):
        raise objects.damaged(f"{what} calls {min(stray)!r} executable, but does not hold it")
    return Project(reference, support, hidden, probes, settings, spec, lock, needs, executable)
