"""A task's bug on disk: whole broken files, or spans of the reference that it replaces."""

from collections.abc import Mapping
from difflib import SequenceMatcher
from itertools import accumulate
from pathlib import Path
from typing import Any

from patchbench.errors import TaskError
from patchbench.tasks import files
from patchbench.tasks.options import HASHED
from patchbench.tasks.task import ONE_FILE_SOURCE, Changes, Project
from patchbench.tasks.written import BUGGY, REFERENCE


def read_bug(folder: Path, task: Mapping[str, Any], project: Project) -> Changes:
    """The broken sources: from `changes`, from buggy/, or from buggy_code.py."""
    if "changes" in task:
        bug = {path: project.reference.get(path, "") for path, *_ in task["changes"]}
        for path, start, end, text in sorted(task["changes"], reverse=True):
            bug[path] = bug[path][:start] + text + bug[path][end:]
    elif (folder / BUGGY).is_dir():
        tree = files.read_tree(folder / BUGGY)
        bug = {path: files.as_text(data, folder / BUGGY / path) for path, data in tree.items()}
    elif (folder / REFERENCE).is_dir():
        raise TaskError(f"{folder} has no {BUGGY}/ folder; put the broken sources there")
    else:
        bug = {ONE_FILE_SOURCE: files.read_text(folder / ONE_FILE_SOURCE)}
    removed = dict.fromkeys(task.get("removed", ()))
    stray = {*bug, *removed} - project.reference.keys()
    if stray and task.get("format") == HASHED:  # The solution removes what the bug adds.
        others = {*project.support, *project.hidden}
        files.check_paths({*project.reference, *bug, *others} - removed.keys(), folder)
        stray &= others | removed.keys()
    if stray:
        raise TaskError(f"{folder}: the bug is in {min(stray)}, which is not one of the sources")
    return {**bug, **removed}


def bug_json(project: Project, bug: Changes) -> dict[str, Any]:
    """`changes` lists [path, start, end, text], in characters of the reference."""
    changes: list[list[Any]] = []
    for path, text in sorted(bug.items()):
        if text is None:
            continue
        if project.reference.get(path, text) == text:  # No span differs, but the path must be kept.
            changes.append([path, 0, 0, "" if path in project.reference else text])
            continue
        old, new = (t.splitlines(keepends=True) for t in (project.reference[path], text))
        offsets = [0, *accumulate(map(len, old))]
        for kind, i, j, k, m in SequenceMatcher(None, old, new).get_opcodes():
            if kind != "equal":
                changes.append([path, offsets[i], offsets[j], "".join(new[k:m])])
    removed = sorted(path for path, text in bug.items() if text is None)
    return {"changes": changes, **({"removed": removed} if removed else {})}
