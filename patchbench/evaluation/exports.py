"""A run in the forms that other tools read."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any

from patchbench.evaluation.conversation import offered_tools, reply_message, result_message
from patchbench.evaluation.predictions import MODEL, PATCH
from patchbench.evaluation.records import Call, Episode, Reply, Settings
from patchbench.prompts import SYSTEM_PROMPT
from patchbench.rows import ID

Row = dict[str, Any]


def conversations(settings: Settings, episodes: Sequence[Episode]) -> Iterator[Row]:
    tools = offered_tools(settings)
    for episode in episodes:
        if messages := _messages(settings, episode):
            row = {"task_id": episode.task_id, "messages": messages}
            row |= {"tools": tools} if tools else {}
            yield {**row, "solved": episode.solved, "score": episode.score}


def _messages(settings: Settings, episode: Episode) -> list[Row]:
    """Up to the last reply, since the model saw nothing after it. Empty if there was none."""
    messages: list[Row] = [
        {"role": "system", "content": episode.system or SYSTEM_PROMPT},
        {"role": "user", "content": episode.prompt},
    ]
    calls: deque[Call] = deque()
    end = 0
    for turn in episode.turns:
        # An agent that is no model made no reply, so its change stands for one.
        reply = turn.reply if settings.agent == "model" else _as_reply(turn.diff)
        if reply:
            messages.append(reply_message(reply, settings.tools))
            calls, end = deque(reply.calls), len(messages)
        if reply or calls:
            messages.append(result_message(turn.feedback, calls.popleft().id if calls else None))
    return messages[:end]


def _as_reply(diff: str) -> Reply | None:
    fence = max(["``", *re.findall("`{3,}", diff)], key=len) + "`"
    return Reply(f"{fence}diff\n{diff}{fence}") if diff else None


def one_for_each_task(episodes: Sequence[Episode]) -> list[Episode]:
    """SWE-bench's tools take one attempt, and the best of several would flatter the model."""
    first: dict[str, Episode] = {}
    for episode in sorted(episodes, key=lambda episode: episode.attempt):
        first.setdefault(episode.task_id, episode)
    return list(first.values())


def predictions(settings: Settings, episodes: Sequence[Episode]) -> Iterator[Row]:
    for episode in one_for_each_task(episodes):
        yield {ID: episode.task_id, MODEL: settings.name, PATCH: episode.diff}


def swebench_report(planned: Sequence[str], episodes: Sequence[Episode]) -> Row:
    """As its harness writes it, which counts a patch that does not apply as an error."""
    kinds = ("resolved", "unresolved", "empty_patch", "error")
    ids: dict[str, list[str]] = {kind: [] for kind in kinds}
    for episode in one_for_each_task(episodes):
        ids[_kind(episode)].append(episode.task_id)
    ids["submitted"] = [name for kind in kinds for name in ids[kind]]
    ids["completed"] = ids["resolved"] + ids["unresolved"]
    return {
        "total_instances": len(planned),
        **{f"{kind}_instances": len(names) for kind, names in ids.items()},
        **{f"{kind}_ids": sorted(names) for kind, names in ids.items()},
        "incomplete_ids": sorted(set(planned) - set(ids["submitted"])),
        "schema_version": 2,
    }


def _kind(episode: Episode) -> str:
    if episode.error or episode.solved:
        return "error" if episode.error else "resolved"
    if episode.diff or any(turn.status == "invalid_python" for turn in episode.turns):
        return "unresolved"
    refused = any(t.status == "bad_edit" and "no_action" not in t.action for t in episode.turns)
    return "error" if refused else "empty_patch"
