"""The baseline agent: one episode on each core task, with the OpenAI client at temperature 0.

    API_BASE_URL  the model's endpoint (default: https://router.huggingface.co/v1)
    MODEL_NAME    the model (default: Qwen/Qwen2.5-72B-Instruct)
    HF_TOKEN      the key for Hugging Face
    API_KEY       the key for any other endpoint; else OPENAI_API_KEY, else HF_TOKEN
    ENV_URL       a PatchBench server to play on (default: play in this process)

Standard output carries only [START], [STEP] and [END] lines.
"""

import argparse
import os
import sys
import time
from contextlib import suppress
from statistics import fmean

from patchbench.errors import InputError, PatchBenchError
from patchbench.evaluation.endpoint import find_endpoint, model_name
from patchbench.evaluation.records import AGENTS, Episode, Job, Settings, Turn
from patchbench.evaluation.terminal import NO_TEMPERATURE
from patchbench.evaluation.text import one_line, table
from patchbench.tasks.index import open_index

# Nine tasks share 18 minutes, which leaves time to grade the last reply within 20.
SECONDS_A_TASK = 120
CORE_TASKS = 9
REQUEST_SECONDS = 180


class Log:
    """The lines of one episode. A free `read` or `search` is no step, and has none."""

    def __init__(self, task_id: str, name: str) -> None:
        self.rewards: list[float] = []
        self._say(f"[START] task={one_line(task_id)} env=patchbench model={one_line(name)}")

    def step(self, turn: Turn) -> None:
        if turn.step == len(self.rewards):
            return
        self.rewards.append(turn.reward)
        action = next(kind for kind in turn.action if kind != "path")
        refused = turn.status in ("bad_edit", "invalid_python")
        self._say(
            f"[STEP] step={turn.step} action={action} reward={turn.reward:.2f} "
            f"done={str(turn.done).lower()} error={one_line(turn.output) if refused else 'null'}"
        )

    def end(self, solved: bool) -> None:
        rewards = ",".join(f"{reward:.2f}" for reward in self.rewards)
        self._say(
            f"[END] success={str(solved).lower()} steps={len(self.rewards)} "
            f"score={self.mean_reward:.3f} rewards={rewards}"
        )

    @property
    def mean_reward(self) -> float:
        return fmean(self.rewards or [0])

    def _say(self, line: str) -> None:
        print(line.encode("ascii", "backslashreplace").decode(), flush=True)


def local_tasks(ids: list[str] | None, split: str | None) -> list[str]:
    index = open_index()
    if ids:
        return [index.load(task).id for task in ids]
    return [entry.id for entry in index.entries(split or "core")]


def remote_tasks(ids: list[str] | None, split: str | None, env_url: str) -> list[str]:
    """A server may have tasks that this checkout lacks, so it is the one to ask."""
    from patchbench import PatchBenchClient

    with PatchBenchClient(env_url) as client:
        if ids:
            return [client.reset(task_id=task).observation.task_id for task in ids]
        found = [client.reset(split=split, index=0).observation.task_id]
        with suppress(InputError):
            while True:
                found.append(client.reset(split=split, index=len(found)).observation.task_id)
        return found


def results(played: list[tuple[Episode, float]]) -> str:
    rows = [("Task", "Result", "Steps", "Mean step reward", "Final score")]
    for episode, reward in played:
        end = "error" if episode.error else str(episode.end).replace("_", " ")
        figures = str(episode.steps), f"{reward:.3f}", f"{episode.score:.3f}"
        rows.append((episode.task_id, end, *figures))
    if sound := [(e.solved, e.steps, reward, e.score) for e, reward in played if not e.error]:
        solved, steps, reward, score = map(fmean, zip(*sound, strict=True))
        rows.append(
            ("Mean", f"{solved:.0%} solved", f"{steps:.1f}", f"{reward:.3f}", f"{score:.3f}")
        )
    return (
        f"\n{table(rows)}\n\nThe score in [END] is the mean step reward: on a core task, doing "
        "nothing gets 0.5.\nThe final score is info.score, which rates the final code: doing "
        "nothing gets 0.\nEpisodes with an error are left out of the means."
    )


def run(args: argparse.Namespace) -> int:
    started = time.time()
    endpoint = find_endpoint() if args.agent == "model" else None
    if endpoint and endpoint.warning:
        print(f"inference.py: warning: {endpoint.warning}", file=sys.stderr)
    settings = Settings(args.agent, model=model_name() if endpoint else "")
    env_url = (os.environ.get("ENV_URL", "").strip() or None) if endpoint else None
    if env_url and (args.task or args.split):
        tasks = remote_tasks(args.task, args.split, env_url)
    else:
        tasks = local_tasks(args.task, args.split)

    from patchbench.evaluation.play import Player, play  # Seconds of imports, so after the checks.

    deadline = started + SECONDS_A_TASK * max(CORE_TASKS, len(tasks))
    player = Player(settings, endpoint, None, env_url, REQUEST_SECONDS, deadline)
    played = []
    for task in tasks:
        log, episode = Log(task, settings.name), None
        try:
            episode = play(player, Job(task), on_turn=log.step)
        finally:
            log.end(episode is not None and episode.solved)
        if episode.error:
            print(
                f"{one_line(task)}: {episode.error.kind}: {episode.error.message}", file=sys.stderr
            )
        played.append((episode, log.mean_reward))
    print(results(played), file=sys.stderr)
    if "temperature" in player.refused:
        print(NO_TEMPERATURE, file=sys.stderr)
    return int(any(episode.error for episode, _ in played))


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    choice = parser.add_mutually_exclusive_group()
    choice.add_argument("--task", metavar="ID", nargs="+", action="extend", help="play these tasks")
    choice.add_argument("--split", metavar="S", help="play this split (default: core)")
    parser.add_argument(
        "--agent", choices=AGENTS, default="model", help="reference and noop need no model or key"
    )
    try:
        return run(parser.parse_args(argv))
    except (PatchBenchError, ConnectionError) as error:
        print(f"inference.py: {one_line(str(error), 500)}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
