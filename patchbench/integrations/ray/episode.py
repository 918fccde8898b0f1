"""The driver's end of a shell episode that lives on one node."""

import uuid
from contextlib import suppress
from typing import Any, cast

import ray

from patchbench.errors import PatchBenchError, SandboxError
from patchbench.evaluation.hosted import Outcome
from patchbench.evaluation.shell import Move
from patchbench.integrations.ray.grader import RayGrader
from patchbench.limits import RAY_RETRIES
from patchbench.models import PatchBenchAction, PatchBenchObservation
from patchbench.tasks.task import Task
from patchbench.text import one_line
from patchbench.workspace.snapshots import Snapshot


class RayEpisode:
    """A `HostedEpisode`. If its node dies it moves to another, as a resumed run would."""

    def __init__(self, grader: RayGrader, task: Task) -> None:
        self._grader, self._task, self._name = grader, task, uuid.uuid4().hex
        self._moves: list[tuple[Move, Snapshot | None]] = []
        self.first = self._start()

    def play(self, move: Move, files: Snapshot | None = None) -> Outcome:
        outcome: Outcome = self._ask("play", move, files)
        self._moves.append((move, outcome.files))
        return outcome

    def finish(self) -> Outcome | None:
        outcome: Outcome | None = self._ask("finish")
        if outcome:
            self._moves.append((PatchBenchAction(submit=True), None))
        return outcome

    def diff(self) -> str:
        return str(self._ask("diff"))

    def close(self) -> None:
        with suppress(ray.exceptions.RayActorError, SandboxError):
            self._call("close")

    def _start(self) -> PatchBenchObservation:
        shipped = self._grader.ship(self._task)
        self._node, first = self._grader.ask_a_node("start_episode", self._name, shipped)
        return cast(PatchBenchObservation, first)

    def _ask(self, method: str, *arguments: Any) -> Any:
        for retry in range(RAY_RETRIES + 1):
            with suppress(ray.exceptions.RayActorError):
                if retry:
                    self._name = uuid.uuid4().hex
                    self._start()
                    self._catch_up()
                return self._call(method, *arguments)
        raise SandboxError(f"the episode's Ray node was lost {RAY_RETRIES + 1} times; resume later")

    def _catch_up(self) -> None:
        for move, files in self._moves:
            obs = self._call("play", move, files).played.obs
            if obs.info["status"] == "grader_error":
                raise SandboxError(obs.test_output)

    def _call(self, method: str, *arguments: Any) -> Any:
        if not self._grader.connected:  # Any call to Ray would start a cluster of its own.
            raise SandboxError("the connection to Ray was closed")
        try:
            return ray.get(self._node.ask_episode.remote(self._name, method, *arguments))
        except ray.exceptions.RayTaskError as error:
            if isinstance(error.cause, PatchBenchError):
                raise error.cause from None
            raise SandboxError(f"a Ray node failed: {one_line(repr(error.cause))}") from None
