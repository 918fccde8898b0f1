"""What an MCP agent is offered: the agent's tools, and two that choose a task."""

from contextlib import nullcontext
from dataclasses import asdict
from typing import Any

from pydantic import Field, create_model

from patchbench.episode import Answer, LiveEpisode
from patchbench.errors import EpisodeError, InputError, NotFoundError, PatchBenchError
from patchbench.models import PatchBenchObservation
from patchbench.prompts import render, render_feedback
from patchbench.prompts.editor import History, ToolResult, apply_patch, str_replace_editor
from patchbench.service.commands import Departure
from patchbench.service.host import Host
from patchbench.service.openapi import schema_of
from patchbench.service.problems import NAME_CHARS
from patchbench.service.slot import EpisodeSlot
from patchbench.service.wire import Id, Message, Reset, Step, TaskChoice, dump, validate
from patchbench.tools import (
    APPLY_PATCH,
    BASH,
    FOR_MCP,
    READ,
    SEARCH,
    STR_REPLACE_EDITOR,
    SUBMIT_CODE,
    Argument,
    Tool,
)

SESSION_HEADER = "Mcp-Session-Id"
TASKS_LISTED = 50

Result = dict[str, Any]


class ListTasks(Message):
    """List the splits with their sizes, and a page of one split's tasks."""

    split: Id = "core"
    start: int = Field(0, ge=0, description="The position of the first task to list.")


class StartEpisode(TaskChoice):
    """Start an episode, and show the bug report, the code and the failing tests."""


def _field(argument: Argument) -> tuple[Any, Any]:
    described: dict[str, Any] = {"description": argument.description}
    if argument.choices:
        described["json_schema_extra"] = {"enum": list(argument.choices)}
    if argument.required:
        return argument.type, Field(**described)
    return argument.type | None, Field(None, **described)


def _model(tool: Tool) -> type[Message]:
    """What checks the arguments of a call."""
    fields: dict[str, Any] = {argument.name: _field(argument) for argument in tool.arguments}
    text = tool.description + (" Costs no step." if tool in (READ, SEARCH, BASH) else "")
    return create_model(tool.name, __base__=Message, __doc__=text, **fields)


_ACTING = {tool.name: tool for tool in (*FOR_MCP, BASH, STR_REPLACE_EDITOR, APPLY_PATCH)}
# OpenEnv reserves the names `reset`, `step`, `state` and `close`.
TOOLS: dict[str, type[Message]] = {
    "list_tasks": ListTasks,
    "start_episode": StartEpisode,
    **{name: _model(tool) for name, tool in _ACTING.items()},
}
LISTING = [
    {"name": name, "description": tool.__doc__, "inputSchema": schema_of(tool)}
    for name, tool in TOOLS.items()
]


def listing(host: Host) -> list[dict[str, Any]]:
    absent = BASH.name if host.why_no_shell() else None
    return [tool for tool in LISTING if tool["name"] != absent]


async def call(
    host: Host,
    session: EpisodeSlot | str | None,
    name: str,
    arguments: dict[str, Any],
    departure: Departure,
) -> Result:
    """Call a tool. Its failure is a result, not an exception, so that the model gets to read it.

    Raises:
        NotFoundError: if there is no such tool.
    """
    if name not in TOOLS:
        known = ", ".join(tool["name"] for tool in listing(host))
        raise NotFoundError(f"no tool {name[:NAME_CHARS]!r}; there are {known}")
    try:
        given = _checked(name, arguments)
        if isinstance(given, ListTasks):
            return _list_tasks(host, given)
        if session is None:
            raise InputError(f"call initialize, then send the {SESSION_HEADER} that it returns")
        with (
            nullcontext(session)
            if isinstance(session, EpisodeSlot)
            else host.episodes.visit(session, create=True)
        ) as slot:
            if isinstance(given, StartEpisode):
                return await _start(host, slot, given)
            if not slot.started:
                raise EpisodeError("no episode is under way; call start_episode")
            return await _play(host, slot, _ACTING[name], vars(given), departure)
    except PatchBenchError as error:
        return {"content": [{"type": "text", "text": str(error)}], "isError": True}


def _checked(name: str, arguments: dict[str, Any]) -> Message:
    try:
        given = validate(TOOLS[name], arguments, "arguments")
    except InputError as error:
        takes = ", ".join(f"arguments.{field}" for field in TOOLS[name].model_fields) or "none"
        raise InputError(f"{error}. The tool takes {takes}") from None
    if name == SUBMIT_CODE.name and arguments.get("path") and arguments.get("code") is None:
        raise InputError("arguments.code: needed beside path; give neither to submit all files")
    return given


def _result(text: str, data: dict[str, Any], is_error: bool = False) -> Result:
    content = [{"type": "text", "text": text}]
    return {"content": content, "structuredContent": data, "isError": is_error}


def _list_tasks(host: Host, given: ListTasks) -> Result:
    entries = host.tasks.entries(given.split)[given.start : given.start + TASKS_LISTED]
    data = {"splits": host.tasks.splits(), "tasks": [asdict(entry) for entry in entries]}
    return _result(dump(data), data)


async def _start(host: Host, slot: EpisodeSlot, given: StartEpisode) -> Result:
    seen = await host.reset(slot, validate(Reset, vars(given)))
    # The prompt's last part teaches a reply format, and this agent has tools instead.
    return _result(render(seen).rsplit("\n\n# How to answer", 1)[0], seen.model_dump())


async def _play(
    host: Host, slot: EpisodeSlot, tool: Tool, given: dict[str, Any], departure: Departure
) -> Result:
    if tool not in (STR_REPLACE_EDITOR, APPLY_PATCH):
        step = validate(Step, {"action": tool.action(given)})
        async with host.turn(slot, step, departure):
            seen = await host.play(slot, step)
        return _result(render_feedback(seen), seen.model_dump())
    # Reading and writing share one turn, or calls made side by side would undo each other.
    async with host.turn(slot, None, departure):
        edit, seen = await host.admission.run(_edit, tool, given, slot.env.episode, slot.history)
        if edit.action:
            seen = await host.play(slot, validate(Step, {"action": edit.action}))
            if seen.info["status"]:
                return _result(render_feedback(seen), seen.model_dump(), is_error=True)
        if tool is STR_REPLACE_EDITOR:
            slot.history = edit.history
    return _result(edit.message, seen.model_dump())


def _edit(
    tool: Tool, given: dict[str, Any], episode: LiveEpisode, history: History
) -> tuple[ToolResult, PatchBenchObservation]:
    files = episode.workspace.texts()
    if tool is APPLY_PATCH:
        edit = apply_patch(given["input"], files)
    else:
        edit = str_replace_editor(given, files, history)
    return edit, episode.observe(Answer(edit.message))
