"""What an MCP agent is offered: the agent's tools, and two that choose a task."""

from dataclasses import asdict
from typing import Any

from pydantic import Field, create_model

from patchbench.models import PatchBenchObservation
from patchbench.prompts import render, render_feedback
from patchbench.service.episodes import EpisodeSlot
from patchbench.service.host import Host
from patchbench.service.openapi import schema_of
from patchbench.service.wire import Id, Message, Reset, Step, TaskChoice, dump, parse_json, validate
from patchbench.tools import FOR_MCP, READ, SEARCH, Tool

TASKS_LISTED = 50


class ListTasks(Message):
    """List the splits with their sizes, and a page of one split's tasks."""

    split: Id = "core"
    start: int = Field(0, ge=0, description="The position of the first task to list.")


class StartEpisode(TaskChoice):
    """Start an episode, and show the bug report, the code and the failing tests."""


def _model(tool: Tool) -> type[Message]:
    """What checks the arguments of a call."""
    fields: dict[str, Any] = {
        argument.name: (str, Field(description=argument.description))
        if argument.required
        else (str | None, Field(None, description=argument.description))
        for argument in tool.arguments
    }
    text = tool.description + (" Costs no step." if tool in (READ, SEARCH) else "")
    return create_model(tool.name, __base__=Message, __doc__=text, **fields)


_ACTING = {_model(tool): tool for tool in FOR_MCP}
# OpenEnv reserves the names `reset`, `step`, `state` and `close`.
TOOLS: dict[str, type[Message]] = {
    "list_tasks": ListTasks,
    "start_episode": StartEpisode,
    **{tool.name: model for model, tool in _ACTING.items()},
}
LISTING = [
    {"name": name, "description": tool.__doc__, "inputSchema": schema_of(tool)}
    for name, tool in TOOLS.items()
]


def _result(text: str, data: dict[str, Any]) -> dict[str, Any]:
    return {
        "content": [{"type": "text", "text": text}],
        "structuredContent": data,
        "isError": False,
    }


def list_tasks(host: Host, call: ListTasks) -> dict[str, Any]:
    entries = host.tasks.entries(call.split)[call.start : call.start + TASKS_LISTED]
    data = {"splits": host.tasks.splits(), "tasks": [asdict(entry) for entry in entries]}
    return _result(dump(data), data)


async def play(host: Host, slot: EpisodeSlot, call: Message) -> dict[str, Any]:
    if isinstance(call, StartEpisode):
        seen = await host.reset(slot, validate(Reset, vars(call)))
        # The prompt's last part teaches a reply format, and this agent has tools instead.
        return _result(render(seen).rsplit("\n\n# How to answer", 1)[0], seen.model_dump())
    action = _ACTING[type(call)].action(vars(call))
    answer = await host.step(slot, validate(Step, {"action": action}))
    seen = PatchBenchObservation(**parse_json(answer)["observation"])
    return _result(render_feedback(seen), seen.model_dump())
