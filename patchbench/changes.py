"""What an edit does to a task's files, and which of the changes are graded."""

from collections.abc import Iterable, Mapping
from functools import partial

from patchbench import limits
from patchbench.edits import BadEdit, Diff, Edit, Scope, changes_from
from patchbench.tasks.protection import (
    displaces_hidden_file,
    is_litter,
    is_plain,
    is_protected,
)
from patchbench.tasks.task import Changes, Task
from patchbench.text import normalised, printable, terminated

ONE_FILE_RULE = "Tests cannot be edited, and no file can be created"
MANY_FILE_RULE = (
    "Tests, their data and settings cannot be changed, and a new file cannot be named like a test "
    "or like a module that can be imported already"
)
UNGRADED_RULE = "A file's name must be printable, with no backslash, and no space at either end"


def task_files(task: Task) -> dict[str, str]:
    """Every text file of the broken project, as an episode first has them."""
    return {**task.project.readable, **task.sources}


def edit_files(
    task: Task, files: Mapping[str, str], edit: Edit, graded: bool = True
) -> tuple[Changes, list[str]]:
    """What `edit` changes in an episode's `files`, and the paths of a diff that are left out.

    A graded edit stays off protected paths. An ungraded one may write anywhere in the folder.

    Raises:
        BadEdit: if the edit does not apply.
    """
    if task.path:
        sources = [task.path]
    else:
        sources = [
            path
            for path in files
            if _is_source(task, path)
            or (_is_added(task, path) and path.endswith(".py") and not _is_protected(task, path))
        ]
    if not graded:
        scope = Scope(
            files, sources, lambda path: not is_plain(path), rule=UNGRADED_RULE, is_graded=False
        )
        return changes_from(edit, scope)
    rule = ONE_FILE_RULE if task.path else MANY_FILE_RULE
    scope = Scope(files, sources, partial(_is_protected, task), partial(_is_litter, task), rule)
    changes, ignored = changes_from(edit, scope)
    # `graded_changes` leaves out what a diff adds past the limits.
    if changes.keys() <= files.keys() or isinstance(edit, Diff):
        return changes, ignored
    counted = {
        path: text
        for path, text in {**files, **changes}.items()
        if _is_added(task, path) and not (scope.is_protected(path) or scope.is_litter(path))
    }
    if _surplus(task, counted):
        raise BadEdit(
            f"At most {limits.ADDED_FILES} files can be added, with {limits.ADDED_BYTES:,} bytes "
            "in all. Add fewer or smaller files."
        )
    return changes, ignored


def graded_changes(task: Task, files: Changes) -> tuple[Changes, list[str]]:
    """Of changes to the task's broken files, those that are graded, and the paths left out."""
    sources, kept, ignored = task.sources, {}, set()
    for path, text in files.items():
        if text and path.endswith(".py"):
            text = terminated(normalised(text))
        if _is_source(task, path) or _is_added(task, path):
            is_same = text == sources.get(path)
        else:
            is_same = text is not None and text == task.project.readable.get(path)
        if is_same or _is_litter(task, path):
            continue
        if _is_protected(task, path):
            ignored.add(path)
        else:
            kept[path] = text
    surplus = _surplus(task, kept)
    unseen = {p for p in kept if _is_added(task, p) and displaces_hidden_file(task.project, p)}
    graded = {
        path: text for path, text in kept.items() if path not in surplus and path not in unseen
    }
    return graded, _listed(ignored | surplus)


def _is_source(task: Task, path: str) -> bool:
    """The broken project may have a source that the solution removes."""
    return path in task.project.reference or path in task.bug


def _is_protected(task: Task, path: str) -> bool:
    return not _is_source(task, path) and is_protected(task.project, path)


def _is_added(task: Task, path: str) -> bool:
    return not _is_source(task, path) and path not in task.project.support


def _is_litter(task: Task, path: str) -> bool:
    return _is_added(task, path) and is_litter(path)


def _surplus(task: Task, changes: Changes) -> set[str]:
    """The added files that are past the limits. Code beside the sources is the last to go."""
    added = {path: text for path, text in changes.items() if text is not None}
    added = {path: text for path, text in added.items() if _is_added(task, path)}
    if not added:
        return set()
    homes = {path.rpartition("/")[0] for path in task.project.reference}

    def need(path: str) -> tuple[bool, bool, int, str]:
        return path.rpartition("/")[0] not in homes, path[-3:] != ".py", len(added[path]), path

    surplus, count, room = set(), 0, limits.ADDED_BYTES
    for path in sorted(added, key=need):
        size = len(added[path].encode(errors="surrogatepass"))
        if count < limits.ADDED_FILES and size <= room:
            count, room = count + 1, room - size
        else:
            surplus.add(path)
    return surplus


def _listed(paths: Iterable[str]) -> list[str]:
    return sorted(printable(path, keep="") for path in paths)
