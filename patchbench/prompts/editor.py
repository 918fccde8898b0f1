"""`str_replace_editor` and `apply_patch`, the editing tools that models are trained on.

Both are pure: they read an episode's files and give an ungraded action for the caller to play.
Their messages are worded as those models have learned to expect.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from patchbench.edits import BadEdit, Diff, Scope, changes_from
from patchbench.edits.scope import TESTBED, check_folders, relative
from patchbench.edits.text import check_size, split_lines
from patchbench.limits import EDITOR_CHARS, UNDO_STEPS
from patchbench.models import PatchBenchAction
from patchbench.prompts.commands import BEGIN, END
from patchbench.prompts.structured import decode
from patchbench.tasks.protection import is_plain
from patchbench.text import normalised, shortened, terminated

# Each edit's path and the text that it replaced, oldest first. None means that there was no file.
History = tuple[tuple[str, str | None], ...]

COMMANDS = ("view", "create", "str_replace", "insert", "undo_edit")
CONTEXT_LINES = 4
ECHO_CHARS = 1000
CLIPPED = (
    "<response clipped><NOTE>Only part of this file is shown. Find the lines that you need with "
    "`grep -n`, and view those with `view_range`.</NOTE>"
)


@dataclass(frozen=True, slots=True)
class ToolResult:
    message: str  # for the model
    action: PatchBenchAction | None = None  # None for a view, and for a call that is refused
    history: History = ()  # for the next call of `str_replace_editor`


def apply_patch(patch: str, files: Mapping[str, str]) -> ToolResult:
    """Add, delete, update and move files, all or none, by a patch in Codex's format."""
    before, begun, rest = patch.partition(BEGIN)
    body, ended, _ = rest.rpartition(END)
    try:
        if begun and not ended:
            raise BadEdit("invalid patch: The last line of the patch must be '*** End Patch'")
        diff = begun + body + ended if begun else before
        sources = [path for path in files if path.endswith(".py")]
        scope = Scope(files, sources, lambda path: not is_plain(path), rule="Check its name")
        changes, ignored = changes_from(Diff(diff), scope)
        if ignored:
            raise BadEdit(f"The change to {ignored[0]} cannot be made with this tool.")
    except BadEdit as refusal:
        return ToolResult(f"apply_patch verification failed: {refusal}")
    if not changes:
        return ToolResult("No files were modified.")
    marks = {p: "D" if t is None else "M" if p in files else "A" for p, t in changes.items()}
    rows = [f"{mark} {path}" for mark in "AMD" for path in marks if marks[path] == mark]
    message = "\n".join(["Success. Updated the following files:", *rows])
    return ToolResult(message, PatchBenchAction(diff=diff, grade=False))


def str_replace_editor(
    arguments: Mapping[str, Any], files: Mapping[str, str], history: History = ()
) -> ToolResult:
    """Carry out one call: `view`, `create`, `str_replace`, `insert` or `undo_edit`."""
    try:
        return _carry_out(arguments, files, history)
    except BadEdit as refusal:
        return ToolResult(f"ERROR: {refusal}", None, history)


def _carry_out(given: Mapping[str, Any], files: Mapping[str, str], history: History) -> ToolResult:
    command = given.get("command")
    if command not in COMMANDS:
        raise BadEdit(
            f"Unrecognized command {command}. The allowed commands for the str_replace_editor "
            f"tool are: {', '.join(COMMANDS)}"
        )
    name = _text(given, "path")
    path = relative(name)
    if path and not is_plain(path):
        raise BadEdit(f"The path {name} is not in {TESTBED}. Use bash for any other file.")
    inside = [other for other in files if other.startswith(f"{path}/") or not path]
    if inside and command != "view":
        raise BadEdit(
            f"The path {name} is a directory and only the `view` command can be used on directories"
        )
    if inside:
        return ToolResult(_listing(name, path, inside), None, history)
    if command == "undo_edit":
        return _undo(name, path, history)
    if command == "create":
        if path in files:
            raise BadEdit(
                f"File already exists at: {name}. Cannot overwrite files using command `create`."
            )
        text, message = _text(given, "file_text"), f"File created successfully at: {name}"
    elif path not in files:
        raise BadEdit(f"The path {name} does not exist. Please provide a valid path.")
    elif command == "view":
        return ToolResult(_view(name, normalised(files[path]), given), None, history)
    else:
        edit = _replace if command == "str_replace" else _insert
        text, message = edit(name, normalised(files[path]), given)
    check_size(f"After the edit, {path}", [path, text])
    check_folders({path: text}, files)
    history = (*history, (path, files.get(path)))[-UNDO_STEPS:]
    return ToolResult(message, PatchBenchAction(files={path: text}, grade=False), history)


