"""The tools that an MCP agent is offered. Each model's docstring is what the agent reads."""

from dataclasses import asdict
from typing import Any

from pydantic import Field

from patchbench.models import PatchBenchObservation
from patchbench.prompts import render, render_feedback
from patchbench.service.episodes import EpisodeSlot
from patchbench.service.host import Host
from patchbench.service.openapi import schema_of
from patchbench.service.wire import Id, Message, Reset, Step, TaskChoice, dump, parse_json, validate

TASKS_LISTED = 50


class ListTasks(Message):
    """List the splits with their sizes, and a page of one split's tasks."""

    split: Id = "core"
    start: int = Field(0, ge=0, description="The position of the first task to list.")


class StartEpisode(TaskChoice):
    """Start an episode, and show the bug report, the code and the failing tests."""


class Read(Message):
    """Show a source or test file with line numbers. It costs no step."""

    path: str = Field(description="A path, or `path:first-last` for some of its lines.")


class Search(Message):
    """Find a literal string in the sources and tests. It costs no step."""

    text: str


class Edit(Message):
    """Replace the one place where `search` occurs, then run the tests. It costs a step."""

    search: str
    replace: str
    path: str | None = Field(None, description="The file to change.")


class Submit(Message):
    """Replace a whole file, then run the tests. It costs a step."""

    code: str = Field(description="The whole new text of the file.")
    path: str | None = Field(None, description="Needed only where the task has several files.")


class ApplyDiff(Message):
    """Apply a unified diff, which may change several files, then run the tests. It costs a step."""

    diff: str


class GiveUp(Message):
    """End the episode unsolved."""


# OpenEnv reserves the names `reset`, `step`, `state` and `close`.
TOOLS: dict[str, type[Message]] = {
    "list_tasks": ListTasks,
    "start_episode": StartEpisode,
    "read": Read,
    "search": Search,
    "edit": Edit,
    "submit": Submit,
    "apply_diff": ApplyDiff,
    "give_up": GiveUp,
}
LISTING = [
    {"name": name, "description": tool.__doc__, "inputSchema": schema_of(tool)}
    for name, tool in TOOLS.items()
]


def _action(call: Message) -> dict[str, Any]:
    match call:
        case Read():
            return {"read": call.path}
        case Search():
            return {"search": call.text}
        case Edit():
            return {"edits": [vars(call)]}
        case Submit():
            return {"patched_code": call.code, "path": call.path}
        case ApplyDiff():
            return {"diff": call.diff}
    return {"give_up": True}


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
    answer = await host.step(slot, validate(Step, {"action": _action(call)}))
    seen = PatchBenchObservation(**parse_json(answer)["observation"])
    return _result(render_feedback(seen), seen.model_dump())
