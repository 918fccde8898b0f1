"""The episodes that the server holds, and which of them make room for new ones."""

import asyncio
import time
import zlib
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from cachetools import FIFOCache

from patchbench.environment import LiveEpisode, PatchBenchEnv
from patchbench.errors import EpisodeError, NotFoundError
from patchbench.limits import EPISODE_BYTES, EPISODES, FINISHED_EPISODES, ID_CHARS, IDLE_SECONDS
from patchbench.models import PatchBenchState
from patchbench.service.problems import BusyError


@dataclass(slots=True, eq=False)
class EpisodeSlot:
    """The place of one episode after another."""

    id: str | None  # None for a WebSocket's own, which nothing else can reach
    env: PatchBenchEnv
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)  # first come, first served
    # By request_id. An episode has only so many steps and free lookups, which bounds this.
    answers: dict[str, bytes] = field(default_factory=dict)
    started: bool = False
    visitors: int = 0
    left_at: float = 0.0
    size: int = 0

    def remember(self, request_id: str, answer: str) -> None:
        self.answers[request_id] = zlib.compress(answer.encode(), 1)

    def recall(self, request_id: str | None) -> str | None:
        packed = self.answers.get(request_id or "")
        return None if packed is None else zlib.decompress(packed).decode()


class Episodes:
    """Only the event loop calls this, so it needs no lock.

    A slot with a visitor is never dropped. Of a finished episode that is not among the latest,
    only its last state is kept, so that a long run's memory stays flat.
    """

    def __init__(
        self, make_env: Callable[[], PatchBenchEnv], clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._make_env = make_env
        self._clock = clock
        self._named: dict[str, EpisodeSlot] = {}
        # Slots with no visitor, the longest unused first.
        self._idle: OrderedDict[EpisodeSlot, None] = OrderedDict()
        self._finished: OrderedDict[EpisodeSlot, None] = OrderedDict()
        self._ended: FIFOCache[str, tuple[str, int]] = FIFOCache(EPISODES)  # task and steps
        self._count = 0
        self._bytes = 0

    @property
    def open(self) -> int:
        return self._count - len(self._finished)

    @contextmanager
    def visit(self, episode_id: str | None, *, create: bool = False) -> Iterator[EpisodeSlot]:
        """Hold an episode's slot; with no id, a new slot that lasts as long as the visit."""
        slot = self._named.get(episode_id or "")
        if slot is None:
            slot = self._add(episode_id) if create else self._find(episode_id or "")
        self._idle.pop(slot, None)
        self._finished.pop(slot, None)
        slot.visitors += 1
        try:
            yield slot
        finally:
            slot.visitors -= 1
            if not slot.visitors:
                self._put_back(slot)

    def _find(self, episode_id: str) -> EpisodeSlot:
        if slot := self._named.get(episode_id):
            return slot
        if episode_id in self._ended:
            raise EpisodeError("the episode is over; reset to start another")
        raise NotFoundError(
            f"no episode {episode_id[:ID_CHARS]!r}: it never started or has expired; reset first"
        )

    def playing(self, episode_id: str) -> LiveEpisode:
        return self._find(episode_id).env.episode

    def state(self, episode_id: str) -> PatchBenchState:
        if episode_id not in self._ended:
            return self._find(episode_id).env.state
        task_id, steps = self._ended[episode_id]
        return PatchBenchState(episode_id=episode_id, step_count=steps, task_id=task_id, done=True)

    def forget(self, episode_id: str) -> None:
        """Drop an episode whose client has said goodbye, unless it is in use."""
        slot = self._named.get(episode_id)
        if slot and not slot.visitors:
            self._idle.pop(slot, None)
            self._finished.pop(slot, None)
            self._drop(slot)

    def weigh(self, slot: EpisodeSlot) -> None:
        """Count the text that a slot holds and its task does not."""
        episode = slot.env.episode
        shared = episode.task.project.reference
        size = sum(len(text) for path, text in episode.sources.items() if text != shared.get(path))
        size += sum(map(len, slot.answers.values()))
        self._bytes += size - slot.size
        slot.size = size

    def make_room(self, slots: int = 0) -> None:
        while self._count + slots > EPISODES or self._bytes > EPISODE_BYTES:
            oldest = next(iter(self._idle), None)
            if self._finished:
                self._retire()
            elif oldest and self._clock() - oldest.left_at >= IDLE_SECONDS:
                del self._idle[oldest]
                self._drop(oldest)
            else:
                raise BusyError(
                    "the server has no room for more episodes; finish some (`give_up` does), "
                    "reuse their ids, or try again shortly"
                )

    def _add(self, episode_id: str | None) -> EpisodeSlot:
        self.make_room(1)
        slot = EpisodeSlot(episode_id, self._make_env())
        self._count += 1
        if episode_id is not None:
            self._named[episode_id] = slot
        return slot

    def _put_back(self, slot: EpisodeSlot) -> None:
        if slot.id is None or not slot.started:
            self._drop(slot)
            return
        self._ended.pop(slot.id, None)
        slot.left_at = self._clock()
        (self._finished if slot.env.episode.end else self._idle)[slot] = None
        if len(self._finished) > FINISHED_EPISODES:
            self._retire()

    def _retire(self) -> None:
        slot, _ = self._finished.popitem(last=False)
        self._drop(slot)
        episode = slot.env.episode
        self._ended[episode.id] = (episode.task.id, episode.steps)

    def _drop(self, slot: EpisodeSlot) -> None:
        self._named.pop(slot.id or "", None)
        self._count -= 1
        self._bytes -= slot.size
