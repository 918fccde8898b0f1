"""An environment for mini-swe-agent, which its own agents play as they are.

Importing mini-swe-agent prints a banner and loads its `.env` into this process, so this module
does not: that waits until an environment is made.
"""

import os
import platform
import re
import shlex
from collections.abc import Mapping
from functools import partial
from typing import Any, NoReturn, Self

from pydantic import BaseModel, Field, ValidationError

from patchbench.environment import PatchBenchEnv
from patchbench.errors import InputError, SandboxError
from patchbench.evaluation.shell import Played, ShellEpisode
from patchbench.grading.grader import Grader
from patchbench.integrations.extras import require
from patchbench.models import PatchBenchAction
from patchbench.prompts.commands import command_action

DONE = "COMPLETE_TASK_AND_SUBMIT_FINAL_OUTPUT"
TESTBED = re.compile(r"/testbed(?:/+|$)")


class PatchBenchEnvironmentConfig(BaseModel):
    """Settings of other environments, such as an `image`, are ignored, as theirs ignore ours."""

    task_id: str
    tasks: str | None = None
    cwd: str = ""
    env: dict[str, str | int | float] = Field(default_factory=dict)
    timeout: float | None = Field(None, gt=0)


class PatchBenchEnvironment:
    """One episode. `task` is the text to give the agent, and `info` holds the latest verdict.

    Args:
        tasks: A directory of tasks to offer beside the built-in ones.
        grader: Where the submission is graded; by default, on this machine.
        config: `cwd`, `env` and `timeout`, as in the `environment` of mini-swe-agent's configs.
            A timeout can only lower the task's own.
    """

    def __init__(
        self,
        task_id: str,
        tasks: str | os.PathLike[str] | None = None,
        *,
        grader: Grader | None = None,
        **config: Any,
    ) -> None:
        require("minisweagent", "minisweagent")
        try:
            directory = None if tasks is None else os.fspath(tasks)
            self.config = PatchBenchEnvironmentConfig(task_id=task_id, tasks=directory, **config)
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(f"the setting {first['loc'][0]} is wrong: {first['msg']}") from None
        self._env = PatchBenchEnv(tasks, grader=grader)
        self._shell = ShellEpisode(self._env)
        obs = self._env.reset(task_id=task_id)
        failures = f"The tests fail like this:\n\n{obs.test_output}" if obs.failing_tests else ""
        self.task: str = f"{obs.task_description}\n\n{failures}".strip()
        self.info: dict[str, Any] = obs.info
        self._is_open = True

    def execute(
        self, action: Mapping[str, Any], cwd: str = "", *, timeout: float | None = None
    ) -> dict[str, Any]:
        """Run `action["command"]`.

        Raises:
            Submitted: if its output starts with the agent's word for done. The files are graded.
            LimitsExceeded: if the episode has no command left. The files are graded then too.
            SandboxError: if the host failed, so that no agent is blamed for it.
        """
        from minisweagent.exceptions import LimitsExceeded, Submitted

        if self._env.state.done:
            _leave(LimitsExceeded, "")
        command = str(action.get("command", ""))
        # `apply_patch` is no program here, so a command that only calls it is made an edit.
        edit = command_action(command, shell=True)
        move = edit if edit.diff else PatchBenchAction(bash=self._prelude(cwd) + command)
        run = partial(self._env.step, timeout_s=timeout or self.config.timeout)
        obs = self._noted(self._shell.play(move, run)).obs
        if obs.done:
            _leave(LimitsExceeded, "")
        code = int(obs.info["status"] is not None) if edit.diff else obs.info["exit_code"]
        first, _, rest = obs.test_output.lstrip().partition("\n")
        if first.strip() == DONE and code == 0:
            self._noted(self._shell.play(PatchBenchAction(submit=True)))
            self._env.episode.workspace.close()
            _leave(Submitted, rest)
        return {"output": obs.test_output, "returncode": code, "exception_info": ""}

    def get_template_vars(self, **kwargs: Any) -> dict[str, Any]:
        """Unlike the local environment's, these leave out this process's variables and keys."""
        return {**self.config.model_dump(), **platform.uname()._asdict(), "node": "", **kwargs}

    def serialize(self) -> dict[str, Any]:
        """For the agent's trajectory, which so holds the verdict under `info.patchbench`."""
        config = {
            "environment": self.config.model_dump(mode="json"),
            "environment_type": f"{type(self).__module__}.{type(self).__name__}",
        }
        return {"info": {"config": config, "patchbench": self.info}}

    def cleanup(self) -> None:
        """Submit any changes that the agent stopped without submitting, and remove its folder."""
        try:
            if self._is_open and (last := self._shell.finish()):
                self._noted(last)
        finally:
            self._is_open = False
            self._env.close()

    close = cleanup

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind and not issubclass(kind, Exception):
            self._is_open = False  # After Ctrl-C nobody is waiting for a verdict.
        self.cleanup()

    def _prelude(self, cwd: str) -> str:
        """On the command's own first line, so that bash's messages keep their line numbers."""
        settings = (shlex.quote(f"{name}={value}") for name, value in self.config.env.items())
        prelude = "".join(f"export {setting}; " for setting in settings)
        folder = cwd or self.config.cwd
        # Without namespaces the project is not at /testbed, but a command always starts in it.
        if within := TESTBED.match(folder):
            folder = folder[within.end() :]
        return prelude + (f"cd -- {shlex.quote(folder)} || exit; " if folder else "")

    def _noted(self, played: Played) -> Played:
        if played.obs.info["status"] == "grader_error":
            self.info = played.obs.info
            raise SandboxError(played.obs.test_output)
        if "submit" in played.action:
            self.info = played.obs.info
        return played


def _leave(signal: type[Exception], submission: str) -> NoReturn:
    name = signal.__name__
    extra = {"exit_status": name, "submission": submission}
    raise signal({"role": "exit", "content": submission, "extra": extra})
