"""Play tasks with a model and keep every episode; the same command resumes."""

import argparse
import shlex
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from patchbench.errors import InputError
from patchbench.evaluation.endpoint import Endpoint, find_endpoint, model_name
from patchbench.evaluation.predictions import Predictions, read_predictions
from patchbench.evaluation.records import AGENTS, PREDICTIONS, Plan, Settings, TaskFacts
from patchbench.evaluation.text import counted, one_line
from patchbench.limits import ATTEMPTS, CONCURRENT_EPISODES, MODEL_SECONDS

if TYPE_CHECKING:
    from patchbench.evaluation.folder import RunFolder
    from patchbench.evaluation.play import Player
    from patchbench.tasks.index import TaskIndex

DEFAULTS = Settings()
SAMPLING_TEMPERATURE = 0.7


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--out", metavar="DIR", required=True, help="the run's folder")
    add("--split", metavar="S", help="play this split (default: all of --tasks, else core)")
    add("--task", metavar="ID", nargs="+", action="extend", help="play only these tasks")
    add("--task-list", metavar="FILE", help="and those in this output of `tasks list`, or in -")
    add("--predictions", metavar="FILE", type=Path, help="grade these diffs, in SWE-bench's form")
    add("--tasks", metavar="DIR", help="offer these tasks beside the built-in ones")
    add("--agent", choices=AGENTS, default="model", help="reference and noop need no model")
    add("--model", metavar="M", help="the model's name (default: $MODEL_NAME)")
    add("--base-url", metavar="U", help="its OpenAI-compatible endpoint (default: $API_BASE_URL)")
    add("--attempts", metavar="K", type=int, default=1, help="episodes a task (default: 1)")
    add("--concurrency", metavar="N", type=int, default=8, help="episodes at once (default: 8)")
    add("--ray", metavar="ADDRESS", help="use this Ray cluster; `local` starts one")
    add("--tools", action="store_true", help="offer the actions as tools, not only as text")
    add("--shell", action="store_true", help="let the model run commands, and submit when done")
    add(
        "--temperature",
        metavar="T",
        type=float,
        help=f"(default: 0 for one attempt, {SAMPLING_TEMPERATURE} for more)",
    )
    add(
        "--max-tokens",
        metavar="N",
        type=int,
        help=f"the longest reply (default: {DEFAULTS.max_tokens}, or half of a small context)",
    )
    for option, default, meaning in (
        ("--context", DEFAULTS.context, "the model's context, in tokens"),
        ("--timeout", MODEL_SECONDS, "seconds to wait for a reply"),
    ):
        add(option, metavar="N", type=int, default=default, help=f"{meaning} (default: {default})")


def run(args: argparse.Namespace) -> int:
    from patchbench.evaluation.folder import open_folder, read_run
    from patchbench.evaluation.summary import summarize
    from patchbench.evaluation.terminal import report_text
    from patchbench.tasks.task import digest
    from patchbench.workspace import shell_support

    _check_numbers(args)
    predictions = _predictions(args) if args.predictions else None
    diffs = predictions.diffs if predictions else {}
    tasks = _tasks(args, diffs)
    endpoint = find_endpoint(args.base_url) if args.agent == "model" and not diffs else None
    if endpoint and endpoint.warning:
        print(f"patchbench: warning: {endpoint.warning}", file=sys.stderr)
    settings = _settings(args, endpoint)
    if predictions:
        played = digest({task.id: diffs[task.id] for task in tasks})
        settings = Settings(PREDICTIONS, model=predictions.model, predictions=played)
    plan = Plan(settings, tasks)
    if plan.settings.shell and not args.ray and (cause := shell_support()):
        raise InputError(f"--shell cannot be used here, because {cause}; leave it out")
    with open_folder(args.out, plan) as folder:
        if folder.jobs():
            try:
                _play(args, folder, endpoint, diffs)
            except KeyboardInterrupt:
                print("Interrupted. Repeat the command to resume.", file=sys.stderr)
                return 130
    figures = summarize(read_run(args.out))
    print(report_text(figures))
    print(f"\nFor charts and diffs: patchbench report {shlex.quote(args.out)}", file=sys.stderr)
    return 1 if figures["errors"] or figures["missing"] else 0


@contextmanager
def _placed(player: "Player", ray_address: str | None) -> Iterator["Player"]:
    """Only environments go to a cluster: the key and the paid replies stay in this process."""
    if ray_address is None:
        yield player
        return
    from patchbench.integrations.ray import RayGrader, connect
    from patchbench.integrations.ray.episode import RayEpisode

    with connect(ray_address):
        grader = RayGrader()
        yield replace(player, grader=grader, shell_host=partial(RayEpisode, grader))


