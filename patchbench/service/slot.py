"""What the server keeps beside an environment: its turns, and its answers by `request_id`."""

import asyncio
import zlib
from dataclasses import dataclass, field

from patchbench.environment import PatchBenchEnv
from patchbench.errors import EpisodeError
from patchbench.limits import ANSWER_BYTES
from patchbench.prompts.editor import History


@dataclass(slots=True, eq=False)
class EpisodeSlot:
    """The place of one episode after another."""

    id: str | None  # None for a WebSocket's own, which nothing else can reach
    env: PatchBenchEnv
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)  # first come, first served
    # An old answer is emptied but its id stays, so that a late repeat is never played twice. An
    # episode has only so many steps and free actions, which bounds the ids.
    answers: dict[str, bytes] = field(default_factory=dict)
    # For each client that waits for a command: a future that ends when it leaves, and its id.
    waiters: dict[asyncio.Future[None], str | None] = field(default_factory=dict)
    history: History = ()  # for MCP's `undo_edit`
    started: bool = False
    has_used_shell: bool = False  # in its present episode
    visitors: int = 0
    left_at: float = 0.0
    size: int = 0

    def remember(self, request_id: str, answer: str) -> None:
        packed = zlib.compress(answer.encode(), 1)
        excess = sum(map(len, self.answers.values())) + len(packed) - ANSWER_BYTES
        for older in self.answers:
            if excess <= 0:
                break
            excess -= len(self.answers[older])
            self.answers[older] = b""
        self.answers[request_id] = packed

    def recall(self, request_id: str | None) -> str | None:
        packed = self.answers.get(request_id or "")
        if packed == b"":
            raise EpisodeError(
                "request_id: that step was played, and its answer is too old to have been kept; "
                "give each new step a new id"
            )
        return None if packed is None else zlib.decompress(packed).decode()

    def measure(self) -> int:
        """The text that the slot holds and its task does not."""
        texts = [*self.answers.values(), *(text or "" for _, text in self.history)]
        episode = self.env.episode
        if episode.ungraded:
            texts += [text or "" for text in episode.graded.values()]
        return episode.workspace.size + sum(map(len, texts))
