"""Who chooses the actions: a model, or the two agents that mark the ceiling and the floor."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Protocol

from patchbench.evaluation.chat import Chat, ContextError
from patchbench.evaluation.conversation import Conversation
from patchbench.evaluation.records import Reply
from patchbench.models import PatchBenchAction, PatchBenchObservation
from patchbench.prompts import parse_action
from patchbench.prompts.structured import from_call
from patchbench.tasks.task import Task

CUT_OFF = "The reply was cut off at its length limit. Say less, or send a smaller edit."


class Agent(Protocol):
    system: str

    def act(self, obs: PatchBenchObservation) -> tuple[PatchBenchAction, Reply | None]:
        """The next action, with the reply that it came from if that is a new one."""


class FixedAgent:
    """At every step, `reference` sends each broken file's right text, and `noop` its own."""

    system = ""

    def __init__(self, name: str, task: Task) -> None:
        texts = task.reference if name == "reference" else task.sources
        self._files = {path: texts[path] for path in task.bug}

    def act(self, obs: PatchBenchObservation) -> tuple[PatchBenchAction, None]:
        return PatchBenchAction(files=self._files), None


class ModelAgent:
    """Plays the replies in `paid` again, then asks the model and reports each new reply at once.

    The same actions always meet the same observations, so the replay ends where the play did.
    """

    def __init__(
        self,
        chat: Chat,
        conversation: Conversation,
        paid: Sequence[Reply],
        on_reply: Callable[[int, Reply], None],
    ) -> None:
        self.system = conversation.system
        self._chat = chat
        self._conversation = conversation
        self._paid = paid
        self._on_reply = on_reply
        self._replies = 0
        self._waiting: deque[tuple[str | None, PatchBenchAction]] = deque()

    def act(self, obs: PatchBenchObservation) -> tuple[PatchBenchAction, Reply | None]:
        if self._waiting:
            self._conversation.add_result(obs, self._waiting.popleft()[0])
        if self._waiting:
            return self._waiting[0][1], None
        if self._replies < len(self._paid):
            reply = self._paid[self._replies]
        else:
            reply = self._ask(obs)
            self._on_reply(self._replies, reply)
        self._replies += 1
        self._conversation.add_reply(obs, reply)
        calls = [(call.id, from_call(call.name, call.arguments)) for call in reply.calls]
        self._waiting.extend(calls or [(None, _from_text(reply))])
        return self._waiting[0][1], reply

    def _ask(self, obs: PatchBenchObservation) -> Reply:
        conversation = self._conversation
        while True:
            request = conversation.request(obs)
            try:
                reply = self._chat.ask(request.messages, request.max_tokens, conversation.tools)
            except ContextError:
                if not conversation.shrink(obs, request):
                    raise
            else:
                return replace(reply, dropped=request.dropped)


def _from_text(reply: Reply) -> PatchBenchAction:
    action = parse_action(reply.text)
    # With no closing fence to miss, only the endpoint can tell that bare code is unfinished.
    unfenced = (action.patched_code or action.diff) and "```" not in reply.text
    if reply.cut_off and (unfenced or action.no_action):
        return PatchBenchAction(no_action=CUT_OFF)
    return action
