"""The messages of one episode, kept within the model's context."""

import json
from dataclasses import dataclass

from patchbench.evaluation.chat import ChatMessage
from patchbench.evaluation.records import Reply, Settings
from patchbench.models import PatchBenchObservation
from patchbench.prompts import SYSTEM_PROMPT, render, render_feedback
from patchbench.prompts.structured import decode
from patchbench.prompts.tokens import without_thinking
from patchbench.tools import FOR_CHAT

# No tokenizer is at hand. Code runs at about 3.5; where this guess is too kind, `shrink` mends it.
CHARS_PER_TOKEN = 3
SHORTEST_REPLY_TOKENS = 256
SHORTEST_OUTPUT_CHARS = 500
USE_TOOLS = (
    " Act by calling the tools, which do the same as the text forms that the task describes."
)
DROPPED = "(Earlier turns are left out. Patches that were applied are still in place.)\n\n"


@dataclass(frozen=True, slots=True)
class Exchange:
    before: PatchBenchObservation
    messages: list[ChatMessage]  # the reply, then the answers to it


@dataclass(frozen=True, slots=True)
class ChatRequest:
    messages: list[ChatMessage]
    max_tokens: int
    dropped: int


class Conversation:
    """When it outgrows the context, it starts from a later observation, rendered in full."""

    def __init__(self, settings: Settings) -> None:
        self.system = SYSTEM_PROMPT + USE_TOOLS * settings.tools
        self.tools = [tool.as_function() for tool in FOR_CHAT] if settings.tools else []
        self._max_tokens = settings.max_tokens
        self._room = (settings.context - settings.max_tokens) * CHARS_PER_TOKEN - _size(self.tools)
        self._exchanges: list[Exchange] = []

    def add_reply(self, before: PatchBenchObservation, reply: Reply) -> None:
        # Chat templates expect earlier thinking to be left out, and some refuse an empty message.
        said = without_thinking(reply.text)[0].strip()
        message: ChatMessage = {"role": "assistant", "content": said or "(no text)"}
        if self.tools:
            message |= _thoughts(reply)
        if reply.calls:
            message["content"] = said
            message["tool_calls"] = [
                {
                    "id": call.id,
                    "type": "function",
                    "function": {"name": call.name, "arguments": _sendable(call.arguments)},
                    **call.thoughts,
                }
                for call in reply.calls
            ]
        self._exchanges.append(Exchange(before, [message]))

    def add_result(self, obs: PatchBenchObservation, call_id: str | None) -> None:
        role = {"role": "user"} if call_id is None else {"role": "tool", "tool_call_id": call_id}
        self._exchanges[-1].messages.append({**role, "content": render_feedback(obs)})

    def request(self, obs: PatchBenchObservation) -> ChatRequest:
        """The longest tail of the conversation that fits."""
        for dropped, first in enumerate(self._exchanges):
            tail = [message for later in self._exchanges[dropped:] for message in later.messages]
            messages = self._opening(first.before, dropped) + tail
            if _size(messages) <= self._room:
                return ChatRequest(messages, self._max_tokens, dropped)
        dropped = len(self._exchanges)
        excess = _size(self._opening(obs, dropped)) - self._room
        kept = max(SHORTEST_OUTPUT_CHARS, len(obs.test_output) - excess - 40)
        if excess > 0 and kept < len(obs.test_output):
            obs = obs.model_copy(update={"test_output": obs.test_output[:kept] + "\n[Cut to fit.]"})
        return ChatRequest(self._opening(obs, dropped), self._max_tokens, dropped)

    def shrink(self, obs: PatchBenchObservation, refused: ChatRequest) -> bool:
        """Ask for less than the request that was too long. False if there is no less."""
        self._room = min(self._room, _size(refused.messages) * 3 // 4)
        if _size(self.request(obs).messages) < _size(refused.messages):
            return True
        if self._max_tokens <= SHORTEST_REPLY_TOKENS:
            return False
        # What the reply gives up, the prompt may use on later turns.
        self._max_tokens //= 2
        self._room += self._max_tokens * CHARS_PER_TOKEN
        return True

    def _opening(self, obs: PatchBenchObservation, dropped: int) -> list[ChatMessage]:
        return [
            {"role": "system", "content": self.system},
            {"role": "user", "content": DROPPED * bool(dropped) + render(obs)},
        ]


def _thoughts(reply: Reply) -> ChatMessage:
    """A model that thinks between its tool calls refuses a history without that thinking."""
    if reply.thoughts is None and reply.reasoning:
        return {"reasoning_content": reply.reasoning}
    return reply.thoughts or {}


def _size(messages: list[ChatMessage]) -> int:
    return len(json.dumps(messages, ensure_ascii=False))


def _sendable(arguments: str) -> str:
    """Servers refuse a history with broken arguments, which would hide the model's own mistake."""
    value = decode(arguments)
    return json.dumps(value) if isinstance(value, dict) else "{}"
