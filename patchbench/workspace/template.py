"""A task's files as they are first written, worked out once for all its episodes."""

import os
import threading
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from cachetools import LRUCache, cached

from patchbench import limits
from patchbench.tasks.task import Project, Task
from patchbench.workspace import repository

# Each file gets a time of its own, long past. Any write then shows, to us and to git, with no need
# to read the file. The times go by the order of the names, so they say nothing about the bug.
FIRST_TIME = 1_600_000_000
_BLOCK = 4 * limits.KIB
_PROJECTS_KEPT_BYTES = 256 * limits.MIB
_TEMPLATES_KEPT_BYTES = 64 * limits.MIB


class Original(NamedTuple):
    data: bytes
    mode: int
    time: int


@dataclass(frozen=True)
class Template:
    files: Mapping[str, Original]
    folders: Mapping[str, None]  # each after the one that holds it
    git: Mapping[str, bytes]  # by path in the project's folder

    @cached_property
    def disk_bytes(self) -> int:
        """Each file and folder takes whole blocks."""
        data = (*(file.data for file in self.files.values()), *self.git.values())
        return _BLOCK * (sum(-(-len(held) // _BLOCK) for held in data) + len(self.folders))


class _Content(NamedTuple):
    data: bytes
    blob: repository.Packed


def folders_of(paths: Iterable[str]) -> dict[str, None]:
    found: set[str] = set()
    for path in paths:
        while (path := path.rpartition("/")[0]) and path not in found:
            found.add(path)
    return dict.fromkeys(sorted(found))


def _content(data: bytes) -> _Content:
    return _Content(data, repository.blob(data))


def _project_bytes(contents: dict[str, _Content]) -> int:
    return sum(len(data) + len(blob.entry) for data, blob in contents.values())


def _template_bytes(made: Template) -> int:
    return sum(map(len, made.git.values()))


_lock = threading.Lock()
os.register_at_fork(
    before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
)


@cached(LRUCache(_PROJECTS_KEPT_BYTES, _project_bytes))
def _contents(project: Project) -> dict[str, _Content]:
    """The reference's files are among these, but a template takes only those that its task has."""
    files = {**project.support, **{path: text.encode() for path, text in project.reference.items()}}
    return {path: _content(data) for path, data in files.items()}


def template(task: Task) -> Template:
    with _lock:  # A trainer starts many episodes of a task at once, and one of them should pack it.
        return _template(task)


@cached(LRUCache(_TEMPLATES_KEPT_BYTES, _template_bytes))
def _template(task: Task) -> Template:
    contents = {
        path: kept for path, kept in _contents(task.project).items() if path not in task.bug
    }
    contents |= {p: _content(text.encode()) for p, text in task.bug.items() if text is not None}
    files: dict[str, Original] = {}
    tracked = []
    for path in sorted(contents):
        data, blob = contents[path]
        if path.partition("/")[0] == ".git":
            continue
        mode = 0o755 if path in task.project.executable else 0o644
        files[path] = Original(data, mode, FIRST_TIME + len(files))
        if ".git" not in path.lower().split("/"):
            tracked.append(repository.Tracked(path, mode, files[path].time, len(data), blob))
    return Template(files, folders_of(files), repository.files(tracked, FIRST_TIME))
