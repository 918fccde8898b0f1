"""Resets, steps and batches as every transport runs them, without blocking the event loop."""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from typing import Any

from patchbench.environment import PatchBenchEnv
from patchbench.errors import InputError
from patchbench.grading.grader import Grader
from patchbench.models import PatchBenchAction, PatchBenchObservation
from patchbench.patches import grade_edit
from patchbench.rewards import reward_function
from patchbench.service.admission import Admission
from patchbench.service.episodes import Episodes, EpisodeSlot
from patchbench.service.monitor import Monitor
from patchbench.service.wire import Batch, Item, Reset, Step, dump, envelope, validate
from patchbench.tasks.index import TaskIndex


class Host:
    def __init__(self, tasks: TaskIndex, grader: Grader, reward_mode: str | None) -> None:
        if reward_mode is not None:
            reward_function(reward_mode)
        self.tasks = tasks
        self.grader = grader
        self._reward_mode = reward_mode
        self.episodes = Episodes(self.make_env)
        self.admission = Admission()
        self.monitor = Monitor()
        watch = self.monitor.watch
        watch("queue_depth", "Patches waiting for a worker.", lambda: grader.waiting)
        watch("steps_under_way", "Work admitted and unanswered.", lambda: self.admission.under_way)
        watch("open_episodes", "Episodes that have not ended.", lambda: self.episodes.open)

    def make_env(self) -> PatchBenchEnv:
        return PatchBenchEnv(self.tasks, self._reward_mode, grader=self.grader)

    async def reset(self, slot: EpisodeSlot, request: Reset) -> PatchBenchObservation:
        arguments: dict[str, Any] = vars(request) | {"episode_id": slot.id or request.episode_id}
        with self.admission.admit():
            async with slot.turn:
                # In a thread, because a task's first use reads it from disk.
                observation = await self.admission.run(partial(slot.env.reset, **arguments))
                slot.started = True
                slot.answers.clear()
                self.episodes.weigh(slot)
                return observation

    async def step(self, slot: EpisodeSlot, request: Step) -> str:
        """The answer as JSON, which for a repeated `request_id` is the first one's."""
        if answer := slot.recall(request.request_id):
            return answer
        with self.admission.admit():
            async with slot.turn:
                # A repeat that arrived while the first was running has waited for it here.
                if answer := slot.recall(request.request_id):
                    return answer
                observation = await self._play(slot, request.action)
                answer = dump(envelope(observation))
                # A grader_error spent nothing, and a repeat deserves a real verdict.
                if request.request_id and observation.info["status"] != "grader_error":
                    slot.remember(request.request_id, answer)
                self.episodes.weigh(slot)
                return answer

    async def _play(self, slot: EpisodeSlot, action: PatchBenchAction) -> PatchBenchObservation:
        if not action.give_up:
            self.episodes.make_room()
        began = time.perf_counter()
        seen = await self.admission.run(slot.env.step, action)
        took = time.perf_counter() - began
        self.monitor.record(seen.episode_id, seen.step_number, seen.reward, seen.info, took)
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
            reward, info, _ = grade_edit(self.grader, task, edit, mode, client)
        except InputError as error:
            return {"error": str(error)}
        self.monitor.record(None, 1, reward, info, time.perf_counter() - began)
        return {"reward": reward, "info": info}
