"""Reading an endpoint's answer. Servers that are only nearly compatible reshape its fields."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from patchbench.evaluation.records import Call, Reply

# Thinking that the next request must bring back when tools are in use, as DeepSeek and Kimi, vLLM,
# OpenRouter, LiteLLM and Gemini name it.
THOUGHTS = (
    "reasoning_content",
    "reasoning",
    "reasoning_details",
    "thinking_blocks",
    "extra_content",
)
# Values of `finish_reason`: the server's own trouble, and a reply that ran out of room.
BROKE_OFF = ("error", "abort", "insufficient_system_resource", "network_error")
CUT_OFF = ("length", "max_tokens", "model_length", "model_context_window_exceeded")


def read_completion(body: str, scrub: Callable[[str], str]) -> Reply:
    """Raises ValueError if `body` holds no finished reply. `scrub` takes secrets out of a text."""

    def text(value: object) -> str:
        written = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        # Half of a surrogate pair could not be sent back in the next request.
        return scrub(written.encode(errors="replace").decode())

    try:
        answer = json.loads(body)
        finish = answer["choices"][0].get("finish_reason")
        if finish not in BROKE_OFF:
            return _reply(answer, text)
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
        raise ValueError(f"the answer is not a chat completion: {body}") from None
    raise ValueError(f"the endpoint broke off its reply ({finish})")


def _reply(answer: Any, text: Callable[[object], str]) -> Reply:
    choice, usage = answer["choices"][0], answer.get("usage") or {}
    message = choice["message"]
    content = message.get("content") or ""
    if isinstance(content, list):
        content = "".join(part.get("text", "") for part in content)
    prompt, completion = (usage.get(f"{side}_tokens") for side in ("prompt", "completion"))
    return Reply(
        text(content),
        tuple(_calls(message, text)),
        text(message.get("reasoning_content") or message.get("reasoning") or ""),
        choice.get("finish_reason") in CUT_OFF,
        None if prompt is None else int(prompt),
        None if completion is None else int(completion),
        thoughts=_thoughts(message, text),
    )


def _thoughts(part: Any, text: Callable[[object], str]) -> dict[str, Any]:
    found = {name: part[name] for name in THOUGHTS if part.get(name) is not None}
    return dict(json.loads(text(found)))


def _calls(message: Any, text: Callable[[object], str]) -> Iterator[Call]:
    """Every call, each under an id of its own, since an answer finds its call by the id."""
    ids: set[str] = set()
    for call in message.get("tool_calls") or ():
        name, thoughts = text(call["function"]["name"]), _thoughts(call, text)
        for arguments in _objects(text(call["function"].get("arguments") or "{}")):
            call_id, number = text(call.get("id") or ""), len(ids)
            while not call_id or call_id in ids:
                call_id, number = f"call{number:05}", number + 1
            ids.add(call_id)
            yield Call(call_id, name, arguments, thoughts)
            thoughts = {}


def _objects(arguments: str) -> list[str]:
    """Some gateways run the arguments of several calls together, as `{...}{...}`."""
    decoder, found, start = json.JSONDecoder(strict=False), [], 0
    while start < len(arguments):
        if arguments[start].isspace():
            start += 1
            continue
        if arguments[start] != "{":
            break
        try:
            end = decoder.raw_decode(arguments, start)[1]
        except (ValueError, RecursionError):
            end = len(arguments)
        found.append(arguments[start:end])
        start = end
    return found if len(found) > 1 else [arguments]
