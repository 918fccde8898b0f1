"""The environment: it picks a task, and plays one episode after another."""

import copy
import os
import random
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from typing import Any

from openenv.core.env_server.interfaces import Environment
from openenv.core.env_server.types import EnvironmentMetadata

from patchbench import __version__
from patchbench.episode import Answer, LiveEpisode
from patchbench.errors import EpisodeError, InputError, SandboxError
from patchbench.forks import make_forks_safe
from patchbench.grading.grader import Grader, shared_grader
from patchbench.models import PatchBenchAction, PatchBenchObservation, PatchBenchState
from patchbench.rewards import reward_function
from patchbench.tasks.index import TaskIndex, open_index
from patchbench.tasks.task import Task
from patchbench.workspace import Workspace, shell_support

INTERRUPT_SECONDS = 0.05

make_forks_safe()


class PatchBenchEnv(Environment):  # type: ignore[misc]
    """One episode at a time. Cheap to make: the tasks and the grader are shared.

    Args:
        tasks: A directory of tasks to offer beside the built-in ones.
        reward_mode: Overrides each task's own reward; `reset` overrides both.
        shell: False refuses `bash`.
    """

    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(
        self,
        tasks: str | os.PathLike[str] | TaskIndex | None = None,
        reward_mode: str | None = None,
        *,
        grader: Grader | None = None,
        shell: bool = True,
    ) -> None:
        super().__init__()
        if reward_mode is not None:
            reward_function(reward_mode)
        self._tasks = tasks if isinstance(tasks, TaskIndex) else open_index(tasks)
        self._reward_mode = reward_mode
        self._grader = grader
        self._shell = shell
        self._episode: LiveEpisode | None = None
        self._locks: dict[int, threading.Lock] = {}  # by process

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

        Raises:
            UnmetNeedError: if this host lacks something that the task needs.
        """
        return self.start(self._pick(seed, task_id, split, index), episode_id, reward_mode)

    def start(
        self, task: Task, episode_id: str | None = None, reward_mode: str | None = None
    ) -> PatchBenchObservation:
        """As `reset`, on a task that is already loaded."""
        mode = self._reward_mode or task.reward_mode
        rate = reward_function(mode if reward_mode is None else reward_mode)
        (self._grader or shared_grader()).prepare(task)
        episode_id = episode_id or str(uuid.uuid4())
        episode = LiveEpisode(episode_id, task, rate, Workspace(task), task.baseline)
        with self._turn():
            self._replace_episode(episode)
            return episode.observe(Answer(task.baseline.output))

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

        A patch is applied whole or not at all. It costs a step, as `submit` does, unless the
        grader itself failed. `read`, `search`, `bash` and ungraded edits are free at first. The
        episode ends when it is solved, when the steps run out, or on `give_up`; `info["end"]`
        says which. `timeout_s` lowers a command's time limit, and a patch's is part of the task.

        Raises:
            EpisodeError: before the first reset, or after the end.
            InputError: for `bash` where the shell is off.
        """
        if not isinstance(action, PatchBenchAction):
            raise InputError(f"step takes a PatchBenchAction, not {type(action).__name__}")
        with self._turn():
            episode = self.episode
            if episode.end:
                raise EpisodeError(f"the episode is over ({episode.end}); reset to start another")
            if action.bash is not None and (cause := self.why_no_shell()):
                raise InputError(f"bash: the shell is off, because {cause}")
            answer = episode.play(action, self._grader or shared_grader(), timeout_s)
            observation = episode.observe(answer)
            if episode.end:
                episode.workspace.close()
            return observation

    def why_no_shell(self) -> str | None:
        """Why `bash` is refused, or None if it is not."""
        if not self._shell:
            return "it was turned off with --no-shell or shell=False; send a patch instead"
        try:
            return shell_support()
        except SandboxError:
            return None  # A fault that may pass. While it lasts, a command is a `grader_error`.

    def interrupt(self) -> None:
        """From another thread, end the command that is running, if one is."""
        if (episode := self._episode) and episode.pid == os.getpid():
            episode.workspace.interrupt()

    def close(self) -> None:
        """Drop the episode, with its command and its folder. A later `reset` starts another."""
        with self._turn(interrupting=True):
            self._replace_episode(None)

    def _replace_episode(self, episode: LiveEpisode | None) -> None:
        previous, self._episode = self._episode, episode
        if previous:
            previous.workspace.close()

    @contextmanager
    def _turn(self, interrupting: bool = False) -> Iterator[None]:
        # A forked child inherits neither a lock that another thread holds nor its parent's folder.
        pid = os.getpid()
        lock = self._locks.setdefault(pid, threading.Lock())
        while not lock.acquire(timeout=INTERRUPT_SECONDS if interrupting else -1):
            self.interrupt()
        try:
            if self._episode and self._episode.pid != pid:
                self._episode = self._episode.copy()
            yield
        finally:
            lock.release()

    def __getstate__(self) -> dict[str, Any]:
        """A copy or a pickle goes on by itself from the episode's text files."""
        with self._turn():
            return vars(self) | {"_locks": {}, "_episode": self._episode and self._episode.copy()}

    def __deepcopy__(self, memo: dict[int, Any]) -> "PatchBenchEnv":
        return copy.copy(self)  # The tasks never change, and the grader is there to be shared.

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
        progress = episode.progress
        return PatchBenchState(
            episode_id=episode.id,
            step_count=episode.steps,
            task_id=episode.task.id,
            done=episode.end is not None,
            **({"progress": {"done": progress[0], "total": progress[1]}} if progress else {}),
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
