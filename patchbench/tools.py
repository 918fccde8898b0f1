"""The agent's tools, defined once for MCP, `eval --tools` and the trainers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Argument:
    """A text, or with `items` a list of objects that hold those arguments."""

    name: str
    description: str
    field: str  # the field of the action that it fills
    required: bool = True
    items: tuple["Argument", ...] = ()

    def schema(self) -> dict[str, Any]:
        if self.items:
            return {"type": "array", "items": _object(self.items)}
        return {"type": "string", "description": self.description}


def _object(arguments: tuple[Argument, ...]) -> dict[str, Any]:
    properties = {argument.name: argument.schema() for argument in arguments}
    required = [argument.name for argument in arguments if argument.required]
    return {"type": "object", "properties": properties, "required": required}


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    arguments: tuple[Argument, ...] = ()

    def as_function(self) -> dict[str, Any]:
        """In the form that OpenAI-compatible endpoints take."""
        function = {"name": self.name, "description": self.description}
        return {"type": "function", "function": function | {"parameters": _object(self.arguments)}}

    def as_docstring(self) -> str:
        """In the form that TRL reads from a method."""
        lines = (f"    {argument.name}: {argument.description}" for argument in self.arguments)
        return "\n".join([self.description, "", "Args:", *lines])

    def action(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """The fields of the action that a call with these arguments asks for."""
        fields = {argument.field: given.get(argument.name) for argument in self.arguments}
        if self is EDIT_ONE:
            return {"edits": [fields]}
        return {"give_up": True} if self is GIVE_UP else fields


_RUNS = "and run the tests. Costs a step."
_PATH = Argument("path", "The source file.", "path")
_OPTIONAL_PATH = Argument("path", "The source file, if the task has several.", "path", False)
_OLD = Argument(
    "search", "Text that occurs exactly once in the file, without line numbers.", "search"
)
_NEW = Argument("replace", "The text to put in its place.", "replace")
_EDITS = Argument(
    "edits",
    "Objects with the keys path, search and replace. Each search is text that occurs exactly once "
    "in its file, without line numbers.",
    "edits",
    items=(_PATH, _OLD, _NEW),
)
_RANGE = Argument("path", "A path, or path:first-last.", "read")
_LITERAL = Argument("text", "The string.", "search")
_TEXT, _CODE = (Argument(name, "Its whole new text.", "patched_code") for name in ("text", "code"))
_DIFF = Argument("diff", "The diff, which may change several files.", "diff")

READ = Tool("read", "Show a file with line numbers.", (_RANGE,))
SEARCH = Tool("search", "Find a literal string in all files.", (_LITERAL,))
EDIT = Tool("edit", f"Make replacements, all or none, {_RUNS}", (_EDITS,))
WRITE = Tool("write", f"Replace the whole of a source file {_RUNS}", (_PATH, _TEXT))
APPLY_DIFF = Tool("apply_diff", f"Apply a unified diff {_RUNS}", (_DIFF,))
GIVE_UP = Tool("give_up", "End the episode without solving the task.")
# MCP's clients know `edit` and `write` in these forms.
EDIT_ONE = Tool("edit", f"Make one replacement {_RUNS}", (_OLD, _NEW, _OPTIONAL_PATH))
SUBMIT = Tool("submit", WRITE.description, (_CODE, _OPTIONAL_PATH))

FOR_TRAINERS = (EDIT, READ, SEARCH, WRITE)  # A trainer's episode ends when the calls stop.
FOR_CHAT = (READ, SEARCH, EDIT, WRITE, GIVE_UP)
FOR_MCP = (READ, SEARCH, EDIT_ONE, SUBMIT, APPLY_DIFF, GIVE_UP)