def _text(given: Mapping[str, Any], name: str) -> str:
    value = given.get(name)
    if not isinstance(value, str):
        raise BadEdit(f"Parameter `{name}` is required for command: {given['command']}")
    return normalised(value)


def _number_or_list(given: Mapping[str, Any], name: str) -> Any:
    """Calls that are written in XML have every value as text."""
    value = given.get(name)
    return decode(value) if isinstance(value, str) else value


def _listing(name: str, folder: str, paths: list[str]) -> str:
    below = (path.removeprefix(f"{folder}/").split("/") for path in paths)
    shown = {"/".join(parts[:depth]) for parts in below for depth in (1, 2)}
    rows = [f"{name.rstrip('/')}/{row}" for row in sorted(shown) if "/." not in f"/{row}"]
    title = (
        f"Here's the files and directories up to 2 levels deep in {name}, excluding hidden items:"
    )
    return shortened("\n".join([title, name, *rows]), EDITOR_CHARS)


def _view(name: str, text: str, given: Mapping[str, Any]) -> str:
    lines, span = split_lines(text), _number_or_list(given, "view_range")
    if not given.get("view_range"):
        return _numbered(name, lines, 0, len(lines))
    if not isinstance(span, list) or list(map(type, span)) != [int, int]:
        raise BadEdit("Invalid `view_range`. It should be a list of two integers.")
    first, last = span[0], len(lines) if span[1] == -1 else min(span[1], len(lines))
    if not 1 <= first <= last:
        raise BadEdit(
            f"Invalid `view_range`: {span}. It should be in order, and start within the range of "
            f"lines of the file: {[1, len(lines)]}"
        )
    return _numbered(name, lines, first - 1, last)


def _numbered(what: str, lines: list[str], start: int, stop: int) -> str:
    start = max(0, start)
    rows = "".join(f"{n:6}\t{line}\n" for n, line in enumerate(lines[start:stop], start + 1))
    if len(rows) > EDITOR_CHARS:
        rows = rows[:EDITOR_CHARS] + CLIPPED
    return f"Here's the result of running `cat -n` on {what}:\n{rows}"


def _replace(name: str, text: str, given: Mapping[str, Any]) -> tuple[str, str]:
    old = _text(given, "old_str")
    new = "" if given.get("new_str") is None else _text(given, "new_str")
    echo, at = shortened(old, ECHO_CHARS // 2), text.find(old)
    if at < 0:
        raise BadEdit(
            f"No replacement was performed, old_str `{echo}` did not appear verbatim in {name}."
        )
    if (second := text.find(old, at + 1)) >= 0:
        lines = [text.count("\n", 0, place) + 1 for place in (at, second)]
        raise BadEdit(
            f"No replacement was performed. Multiple occurrences of old_str `{echo}` in lines "
            f"{lines}. Please ensure it is unique"
        )
    edited = text[:at] + new + text[at + len(old) :]
    return edited, _edited(name, edited, text.count("\n", 0, at), new.count("\n") + 1)


def _insert(name: str, text: str, given: Mapping[str, Any]) -> tuple[str, str]:
    lines, at = split_lines(text), _number_or_list(given, "insert_line")
    if type(at) is not int or not 0 <= at <= len(lines):
        raise BadEdit(
            f"Invalid `insert_line` parameter: {at}. It should be within the range of lines of "
            f"the file: {[0, len(lines)]}"
        )
    new = _text(given, "insert_text" if given.get("insert_text") is not None else "new_str")
    lines[at:at] = added = split_lines(new) or [""]
    edited = terminated("\n".join([*lines, ""]))
    return edited, _edited(name, edited, at, len(added))


def _edited(name: str, text: str, start: int, count: int) -> str:
    span = (start - CONTEXT_LINES, start + count + CONTEXT_LINES)
    return (
        f"The file {name} has been edited. "
        + _numbered(f"a snippet of {name}", split_lines(text), *span)
        + "Review the changes and make sure they are as expected. Edit the file again if necessary."
    )


def _undo(name: str, path: str, history: History) -> ToolResult:
    last = max((at for at, (edited, _) in enumerate(history) if edited == path), default=None)
    if last is None:
        raise BadEdit(f"No edit history found for {name}.")
    text, message = history[last][1], f"Last edit to {name} undone successfully."
    if text is None:
        action = PatchBenchAction(diff=f"{BEGIN}\n*** Delete File: {path}{END}", grade=False)
    else:
        action, lines = PatchBenchAction(files={path: text}, grade=False), split_lines(text)
        message += " " + _numbered(name, lines, 0, len(lines))
    return ToolResult(message, action, history[:last] + history[last + 1 :])
