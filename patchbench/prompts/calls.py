"""Tool calls in a reply as one action. Tools that models know from other scaffolds count too."""

import re
import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from patchbench.models import KINDS, PatchBenchAction
from patchbench.prompts.call_syntax import Call
from patchbench.prompts.commands import NO_SHELL, command_action
from patchbench.prompts.structured import decode, from_call, validated

SHELLS = ("bash", "shell", "execute_bash", "execute_command", "run_shell_command", "exec")
SUBMITS = ("submit", "finish")
# Other scaffolds' names for our tools, and for their arguments.
TOOLS = {
    "write": ("write", "write_file", "write_to_file", "create_file", "create"),
    "edit": ("edit", "edit_file", "str_replace", "replace"),
    "read": ("read", "read_file", "view"),
    "apply_diff": ("apply_diff", "apply_patch"),
}
ARGUMENTS = {
    "path": ("path", "file_path", "file", "filename"),
    "text": ("text", "content", "file_text", "code"),
    "search": ("search", "old_str", "old_string"),
    "replace": ("replace", "new_str", "new_string"),
    "diff": ("diff", "patch", "input"),
}
EDITOR = re.compile(r"str_replace_\w++|file_editor")
UNGRADED = re.compile(f"{EDITOR.pattern}|apply_patch")
UNREADABLE = "The tool call is cut off or is not valid JSON. Send it again, whole."


def action_of(calls: Sequence[Call], shell: bool) -> PatchBenchAction:
    """Several edits of one form are made together. Any other mix is refused, so none is lost."""
    action = _joined([_action(call, shell) for call in calls])
    # Beside a shell, these two tools only edit, and the model submits when it is done.
    if shell and action.as_edit() and all(UNGRADED.fullmatch(call.name or "") for call in calls):
        action.grade = False
    return action


def _joined(actions: list[PatchBenchAction]) -> PatchBenchAction:
    actions = [action for at, action in enumerate(actions) if action not in actions[:at]]
    if len(actions) == 1:
        return actions[0]
    if refused := [action for action in actions if action.no_action]:
        return refused[0]
    if all(action.edits for action in actions):
        edits = [
            edit.model_copy(update={"path": edit.path or action.path})
            for action in actions
            for edit in action.edits or ()
        ]
        return PatchBenchAction(edits=edits)
    if all(action.diff for action in actions):
        return PatchBenchAction(
            diff="\n".join(action.diff or "" for action in actions), grade=actions[0].grade
        )
    files = {a.path: a.patched_code for a in actions if a.path and a.patched_code is not None}
    if len(files) == len(actions):
        return PatchBenchAction(files=files)
    return PatchBenchAction(
        no_action=f"The reply holds {len(actions)} different tool calls, so none was made. Send "
        "one at a time, or several replacements in one edit."
    )


def _action(call: Call, shell: bool) -> PatchBenchAction:
    given = call.arguments
    if isinstance(given, str):
        given = {"patch": given} if given.startswith("*** Begin Patch") else decode(given)
    name = (call.name or "").lower()
    if name == "give_up":
        return PatchBenchAction(give_up=True)
    if not isinstance(given, dict):
        return PatchBenchAction(no_action=UNREADABLE)
    if name in SHELLS or (not name and isinstance(given.get("bash"), str)):
        return command_action(_command(given), shell)
    if (name in SUBMITS and "code" not in given) or (not name and given.get("submit") is True):
        return PatchBenchAction(submit=True) if shell else PatchBenchAction(no_action=NO_SHELL)
    if not name and not {"search", "replace"} <= given.keys():
        fields = {*KINDS, "path"} - {"bash", "submit"}
        return validated({key: value for key, value in given.items() if key in fields})
    if EDITOR.fullmatch(name):
        name = str(given.get("command"))
    name = {"": "edit", "submit": "write"}.get(name, name)
    return _tool_action(next((ours for ours in TOOLS if name in TOOLS[ours]), name), given)


def _tool_action(name: str, given: Mapping[str, Any]) -> PatchBenchAction:
    arguments = {
        ours: given[theirs] for ours in ARGUMENTS for theirs in ARGUMENTS[ours] if theirs in given
    }
    if name == "apply_diff":
        return validated({"diff": arguments.get("diff")})
    if name == "edit":
        if "old_str" in given:  # In that tool, leaving the new text out removes the old.
            arguments.setdefault("replace", "")
        if "edits" in given:
            edits = given["edits"]
            edits = decode(edits) if isinstance(edits, str) else edits
            return validated({"edits": edits, "path": arguments.get("path")})
    span = given.get("view_range")
    span = decode(span) if isinstance(span, str) else span
    if name == "read" and isinstance(span, list) and len(span) == 2 and "path" in arguments:
        arguments["path"] = f"{arguments['path']}:{span[0]}-{'' if span[1] == -1 else span[1]}"
    return from_call(name, arguments)


def _command(given: Mapping[str, Any]) -> str:
    command = given.get("command") or given.get("cmd") or given.get("bash") or ""
    if not isinstance(command, list):
        return str(command)
    words = list(map(str, command))
    return (
        words[2]
        if len(words) == 3 and words[1] in ("-c", "-lc")
        else ("\n".join(words) if words[:1] == ["apply_patch"] else shlex.join(words))
    )
