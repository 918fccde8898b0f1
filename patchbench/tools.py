"""The agent's tools, defined once for MCP, `eval --tools` and the trainers."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

_JSON_TYPES: dict[Any, dict[str, Any]] = {
    str: {"type": "string"},
    int: {"type": "integer"},
    list[int]: {"type": "array", "items": {"type": "integer"}},
}


@dataclass(frozen=True)
class Argument:
    """A value of `type`, or with `items` a list of objects that hold those arguments."""

    name: str
    description: str
    field: str = ""  # the field of the action that it fills, if it fills one as it is
    required: bool = True
    items: tuple["Argument", ...] = ()
    type: Any = str
    choices: tuple[str, ...] = ()

    def schema(self) -> dict[str, Any]:
        if self.items:
            return {"type": "array", "items": _object(self.items)}
        choices = {"enum": list(self.choices)} if self.choices else {}
        return {**_JSON_TYPES[self.type], **choices, "description": self.description}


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
        lines = [f"    {argument.name}: {argument.description}" for argument in self.arguments]
        return "\n".join([self.description, "", "Args:", *lines]) if lines else self.description

    def action(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """The fields of the action that a call with these arguments asks for.

        `str_replace_editor` and `apply_patch` depend on the files, so `prompts.editor` reads those.
        """
        fields = {argument.field: given.get(argument.name) for argument in self.arguments}
        if self is EDIT_ONE:
            return {"edits": [fields]}
        if self in (SUBMIT, SUBMIT_CODE) and all(value is None for value in fields.values()):
            return {"submit": True}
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
_TEXT = Argument("text", "Its whole new text.", "patched_code")
_CODE = Argument("code", "The whole new text of a source file.", "patched_code", False)
_DIFF = Argument("diff", "The diff, which may change several files.", "diff")

READ = Tool("read", "Show a file with line numbers.", (_RANGE,))
SEARCH = Tool("search", "Find a literal string in all files.", (_LITERAL,))
EDIT = Tool("edit", f"Make replacements, all or none, {_RUNS}", (_EDITS,))
WRITE = Tool("write", f"Replace the whole of a source file {_RUNS}", (_PATH, _TEXT))
APPLY_DIFF = Tool("apply_diff", f"Apply a unified diff {_RUNS}", (_DIFF,))
GIVE_UP = Tool("give_up", "End the episode without solving the task.")
# MCP's clients know `edit` and `write` in these forms.
EDIT_ONE = Tool("edit", f"Make one replacement {_RUNS}", (_OLD, _NEW, _OPTIONAL_PATH))
SUBMIT_CODE = Tool(
    "submit",
    f"Take the files as they stand, or replace one with `code`, {_RUNS}",
    (_CODE, _OPTIONAL_PATH),
)

# The shell's tools have the names and arguments that models were trained on.
_UNGRADED = "Nothing is graded until you call submit."
BASH = Tool(
    "bash",
    "Run a command in a new bash in the project's folder, with no input and no network. Files "
    "last; variables, the working directory and processes end with the command.",
    (Argument("command", "The command.", "bash"),),
)
STR_REPLACE_EDITOR = Tool(
    "str_replace_editor",
    f"View a file or a folder, or create or edit a file. {_UNGRADED}",
    (
        Argument(
            "command",
            "One of view, create, str_replace, insert and undo_edit.",
            choices=("view", "create", "str_replace", "insert", "undo_edit"),
        ),
        Argument("path", "The file or folder, relative to the project or under /testbed."),
        Argument("file_text", "For create: the file's whole text.", required=False),
        Argument("old_str", "For str_replace: text that occurs exactly once.", required=False),
        Argument("new_str", "For str_replace and insert: the new text.", required=False),
        Argument(
            "insert_line",
            "For insert: the line after which the text goes, or 0 for the top.",
            required=False,
            type=int,
        ),
        Argument(
            "view_range",
            "For view: the first and the last line, where -1 is the file's last.",
            required=False,
            type=list[int],
        ),
    ),
)
APPLY_PATCH = Tool(
    "apply_patch",
    f"Add, delete, update or move files, all or none. {_UNGRADED}",
    (
        Argument(
            "input",
            "The patch, from the line `*** Begin Patch` to the line `*** End Patch`. Each file's "
            "part starts with `*** Add File: PATH`, `*** Delete File: PATH` or `*** Update File: "
            "PATH`. An update has hunks that start with `@@`, whose lines start with a space, "
            "`-` or `+`.",
        ),
    ),
)
SUBMIT = Tool("submit", f"Take the files as they stand {_RUNS}")

FOR_TRAINERS = (EDIT, READ, SEARCH, WRITE)  # A trainer's episode ends when the calls stop.
FOR_CHAT = (READ, SEARCH, EDIT, WRITE, GIVE_UP)
FOR_MCP = (READ, SEARCH, EDIT_ONE, SUBMIT_CODE, APPLY_DIFF, GIVE_UP)
FOR_SHELL = (BASH, STR_REPLACE_EDITOR, APPLY_PATCH, SUBMIT)
