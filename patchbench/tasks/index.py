"""Finding tasks by id and by split. A task's files are read only when it is asked for."""

import difflib
import lzma
import math
import os
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from weakref import WeakValueDictionary

from cachetools import LRUCache, TLRUCache, cached

from patchbench.confinement.visible import hide
from patchbench.errors import InputError, NotFoundError, TaskError
from patchbench.tasks import files, objects, store
from patchbench.tasks.location import COMPRESSED_PACK, PACK, TASK, TaskLocation, entry_of
from patchbench.tasks.options import SETTINGS
from patchbench.tasks.projects import read_project
from patchbench.tasks.task import Entry, Project, ReferenceRecord, Task
from patchbench.tasks.written import BUGGY, HIDDEN, REFERENCE

CATALOG = Path(__file__).parents[1] / "catalog"
BUILT_IN_SPLITS = ("core", "bugfixer", "cross_file", "train", "validation", "test")
RETIRED = "retired"  # built-in tasks that are found only by their id or by this name
RETIRED_PACK = "retired.jsonl.xz"
# A small directory is listed afresh each time. A large one's index is reused for a multiple of the
# time that it took to make, so that a loop over its tasks does not spend its time listing them.
SMALL_DIRECTORY = 100
REUSE_FACTOR = 20
LOADED_BYTES = 1 << 30  # of the files of the projects that stay in memory
_TREES = (REFERENCE, HIDDEN, BUGGY)
_LEVELS = {"easy": 0, "medium": 1, "hard": 2}

Listing = Mapping[str, tuple[Entry, TaskLocation]]

_lock = threading.Lock()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_lock.acquire, after_in_parent=_lock.release, after_in_child=_lock.release
    )


def find_places(
    directory: str | os.PathLike[str], built_in: bool = False
) -> Iterator[TaskLocation]:
    """Every task at any depth under `directory`, in a fixed order."""
    if not os.path.isdir(directory):
        raise InputError(f"{os.fspath(directory)} is not a directory; name a folder of tasks")
    pending = [os.path.abspath(directory)]
    followed = {os.path.realpath(directory)}
    hide(directory)  # It holds the references, and may lie where the shell can read.
    while pending:
        folder = pending.pop()
        try:
            entries = {entry.name: entry for entry in os.scandir(folder)}
        except OSError as error:
            raise TaskError(f"cannot read {folder}: {error.strerror}") from None
        if TASK in entries:
            yield TaskLocation(folder)
        elif PACK in entries and SETTINGS in entries:
            lines = files.read_text(entries[PACK].path).split("\n")
            yield from (TaskLocation(folder, line) for line in lines if line.strip())
        elif COMPRESSED_PACK in entries and built_in:
            yield from _unpacked(Path(folder, COMPRESSED_PACK))
        own = _TREES if TASK in entries or SETTINGS in entries else ()
        for name, entry in sorted(entries.items(), reverse=True):
            if name in (*own, objects.FOLDER) or name in files.NEVER_READ or not entry.is_dir():
                continue
            if name.endswith("~"):  # a backup, or a folder that the forge is replacing
                continue
            if entry.is_symlink():
                if (target := os.path.realpath(entry.path)) in followed:
                    continue
                followed.add(target)
                hide(target)
            pending.append(entry.path)


def list_tasks(directory: str | os.PathLike[str], built_in: bool = False) -> Listing:
    """The tasks under `directory` by id. Refuses a repeated id, or a user's in a built-in split."""
    taken = {} if built_in else _catalog()
    listing: dict[str, tuple[Entry, TaskLocation]] = {}
    for place in find_places(directory, built_in):
        entry = entry_of(place.documents()[0])
        if entry.id in listing or entry.id in taken:
            other = listing[entry.id][1].folder if entry.id in listing else "a built-in task"
            raise TaskError(
                f"the id {entry.id} is used by {other} and by {place.folder}; change one"
            )
        if entry.split in BUILT_IN_SPLITS and not built_in:
            raise TaskError(f"{place.folder}: the split {entry.split} is built in; name another")
        listing[entry.id] = (entry, place)
    return listing


@cache
def _catalog() -> Listing:
    def order(item: tuple[str, tuple[Entry, TaskLocation]]) -> tuple[int, int, str]:
        entry = item[1][0]
        written = entry.split in ("core", "bugfixer")
        return BUILT_IN_SPLITS.index(entry.split), written and _LEVELS[entry.difficulty], entry.id

    return dict(sorted(list_tasks(CATALOG, built_in=True).items(), key=order))


@cache
def _retired() -> Listing:
    places = (place for pack in CATALOG.glob(f"*/*/{RETIRED_PACK}") for place in _unpacked(pack))
    pairs = ((entry_of(place.documents()[0]), place) for place in places)
    return dict(sorted((entry.id, (entry, place)) for entry, place in pairs))


def _unpacked(pack: Path) -> Iterator[TaskLocation]:
    for line in lzma.decompress(pack.read_bytes()).decode().splitlines():
        yield TaskLocation(str(pack.parent), line)


def _signature(folder: str | Path) -> tuple[object, ...]:
    """Changes when any file of the task or project in `folder` does."""
    try:
        entries = [entry for entry in os.scandir(folder) if entry.is_file()]
        entries += [entry for tree in _TREES for entry in files.walk(f"{folder}/{tree}").values()]
        return tuple((e.path, e.stat().st_size, e.stat().st_ctime_ns) for e in entries)
    except OSError as error:
        raise TaskError(f"cannot read {error.filename}: {error.strerror}") from None


