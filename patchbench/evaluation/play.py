"""The agent loop that `inference.py` and `patchbench eval` share. Nothing here writes a file."""

import math
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from patchbench.client import PatchBenchClient
from patchbench.environment import PatchBenchEnv
from patchbench.errors import PatchBenchError, TaskError
from patchbench.evaluation.agents import Agent, FixedAgent, ModelAgent
from patchbench.evaluation.chat import Chat, EndpointError
from patchbench.evaluation.conversation import Conversation
from patchbench.evaluation.diffs import unified_diff
from patchbench.evaluation.endpoint import Endpoint
from patchbench.evaluation.records import Episode, Fault, Job, PaidReply, Settings, Turn
from patchbench.evaluation.text import one_line
from patchbench.grading.grader import Grader
from patchbench.limits import MODEL_SECONDS
from patchbench.models import PatchBenchAction, PatchBenchObservation
from patchbench.prompts import render, render_feedback


@dataclass(frozen=True)
class Player:
    """All that playing a job takes, the key included."""

    settings: Settings
    endpoint: Endpoint | None = None  # None for the agents that need no model
    tasks: str | None = None
    env_url: str | None = None  # a server to play on, rather than this process
    timeout: float = MODEL_SECONDS
    deadline: float = math.inf  # by `time.time`
    grader: Grader | None = None  # where patches go, if not to this machine's
    refused: set[str] = field(default_factory=set, compare=False)  # as in `Chat`


def play(
    player: Player,
    job: Job,
    on_reply: Callable[[PaidReply], None] = lambda paid: None,
    on_turn: Callable[[Turn], None] = lambda turn: None,
    stop: threading.Event | None = None,
) -> Episode:
    """Play one episode. A failure that is not the model's is returned in `Episode.error`.

    Raises:
        Stopped: if `stop` is set when the model is next needed.
    """
    started = time.monotonic()
    episode = Episode(job.task_id, job.attempt)
    turns: list[Turn] = []
    try:
        with _environment(player) as env:
            first = obs = env.reset(task_id=job.task_id)
            if job.fingerprint and isinstance(env, PatchBenchEnv):
                if env.episode.task.fingerprint != job.fingerprint:
                    raise TaskError("the task has changed since the run began")
            agent = _agent(player, job, env, on_reply, stop or threading.Event())
            episode = replace(episode, system=agent.system, prompt=render(obs))
            while not obs.done and not episode.error:
                action, reply = agent.act(obs)
                before = _sources(env, obs)
                obs = env.step(action)
                turn = Turn(
                    reply,
                    action.model_dump(exclude_defaults=True),
                    obs.step_number,
                    obs.done,
                    obs.info["status"],
                    obs.reward,
                    obs.info["score"],
                    obs.test_output,
                    render_feedback(obs),
                    unified_diff(before, _sources(env, obs)),
                )
                turns.append(turn)
                on_turn(turn)
                episode = _advanced(episode, first, obs)
    except EndpointError as error:
        episode = replace(episode, error=Fault("endpoint", str(error)))
    except (PatchBenchError, ConnectionError, TimeoutError) as error:
        episode = replace(episode, error=Fault("environment", one_line(str(error) or repr(error))))
    replies = [turn.reply for turn in turns if turn.reply]
    return replace(
        episode,
        turns=tuple(turns),
        prompt_tokens=_total([reply.prompt_tokens for reply in replies]),
        completion_tokens=_total([reply.completion_tokens for reply in replies]),
        seconds=round(time.monotonic() - started, 3),
    )


def _advanced(
    episode: Episode, first: PatchBenchObservation, obs: PatchBenchObservation
) -> Episode:
    info = obs.info
    visible_only = not info["tests_failing"] and not info["all_tests_pass"]
    broke = info["status"] == "grader_error"
    return replace(
        episode,
        solved=info["all_tests_pass"],
        score=info["score"],
        steps=obs.step_number,
        end=info["end"],
        visible_only=visible_only if first.info["tests_failing"] else None,
        error=Fault("grader_error", one_line(obs.test_output)) if broke else None,
    )


class RemoteEnv:
    """A server, behind the two methods of `PatchBenchEnv` that the loop uses."""

    def __init__(self, client: PatchBenchClient) -> None:
        self._client = client

    def reset(self, **arguments: Any) -> PatchBenchObservation:
        obs: PatchBenchObservation = self._client.reset(**arguments).observation
        return obs

    def step(self, action: PatchBenchAction) -> PatchBenchObservation:
        obs: PatchBenchObservation = self._client.step(action).observation
        return obs


@contextmanager
def _environment(player: Player) -> Iterator[PatchBenchEnv | RemoteEnv]:
    if player.env_url is None:
        yield PatchBenchEnv(player.tasks, grader=player.grader)
        return
    client = PatchBenchClient(player.env_url)
    try:
        with client:
            yield RemoteEnv(client)
    finally:
        client.close()  # A connection that failed has left its thread running.


def _agent(
    player: Player,
    job: Job,
    env: PatchBenchEnv | RemoteEnv,
    on_reply: Callable[[PaidReply], None],
    stop: threading.Event,
) -> Agent:
    if player.endpoint is None:
        assert isinstance(env, PatchBenchEnv), "a server never reveals the reference"
        return FixedAgent(player.settings.agent, env.episode.task)
    return ModelAgent(
        Chat(
            player.endpoint, player.settings, player.timeout, player.deadline, stop, player.refused
        ),
        Conversation(player.settings),
        job.paid,
        lambda number, reply: on_reply(PaidReply(job.task_id, job.attempt, number, reply)),
    )


def _sources(env: PatchBenchEnv | RemoteEnv, obs: PatchBenchObservation) -> Mapping[str, str]:
    if isinstance(env, PatchBenchEnv):
        return env.episode.sources
    return {obs.path: obs.buggy_code} if obs.path else {}


def _total(counts: list[int | None]) -> int | None:
    return None if not counts or None in counts else sum(filter(None, counts))
