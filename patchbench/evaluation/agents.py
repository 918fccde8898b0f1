"""Who chooses the actions: a model, a file of predictions, or the ceiling and the floor."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Protocol

from patchbench.evaluation.chat import Chat, ContextError
from patchbench.evaluation.conversation import Conversation
from patchbench.evaluation.records import Call, Reply
from patchbench.evaluation.shell import Move
from patchbench.models import PatchBenchAction, PatchBenchObservation
from patchbench.prompts import parse_action, render
from patchbench.prompts.call_syntax import Call as WrittenCall
from patchbench.prompts.calls import action_of
from patchbench.prompts.structured import from_call
from patchbench.tasks.task import Task
from patchbench.tools import EDIT, WRITE

CUT_OFF = "The reply was cut off at its length limit. Say less, or send a smaller edit."
EMPTY = "The prediction is empty."
NO_CALL = "Your reply called no tool, so nothing was done. Call one, or `submit` if you are done."


class Agent(Protocol):
    system: str
    prompt: str

    def act(self, obs: PatchBenchObservation) -> tuple[Move | None, Reply | None]:
        """The next move, if it has one, with the reply that it came from if that is a new one."""

    def hear(self, feedback: str) -> None:
        """Take in what came of the last move."""


class FixedAgent:
    """At every step, `reference` sends the solution, and `noop` the broken files as they are."""

    system = ""

    def __init__(self, name: str, task: Task, first: PatchBenchObservation) -> None:
        self.prompt = render(first)
        broken = {path: text for path, text in task.bug.items() if text is not None}
        files = dict(task.solution) if name == "reference" else broken
        self._action = PatchBenchAction(files=files) if files else PatchBenchAction(submit=True)

    def act(self, obs: PatchBenchObservation) -> tuple[PatchBenchAction, None]:
        return self._action, None

    def hear(self, feedback: str) -> None:
        pass


class PredictionAgent:
    """Sends one diff, however many steps the task allows."""

    system = ""

    def __init__(self, diff: str, first: PatchBenchObservation) -> None:
        self.prompt = render(first)
        self._moves = [PatchBenchAction(diff=diff) if diff else PatchBenchAction(no_action=EMPTY)]

    def act(self, obs: PatchBenchObservation) -> tuple[PatchBenchAction | None, None]:
        return self._moves.pop() if self._moves else None, None

    def hear(self, feedback: str) -> None:
        pass


class ModelAgent:
    """Plays the replies in `paid` again, then asks the model and reports each new reply at once."""

    def __init__(
        self,
        chat: Chat,
        conversation: Conversation,
        paid: Sequence[Reply],
        on_reply: Callable[[int, Reply], None],
    ) -> None:
        self.system, self.prompt = conversation.system, conversation.prompt
        self._chat = chat
        self._conversation = conversation
        self._shell = conversation.shell
        self._paid = paid
        self._on_reply = on_reply
        self._replies = 0
        self._calls: deque[Call] = deque()  # of the last reply, that are still to be answered

    def act(self, obs: PatchBenchObservation) -> tuple[Move, Reply | None]:
        if self._calls:
            return self._next_call(obs), None
        if self._replies < len(self._paid):
            reply = self._paid[self._replies]
        else:
            reply = self._ask(obs)
            self._on_reply(self._replies, reply)
        self._replies += 1
        self._conversation.add_reply(obs, reply)
        self._calls.extend(reply.calls)
        return self._next_call(obs) if reply.calls else self._from_text(reply), reply

    def hear(self, feedback: str) -> None:
        self._conversation.add_result(feedback, self._calls.popleft().id if self._calls else None)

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
                return replace(reply, dropped=request.dropped, shortened=request.shortened)

    def _next_call(self, obs: PatchBenchObservation) -> Move:
        call = self._calls[0]
        if self._shell:
            return call
        patches = [each for each in self._calls if each.name in (EDIT.name, WRITE.name)]
        if obs.max_steps - obs.step_number == 1 and len(patches) > 1 and call is patches[0]:
            # The episode ends with this step, so the later patches would never be tried.
            written = [WrittenCall(each.name, each.arguments) for each in patches]
            if not (together := action_of(written, shell=False)).no_action:
                return together
        return from_call(call.name, call.arguments)

    def _from_text(self, reply: Reply) -> PatchBenchAction:
        action = parse_action(reply.text, shell=self._shell)
        if action.no_action and self._shell and self._conversation.tools:
            action = PatchBenchAction(no_action=NO_CALL)
        # With no closing fence to miss, only the endpoint can tell that bare code is unfinished.
        unfenced = (action.patched_code or action.diff) and "```" not in reply.text
        reason = CUT_OFF if reply.cut_off and (unfenced or action.no_action) else action.no_action
        # An agent with a shell takes many turns for each step, so one that is wasted costs none.
        return PatchBenchAction(no_action=reason, grade=not self._shell) if reason else action