def _share(project: Project, most: int) -> int:
    """What a project takes of a cache that holds `most` small ones, and fewer large ones."""
    return max(project.size, LOADED_BYTES // most)


@cached(LRUCache(LOADED_BYTES, lambda loaded: _share(loaded[0], 64)), lock=_lock)
def _load_project(folder: Path, signature: object) -> tuple[Project, ReferenceRecord]:
    project = read_project(folder)
    return project, store.read_record(folder, project)


# However many tasks are in play, the episodes on one of them share a single copy.
_in_use: WeakValueDictionary[tuple[TaskLocation, object], Task] = WeakValueDictionary()


@cached(LRUCache(LOADED_BYTES, lambda task: _share(task.project, 256)), lock=_lock)
def _load_task(place: TaskLocation, signatures: tuple[object, object], folder: Path) -> Task:
    task = _in_use.get((place, signatures))
    if task is None:
        task = store.assemble(place, *_load_project(folder, signatures[0]))
        _in_use[place, signatures] = task
    return task


def load_place(place: TaskLocation) -> Task:
    folder = place.project_folder(place.documents()[0])
    signature = _signature(folder)
    own = signature if str(folder) == place.folder else _signature(place.folder)
    return _load_task(place, (signature, own), folder)


class TaskIndex:
    """The built-in tasks, and those under `directory`."""

    def __init__(self, directory: str | os.PathLike[str] | None = None) -> None:
        built_in, started = _catalog(), time.monotonic()
        own = {} if directory is None else list_tasks(directory)
        took = time.monotonic() - started
        self.reuse_seconds = REUSE_FACTOR * took if len(own) > SMALL_DIRECTORY else 0.0
        self.own_ids = sorted(own)
        self._listing = {**built_in, **{task_id: own[task_id] for task_id in self.own_ids}}
        self._splits: dict[str, list[Entry]] = {}
        for entry, _ in self._listing.values():
            self._splits.setdefault(entry.split, []).append(entry)

    def __contains__(self, task_id: object) -> bool:
        return task_id in self._listing or task_id in _retired()

    def splits(self) -> dict[str, int]:
        return {name: len(entries) for name, entries in self._splits.items()}

    def entries(self, split: str | None = None) -> Sequence[Entry]:
        if split is None:
            return [entry for entry, _ in self._listing.values()]
        if split == RETIRED and split not in self._splits:
            return [entry for entry, _ in _retired().values()]
        if not isinstance(split, str) or split not in self._splits:
            known = ", ".join(self._splits)
            raise NotFoundError(f"there is no split {split!a:.80}; the splits are {known}")
        return self._splits[split]

    def with_retired(self, split: str | None = None) -> Sequence[Entry]:
        """Also those that have left the split, for a caller that has a list or a run of its own."""
        if split == RETIRED:
            return self.entries(split)
        programs = {e.program for e, _ in _catalog().values() if split in (None, e.split)}
        return [*self.entries(split), *(e for e, _ in _retired().values() if e.program in programs)]

    def entry_at(self, split: str, index: int) -> Entry:
        entries = self.entries(split)
        if not 0 <= index < len(entries):
            raise NotFoundError(f"an index of the split {split} is from 0 to {len(entries) - 1}")
        return entries[index]

    def _find(self, task_id: str) -> tuple[Entry, TaskLocation]:
        if not isinstance(task_id, str):
            raise InputError(f"a task id is a string, not {type(task_id).__name__}")
        if task_id not in self:
            near = difflib.get_close_matches(task_id[:80], self._listing, n=3, cutoff=0.5)
            hint = ", ".join(near or list(self._listing)[:3])
            raise NotFoundError(f"there is no task {task_id!a:.80}; the nearest ids are {hint}")
        return self._listing.get(task_id) or _retired()[task_id]

    def entry(self, task_id: str) -> Entry:
        return self._find(task_id)[0]

    def load(self, task_id: str) -> Task:
        return load_place(self._find(task_id)[1])

    def fingerprint(self, task_id: str) -> str:
        """As it was built, without reading the task's files where its build has it."""
        place = self._find(task_id)[1]
        stored = place.line is None and store.read_build(Path(place.folder)).get("fingerprint")
        return stored if isinstance(stored, str) else load_place(place).fingerprint


def _expiry(directory: str | None, index: TaskIndex, now: float) -> float:
    return math.inf if directory is None else now + index.reuse_seconds


@cached(TLRUCache(16, _expiry), lambda tasks: tasks and os.path.abspath(tasks), threading.Lock())
def _recent_index(tasks: str | os.PathLike[str] | None) -> TaskIndex:
    return TaskIndex(tasks)


def open_index(tasks: str | os.PathLike[str] | None = None, *, fresh: bool = False) -> TaskIndex:
    if fresh and tasks is not None:
        _recent_index.cache_clear()
    return _recent_index(tasks)


def load_task(task_id: str, tasks: str | os.PathLike[str] | None = None) -> Task:
    """The task with this id, from the built-in ones or from the directory `tasks`."""
    index = open_index(tasks)
    if index.reuse_seconds and isinstance(task_id, str) and task_id not in index:
        index = open_index(tasks, fresh=True)
    return index.load(task_id)
