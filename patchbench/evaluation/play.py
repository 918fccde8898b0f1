"""The agent loop that `inference.py` and `patchbench eval` share. Nothing here writes a file."""

import math
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace

from patchbench.errors import InputError, PatchBenchError, TaskError
from patchbench.evaluation.agents import Agent, FixedAgent, ModelAgent, PredictionAgent
from patchbench.evaluation.chat import Chat, EndpointError
from patchbench.evaluation.conversation import Conversation
from patchbench.evaluation.endpoint import Endpoint
from patchbench.evaluation.hosted import HostedEpisode, LocalEpisode, Outcome, ServerEpisode
from patchbench.evaluation.records import (
    PREDICTIONS,
    Episode,
    Fault,
    Job,
    PaidReply,
    Settings,
    ToldTurn,
    Turn,
)
from patchbench.evaluation.text import one_line
from patchbench.grading.grader import Grader
from patchbench.limits import EMPTY_REPLIES_IN_A_ROW, IDLE_TURNS, MODEL_SECONDS
from patchbench.models import PatchBenchObservation
from patchbench.tasks.index import load_task
from patchbench.tasks.task import Task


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
    shell_host: Callable[[Task], HostedEpisode] | None = None  # likewise for whole shell episodes
    predictions: Mapping[str, str] = field(default_factory=dict)  # diffs, by task id
    refused: set[str] = field(default_factory=set, compare=False)  # as in `Chat`


def play(
    player: Player,
    job: Job,
    on_reply: Callable[[PaidReply], None] = lambda paid: None,
    on_turn: Callable[[Turn], None] = lambda turn: None,
    stop: threading.Event | None = None,
    on_told: Callable[[ToldTurn], None] = lambda told: None,
) -> Episode:
    """Play one episode. A failure that is not the model's is returned in `Episode.error`.

    `on_reply` and `on_told` are given what a later `Job` needs to take the episode up again.

    Raises:
        Stopped: if `stop` is set when the model is next needed.
    """
    started = time.monotonic()
    episode = Episode(job.task_id, job.attempt)
    try:
        task = None if player.env_url else _load(player, job)
        with closing(_hosted(player, job, task)) as hosted:
            agent = _agent(player, job, task, hosted.first, on_reply, stop or threading.Event())
            episode = replace(episode, system=agent.system, prompt=agent.prompt)
            for turn, obs in _turns(job, agent, hosted, player.settings.shell, on_told):
                on_turn(turn)
                episode = _advanced(episode, turn, hosted.first, obs)
            episode = replace(episode, diff=hosted.diff())
    except EndpointError as error:
        episode = replace(episode, error=Fault("endpoint", str(error)))
    except (PatchBenchError, ConnectionError, TimeoutError) as error:
        message = one_line(str(error) or repr(error), 500)
        episode = replace(episode, error=Fault("environment", message))
    replies = [turn.reply for turn in episode.turns if turn.reply]
    return replace(
        episode,
        end=episode.end or (None if episode.error else "stopped"),
        prompt_tokens=_total([reply.prompt_tokens for reply in replies]),
        completion_tokens=_total([reply.completion_tokens for reply in replies]),
        seconds=round(time.monotonic() - started, 3),
    )


def _turns(
    job: Job, agent: Agent, hosted: HostedEpisode, shell: bool, on_told: Callable[[ToldTurn], None]
) -> Iterator[tuple[Turn, PatchBenchObservation]]:
    obs = hosted.first
    turns: list[Turn] = []
    while not obs.done and not (shell and _has_stopped(turns)):
        move, reply = agent.act(obs)
        if move is None:
            break
        told = job.told[len(turns)] if len(turns) < len(job.told) else None
        outcome = hosted.play(move, told.files if told else None)
        obs, turn = outcome.played.obs, _turn(outcome)
        if turn.status == "grader_error":
            yield replace(turn, reply=reply), obs
            return
        if told:
            turn = told.turn
        elif shell:
            on_told(ToldTurn(job.task_id, job.attempt, len(turns), turn, outcome.files))
        turns.append(turn)
        agent.hear(turn.feedback)
        yield replace(turn, reply=reply), obs
    if last := hosted.finish():
        yield _turn(last), last.played.obs


def _has_stopped(turns: Sequence[Turn]) -> bool:
    """Whether the agent does nothing any more. Such turns cost no step, so nothing else ends it."""
    empty = sum("no_action" in turn.action for turn in turns[-EMPTY_REPLIES_IN_A_ROW:])
    return empty == EMPTY_REPLIES_IN_A_ROW or sum(turn.idle for turn in turns) >= IDLE_TURNS


def _turn(outcome: Outcome) -> Turn:
    played, obs = outcome.played, outcome.played.obs
    return Turn(
        None,
        played.action,
        obs.step_number,
        obs.done,
        obs.info["status"],
        obs.reward,
        obs.info["score"],
        obs.test_output,
        played.feedback,
        outcome.diff,
        obs.info.get("exit_code"),
        played.idle,
        played.automatic,
    )


def _advanced(
    episode: Episode, turn: Turn, first: PatchBenchObservation, obs: PatchBenchObservation
) -> Episode:
    info = obs.info
    visible_only = not info["tests_failing"] and not info["all_tests_pass"]
    broke = info["status"] == "grader_error"
    return replace(
        episode,
        turns=(*episode.turns, turn),
        solved=info["all_tests_pass"],
        score=info["score"],
        steps=obs.step_number,
        end=info["end"],
        visible_only=visible_only if first.info["tests_failing"] else None,
        error=Fault("grader_error", one_line(obs.test_output)) if broke else None,
    )


def _load(player: Player, job: Job) -> Task:
    task = load_task(job.task_id, player.tasks)
    if job.fingerprint not in (None, task.fingerprint):
        raise TaskError(
            f"the task {task.id} has changed since the run began; put it back and resume, or "
            "start a run with another --out"
        )
    return task


def _hosted(player: Player, job: Job, task: Task | None) -> HostedEpisode:
    shell = player.settings.shell
    if task is None:
        if shell or not player.endpoint:
            raise InputError("only a model without the shell plays on a server; leave env_url out")
        return ServerEpisode(str(player.env_url), job.task_id)
    if shell and player.shell_host:
        return player.shell_host(task)
    return LocalEpisode(task, shell, player.grader)


def _agent(
    player: Player,
    job: Job,
    task: Task | None,
    first: PatchBenchObservation,
    on_reply: Callable[[PaidReply], None],
    stop: threading.Event,
) -> Agent:
    settings = player.settings
    if settings.agent == PREDICTIONS:
        return PredictionAgent(player.predictions[job.task_id], first)
    if player.endpoint is None:
        assert task, "a server never reveals the reference"
        return FixedAgent(settings.agent, task, first)
    return ModelAgent(
        Chat(player.endpoint, settings, player.timeout, player.deadline, stop, player.refused),
        Conversation(settings, first),
        job.paid,
        lambda number, reply: on_reply(PaidReply(job.task_id, job.attempt, number, reply)),
    )


def _total(counts: list[int | None]) -> int | None:
    return None if not counts or None in counts else sum(filter(None, counts))
