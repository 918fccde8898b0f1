"""The messages of one episode, kept within the model's context."""

import json
from dataclasses import dataclass

from patchbench.evaluation.chat import ChatMessage
from patchbench.evaluation.records import Reply, Settings
from patchbench.evaluation.shell import prompt_for_tools
from patchbench.evaluation.shortening import SHORTEST_OUTPUT_CHARS, fitted, size
from patchbench.models import PatchBenchObservation
from patchbench.prompts import SHELL_SYSTEM_PROMPT, SYSTEM_PROMPT, render
from patchbench.prompts.structured import decode
from patchbench.prompts.tokens import without_thinking
from patchbench.tools import FOR_CHAT, FOR_SHELL

# No tokenizer is at hand. Code runs at about 3.5; where this guess is too kind, `shrink` mends it.
CHARS_PER_TOKEN = 3
SHORTEST_REPLY_TOKENS = 256
USE_TOOLS = (
    " Act by calling the tools, which do the same as the text forms that the task describes."
)
DROPPED = "(Earlier turns are left out. Patches that were applied are still in place.)\n\n"
DROPPED_IN_SHELL = "\n\n(Your first turns are left out. Their changes to files are still there.)"


@dataclass(frozen=True, slots=True)
class Exchange:
    before: PatchBenchObservation
    messages: list[ChatMessage]  # the reply, then the answers to it


@dataclass(frozen=True, slots=True)
class ChatRequest:
    messages: list[ChatMessage]
    max_tokens: int
    dropped: int
    shortened: int = 0


class Conversation:
    """When it outgrows the context, it starts from a later observation, rendered in full.

    No observation sums up the work done in a shell, so there the first stays and the rest is cut.
    """

    def __init__(self, settings: Settings, first: PatchBenchObservation) -> None:
        self.shell, self._first = settings.shell, first
        self.system = SYSTEM_PROMPT + USE_TOOLS * settings.tools
        if settings.shell:
            self.system = SHELL_SYSTEM_PROMPT
        self.tools = offered_tools(settings)
        self.prompt = self._render(first)
        self._max_tokens = settings.max_tokens
        self._room = (settings.context - settings.max_tokens) * CHARS_PER_TOKEN - size(self.tools)
        self._exchanges: list[Exchange] = []

    def add_reply(self, before: PatchBenchObservation, reply: Reply) -> None:
        self._exchanges.append(Exchange(before, [reply_message(reply, bool(self.tools))]))

    def add_result(self, feedback: str, call_id: str | None) -> None:
        self._exchanges[-1].messages.append(result_message(feedback, call_id))

    def request(self, obs: PatchBenchObservation) -> ChatRequest:
        """The most of the conversation that fits."""
        if self.shell:
            return self._shortened()
        for dropped, first in enumerate(self._exchanges):
            tail = [message for later in self._exchanges[dropped:] for message in later.messages]
            messages = self._opening(first.before, dropped) + tail
            if size(messages) <= self._room:
                return ChatRequest(messages, self._max_tokens, dropped)
        dropped = len(self._exchanges)
        return ChatRequest(self._opening(obs, dropped, self._room), self._max_tokens, dropped)

    def _shortened(self) -> ChatRequest:
        exchanges = [exchange.messages for exchange in self._exchanges]
        # The first test output is the oldest output of all, so it is the first to be cut.
        room = self._room - sum(map(size, exchanges))
        left = self._room - size(self._opening(self._first, 0, room))
        tail, dropped, shortened = fitted(exchanges, left)
        if dropped:
            tail, dropped, shortened = fitted(exchanges, left - size([{"": DROPPED_IN_SHELL}]))
        messages = self._opening(self._first, dropped, room) + tail
        return ChatRequest(messages, self._max_tokens, dropped, shortened)

    def shrink(self, obs: PatchBenchObservation, refused: ChatRequest) -> bool:
        """Ask for less than the request that was too long. False if there is no less."""
        self._room = min(self._room, size(refused.messages) * 3 // 4)
        if size(self.request(obs).messages) < size(refused.messages):
            return True
        if self._max_tokens <= SHORTEST_REPLY_TOKENS:
            return False
        # What the reply gives up, the prompt may use on later turns.
        self._max_tokens //= 2
        self._room += self._max_tokens * CHARS_PER_TOKEN
        return True

    def _opening(
        self, obs: PatchBenchObservation, dropped: int, room: int | None = None
    ) -> list[ChatMessage]:
        """With `room`, the test output is cut as far as that takes."""
        prompt = self._render(obs)
        if dropped:
            prompt = prompt + DROPPED_IN_SHELL if self.shell else DROPPED + prompt
        messages = [{"role": "system", "content": self.system}, {"role": "user", "content": prompt}]
        if room is not None and (excess := size(messages) - room) > 0:
            kept = max(SHORTEST_OUTPUT_CHARS, len(obs.test_output) - excess - 40)
            if kept < len(obs.test_output):
                cut = obs.test_output[:kept] + "\n[Cut to fit.]"
                return self._opening(obs.model_copy(update={"test_output": cut}), dropped)
        return messages

    def _render(self, obs: PatchBenchObservation) -> str:
        return prompt_for_tools(obs) if self.shell and self.tools else render(obs, shell=self.shell)


def offered_tools(settings: Settings) -> list[ChatMessage]:
    offered = FOR_SHELL if settings.shell else FOR_CHAT
    return [tool.as_function() for tool in offered] if settings.tools else []


def reply_message(reply: Reply, with_tools: bool) -> ChatMessage:
    # Chat templates expect earlier thinking to be left out, and some refuse an empty message.
    said = without_thinking(reply.text)[0].strip()
    message: ChatMessage = {"role": "assistant", "content": said or "(no text)"}
    if with_tools:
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
    return message


def result_message(feedback: str, call_id: str | None) -> ChatMessage:
    role = {"role": "user"} if call_id is None else {"role": "tool", "tool_call_id": call_id}
    return {**role, "content": feedback}


def _thoughts(reply: Reply) -> ChatMessage:
    """A model that thinks between its tool calls refuses a history without that thinking."""
    if reply.thoughts is None and reply.reasoning:
        return {"reasoning_content": reply.reasoning}
    return reply.thoughts or {}


def _sendable(arguments: str) -> str:
    """Servers refuse a history with broken arguments, which would hide the model's own mistake."""
    value = decode(arguments)
    return json.dumps(value) if isinstance(value, dict) else "{}"
