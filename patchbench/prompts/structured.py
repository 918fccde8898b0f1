"""A call to one of our tools as an action."""

import json
from typing import Any

from pydantic import ValidationError

from patchbench.edits.excerpts import ELISION
from patchbench.models import PatchBenchAction
from patchbench.tools import FOR_CHAT

FIELDS = {tool.name: {a.name: a.field for a in tool.arguments} for tool in FOR_CHAT}


def decode(text: str) -> Any:
    """The JSON value that `text` starts with, or None. Raw newlines in strings are let through."""
    try:
        return json.JSONDecoder(strict=False).raw_decode(text.lstrip())[0]
    except (ValueError, RecursionError):
        return None


def from_call(name: str, arguments: Any) -> PatchBenchAction:
    """The action that a tool call asks for. `arguments` may still be JSON text."""
    if name not in FIELDS:
        tools = ", ".join(FIELDS)
        return PatchBenchAction(no_action=f"There is no tool {name[:80]!r}. Use one of {tools}.")
    if name == "give_up":
        return PatchBenchAction(give_up=True)
    given = decode(arguments) if isinstance(arguments, str) else arguments
    if not isinstance(given, dict):
        return PatchBenchAction(no_action=f"The arguments of {name} are cut off or are not JSON.")
    if name == "edit":
        # Models send one replacement without its list, and the list as JSON inside a string.
        edits = given.get("edits", [given] if "search" in given else None)
        given = {"edits": decode(edits) if isinstance(edits, str) else edits}
    fields = {field: given.get(argument) for argument, field in FIELDS[name].items()}
    if all(value is None for field, value in fields.items() if field != "path"):
        return PatchBenchAction(no_action=f"The tool {name} needs {' and '.join(FIELDS[name])}.")
    action = validated(fields)
    if ELISION.search(action.patched_code or ""):
        action.metadata["maybe_excerpt"] = True
    return action


def validated(fields: dict[str, Any]) -> PatchBenchAction:
    try:
        return PatchBenchAction(**fields)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))[:200] or "the action"
        return PatchBenchAction(no_action=f"Something is wrong with {where}: {first['msg']}.")