def _play(
    args: argparse.Namespace,
    folder: "RunFolder",
    endpoint: Endpoint | None,
    diffs: Mapping[str, str],
) -> None:
    from patchbench.evaluation.driver import drive
    from patchbench.evaluation.play import Player
    from patchbench.grading.grader import shared_grader

    local = Player(
        folder.plan.settings, endpoint, args.tasks, timeout=args.timeout, predictions=diffs
    )
    with _placed(local, args.ray) as player:
        # If patches cannot be graded, say so before paying for any.
        (player.grader or shared_grader()).isolation()
        drive(folder, player, args.concurrency)


def _check_numbers(args: argparse.Namespace) -> None:
    for option, value, low, high in (
        ("--attempts", args.attempts, 1, ATTEMPTS),
        ("--concurrency", args.concurrency, 1, CONCURRENT_EPISODES),
        ("--temperature", args.temperature or 0, 0, 2),
        ("--timeout", args.timeout, 1, 86_400),
        ("--context", args.context, 512, 100_000_000),
    ):
        if not low <= value <= high:
            raise InputError(f"{option} must be from {low} to {high}, not {value}")
    if args.max_tokens is not None and not 0 < args.max_tokens < args.context:
        raise InputError(
            f"--max-tokens ({args.max_tokens}) must be above 0 and below --context "
            f"({args.context}), which holds the prompt too"
        )


def _predictions(args: argparse.Namespace) -> Predictions:
    if args.agent != "model" or args.model or args.attempts != 1 or args.shell or args.tools:
        raise InputError(
            "--predictions takes the model's place; leave out --agent, --model, --attempts, "
            "--shell and --tools"
        )
    predictions = read_predictions(args.predictions)
    for note in predictions.notes:
        print(f"patchbench: {note}", file=sys.stderr)
    return predictions


def _chosen(args: argparse.Namespace, index: "TaskIndex", predicted: Collection[str]) -> list[str]:
    from patchbench.tasks.lists import read_task_list

    named = [*(args.task or ()), *(read_task_list(args.task_list) if args.task_list else ())]
    entries = index.with_retired(args.split) if predicted else index.entries(args.split or "core")
    in_split = [entry.id for entry in entries]
    if predicted:
        if unknown := [name for name in predicted if name not in index]:
            some = f"{counted(len(unknown), 'prediction')}, such as {one_line(unknown[0])}"
            print(f"patchbench: left out {some}, for want of a task with that id", file=sys.stderr)
        if not (ids := [name for name in named or in_split if name in predicted]):
            raise InputError(f"{args.predictions} has no prediction for these tasks; check --tasks")
        return ids
    if args.split and not named:
        named = _retired_since(args, index)
    if not (ids := named or (index.own_ids if args.tasks and not args.split else in_split)):
        raise InputError(f"there is no task under {args.tasks}")
    return ids


def _retired_since(args: argparse.Namespace, index: "TaskIndex") -> list[str]:
    """The tasks of a run that is taken up, if they have left its split since it began."""
    from patchbench.evaluation.folder import PLAN, read_run
    from patchbench.tasks.index import RETIRED

    begun = read_run(args.out).plan.tasks if Path(args.out, PLAN).is_file() else ()
    ids = [task.id for task in begun]
    return ids if any(index.entry(name).split == RETIRED for name in ids if name in index) else []


def _tasks(args: argparse.Namespace, predicted: Collection[str]) -> tuple[TaskFacts, ...]:
    from patchbench.tasks.index import open_index

    index = open_index(args.tasks)
    facts = []
    in_split = {entry.id for entry in index.with_retired(args.split)} if args.split else ()
    for entry in map(index.entry, dict.fromkeys(_chosen(args, index, predicted))):
        if args.split and entry.id not in in_split:
            raise InputError(f"{entry.id} is in {entry.split}, not {args.split}; leave out --split")
        fingerprint, program = index.fingerprint(entry.id), entry.program or entry.id
        facts.append(TaskFacts(entry.id, fingerprint, program, entry.difficulty, entry.category))
    return tuple(facts)


def _settings(args: argparse.Namespace, endpoint: Endpoint | None) -> Settings:
    if endpoint is None:
        return Settings(args.agent, args.attempts)
    # At temperature 0 further attempts would only repeat the first.
    usual = SAMPLING_TEMPERATURE if args.attempts > 1 else 0.0
    return Settings(
        attempts=args.attempts,
        model=model_name(args.model),
        base_url=endpoint.public_url,
        temperature=usual if args.temperature is None else args.temperature,
        max_tokens=args.max_tokens or min(DEFAULTS.max_tokens, args.context // 2),
        context=args.context,
        tools=args.tools,
        shell=args.shell,
    )
