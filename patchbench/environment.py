"""The rules of an episode."""

import os
import random
import threading
import uuid
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from openenv.core.env_server.interfaces import Environment
from openenv.core.env_server.types import EnvironmentMetadata

from patchbench import __version__, lookup
from patchbench.edits import Edit
from patchbench.errors import EpisodeError, InputError
from patchbench.grading.feedback import failing_tests
from patchbench.grading.grader import Grader, shared_grader
from patchbench.limits import FREE_LOOKUPS
from patchbench.models import PatchBenchAction, PatchBenchObservation, PatchBenchState
from patchbench.patches import describe, try_edit
from patchbench.rewards import Reward, RewardFunction, reward_function
from patchbench.tasks.index import TaskIndex, open_index
from patchbench.tasks.task import Task
from patchbench.verdict import Status, Verdict

NOTHING = Reward()


@dataclass(slots=True)
class LiveEpisode:
    id: str
    task: Task
    rate: RewardFunction
    sources: Mapping[str, str]
    verdict: Verdict  # on `sources`
    steps: int = 0
    lookups: int = 0
    earned: float = 0.0
    gave_up: bool = False

    @property
    def end(self) -> str | None:
        if self.verdict.solved:
            return "solved"
        if self.gave_up:
            return "gave_up"
        return "out_of_steps" if self.steps >= self.task.max_steps else None


