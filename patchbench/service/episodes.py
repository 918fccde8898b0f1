"""The episodes that the server holds, and which of them make room for new ones."""

import time
from collections import OrderedDict
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from cachetools import FIFOCache

from patchbench.environment import PatchBenchEnv
from patchbench.episode import LiveEpisode
from patchbench.errors import EpisodeError, NotFoundError
from patchbench.limits import (
    EPISODE_BYTES,
    EPISODES,
    FINISHED_EPISODES,
    ID_CHARS,
    IDLE_SECONDS,
    LIVE_FOLDER_BYTES,
    LIVE_FOLDERS,
    STANDBY_JAILS,
)
from patchbench.models import PatchBenchState
from patchbench.service.problems import BusyError
from patchbench.service.slot import EpisodeSlot

CLOSING_THREADS = 4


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
        # The bytes in each slot's folder, the longest unused first.
        self._folders: dict[EpisodeSlot, int] = {}
        self._closer = ThreadPoolExecutor(CLOSING_THREADS, "patchbench-close")
        self._writer = ThreadPoolExecutor(1, "patchbench-write")
        self._expected = 0  # new episodes that are likely to use the shell

    def __contains__(self, episode_id: str) -> bool:
        return episode_id in self._named

    @property
    def folders(self) -> int:
        return len(self._folders)

    @property
    def folder_bytes(self) -> int:
        return sum(self._folders.values())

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
        """Drop an episode whose client has said goodbye, once its last visitor has left."""
        if slot := self._named.pop(episode_id, None):
            slot.id = None
            slot.env.interrupt()
            if not slot.visitors:
                self._drop(slot)

    def weigh(self, slot: EpisodeSlot) -> None:
        """Count what a slot holds in memory and on disk."""
        size, workspace = slot.measure(), slot.env.episode.workspace
        self._bytes += size - slot.size
        slot.size = size
        self._folders.pop(slot, None)
        if workspace.on_disk:
            self._folders[slot] = workspace.disk_bytes

    def expect_commands(self, slot: EpisodeSlot) -> None:
        """Of a new episode. For each that has used the shell, a later one gets its folder ahead."""
        has_room = 2 * self.folders < LIVE_FOLDERS and 2 * self.folder_bytes < LIVE_FOLDER_BYTES
        if self._expected and has_room:
            self._expected -= 1
            slot.env.episode.workspace.order_folder(self._writer)
            self._folders[slot] = slot.env.episode.task.project.size

    def make_room_for_command(self, slot: EpisodeSlot) -> None:
        """With the disk at its limit, only a folder within its share still runs commands."""
        is_new = slot not in self._folders
        if not slot.has_used_shell:
            slot.has_used_shell, self._expected = True, min(self._expected + 1, STANDBY_JAILS)
        if not is_new and self._folders[slot] <= LIVE_FOLDER_BYTES // LIVE_FOLDERS:
            return
        while self.folders + is_new > LIVE_FOLDERS or self.folder_bytes > LIVE_FOLDER_BYTES:
            expired = next(filter(self._may_expire, self._folders), None)
            if expired is None:
                raise BusyError(
                    "the server has no room for more of the shell's files; finish some episodes "
                    "(`give_up` does), or try again shortly"
                )
            self._drop(expired)
        self._folders.setdefault(slot, 0)

    def _may_expire(self, slot: EpisodeSlot) -> bool:
        return not slot.visitors and self._clock() - slot.left_at >= IDLE_SECONDS

    def close(self) -> None:
        """Remove every folder, and wait for that. For when the server has stopped answering."""
        self._writer.shutdown(cancel_futures=True)
        for slot in list(self._folders):
            self._remove_folder(slot)
        self._closer.shutdown()

    def _remove_folder(self, slot: EpisodeSlot) -> None:
        if self._folders.pop(slot, None) is not None:
            self._closer.submit(slot.env.close)

    def make_room(self, slots: int = 0) -> None:
        while self._count + slots > EPISODES or self._bytes > EPISODE_BYTES:
            oldest = next(iter(self._idle), None)
            if self._finished:
                self._retire()
            elif oldest and self._may_expire(oldest):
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
        slot = next(iter(self._finished))
        episode = slot.env.episode
        self._ended[episode.id] = (episode.task.id, episode.steps)
        self._drop(slot)

    def _drop(self, slot: EpisodeSlot) -> None:
        self._named.pop(slot.id or "", None)
        self._idle.pop(slot, None)
        self._finished.pop(slot, None)
        self._remove_folder(slot)
        self._count -= 1
        self._bytes -= slot.size
