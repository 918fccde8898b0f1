"""Actions as JSON: an action's own fields, or a call to one of the tools."""

import json
from typing import Any

from pydantic import ValidationError

from patchbench.models import KINDS, PatchBenchAction


def _object(**properties: Any) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties)}


def _text(description: str) -> dict[str, str]:
    return {"type": "string", "description": description}


def _tool(name: str, description: str, **properties: Any) -> dict[str, Any]:
    function = {"name": name, "description": description, "parameters": _object(**properties)}
    return {"type": "function", "function": function}


_REPLACEMENT = _object(
    path=_text("The source file."),
    search=_text("Text that occurs exactly once in the file, without line numbers."),
    replace=_text("The text to put in its place."),
)
# In the form that OpenAI-compatible endpoints take.
TOOLS = [
    _tool("read", "Show a file with line numbers.", path=_text("A path, or path:first-last.")),
    _tool("search", "Find a literal string in all files.", text=_text("The string.")),
    _tool(
        "edit",
        "Make replacements, all or none, and run the tests. Costs a step.",
        edits={"type": "array", "items": _REPLACEMENT},
    ),
    _tool(
        "write",
        "Replace the whole of a source file and run the tests. Costs a step.",
        path=_text("The source file."),
        text=_text("Its whole new text."),
    ),
    _tool("give_up", "End the episode without solving the task."),
]
# For each tool, the action's field that each argument fills.
FIELDS = {
    "read": {"path": "read"},
    "search": {"text": "search"},
    "edit": {"edits": "edits"},
    "write": {"path": "path", "text": "patched_code"},
    "give_up": {},
}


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
    return _validated(fields)


def from_json(text: str) -> PatchBenchAction | None:
    """The action that `text` starts with, or None if it is not meant as one."""
    data = decode(text)
    if not isinstance(data, dict):
        if not any(f'"{key}"' in text[:200] for key in (*KINDS, "arguments")):
            return None
        return PatchBenchAction(no_action="The action is cut off or is not valid JSON.")
    if isinstance(data.get("action"), dict):
        data = data["action"]
    arguments = data.get("arguments", data.get("parameters"))
    if isinstance(data.get("name"), str) and arguments is not None:
        return from_call(data["name"], arguments)
    if "search" in data and "replace" in data:
        return from_call("edit", data)
    fields = {key: data[key] for key in (*KINDS, "path") if key in data}
    return _validated(fields) if fields.keys() - {"path"} else None


def _validated(fields: dict[str, Any]) -> PatchBenchAction:
    try:
        return PatchBenchAction(**fields)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))[:200] or "the action"
        return PatchBenchAction(no_action=f"Something is wrong with {where}: {first['msg']}.")
