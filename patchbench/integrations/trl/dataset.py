"""A split as a `datasets.Dataset` of prompts."""

import os
import re
from collections.abc import Collection
from typing import Any

from patchbench.episode import Answer, LiveEpisode
from patchbench.errors import InputError
from patchbench.evaluation.folder import read_run
from patchbench.evaluation.shell import HOW, prompt_for_tools
from patchbench.evaluation.summary import solve_rates
from patchbench.integrations.extras import require
from patchbench.integrations.trl.environment import RepairEnvironment
from patchbench.integrations.trl.shell import ShellEnvironment
from patchbench.models import PatchBenchObservation
from patchbench.prompts import SHELL_SYSTEM_PROMPT, SYSTEM_PROMPT, render
from patchbench.rewards import reward_function
from patchbench.tasks.index import open_index
from patchbench.tasks.lists import read_task_list
from patchbench.tasks.task import Task
from patchbench.tools import FOR_SHELL, FOR_TRAINERS
from patchbench.workspace import Workspace

Row = dict[str, Any]
BY_TOOLS = """\
Call the tools. `read` and `search` cost no step at first; `edit` and `write` change the code and \
run the tests. Stop calling tools when every check passes."""
IN_ONE_FILE = """\
You have one reply. Give the whole corrected {path} in one ```python code block, leaving nothing \
out."""
IN_BLOCKS = """\
You have one reply. Give one or more blocks like this. Each SEARCH part must be whole lines that \
match exactly one place in its file, indentation included:

path/to/file.py
<<<<<<< SEARCH
the lines as they are
=======
the lines as they should be
>>>>>>> REPLACE"""


def make_dataset(
    split: str = "train",
    tasks: str | os.PathLike[str] | None = None,
    *,
    tools: bool = False,
    shell: bool = False,
    difficulty: str | Collection[str] | None = None,
    max_prompt_tokens: int | None = None,
    tokenizer: Any = None,
    run: str | os.PathLike[str] | None = None,
    solve_rate: tuple[float, float] | None = None,
    task_list: str | os.PathLike[str] | None = None,
) -> Any:
    """The tasks of a split, in order, as a `datasets.Dataset`.

    Args:
        tasks: A directory of tasks to offer beside the built-in ones.
        tools: Prompts for `RepairEnvironment`. Otherwise they are for `patch_reward`, and show
            every source file.
        shell: Prompts for `ShellEnvironment`, whatever `tools` is.
        difficulty: Keep only this difficulty, or these.
        max_prompt_tokens: Keep only prompts that `tokenizer` renders in so many tokens, its chat
            template and the tools' descriptions included.
        run: The folder of an earlier `patchbench eval`.
        solve_rate: Keep only tasks that `run` solved at a rate from the first number to the second.
            Tasks that it did not play as they are now are left out.
        task_list: Keep only the tasks in this file, which `patchbench tasks list` printed.

    Raises:
        InputError: if no task is left, naming the filter that took the last.
    """
    if (max_prompt_tokens is None) != (tokenizer is None):
        raise InputError("max_prompt_tokens and tokenizer go together; give both")
    if (run is None) != (solve_rate is None):
        raise InputError("run and solve_rate go together, as in run=DIR, solve_rate=(0.1, 0.9)")
    if solve_rate is not None and not _is_range(solve_rate):
        raise InputError(f"solve_rate is (low, high), each from 0 to 1, not {solve_rate!r}")
    datasets = require("datasets", "trl")
    index = open_index(tasks)
    chosen = task_list is not None or solve_rate is not None
    entries = index.with_retired(split) if chosen else index.entries(split)
    if task_list is not None:
        listed = set(read_task_list(task_list))
        if not (entries := [entry for entry in entries if entry.id in listed]):
            raise InputError(f"{task_list} lists no task of the split {split}")
    if difficulty is not None:
        wanted = [difficulty] if isinstance(difficulty, str) else difficulty
        known = sorted({entry.difficulty for entry in entries})
        if not wanted or set(wanted) - set(known):
            raise InputError(f"the difficulties in {split} are {known}, not {difficulty!r}")
        entries = [entry for entry in entries if entry.difficulty in wanted]
    rates = {} if run is None else solve_rates(read_run(run))
    rows = []
    for entry in entries:
        task = index.load(entry.id)
        rate = rates.get((task.id, task.fingerprint))
        if solve_rate is None or (rate is not None and solve_rate[0] <= rate <= solve_rate[1]):
            rows.append(_row(task, tools, shell, "" if tasks is None else os.path.abspath(tasks)))
    if not rows:
        raise InputError(f"{run} solved none of these tasks at a rate within {solve_rate}")
    if max_prompt_tokens is not None:
        rows = _fitting(rows, tokenizer, max_prompt_tokens, _methods(tools, shell))
    return datasets.Dataset.from_list(rows)


def _is_range(value: Any) -> bool:
    match value:
        case [int() | float() as low, int() | float() as high]:
            return 0 <= low <= high <= 1
    return False


def _row(task: Task, tools: bool, shell: bool, directory: str) -> Row:
    # Not by a reset, which would build every task's virtual environment on this machine.
    rate = reward_function(task.reward_mode)
    episode = LiveEpisode("", task, rate, Workspace(task), task.baseline)
    entry, obs = task.entry, episode.observe(Answer(task.baseline.output))
    prompt = [
        {"role": "system", "content": SHELL_SYSTEM_PROMPT if shell else SYSTEM_PROMPT},
        {"role": "user", "content": prompt_for_tools(obs) if shell else _request(task, obs, tools)},
    ]
    facts = {"difficulty": entry.difficulty, "category": entry.category, "program": entry.program}
    return {"prompt": prompt, "task_id": task.id, "tasks": directory, **facts}


def _request(task: Task, obs: PatchBenchObservation, tools: bool) -> str:
    """What `render` shows, but asking for the only kind of answer that will be rewarded."""
    shown = render(obs if tools else obs.model_copy(update={"max_steps": 1})).rpartition(HOW)[0]
    if tools:
        return shown + HOW + BY_TOOLS
    if task.path:
        return shown + HOW + IN_ONE_FILE.format(path=task.path)
    # All of them, since showing only the broken ones would give the place away.
    for path, text in sorted(task.sources.items()):
        fence = max(["``", *re.findall("`{3,}", text)], key=len) + "`"
        shown += f"# Current {path}\n\n{fence}python\n{text}{fence}\n\n"
    return shown + HOW + IN_BLOCKS


def _methods(tools: bool, shell: bool) -> list[Any] | None:
    if shell:
        return [getattr(ShellEnvironment(), tool.name) for tool in FOR_SHELL]
    return [getattr(RepairEnvironment(), tool.name) for tool in FOR_TRAINERS] if tools else None


def _fitting(rows: list[Row], tokenizer: Any, most: int, offered: list[Any] | None) -> list[Row]:
    options = {"tools": offered, "add_generation_prompt": True, "return_dict": False}
    sizes = [len(tokenizer.apply_chat_template(row["prompt"], **options)) for row in rows]
    if min(sizes) > most:
        raise InputError(f"max_prompt_tokens is {most}, and the shortest prompt has {min(sizes)}")
    return [row for row, size in zip(rows, sizes, strict=True) if size <= most]
