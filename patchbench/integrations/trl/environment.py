"""An episode as TRL wants it: a plain class whose public methods are the model's tools."""

import asyncio
from typing import Any

from patchbench.environment import PatchBenchEnv
from patchbench.errors import EpisodeError
from patchbench.grading.grader import Grader
from patchbench.prompts import render_feedback
from patchbench.prompts.structured import from_call
from patchbench.tools import FOR_TRAINERS

OVER = "The episode is over. Call no more tools."


class RepairEnvironment:
    """For `GRPOTrainer(environment_factory=...)`, with `make_dataset(..., tools=True)`.

    TRL shows the model each tool's type hints, and its docstring, which is set below.

    Args:
        grader: Where patches are graded; by default, on this machine.
    """

    def __init__(self, grader: Grader | None = None) -> None:
        self._grader = grader
        self._env: PatchBenchEnv | None = None
        self._turn = asyncio.Lock()
        self._ungraded = False

    def reset(self, task_id: str, tasks: str | None = None, **row: Any) -> None:
        """Start the row's task. The row's prompt already shows it, so nothing is added."""
        if self._env:
            self._env.close()
        self._env = None  # If the row is refused, the last episode's reward must not stand in.
        env = PatchBenchEnv(tasks or None, grader=self._grader)
        env.reset(task_id=task_id)
        self._env, self._turn, self._ungraded = env, asyncio.Lock(), False

    async def read(self, path: str) -> str:
        return await self._call("read", path=path)

    async def search(self, text: str) -> str:
        return await self._call("search", text=text)

    async def edit(self, edits: list[dict[str, str]]) -> str:
        return await self._call("edit", edits=edits)

    async def write(self, path: str, text: str) -> str:
        return await self._call("write", path=path, text=text)

    def get_reward(self) -> float | None:
        """The final code's score, or None if the grader failed on the last patch."""
        episode = self._current().episode
        return None if self._ungraded else episode.task.standing(episode.verdict).score

    def _current(self) -> PatchBenchEnv:
        if self._env is None:
            raise EpisodeError("no episode has started; call reset first")
        return self._env

    async def _call(self, tool: str, **arguments: Any) -> str:
        env = self._current()
        # TRL starts all the calls of a reply at once, and they must apply in the order written.
        async with self._turn:
            if env.state.done:
                return OVER
            obs = await asyncio.to_thread(env.step, from_call(tool, arguments))
            # Only a patch that ran settles the matter: a refused one leaves the code as it was.
            if obs.info["status"] in ("grader_error", "graded", "timeout", "crashed"):
                self._ungraded = obs.info["status"] == "grader_error"
            return render_feedback(obs)


for _tool in FOR_TRAINERS:
    getattr(RepairEnvironment, _tool.name).__doc__ = _tool.as_docstring()
