"""Resets, steps and batches as every transport runs them, without blocking the event loop."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack, asynccontextmanager
from functools import partial
from typing import Any

from cachetools import LRUCache

from patchbench.environment import PatchBenchEnv
from patchbench.errors import InputError, UnmetNeedError
from patchbench.grading.grader import Grader
from patchbench.limits import EPISODES
from patchbench.models import PatchBenchObservation
from patchbench.patches import grade_edit
from patchbench.rewards import reward_function
from patchbench.service.admission import Admission
from patchbench.service.commands import Departure, waiting, while_wanted
from patchbench.service.episodes import Episodes
from patchbench.service.monitor import Monitor, kind_of
from patchbench.service.slot import EpisodeSlot
from patchbench.service.wire import Batch, Item, Reset, Step, dump, envelope, validate
from patchbench.tasks.index import TaskIndex


class Host:
    def __init__(
        self, tasks: TaskIndex, grader: Grader, reward_mode: str | None, shell: bool
    ) -> None:
        if reward_mode is not None:
            reward_function(reward_mode)
        self.tasks = tasks
        self.grader = grader
        self._reward_mode = reward_mode
        self._shell = shell
        self.episodes = Episodes(self.make_env)
        # MCP's open sessions. One that has an episode is known by that too.
        self.sessions: LRUCache[str, bool] = LRUCache(EPISODES)
        self.admission = Admission()
        self.monitor = Monitor()
        watch = self.monitor.watch
        watch("queue_depth", "Patches waiting for a worker.", lambda: grader.waiting)
        watch("steps_under_way", "Work admitted and unanswered.", lambda: self.admission.under_way)
        watch("open_episodes", "Episodes that have not ended.", lambda: self.episodes.open)
        watch("live_folders", "Episodes that have a folder.", lambda: self.episodes.folders)
        watch("folder_bytes", "Bytes in those folders.", lambda: self.episodes.folder_bytes)

    def make_env(self) -> PatchBenchEnv:
        return PatchBenchEnv(self.tasks, self._reward_mode, grader=self.grader, shell=self._shell)

    def why_no_shell(self) -> str | None:
        return self.make_env().why_no_shell()

    async def reset(self, slot: EpisodeSlot, request: Reset) -> PatchBenchObservation:
        arguments: dict[str, Any] = vars(request) | {"episode_id": slot.id or request.episode_id}
        with self.admission.admit():
            async with slot.turn:
                # In a thread, because a task's first use reads it and may build its packages.
                observation = await self.admission.run(partial(slot.env.reset, **arguments))
                slot.started, slot.has_used_shell, slot.history = True, False, ()
                slot.answers.clear()
                self.episodes.weigh(slot)
                self.episodes.expect_commands(slot)
                return observation

    async def step(self, slot: EpisodeSlot, request: Step, departure: Departure) -> str:
        """The answer as JSON, which for a repeated `request_id` is the first one's."""
        if answer := slot.recall(request.request_id):
            return answer
        async with self.turn(slot, request, departure):
            # A repeat that arrived while the first was running has waited for it here.
            if answer := slot.recall(request.request_id):
                return answer
            observation = await self.play(slot, request)
            answer = dump(envelope(observation))
            # A grader_error spent nothing, and a repeat deserves a real verdict.
            if request.request_id and observation.info["status"] != "grader_error":
                slot.remember(request.request_id, answer)
            return answer

    @asynccontextmanager
    async def turn(
        self, slot: EpisodeSlot, request: Step | None, departure: Departure
    ) -> AsyncIterator[None]:
        """Have the episode to oneself, in order to `play` the request."""
        with ExitStack() as stack:
            stack.enter_context(self.admission.admit())
            if request and request.action.bash is not None:
                stack.enter_context(waiting(slot, request.request_id, departure))
            async with slot.turn:
                try:
                    yield
                finally:
                    if slot.started:
                        self.episodes.weigh(slot)

    async def play(self, slot: EpisodeSlot, request: Step) -> PatchBenchObservation:
        action = request.action
        if not action.give_up:
            self.episodes.make_room()
        began = time.perf_counter()
        with ExitStack() as stack:
            if action.bash is not None and slot.started and not slot.env.episode.end:
                self.episodes.make_room_for_command(slot)
                stack.enter_context(while_wanted(slot, request.request_id, self.admission))
            seen = await self.admission.run(slot.env.step, action, request.timeout_s)
        took = time.perf_counter() - began
        self.monitor.record(
            seen.episode_id, seen.step_number, seen.reward, seen.info, took, kind_of(action)
        )
        return seen

    async def grade(self, batch: Batch, abandoned: Callable[[], bool]) -> list[dict[str, Any]]:
        """Grade a batch as one client of the grader: however big, it takes one client's share."""
        mode = batch.reward_mode or self._reward_mode
        if mode is not None:
            reward_function(mode)
        results: list[dict[str, Any]] = [{}] * len(batch.items)
        todo, client = enumerate(batch.items), object()

        async def work_through() -> None:
            for position, item in todo:
                if abandoned():
                    return
                results[position] = await self.admission.run(self._grade, item, mode, client)

        lanes = min(len(batch.items), self.grader.client_share)
        with self.admission.admit(lanes):
            await asyncio.gather(*(work_through() for _ in range(lanes)))
        return results

    def _grade(self, data: Any, mode: str | None, client: object) -> dict[str, Any]:
        began = time.perf_counter()
        try:
            item = validate(Item, data, "item")
            edit = item.action.as_edit()
            if edit is None:
                raise InputError("item.action: only a patch can be graded without an episode")
            task = self.tasks.load(item.task_id)
            self.grader.prepare(task)
            reward, info, _ = grade_edit(self.grader, task, edit, mode, client)
        except (InputError, UnmetNeedError) as error:
            return {"error": str(error)}
        self.monitor.record(None, 1, reward, info, time.perf_counter() - began, "patch")
        return {"reward": reward, "info": info}
