"""An episode with a shell, as TRL wants it: each public method is one of the model's tools."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Literal

from patchbench.environment import PatchBenchEnv
from patchbench.errors import EpisodeError
from patchbench.evaluation.records import Call
from patchbench.evaluation.shell import ShellEpisode
from patchbench.grading.grader import Grader
from patchbench.integrations.trl.environment import OVER
from patchbench.tools import FOR_SHELL


class ShellEnvironment:
    """For `GRPOTrainer(environment_factory=...)`, with `make_dataset(..., shell=True)`.

    TRL shows the model each tool's type hints, and its docstring, which is set below.

    Args:
        grader: Where submissions are graded; by default, on this machine, where commands run.
    """

    def __init__(self, grader: Grader | None = None) -> None:
        self._grader = grader
        self._started: tuple[PatchBenchEnv, ShellEpisode] | None = None
        # A thread of its own keeps the calls of a reply in the order written, and keeps episodes
        # whose commands sleep from filling the pool that asyncio shares.
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="patchbench")

    def reset(self, task_id: str, tasks: str | None = None, **row: Any) -> None:
        """Start the row's task. The row's prompt already shows it, so nothing is added."""
        if self._started:
            self._started[0].close()
        self._started = None  # If the row is refused, the last episode's reward must not stand in.
        env = PatchBenchEnv(tasks or None, grader=self._grader)
        shell = ShellEpisode(env)
        env.reset(task_id=task_id)
        self._started = env, shell

    async def bash(self, command: str) -> str:
        return await self._call("bash", command=command)

    async def str_replace_editor(
        self,
        command: Literal["view", "create", "str_replace", "insert", "undo_edit"],
        path: str,
        file_text: str | None = None,
        old_str: str | None = None,
        new_str: str | None = None,
        insert_line: int | None = None,
        view_range: list[int] | None = None,
    ) -> str:
        texts = {"file_text": file_text, "old_str": old_str, "new_str": new_str}
        lines = {"insert_line": insert_line, "view_range": view_range}
        return await self._call("str_replace_editor", command=command, path=path, **texts, **lines)

    async def apply_patch(self, input: str) -> str:
        return await self._call("apply_patch", input=input)

    async def submit(self) -> str:
        return await self._call("submit")

    def get_reward(self) -> float | None:
        """The final code's score, or None if the grader failed on it.

        Changes that were never graded are submitted first. The episode's folder is then removed.
        """
        env, shell = self._current()
        last, episode = shell.finish(), env.episode
        episode.workspace.close()
        if last and last.obs.info["status"] == "grader_error":
            return None
        return episode.task.standing(episode.verdict).score

    def _current(self) -> tuple[PatchBenchEnv, ShellEpisode]:
        if self._started is None:
            raise EpisodeError("no episode has started; call reset first")
        return self._started

    async def _call(self, tool: str, **arguments: Any) -> str:
        env, shell = self._current()
        given = {name: value for name, value in arguments.items() if value is not None}
        call = Call("", tool, json.dumps(given))

        def play() -> str:
            return OVER if env.state.done else shell.play(call).feedback

        return await asyncio.wrap_future(self._thread.submit(play))


for _tool in FOR_SHELL:
    getattr(ShellEnvironment, _tool.name).__doc__ = _tool.as_docstring()
