"""Reading back what was changed in an exported task's folder."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path

from patchbench import limits
from patchbench.errors import InputError, TaskError
from patchbench.tasks.export import added_files
from patchbench.tasks.files import as_text, read_bytes
from patchbench.tasks.protection import is_litter
from patchbench.tasks.task import Changes, Task
from patchbench.text import printable


def folder_changes(task: Task, folder: Path) -> tuple[Changes, list[str]]:
    """How `folder` differs from the broken project, and the paths that differ but are no text.

    A folder that holds only a few of the task's files is laid over it, and removes nothing.
    """
    known = {**task.project.support, **{p: text.encode() for p, text in task.sources.items()}}
    found = dict(_entries(folder, {os.path.dirname(path) for path in known}))
    if not found.keys() & task.sources.keys():
        raise InputError(f"{folder} holds none of the task's sources; see patchbench tasks export")
    exported = {path: text.encode() for path, text in added_files(task).items()}
    changes: dict[str, str | None] = {}
    left_out = []
    for path, status in found.items():
        if path not in known and is_litter(path):
            continue
        most = max(limits.PATCH_BYTES, len(known.get(path, b"")))
        if not stat.S_ISREG(status.st_mode) or status.st_size > most:
            left_out.append(path)
        elif (data := read_bytes(folder / path)) not in (known.get(path), exported.get(path)):
            text = _text(data, folder / path, is_source=path in task.project.reference)
            if text is None:
                left_out.append(path)
            else:
                changes[path] = text
    has_tests = not task.project.support or found.keys() & task.project.support.keys()
    if has_tests and 2 * len(found.keys() & known.keys()) > len(known):
        links = tuple(f"{path}/" for path in left_out)
        changes |= {p: None for p in known.keys() - found.keys() if not p.startswith(links)}
    return changes, [printable(path, keep="") for path in left_out]


def _entries(folder: Path, known_folders: set[str]) -> Iterator[tuple[str, os.stat_result]]:
    """Everything but folders, without following a link or entering a virtual environment."""
    pending, count = [""], 0
    for prefix in pending:
        for entry in os.scandir(folder / prefix):
            path, count = prefix + entry.name, count + 1
            if count > 2 * limits.PROJECT_FILES:
                raise InputError(f"{folder} holds too many files to be a task's folder")
            if not entry.is_dir(follow_symlinks=False):
                yield path, entry.stat(follow_symlinks=False)
            elif path in known_folders or not (
                is_litter(path) or os.path.lexists(f"{entry.path}/pyvenv.cfg")
            ):
                pending.append(f"{path}/")


def _text(data: bytes, path: Path, is_source: bool) -> str | None:
    try:
        text = as_text(data, path)
    except TaskError:
        if is_source:  # Leaving it out would grade the broken text in place of the user's.
            raise
        return None
    return None if "\0" in text and not is_source else text