class PatchBenchEnv(Environment):  # type: ignore[misc]
    """One episode at a time. Cheap to make: the tasks and the grader are shared.

    Args:
        tasks: A directory of tasks to offer beside the built-in ones.
        reward_mode: Overrides each task's own reward; `reset` overrides both.
    """

    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(
        self,
        tasks: str | os.PathLike[str] | TaskIndex | None = None,
        reward_mode: str | None = None,
        *,
        grader: Grader | None = None,
    ) -> None:
        super().__init__()
        if reward_mode is not None:
            reward_function(reward_mode)
        self._tasks = tasks if isinstance(tasks, TaskIndex) else open_index(tasks)
        self._reward_mode = reward_mode
        self._grader = grader
        self._episode: LiveEpisode | None = None
        self._turn = threading.Lock()

    def reset(
        self,
        seed: int | None = None,
        episode_id: str | None = None,
        *,
        task_id: str | None = None,
        split: str | None = None,
        index: int | None = None,
        reward_mode: str | None = None,
    ) -> PatchBenchObservation:
        """Start an episode on `task_id`, on task `index` of `split`, or on one picked by `seed`.

        The split is `core` unless named, and without a seed the pick is random. A reset that is
        refused leaves the current episode as it was.
        """
        task = self._pick(seed, task_id, split, index)
        mode = self._reward_mode or task.reward_mode
        rate = reward_function(mode if reward_mode is None else reward_mode)
        episode = LiveEpisode(
            episode_id or str(uuid.uuid4()), task, rate, task.sources, task.baseline
        )
        with self._turn:
            self._episode = episode
            return _observe(episode, task.baseline.output)

    def _pick(
        self, seed: int | None, task_id: str | None, split: str | None, index: int | None
    ) -> Task:
        for name, number in (("seed", seed), ("index", index)):
            if number is not None and (
                isinstance(number, bool) or not hasattr(number, "__index__")
            ):
                raise InputError(f"{name} must be a whole number, not {number!r}")
        if task_id is not None:
            if split is not None:
                self._tasks.entries(split)  # A misspelt split is an error even when unused.
            return self._tasks.load(task_id)
        split = "core" if split is None else split
        if index is None:
            size = len(self._tasks.entries(split))
            index = random.SystemRandom().randrange(size) if seed is None else seed % size
        return self._tasks.load(self._tasks.entry_at(split, index).id)

    def step(
        self, action: PatchBenchAction, timeout_s: float | None = None
    ) -> PatchBenchObservation:
        """Play one action.

        A patch is applied whole or not at all, and costs a step unless the grader itself failed.
        `read` and `search` are free at first. The episode ends when it is solved, when the steps
        run out, or on `give_up`; `info["end"]` says which. `timeout_s` belongs to OpenEnv's
        interface and is ignored: the time limits are part of the task.

        Raises:
            EpisodeError: before the first reset, or after the end.
        """
        if not isinstance(action, PatchBenchAction):
            raise InputError(f"step takes a PatchBenchAction, not {type(action).__name__}")
        with self._turn:
            episode = self.episode
            if episode.end:
                raise EpisodeError(f"the episode is over ({episode.end}); reset to start another")
            if edit := action.as_edit():
                return self._submit(episode, edit)
            if action.give_up:
                episode.steps += 1
                episode.gave_up = True
                return _observe(episode, episode.verdict.output)
            return _look(episode, action)

    def _submit(self, episode: LiveEpisode, edit: Edit) -> PatchBenchObservation:
        grader = self._grader or shared_grader()
        sources, verdict = try_edit(grader, episode.task, episode.sources, edit)
        reward = NOTHING
        if verdict.status != "grader_error":
            episode.steps += 1
        if verdict.accepted:
            reward = episode.rate(episode.task.standing(verdict), episode.earned)
            episode.sources, episode.verdict = sources, verdict
            episode.earned += reward.value
        return _observe(episode, verdict.output, verdict.status, reward)

    @property
    def episode(self) -> LiveEpisode:
        """The episode under way, for PatchBench's own front ends. It holds the reference."""
        if self._episode is None:
            raise EpisodeError("no episode has started; call reset first")
        return self._episode

    @property
    def state(self) -> PatchBenchState:
        episode = self._episode
        if episode is None:
            return PatchBenchState()
        return PatchBenchState(
            episode_id=episode.id,
            step_count=episode.steps,
            task_id=episode.task.id,
            done=episode.end is not None,
        )

    def get_metadata(self) -> EnvironmentMetadata:
        description = "Repair broken Python; the reward comes from really running pytest."
        return EnvironmentMetadata(name="patchbench", description=description, version=__version__)

    def list_splits(self) -> list[str]:
        return list(self._tasks.splits())

    def list_tasks(self, split: str) -> list[dict[str, Any]]:
        return self.get_task_range(split)

    def num_tasks(self, split: str) -> int:
        return len(self._tasks.entries(split))

    def get_task(self, split: str, index: int) -> dict[str, Any]:
        return asdict(self._tasks.entry_at(split, index))

    def get_task_range(
        self, split: str, start: int | None = None, stop: int | None = None
    ) -> list[dict[str, Any]]:
        return [asdict(entry) for entry in self._tasks.entries(split)[start:stop]]


def _look(episode: LiveEpisode, action: PatchBenchAction) -> PatchBenchObservation:
    episode.lookups += 1
    if episode.lookups > FREE_LOOKUPS:
        episode.steps += 1
    files = {**episode.task.project.readable, **episode.sources}
    if action.read is not None:
        return _observe(episode, lookup.read(files, action.read))
    return _observe(episode, lookup.search(files, action.search or ""))


def _observe(
    episode: LiveEpisode, output: str, status: Status | None = None, reward: Reward = NOTHING
) -> PatchBenchObservation:
    task, end = episode.task, episode.end
    return PatchBenchObservation(
        task_id=task.id,
        episode_id=episode.id,
        task_description=task.description,
        description=task.description,
        buggy_code=episode.sources[task.path] if task.path else "",
        path=task.path,
        paths=sorted({*episode.sources, *task.project.readable}),
        failing_tests=failing_tests(episode.verdict.failing),
        test_output=output,
        step_number=episode.steps,
        steps_taken=episode.steps,
        max_steps=task.max_steps,
        reward=reward.value,
        last_reward=reward.value,
        done=end is not None,
        info=describe(task, episode.verdict, status, reward, end),
    )
